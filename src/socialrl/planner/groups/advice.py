"""The next move in a group, with its reason, and what else the reader should know."""

from collections.abc import Iterator, Sequence

import numpy as np

from socialrl.dealfile import ME, GroupDeal
from socialrl.language.packages import amount
from socialrl.planner.groups.beliefs import Beliefs
from socialrl.planner.groups.results import GroupAdvice, Proposal, Round, Threat

_MOSTLY = 0.5


def advice_from(group: GroupDeal, tree: Round, proposals: Sequence[Proposal]) -> GroupAdvice:
    package = tree.package
    if not tree.answers:
        return GroupAdvice("wait", None, "The rounds in the file are used up, and nothing passed.")
    if tree.action == "offer":
        reason = "It does best on average, counting what may follow if it fails."
        return GroupAdvice("propose", package, reason)
    if package and tree.least is None:
        if package.gain < 0 and ME in group.talks[-1].ayes:
            reason = "It is worse for you than no deal. Take back your vote if you still can."
            return GroupAdvice("reject", package, reason)
        return GroupAdvice("wait", package, "You have voted, and the others’ votes will decide.")
    if package and tree.least is not None:
        if package.gain < 0:
            return GroupAdvice("reject", package, "It is worse for you than no deal.")
        gain = f"It gains you {amount(package.gain, group.unit)}"
        if package.gain < tree.least:
            return GroupAdvice("reject", package, f"{gain}, but you can expect more if it fails.")
        return GroupAdvice("accept", package, f"{gain}, and voting it down would not do better.")
    if not proposals:
        reason = "Nothing that is worth your vote is likely to pass. Vote against the rest."
        return GroupAdvice("reject", None, reason)
    if tree.least is None:
        return GroupAdvice("wait", None, "Nothing that is worth your vote would pass yet.")
    enough = worth_my_vote(tree.least, group.unit)
    return GroupAdvice("wait", None, f"{tree.proposer} proposes next. Vote for it if it {enough}.")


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
        yield "The talks have run past the rounds in the file, so one more for each is assumed."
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
