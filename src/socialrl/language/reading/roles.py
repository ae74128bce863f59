"""Why a value is named: people also name the values that they refuse, quote or once wanted."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import TypeVar

from socialrl.language.text import NEGATION, Passage, any_of

T = TypeVar("T")


class UnsureError(Exception):
    """The text has no one safe reading. The message says why."""


class Role(IntEnum):
    """A value in a later role displaces those in earlier ones."""

    CITED = 0
    REFUSED = 1
    WISHED = 2
    NAMED = 3
    PROPOSED = 4


def _ending(*patterns: str) -> re.Pattern[str]:
    hedge = "about|around|like|only|just|maybe|probably|say|at|for|of|is|be|to|a|the|with|over|it"
    return re.compile(rf"\b(?:{'|'.join(patterns)})(?:[ :]{{1,2}}(?:{hedge})){{0,4}}[ :]{{0,2}}$")


_PROPOSING = _ending(
    "(?:how|what|feel) ?a?bout|want|offer(?:ing)?(?: you)?|propos(?:e|al)|suggest",
    "counter(?:offer)?|stick|manage|swing",
    "do|go|take|accept|pay(?: you)?|give(?: you| me)?|consider|settle(?: on)?|agree(?: on)?|spend",
    "(?:sell|buy|take|have|get|make|call|lower|drop|bring|reduce) (?:it|them|this|that)",
    "(?:sell|give) (?:it|them|this|that) to you",
    "(?:up|down|price|rent|yours|meet|meet you|meet me|middle|halfway|half way|part|afford)",
    "as (?:low|high) as|(?:lower|higher|more|less) than|below|above|let us say|total|could be",
    "(?:move|push|shift|switch)(?: it)?|free|available|open|prefer|rather|instead",
)
_PROPOSED = re.compile(
    r" (?:cash|instead|firm|it is|then|works?|would (?:work|suit|be (?:fine|good|great|better))"
    r"|(?:is|sounds|seems) (?:an? |like an? )?"
    r"(?:fine|good|great|fair|ok|okay|free|open|better|deal)"
    r"|is (?:my|the (?:lowest|highest|best|most|least)|as (?:low|high)))\b"
)
_WISHING = _ending(
    "ask(?:ing)?(?: price)?|list(?:ed|ing)?(?: it| price)?|posted|quoted|started|budget",
    r"(?:was|were|had) (?:\w+ )?(?:hoping|hoped|looking|thinking|wanting)(?: to \w+)?|wanted|firm",
)
_CITING = _ending(
    "paid|spent|bought(?: it| this| them)?(?: new)?|retails?(?: price)?|worth|valued?|msrp|costs?",
    "cost me|(?:goes|going|sells|selling|sold|normally go|usually go|they go|these go) for",
    "(?<!if i )offered(?: me| you)?|originally|was|were|charges?(?: me)?",
    "(?:i am|currently) (?:making|earning)|earn|currently make",
    "saves? you|saving|new (?:is|one is)",
    r"(?:you|they) (?:are |were |have )?(?:said|say|want|wanted|asking|asked|offering|selling it)",
    "(?:you|they) (?:have )?(?:proposed|suggested|requested|mentioned|quoted|listed|list)(?: it)?",
    r"your(?:(?: \w+)? (?:offer|price|budget|bid|quote|proposal|request|limit|floor|minimum|max))?",
    "instead of|rather than|compared|from|online|elsewhere|(?:have|had|got) (?:offers|an offer)",
)
_THIRD_PARTY = any_of(
    "(?:another|other|a different) (?:buyer|seller|shop|store|dealer|vendor|supplier|guy|person)s?",
    "(?:have|got) (?:another|a competing|a rival) (?:offer|quote|bid)",
    "someone|somebody|competitors?|similar|comparable|identical|amazon|ebay",
)
_CITED = re.compile(r" (?:new|brand new|retail|value|online|elsewhere|originally|you \w+ed)\b")
_BOUNDING = any_of(
    "(?:lower|higher|more|less|further) th[ae][nt]|below|above|under|over|past|beyond|exceed",
    "surpass|(?:south|north) of|(?:mov|budg)(?:e|ing) from",
)
_AGREEING = _ending(r"(?:accept|take|agree to|confirm) (?:your|the|that|this)(?: \w+){0,2}")
# In a run-on sentence, a negation reaches no further than one of these.
_FRESH_START = any_of("that (?:high|low|much)|good enough|(?:would|could|will) you(?: not)?")
_DECLINING = any_of("reject|decline|pass on|busy|booked|unavailable|conflicts?|tied up|no")
_REFUSED = re.compile(
    r"(?: (?!(?:and|if|or|for|to|i|you|we)\b)\w+){0,2}? "
    r"(?:(?:is|are|seems?|sounds?|feels?|would be|was|still)"
    r"(?: \w+){0,3}? (?:too|low|high|steep|much|lower|higher|more than|less than|out of|beyond|over"
    r"|below|above|taken|booked|busy|unavailable|out|unacceptable|impossible|ridiculous|a lot)"
    r"|(?:is|does|will|would|can) (?:just |really |simply )?not|conflicts|clashes)\b"
)
_RHETORICAL = re.compile(r"\bwhy (?:do )?not|\b(?:if|or) not|\bnot you|\bnot mind|\bno problem")


def role_of(passage: Passage, start: int, end: int) -> Role:
    before, after = _RHETORICAL.sub("", passage.before(start)), passage.after(end)
    near = " ".join(_FRESH_START.split(before)[-1].split(" ")[-9:])
    proposing = _PROPOSING.search(near)
    if negation := NEGATION.search(near):
        # "I can't go below 400" stands on 400, where "I can't do 400" turns it down.
        return Role.NAMED if _BOUNDING.search(near, negation.end()) else Role.REFUSED
    if _AGREEING.search(near):
        return Role.PROPOSED
    if not proposing and _REFUSED.match(after):
        return Role.REFUSED
    if _WISHING.search(near) and not re.search(r"\b(?:your?|they)\b", near):
        return Role.WISHED
    if _CITING.search(near) or _CITED.match(after) or _THIRD_PARTY.search(before):
        return Role.CITED
    alone = start == 0 and passage.text[end : end + 2] in ("", ".", "!")
    if proposing or alone or _PROPOSED.match(after):
        return Role.PROPOSED
    return Role.REFUSED if _DECLINING.search(near) else Role.NAMED


def put_forward(mentions: Sequence[tuple[Role, T]]) -> list[T]:
    """The values in the strongest role that amounts to a proposal."""
    strongest = max((role for role, _ in mentions), default=Role.CITED)
    return [value for role, value in mentions if role is strongest and role >= Role.WISHED]


def only(values: Sequence[T], issue: str) -> T:
    distinct = list(dict.fromkeys(values))
    if len(distinct) > 1:
        shown = (f"{v:,.15g}" if isinstance(v, float) else str(v) for v in distinct[:4])
        raise UnsureError(f"it names several candidates for {issue}: {' or '.join(shown)}")
    return distinct[0]
