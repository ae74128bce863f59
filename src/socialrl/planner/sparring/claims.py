"""The claim in what a person says, whether or not they name a figure."""

import re

from socialrl.deal import Outcome, Space
from socialrl.games import Claim, ClaimKind
from socialrl.language.conduct.claims import Limit, Priority, is_own_assertion
from socialrl.language.conduct.money_claims import final_claims, limit_claims
from socialrl.language.conduct.preference_claims import priority_claims
from socialrl.language.text import NEGATION, Passage, any_of

_LIMIT = any_of(
    r"(?:that|this|it|which) is (?:\w+ )?(?:my|our) (?:\w+ )?"
    r"(?:limit|max(?:imum)?|min(?:imum)?|ceiling|floor|budget|bottom line|walk.?away)",
    r"(?:best|most|least|highest|lowest|all) (?:that )?(?:i|we) can "
    r"(?:do|go|afford|offer|pay|take)",
    r"(?:i am|we are) at (?:my|our) limit|can not go (?:any )?(?:higher|lower|further)(?! than)",
)
_ALTERNATIVE = any_of(
    r"(?:i|we) (?:\w+ ){0,2}(?:have|got|found|seen|received) (?:\w+ ){0,2}"
    r"(?:another|other|competing|better|rival|cheaper) (?:\w+ )?"
    r"(?:offer|quote|bid|option|buyer|seller|supplier|vendor|job|car|one)s?",
    r"(?:i|we) (?:\w+ )?have an? (?:offer|quote|bid) (?:from|at|for|of)",
    r"(?:someone|somebody|another \w+|(?:a|your) competitor) (?:\w+ ){0,2}(?:offer|quot)(?:ed|ing)",
)
_FINAL = any_of(r"(?:^|(?<=[,.!] )|(?<=[\dk] ))(?:final|firm)(?=[.!]?$)")

_CLAIM_WORDS = {
    ClaimKind.LIMIT: "that this is your limit",
    ClaimKind.OUTSIDE_OFFER: "that you have a better alternative",
    ClaimKind.FINAL_OFFER: "that this is final",
    ClaimKind.PRIORITY: "that {} matters most to you",
}


def read_claim(text: str, space: Space, offered: Outcome | None) -> Claim | None:
    """An offer carries one claim, so of several this is the one that presses hardest."""
    passage = Passage(text)
    limits = [claim.amount for claim in limit_claims(passage) if isinstance(claim, Limit)]
    at_limit = offered is not None and any(value in limits for value in offered.values())
    if at_limit or _asserts(passage, _LIMIT.search(passage.text)):
        return Claim(ClaimKind.LIMIT)
    if any(final_claims(passage)) or _FINAL.search(passage.text):
        return Claim(ClaimKind.FINAL_OFFER)
    if _asserts(passage, _ALTERNATIVE.search(passage.text)):
        return Claim(ClaimKind.OUTSIDE_OFFER)
    for ranking in priority_claims(passage, space):
        if isinstance(ranking, Priority) and ranking.above and not ranking.below:
            return Claim(ClaimKind.PRIORITY, ranking.above)
    return None


def claim_words(claim: Claim) -> str:
    return _CLAIM_WORDS[claim.kind].format(claim.issue)


def _asserts(passage: Passage, found: re.Match[str] | None) -> bool:
    if found is None:
        return False
    denied = NEGATION.search(passage.before(found.start()) + found[0].replace("can not", ""))
    return not denied and is_own_assertion(passage, found.start())
