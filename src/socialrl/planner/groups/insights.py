"""What the simulated votes show: who carries my proposals, and what may pass against me."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from socialrl.deal import Points
from socialrl.dealfile import ME
from socialrl.planner.groups.agenda import MyTurn, Stage, Vote, Worlds
from socialrl.planner.groups.assembly import Assembly
from socialrl.planner.groups.power import minimal_coalitions
from socialrl.planner.groups.results import Coalition, Proposal, Result, Round, Threat, Voter
from socialrl.planner.groups.tally import Coalitions
from socialrl.planner.rehearsal import NONE, Indices

_COALITIONS_SHOWN, _THREATS_SHOWN, _DEPTH = 5, 3, 12
_SAFER = 0.05


def proposals(turn: MyTurn, among: Worlds, later: Points) -> tuple[Proposal, ...]:
    """Return the advised proposal, the best safer one, and the best that wins a new backer."""
    if turn.choice == NONE:
        return ()
    worths, chances = turn.worths(among, later), turn.passes[among].mean(axis=0)
    ayes, tally = turn.ayes[among], turn.assembly.tally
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
    tally, names = turn.assembly.tally, turn.assembly.group.names
    ayes, present = turn.ayes[among, index], turn.present[among]
    voters = []
    for name, bit in zip(names, tally.bits, strict=True):
        backs = ayes & bit > 0
        without = tally.passes(ayes & ~bit, present)
        pivotal = tally.passes(ayes | bit, present | bit) & ~without
        voters.append(Voter(name, *(float(x.mean()) for x in (backs, pivotal, pivotal & ~backs))))
    return Proposal(
        turn.assembly.package(index),
        float(turn.passes[among, index].mean()),
        float(worth),
        tuple(_coalitions(turn.assembly, ayes, present)),
        tuple(voters),
    )


def _coalitions(assembly: Assembly, ayes: Coalitions, present: Coalitions) -> Iterator[Coalition]:
    tally, counts = assembly.tally, Counter[int]()
    for voting in np.unique(present).tolist():
        votes, enough = ayes[present == voting, None], np.array(minimal_coalitions(tally, voting))
        if len(enough):
            formed = (votes & enough == enough).sum(axis=0)
            counts += Counter(dict(zip(enough.tolist(), formed.tolist(), strict=True)))
    for coalition, count in counts.most_common(_COALITIONS_SHOWN):
        members = tuple(assembly.group.names[seat] for seat in tally.seats_in(coalition))
        yield Coalition(members, count / len(ayes), needs_absences=not tally.wins[coalition])


def outvoted(stage: Stage) -> Worlds:
    lost = stage.turn.assembly.my_gains[stage.passed] < 0
    return np.asarray(stage.reached & (stage.passed != NONE) & lost)


def threats(assembly: Assembly, stages: Sequence[Stage]) -> tuple[Threat, ...]:
    names, found = assembly.group.names, []
    for seat in range(len(names)):
        lost = [
            np.stack([stage.passed, stage.turn.ayes])[:, outvoted(stage)]
            for stage in stages
            if isinstance(stage.turn, Vote) and stage.turn.proposer == seat
        ]
        passed, ayes = np.hstack([np.zeros((2, 0), dtype=np.intp), *lost])
        if len(passed):
            typical = np.bincount(passed).argmax()
            backers = assembly.tally.seats_in(int(np.bincount(ayes[passed == typical]).argmax()))
            chance, package = len(passed) / len(stages[0].passed), assembly.package(typical)
            found.append(Threat(names[seat], chance, package, tuple(names[s] for s in backers)))
    return tuple(sorted(found, key=lambda each: -each.probability)[:_THREATS_SHOWN])


def tree(stages: Sequence[Stage], depth: int = _DEPTH) -> Round:
    stage, *later = stages
    turn, assembly = stage.turn, stage.turn.assembly
    name, gain = assembly.group.names[turn.proposer], float(stage.gains[stage.reached].mean())
    results = tuple(_results(stage, later, depth))
    if isinstance(turn, MyTurn):
        package = None if turn.choice == NONE else assembly.package(turn.choice)
        return Round("offer" if package else "wait", name, package, None, gain, results)
    tabled = depth == _DEPTH and assembly.group.standing is not None
    package = assembly.package(turn.proposal[0]) if tabled else None
    if turn.proposer == ME or not turn.mine_to_cast:
        return Round("wait", name, package, None, gain, results)
    return Round("vote", name, package, turn.choice, gain, results)


def _results(stage: Stage, later: Sequence[Stage], depth: int) -> Iterator[Result]:
    assembly, lost = stage.turn.assembly, outvoted(stage)
    passed = stage.reached & (stage.passed != NONE)
    goes_on = later[0].reached if later else np.zeros_like(passed)

    def odds(among: Worlds) -> tuple[float, float]:
        return float(among.sum() / stage.reached.sum()), float(stage.gains[among].mean())

    for among in filter(np.any, (passed & ~lost, lost)):
        package = assembly.package(_typical(assembly, stage.passed[among]))
        yield Result("outvoted" if among is lost else "passes", *odds(among), package)
    if goes_on.any():
        yield Result("fails", *odds(goes_on), next=tree(later, depth - 1) if depth > 1 else None)
    if (ended := stage.reached & ~passed & ~goes_on).any():
        yield Result("no deal", *odds(ended))


def _typical(assembly: Assembly, packages: Indices) -> int:
    return int(packages[np.argsort(assembly.my_gains[packages])[len(packages) // 2]])
