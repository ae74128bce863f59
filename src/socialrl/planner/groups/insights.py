"""What the simulated votes show: who carries my proposals, and what may pass against me."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from socialrl.deal import Points
from socialrl.dealfile import ME
from socialrl.planner.groups.power import minimal_coalitions
from socialrl.planner.groups.results import Coalition, Proposal, Result, Round, Threat, Voter
from socialrl.planner.groups.rounds import MyTurn, Stage, Vote, Worlds
from socialrl.planner.groups.tally import Coalitions
from socialrl.planner.groups.voter_model import VoterModel
from socialrl.planner.sampling import NONE, Indices

_COALITIONS_SHOWN, _THREATS_SHOWN, _DEPTH = 5, 3, 12
_SAFER = 0.05


def proposals(turn: MyTurn, among: Worlds, later: Points) -> tuple[Proposal, ...]:
    """Return the advised proposal, the best safer one, and the best that wins a new backer."""
    if turn.choice == NONE:
        return ()
    worths, chances = turn.worths(among, later), turn.passes[among].mean(axis=0)
    ayes, tally = turn.ayes[among], turn.model.tally
    backers = tally.coalition(np.stack([(ayes & bit > 0).mean(axis=0) > 0.5 for bit in tally.bits]))
    chosen = {turn.choice: None}
    for others in (
        chances >= (1 + chances[turn.choice]) / 2 + _SAFER,
        (backers & ~backers[turn.choice] > 0) & (chances >= chances[turn.choice] / 2),
    ):
        others[list(chosen)] = False
        if np.isfinite(worths[others]).any():
            chosen[int(np.where(others, worths, -np.inf).argmax())] = None
    advised, *rest = (_proposal(turn, index, among, worths[index]) for index in chosen)
    return advised, *sorted(rest, key=lambda each: -each.expected_gain)


def _proposal(turn: MyTurn, index: int, among: Worlds, worth: float) -> Proposal:
    tally, names = turn.model.tally, turn.model.group.names
    ayes, present = turn.ayes[among, index], turn.present[among]
    voters = []
    for name, bit in zip(names, tally.bits, strict=True):
        backs = ayes & bit > 0
        without = tally.passes(ayes & ~bit, present)
        pivotal = tally.passes(ayes | bit, present | bit) & ~without
        voters.append(Voter(name, *(float(x.mean()) for x in (backs, pivotal, pivotal & ~backs))))
    return Proposal(
        turn.model.package(index),
        float(turn.passes[among, index].mean()),
        float(worth),
        tuple(_coalitions(turn.model, ayes, present)),
        tuple(voters),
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
            np.stack([stage.passed, stage.turn.ayes])[:, outvoted(stage)]
            for stage in stages
            if isinstance(stage.turn, Vote) and stage.turn.proposer == seat
        ]
        passed, ayes = np.hstack([np.zeros((2, 0), dtype=np.intp), *lost])
        if len(passed):
            typical = np.bincount(passed).argmax()
            backers = model.tally.seats_in(int(np.bincount(ayes[passed == typical]).argmax()))
            chance, package = len(passed) / len(stages[0].passed), model.package(typical)
            found.append(Threat(names[seat], chance, package, tuple(names[s] for s in backers)))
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
