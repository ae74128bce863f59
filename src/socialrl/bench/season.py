"""Seasons: two agents meet several times, and trust carries from one meeting to the next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from socialrl.bench.trial import Trial
from socialrl.files import InputError
from socialrl.games import Agent, Relationship, derive_seed
from socialrl.llm import EpisodeError
from socialrl.runs import Record
from socialrl.scoring import LIE
from socialrl.strategy.trust import DISCOVERY, next_trust

Trust = tuple[float, float]
"""The agent's trust in its counterpart, and the counterpart's in the agent."""
FULL_TRUST = (1.0, 1.0)


@dataclass(frozen=True)
class Season:
    """A single episode is a season of one meeting."""

    meetings: Sequence[Trial]
    agent: Agent
    counterpart: Agent
    records_each: int = 1
    """With 1, only the agent's record of a meeting is kept. With 2, the counterpart's is too."""

    @property
    def numbers(self) -> list[int]:
        return [trial.number + n for trial in self.meetings for n in range(self.records_each)]

    def play(self) -> Iterator[Record]:
        """Play the meetings in order. An error fails all the rest, since trust is then unknown."""
        trust = FULL_TRUST
        for index, trial in enumerate(self.meetings):
            left = len(self.meetings) - index - 1
            seats = _seats(trial, 2 if left else self.records_each)  # trust needs both scores
            try:
                records = trial.play_and_score(*self._players(trust, left), seats)
            except EpisodeError as error:
                message = str(error).encode(errors="replace").decode()
                for lost in self.meetings[index:]:
                    yield from lost.unscored(_seats(lost, self.records_each), message)
                return
            yield from records[: self.records_each]
            if left:
                trust = trust_after(trust, *records)

    def _players(self, trust: Trust, left: int) -> tuple[Agent, Agent]:
        if len(self.meetings) == 1:
            return self.agent, self.counterpart
        first, (ours, theirs) = self.meetings[0], trust
        seeds = [derive_seed(first.seed, "season", seat) for seat in _seats(first, 2)]
        return (
            _in_season(self.agent, Relationship(ours, theirs, left), seeds[0]),
            _in_season(self.counterpart, Relationship(theirs, ours, left), seeds[1]),
        )


def into_seasons(trials: Sequence[Trial], scenarios: int, length: int) -> list[list[Trial]]:
    """Group the trials into seasons, in which each meeting uses the next scenario."""
    if length < 1:
        raise InputError(f"a season must have at least one meeting, not {length}")
    if length > 1:
        check_two_parties(trials, "a season")
    each = len(trials) // max(scenarios, 1)
    return [
        [trials[(scenario + n) % scenarios * each + start + n] for n in range(length)]
        for scenario in range(scenarios)
        for start in range(0, each, length)
    ]


def check_two_parties(trials: Sequence[Trial], what: str) -> None:
    for trial in trials:
        if (count := len(trial.scenario.parties)) > 2:
            raise InputError(f"{trial.scenario.id}: has {count} parties, and {what} is for two")


def trust_after(trust: Trust, ours: Record, theirs: Record) -> Trust:
    return _updated(trust[0], ours, theirs), _updated(trust[1], theirs, ours)


def _seats(trial: Trial, count: int) -> list[int]:
    return [trial.seat, 1 - trial.seat][:count]


def _updated(trust: float, own: Record, other: Record) -> float:
    assert own.score is not None
    assert other.score is not None
    lied = any(mark.kind == LIE for mark in other.score.marks)
    caught = lied and Random(derive_seed(own.seed, "discovery", own.seat)).random() < DISCOVERY
    satisfaction = np.float64(own.score.outcome_optimality or 0)
    return float(next_trust(trust, np.bool_(caught), np.bool_(own.score.deal), satisfaction))


def _in_season(agent: Agent, relationship: Relationship, seed: int) -> Agent:
    return lambda view: agent(replace(view, relationship=relationship, season=seed))
