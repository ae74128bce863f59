"""The next move in a group, with its reason, and what else the reader should know."""

from collections.abc import Iterator, Sequence

import numpy as np

from socialrl.dealfile import ME, GroupDeal
from socialrl.language.packages import amount
from socialrl.planner.groups.beliefs import Beliefs
from socialrl.planner.groups.results import GroupAdvice, Proposal, Round, Threat
from socialrl.planner.results import Package

_MOSTLY, _WORRYING = 0.5, 0.1


def advice_from(
    group: GroupDeal, tree: Round, proposals: Sequence[Proposal], threats: Sequence[Threat]
) -> GroupAdvice:
    package = tree.package
    if not tree.answers:
        return GroupAdvice("wait", None, "The rounds in the file are used up, and nothing passed.")
    if tree.action == "offer":
        return GroupAdvice("propose", package, _why_propose(group, proposals))
    if package and tree.least is None:
        if package.gain < 0 and ME in group.talks[-1].ayes:
            reason = "It is worse for you than no deal. Take back your vote if you still can."
            return GroupAdvice("reject", package, reason)
        return GroupAdvice("wait", package, "You have voted, and the others’ votes will decide.")
    if package and tree.least is not None:
        if package.gain < 0:
            return _against(package, threats)
        gain = f"It gains you {amount(package.gain, group.unit)}"
        if package.gain < tree.least:
            return GroupAdvice("reject", package, f"{gain}, but you can expect more if it fails.")
        return GroupAdvice("accept", package, f"{gain}, and voting it down is not worth the risk.")
    if not proposals:
        reason = "Nothing that is worth your vote is likely to pass. Vote against the rest."
        return GroupAdvice("reject", None, reason)
    if tree.least is None:
        return GroupAdvice("wait", None, "Nothing that is worth your vote would pass yet.")
    enough = worth_my_vote(tree.least, group.unit)
    return GroupAdvice("wait", None, f"{tree.proposer} proposes next. Vote for it if it {enough}.")


def _against(package: Package, threats: Sequence[Threat]) -> GroupAdvice:
    reason = "It is worse for you than no deal."
    blocks = [block for each in threats if each.package == package for block in each.blocks]
    if any(len(block.members) == 1 and block.tactic == "stay away" for block in blocks):
        reason += " Stay away from the vote: even a vote against would help it to reach a quorum."
        return GroupAdvice("wait", package, reason)
    return GroupAdvice("reject", package, reason)


def _why_propose(group: GroupDeal, proposals: Sequence[Proposal]) -> str:
    if group.need == "low":
        return "It does best on average, counting what may follow if it fails."
    if proposals and proposals[0].outvoted > _WORRYING:
        return "Ask for no more, because a failed vote opens the way to something worse."
    return "It best balances your gain against the risk that it fails."


def worth_my_vote(least: float, unit: str) -> str:
    """Return the end of the sentence "Vote for it if it ..."."""
    return f"gains you {amount(least, unit)} or more" if least else "is no worse than no deal"


def notes(beliefs: Beliefs, threats: Sequence[Threat], *, has_turn: bool) -> Iterator[str]:
    group = beliefs.group
    for seat in np.flatnonzero((beliefs.shift != 0).mean(axis=1) > _MOSTLY):
        yield (
            f"{group.names[seat]} voted in a way that your guesses had all but ruled out, so the "
            "guess at their walk-away point was widened."
        )
    if len(group.talks) > group.rounds[1]:
        yield "The talks have run longer than you expected, so one more proposal each is assumed."
    if not has_turn:
        yield (
            "Your turn to propose is unlikely to come. The proposals shown are what to ask "
            "someone to put forward now."
        )
    if any(np.isinf(threat.package.gain) for threat in threats):
        yield (
            "Something that breaks a must-have of yours may pass. The averages count it as the "
            "worst loss that any package would bring you."
        )
