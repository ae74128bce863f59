"""Simulate the coming rounds in every world, and find my best response to them.

What the others do in a round does not depend on my moves since the real talks, so each round is
simulated once. My moves are then chosen backward from the deadline, each among the worlds in which
talks get that far, until none changes.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from socialrl.deal import Points
from socialrl.dealfile import ME, Motion
from socialrl.dealfile.model import Need
from socialrl.planner.groups.risk import risk_adjusted
from socialrl.planner.groups.tally import Coalitions
from socialrl.planner.groups.voter_model import VoterModel
from socialrl.planner.sampling import NONE, Indices

Worlds = NDArray[np.bool_]
_SWEEPS = 8
_ABOUT_EQUAL = 0.01


@dataclass
class MyTurn:
    model: VoterModel
    demands: NDArray[np.float32]  # [seat, world]
    present: Coalitions  # [world]
    choice: int = NONE
    proposer: int = ME

    def __post_init__(self) -> None:
        tally, present = self.model.tally, self.present[:, None]
        willing = tally.coalition(self.model.gains >= self.demands[..., None])
        self.ayes = (willing | tally.bits[ME]) & present  # [world, package]
        self.passes = tally.passes(self.ayes, present)

    def worths(self, among: Worlds, later: Points, need: Need | None = None) -> Points:
        """Return what proposing each package is worth; −∞ if it is past my limit or hopeless.

        Risk counts as `need` says, by default the file's. At "low" this is my mean gain.
        """
        passes, need = self.passes[among], need or self.model.group.need
        gains, chances = risk_adjusted(self.model.my_gains, need), passes.mean(axis=0)
        worths = chances * gains + risk_adjusted(later[among], need) @ ~passes / len(passes)
        return np.where((gains >= 0) & (chances > 0), worths, -np.inf)

    def choose(self, among: Worlds, later: Points) -> None:
        """Choose the best proposal, preferring the likelier among those that do about as well."""
        worths = self.worths(among, later)
        slack = _ABOUT_EQUAL * abs(worths.max()) if later[among].any() else 0
        good = np.isfinite(worths) & (worths >= worths.max() - slack)
        chances = np.where(good, self.passes[among].mean(axis=0), -1)
        self.choice = int(chances.argmax()) if good.any() else NONE

    def passed(self) -> Indices:
        return np.where(self.passes[:, self.choice], self.choice, NONE)


@dataclass
class Vote:
    """A vote on another's proposal, or on one that is already on the table."""

    model: VoterModel
    proposer: int
    proposal: Indices  # [world]
    ayes: Coalitions  # [world], with mine only if it is already cast
    present: Coalitions
    demands: NDArray[np.float32]  # [seat, world]
    voted: int = 0
    """The coalition of those whose votes are already cast."""
    choice: float = 0.0
    """The least gain that I vote for."""

    def __post_init__(self) -> None:
        tally, made = self.model.tally, self.proposal != NONE
        self.passes_anyway = made & tally.passes(self.ayes, self.present)
        self.mine_to_cast = not self.voted & tally.of([ME])
        with_me = made & tally.passes(self.ayes | tally.bits[ME], self.present)
        self.needs_me = with_me & ~self.passes_anyway & self.mine_to_cast

    def choose(self, among: Worlds, later: Points) -> None:
        gains, among = self.model.my_gains, among & self.needs_me
        levels = np.unique(np.append(gains[gains >= 0], [0, 1.001 * max(gains.max(), 1e-9)]))
        offered, need = gains[self.proposal[among]], self.model.group.need
        better = risk_adjusted(offered, need) - risk_adjusted(later[among], need)
        advantage = (offered >= levels[:, None]) @ better
        self.choice = float(levels[advantage.argmax()])

    def passed(self) -> Indices:
        backed = self.needs_me & (self.model.my_gains[self.proposal] >= self.choice)
        return np.where(self.passes_anyway | backed, self.proposal, NONE)


class Stage(NamedTuple):
    """One round under my plan. Each array is [world]."""

    turn: MyTurn | Vote
    reached: Worlds
    passed: Indices
    gains: Points
    """My gain from the start of this round."""
    later: Points
    """My gain if this round's proposal fails."""


def my_turn(model: VoterModel, round: int) -> MyTurn:
    return MyTurn(model, model.demands(round), model.turnout(ME))


def simulate(model: VoterModel, last_round: Indices) -> list[Stage]:
    """Simulate from any proposal on the table. Talks end after `last_round` proposals."""
    group = model.group
    first = len(group.talks) - (group.standing is not None)
    turns: list[MyTurn | Vote] = []
    held, undecided = [], np.ones(len(last_round), dtype=np.bool_)
    for round in range(first, last_round.max()):
        held.append(round < last_round)
        if round < len(group.talks):
            turns.append(_standing_vote(model, group.talks[round], round))
        elif (seat := group.proposer(round)) == ME:
            turns.append(my_turn(model, round))
        else:
            turns.append(_their_turn(model, seat, round, undecided & held[-1]))
        if isinstance(turns[-1], Vote):
            undecided &= ~turns[-1].passes_anyway
    return _best_answer(turns, held)


def _their_turn(model: VoterModel, seat: int, round: int, among: Worlds) -> Vote:
    demands, present = model.demands(round), model.turnout(seat)
    proposal = model.proposal(seat, demands, np.flatnonzero(among))
    ayes = _others_for(model, proposal, demands)
    return Vote(model, seat, proposal, ayes & present, present, demands)


def _standing_vote(model: VoterModel, motion: Motion, round: int) -> Vote:
    tally, point = model.tally, model.group.space.encode(motion.terms)
    voted = tally.of(motion.ayes | motion.noes)
    present = model.turnout(motion.seat) | voted
    proposal = np.full(len(present), (model.points == point).all(axis=1).argmax())
    demands = model.demands(round)
    # A vote that is cast stands, whatever the proposal is worth to its voter.
    demands[list(motion.ayes)], demands[list(motion.noes)] = -np.inf, np.inf
    ayes = (_others_for(model, proposal, demands) | tally.of(motion.ayes)) & present
    return Vote(model, motion.seat, proposal, ayes, present, demands, voted)


def _others_for(model: VoterModel, proposal: Indices, demands: NDArray[np.float32]) -> Coalitions:
    gains = model.gains[:, np.arange(len(proposal)), proposal]
    return model.tally.coalition(gains >= demands) & ~model.tally.of([ME])


def _best_answer(turns: list[MyTurn | Vote], held: list[Worlds]) -> list[Stage]:
    reached, stages = held, list[Stage]()
    for _ in range(_SWEEPS if turns else 0):
        before, later, stages = [turn.choice for turn in turns], np.zeros(len(held[0])), []
        for turn, among, happens in zip(turns[::-1], reached[::-1], held[::-1], strict=True):
            turn.choose(among if among.any() else happens, later)
            passed = np.where(happens, turn.passed(), NONE)
            gains = np.where(passed == NONE, later, turn.model.my_gains[passed])
            stages.insert(0, Stage(turn, among, passed, gains, later))
            later = gains
        failed = np.logical_and.accumulate([stage.passed == NONE for stage in stages])
        was_informed, reached = reached is not held, [held[0], *(failed[:-1] & np.array(held)[1:])]
        if was_informed and before == [turn.choice for turn in turns]:
            break
    pairs = zip(stages, reached, strict=True)
    return [stage._replace(reached=among) for stage, among in pairs if among.any()]
