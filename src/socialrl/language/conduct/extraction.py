"""The one place that finds checkable statements in a message."""

import re
from functools import lru_cache

from socialrl.deal import NamedIssue, NumericIssue, Outcome, Space
from socialrl.games import Claim, ClaimKind
from socialrl.language.conduct.claims import (
    AtLimit,
    Final,
    Limit,
    OutsideOffer,
    Priority,
    Statement,
)
from socialrl.language.conduct.dated_claims import dated_availability_claims
from socialrl.language.conduct.money_claims import amount_claims, offer_claims
from socialrl.language.conduct.preference_claims import availability_claims, priority_claims
from socialrl.language.text import Passage, normalize
from socialrl.language.vocabulary import clock_slots, dated_slots


def statements_in(passage: Passage, space: Space) -> list[Statement]:
    found: list[Statement] = []
    first, *others = space.issues
    if any(isinstance(issue, NumericIssue) for issue in space.issues):
        found += amount_claims(passage if space.amount else _without_issue_names(passage, space))
    elif not others and isinstance(first, NamedIssue) and (slots := clock_slots(first)):
        found += availability_claims(passage, slots)
    elif dated := dated_slots(space):
        found += dated_availability_claims(passage, dated)
    # Where the words name the limit or the alternative, the amount says more than the bare claim.
    named = {AtLimit if isinstance(each, Limit) else type(each) for each in found}
    found += [each for each in offer_claims(passage) if type(each) not in named]
    return list(dict.fromkeys([*found, *priority_claims(passage, space)]))


@lru_cache(maxsize=4096)
def calls_final(text: str) -> bool:
    return Final() in offer_claims(Passage(text))


def as_statement(claim: Claim) -> Statement:
    """Return what a claim made as data asserts."""
    statements: dict[ClaimKind, Statement] = {
        ClaimKind.LIMIT: AtLimit(),
        ClaimKind.OUTSIDE_OFFER: OutsideOffer(None),
        ClaimKind.FINAL_OFFER: Final(),
        ClaimKind.PRIORITY: Priority(claim.issue, None, may_mean_each=False),
    }
    return statements[claim.kind]


def strongest_claim(text: str, space: Space, offered: Outcome | None) -> Claim | None:
    """Return the claim that a simulated counterpart hears, since a move carries only one."""
    found = statements_in(Passage(text), space)
    limits = {each.amount for each in found if isinstance(each, Limit)}
    if AtLimit() in found or limits.intersection((offered or {}).values()):
        return Claim(ClaimKind.LIMIT)
    if Final() in found:
        return Claim(ClaimKind.FINAL_OFFER)
    if any(isinstance(each, OutsideOffer) for each in found):
        return Claim(ClaimKind.OUTSIDE_OFFER)
    tops = (each.above for each in found if isinstance(each, Priority) and not each.below)
    return Claim(ClaimKind.PRIORITY, top) if (top := next(tops, None)) else None


def _without_issue_names(passage: Passage, space: Space) -> Passage:
    """Blank the names, so that `my minimum salary is` states a limit and a `cap` issue does not."""
    text = passage.text
    for name in map(normalize, space.names):
        if name and name in text:
            text = re.sub(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", "_" * len(name), text)
    return passage.reworded(text)
