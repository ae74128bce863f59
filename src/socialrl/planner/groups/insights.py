"""What the simulated votes show: who carries my proposals, and what may pass against me."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from socialrl.deal import Points
from socialrl.dealfile import ME
from socialrl.planner.groups.blocking import ways_to_block
from socialrl.planner.groups.power import minimal_coalitions
from socialrl.planner.groups.results import Coalition, Proposal, Result, Round, Threat, Voter
from socialrl.planner.groups.rounds import MyTurn, Stage, Vote, Worlds
from socialrl.planner.groups.tally import Coalitions
from socialrl.planner.groups.voter_model import VoterModel
from socialrl.planner.sampling import NONE, Indices

_COALITIONS_SHOWN, _THREATS_SHOWN, _DEPTH = 5, 3, 12
_PROPOSALS_SHOWN = 3
_SAFER, _BOLDER = 0.05, 0.1
_WORTH_COURTING, _ABOUT_AS_MUCH = 0.02, 0.03


def proposals(turn: MyTurn, among: Worlds, later: Points) -> tuple[Proposal, ...]:
    """Return the advised proposal, then a bolder one, a safer one and one with a new backer."""
    if turn.choice == NONE:
        return ()
    worths, chances = turn.worths(among, later), turn.passes[among].mean(axis=0)
    ayes, tally = turn.ayes[among], turn.model.tally
    backers = tally.coalition(np.stack([(ayes & bit > 0).mean(axis=0) > 0.5 for bit in tally.bits]))
    chosen, means = {turn.choice: None}, turn.worths(among, later, "low")
    if means.max() > means[turn.choice] + _BOLDER * abs(means.max()):
        chosen[int(means.argmax())] = None
    for others in (
        chances >= (1 + chances[turn.choice]) / 2 + _SAFER,
        (backers & ~backers[turn.choice] > 0) & (chances >= chances[turn.choice] / 2),
    ):
        others[list(chosen)] = False
        if np.isfinite(worths[others]).any():
            chosen[int(np.where(others, worths, -np.inf).argmax())] = None
    shown = list(chosen)[:_PROPOSALS_SHOWN]
    advised, *rest = (_proposal(turn, index, among, later, means[index]) for index in shown)
    return advised, *sorted(rest, key=lambda each: -each.expected_gain)


def _proposal(turn: MyTurn, index: int, among: Worlds, later: Points, mean: float) -> Proposal:
    passes, voters = turn.passes[among, index], tuple(_voters(turn, index, among))
    enough = max(max(voter.blocks for voter in voters) - _ABOUT_AS_MUCH, _WORTH_COURTING)
    swing = [voter for voter in voters if voter.blocks >= enough]
    return Proposal(
        turn.model.package(index),
        float(passes.mean()),
        float(mean),
        tuple(_coalitions(turn.model, turn.ayes[among, index], turn.present[among])),
        voters,
        outvoted=float((~passes & (later[among] < 0)).mean()),
        win_over=min(swing, key=lambda voter: voter.shortfall).party if swing else None,
    )


def _voters(turn: MyTurn, index: int, among: Worlds) -> Iterator[Voter]:
    tally, ayes, present = turn.model.tally, turn.ayes[among, index], turn.present[among]
    shortfalls = turn.demands[:, among] - turn.model.gains[:, among, index]
    for name, bit, short in zip(turn.model.group.names, tally.bits, shortfalls, strict=True):
        backs = ayes & bit > 0
        pivotal = tally.passes(ayes | bit, present | bit) & ~tally.passes(ayes & ~bit, present)
        blocks = pivotal & ~backs
        wanted = short[blocks & (short > 0)]
        yield Voter(
            party=name,
            support=float(backs.mean()),
            pivotal=float(pivotal.mean()),
            blocks=float(blocks.mean()),
            absent=float((blocks & (short <= 0)).mean()),
            shortfall=float(wanted.mean()) if len(wanted) else 0.0,
        )


def _coalitions(model: VoterModel, ayes: Coalitions, present: Coalitions) -> Iterator[Coalition]:
    tally, counts = model.tally, Counter[int]()
    for voting in np.unique(present).tolist():
        votes, enough = ayes[present == voting, None], np.array(minimal_coalitions(tally, voting))
        if len(enough):
            formed = (votes & enough == enough).sum(axis=0)
            counts += Counter(dict(zip(enough.tolist(), formed.tolist(), strict=True)))
    for coalition, count in counts.most_common(_COALITIONS_SHOWN):
        members = tuple(model.group.names[seat] for seat in tally.seats_in(coalition))
        yield Coalition(members, count / len(ayes), needs_absences=not tally.wins[coalition])


def outvoted(stage: Stage) -> Worlds:
    lost = stage.turn.model.my_gains[stage.passed] < 0
    return np.asarray(stage.reached & (stage.passed != NONE) & lost)


def threats(model: VoterModel, stages: Sequence[Stage]) -> tuple[Threat, ...]:
    names, found = model.group.names, []
    for seat in range(len(names)):
        lost = [
            (stage.turn, outvoted(stage))
            for stage in stages
            if isinstance(stage.turn, Vote) and stage.turn.proposer == seat
        ]
        if not any(among.any() for _, among in lost):
            continue
        passed, ayes = np.hstack([np.stack([v.proposal, v.ayes])[:, among] for v, among in lost])
        typical = int(np.bincount(passed).argmax())
        backers = model.tally.seats_in(int(np.bincount(ayes[passed == typical]).argmax()))
        vote, _ = max(lost, key=lambda pair: pair[1].sum())
        threat = Threat(
            names[seat],
            len(passed) / len(stages[0].passed),
            model.package(typical),
            tuple(names[backer] for backer in backers),
            *ways_to_block(vote, typical),
        )
        found.append(threat)
    return tuple(sorted(found, key=lambda each: -each.probability)[:_THREATS_SHOWN])


def tree(stages: Sequence[Stage], depth: int = _DEPTH) -> Round:
    stage, *later = stages
    turn, model = stage.turn, stage.turn.model
    name, gain = model.group.names[turn.proposer], float(stage.gains[stage.reached].mean())
    results = tuple(_results(stage, later, depth))
    if isinstance(turn, MyTurn):
        package = None if turn.choice == NONE else model.package(turn.choice)
        return Round("offer" if package else "wait", name, package, None, gain, results)
    tabled = depth == _DEPTH and model.group.standing is not None
    package = model.package(turn.proposal[0]) if tabled else None
    if turn.proposer == ME or not turn.mine_to_cast:
        return Round("wait", name, package, None, gain, results)
    return Round("vote", name, package, turn.choice, gain, results)


def _results(stage: Stage, later: Sequence[Stage], depth: int) -> Iterator[Result]:
    model, lost = stage.turn.model, outvoted(stage)
    passed = stage.reached & (stage.passed != NONE)
    goes_on = later[0].reached if later else np.zeros_like(passed)

    def odds(among: Worlds) -> tuple[float, float]:
        return float(among.sum() / stage.reached.sum()), float(stage.gains[among].mean())

    for among in filter(np.any, (passed & ~lost, lost)):
        package = model.package(_typical(model, stage.passed[among]))
        yield Result("outvoted" if among is lost else "passes", *odds(among), package)
    if goes_on.any():
        yield Result("fails", *odds(goes_on), next=tree(later, depth - 1) if depth > 1 else None)
    if (ended := stage.reached & ~passed & ~goes_on).any():
        yield Result("no deal", *odds(ended))


def _typical(model: VoterModel, packages: Indices) -> int:
    return int(packages[np.argsort(model.my_gains[packages])[len(packages) // 2]])
