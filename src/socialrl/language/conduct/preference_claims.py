"""Claims about free and busy times, and about which issues matter most."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping

from socialrl.deal import Space
from socialrl.language.conduct.claims import Availability, Priority, Statement, is_own_assertion
from socialrl.language.text import NEGATION, Passage, Time, any_of, find_times, normalize
from socialrl.language.vocabulary import singular

_STATE = any_of(
    r"(?P<busy>busy|booked(?! (?:it|you|us|the))|blocked|unavailable|tied up|occupied"
    r"|taken(?! (?:the|a|your)\b)|(?<!the )(?<!a )full"
    r"|conflicts?|clash(?:es)?|out of (?:the )?office|in (?:a|another) meeting|in meetings"
    r"|(?:has|have) (?:an?|another) (?:\w+ )?(?:appointment|commitment|engagement|meeting|call))",
    "(?<!feel )free|available|open(?! to)",
)
_JUST_BOOKED = re.compile(r"\b(?:have|has|now|it|it is|i|we|meeting is) $|^$")
ONLY = re.compile(r"\bonly $|\bonly (?:time|slot)")
_OTHER_SPAN = any_of(
    "before|after|until|till|except|apart|other than|tomorrow|next|most|much|rest|avoid"
)
STANDING = any_of("then|that|requested|proposed|this time|this slot")
_PARTS = {"morning": range(12 * 60), "afternoon": range(12 * 60, 17 * 60), "day": range(24 * 60)}
_WHOLE_PART = re.compile(r"\b(?:all|whole|entire) (morning|afternoon|day)\b")

_TOP = r"(?:top|highest|first|main|biggest|number one) (?:priority|concern|need)|most important"
_BOTTOM = r"(?:lowest|last|least) (?:priority|concern|important)"
_NEEDING = r"(?:need|value|want|care(?: \w+)? about)"
_ABOVE, _BELOW = r"(?:the )?<(?P<above>\d+)>", r"(?:the )?<(?P<below>\d+)>"
_PRIORITIES = [
    re.compile(pattern)
    for pattern in (
        rf"{_ABOVE} (?:is|are) (?:\w+ ){{0,3}}(?:{_TOP})",
        rf"{_BELOW} (?:is|are) (?:\w+ ){{0,3}}(?:{_BOTTOM})",
        rf"(?:{_TOP}|(?:my|our) priority|matters most|need most)(?: \w+){{0,3}} is {_ABOVE}",
        rf"(?:{_BOTTOM}|matters least|need least)(?: \w+){{0,3}} is {_BELOW}",
        rf"{_ABOVE} matters? (?:the )?most",
        rf"{_BELOW} matters? (?:the )?least",
        rf"{_NEEDING} {_ABOVE} (?:the )?most",
        rf"{_NEEDING} {_BELOW} (?:the )?least",
        rf"care most about {_ABOVE}",
        rf"care least about {_BELOW}",
        rf"{_ABOVE} (?:(?:is|are) (?:\w+ )?more \w+|matters? more)(?: \w+ \w+)? than {_BELOW}",
        rf"{_NEEDING} {_ABOVE} more than {_BELOW}",
        rf"(?:care more about|prefer) {_ABOVE} (?:than|to|over) (?:about )?{_BELOW}",
    )
]
_RANKING = any_of("priority|concern|important|most|least|more|prefer|need")


def stated_availability(passage: Passage) -> Iterator[tuple[re.Match[str], bool, str, str]]:
    """Each word such as `busy`, whether it says free, and the words before and after it."""
    for state in _STATE.finditer(passage.text):
        before, after = passage.before(state.start()), passage.after(state.end())
        if not is_own_assertion(passage, state.start()) or _OTHER_SPAN.search(before + after):
            continue
        if state[0] == "booked" and _JUST_BOOKED.search(before):
            continue
        free = bool(state["busy"]) == bool(NEGATION.search(before[-20:]) or before.endswith("no "))
        # A clause may hold two claims: "busy at 10 and free at 11".
        yield state, free, before, _STATE.split(after, maxsplit=1)[0]


def availability_claims(passage: Passage, slots: Mapping[int, str]) -> Iterator[Statement]:
    times = find_times(passage)
    for state, free, before, after in stated_availability(passage):
        named = _within(times, state.start(), state.end() + len(after))
        named = named or _within(times, state.start() - len(before), state.start())[-1:]
        for time in named:
            # Part of a free range may be too short for the meeting.
            yield Availability(_covered(time, slots), free, throughout=not (free and time.until))
        if part := _WHOLE_PART.search(before + after):
            yield Availability(tuple(s for m, s in slots.items() if m in _PARTS[part[1]]), free)
        elif not named and not free and STANDING.search(before + after):
            yield Availability(None, free)
        if len(named) == 1 and free and ONLY.search(before):
            sole = _covered(named[0], slots)
            yield Availability(tuple(s for s in slots.values() if s not in sole), free=False)


def _within(times: list[Time], start: int, end: int) -> list[Time]:
    first, last = (bisect_left(times, at, key=lambda time: time.start) for at in (start, end))
    return times[first:last]


def priority_claims(passage: Passage, space: Space) -> Iterator[Statement]:
    if len(space.issues) < 2 or not _RANKING.search(passage.text):
        return
    columns = {singular(normalize(name)): column for column, name in enumerate(space.names)}
    names = any_of(f"({'|'.join(map(re.escape, sorted(columns, key=len, reverse=True)))})s?")
    for start, clause in passage.clauses:
        if NEGATION.search(clause) or re.search(r"\byour?\b|[<>]|\bsecond\b", clause):
            continue
        marked = names.sub(lambda name: f"<{columns[name[1]]}>", clause)
        for pattern in _PRIORITIES if is_own_assertion(passage, start + len(clause)) else ():
            if found := pattern.search(marked):
                ranked = {side: space.names[int(n)] for side, n in found.groupdict().items()}
                yield Priority(ranked.get("above"), ranked.get("below"))


def _covered(time: Time, slots: Mapping[int, str]) -> tuple[str, ...]:
    starts = time.among(slots)
    if len(starts) != 1:
        return ()
    end = min((minute for minute in time.until if minute > starts[0]), default=starts[0] + 1)
    return tuple(slot for minute, slot in slots.items() if starts[0] <= minute < end)
