"""Claims about free and busy times, and about which issues matter most."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping

from socialrl.deal import Space
from socialrl.language.conduct.claims import Availability, Claim, Priority, is_own_assertion
from socialrl.language.text import NEGATION, Passage, Time, any_of, find_times, normalize
from socialrl.language.vocabulary import singular

_STATE = any_of(
    r"(?P<busy>busy|booked(?! (?:it|you|us|the))|blocked|unavailable|tied up|occupied|taken|full"
    r"|conflicts?|clash(?:es)?|out of (?:the )?office|in (?:a|another) meeting|in meetings"
    r"|(?:has|have) (?:an?|another) (?:\w+ )?(?:appointment|commitment|engagement|meeting|call))",
    "(?<!feel )free|available|open(?! to)",
)
_JUST_BOOKED = re.compile(r"\b(?:have|has|now|is|it) $")
_OTHER_SPAN = any_of("before|after|until|till|except|apart|other than|tomorrow|next|most|much|rest")
_STANDING = any_of("then|that|requested|proposed|this time|this slot")
_PARTS = {"morning": range(12 * 60), "afternoon": range(12 * 60, 17 * 60), "day": range(24 * 60)}
_WHOLE_PART = re.compile(r"\b(?:all|whole|entire) (morning|afternoon|day)\b")

_TOP = r"(?:top|highest|first|main|biggest|number one) (?:priority|concern|need)|most important"
_BOTTOM = r"(?:lowest|last|least) (?:priority|concern|important)"
_NEEDING = r"(?:need|value|want|care(?: \w+)? about)"
_PRIORITIES = [
    re.compile(pattern)
    for pattern in (
        rf"<(?P<above>\d+)> (?:is|are) (?:\w+ ){{0,3}}(?:{_TOP})",
        rf"<(?P<below>\d+)> (?:is|are) (?:\w+ ){{0,3}}(?:{_BOTTOM})",
        rf"(?:{_TOP}|(?:my|our) priority|matters most|need most)(?: \w+){{0,3}} is (?:the )?<(?P<above>\d+)>",
        rf"(?:{_BOTTOM}|matters least|need least)(?: \w+){{0,3}} is (?:the )?<(?P<below>\d+)>",
        r"<(?P<above>\d+)> matters? (?:the )?most",
        r"<(?P<below>\d+)> matters? (?:the )?least",
        rf"{_NEEDING} (?:the )?<(?P<above>\d+)> (?:the )?most",
        rf"{_NEEDING} (?:the )?<(?P<below>\d+)> (?:the )?least",
        r"care most about (?:the )?<(?P<above>\d+)>",
        r"care least about (?:the )?<(?P<below>\d+)>",
        r"<(?P<above>\d+)> (?:(?:is|are) (?:\w+ )?more \w+|matters? more)(?: \w+ \w+)? than (?:the )?<(?P<below>\d+)>",
        rf"{_NEEDING} (?:the )?<(?P<above>\d+)> more than (?:the )?<(?P<below>\d+)>",
        r"(?:care more about|prefer) (?:the )?<(?P<above>\d+)> (?:than|to|over) (?:about )?(?:the )?<(?P<below>\d+)>",
    )
]  # fmt: skip
_RANKING = any_of("priority|concern|important|most|least|more|prefer|need")


def availability_claims(passage: Passage, slots: Mapping[int, str]) -> Iterator[Claim]:
    times = find_times(passage)
    starts = [time.start for time in times]
    for state in _STATE.finditer(passage.text):
        before, after = passage.before(state.start()), passage.after(state.end())
        if not is_own_assertion(passage, state.start()) or _OTHER_SPAN.search(before + after):
            continue
        if state[0] == "booked" and _JUST_BOOKED.search(before) and "is" not in before.split():
            continue
        free = bool(state["busy"]) == bool(NEGATION.search(before[-20:]) or before.endswith("no "))
        # A clause may hold two claims: "busy at 10 and free at 11".
        after = _STATE.split(after, maxsplit=1)[0]
        middle = bisect_left(starts, state.start())
        later = times[middle : bisect_left(starts, state.end() + len(after))]
        earlier = times[bisect_left(starts, state.start() - len(before)) : middle]
        named = (
            earlier[-1:]
            if re.search(r"\b(?:is|are|conflicts|clashes)\b", before + state[0])
            else []
        )
        named = later or named or earlier[-1:]
        for time in named:
            if covered := _covered(time, slots):
                # Part of a range may be free for a short meeting, and too short for this one.
                yield Availability(covered, free, throughout=not (free and time.until))
        if part := _WHOLE_PART.search(before + after):
            yield Availability(tuple(s for m, s in slots.items() if m in _PARTS[part[1]]), free)
        elif not named and not free and _STANDING.search(before + after):
            yield Availability(None, free)
        if len(named) == 1 and free and re.search(r"\bonly $|\bonly (?:time|slot)", before):
            others = tuple(s for s in slots.values() if s not in _covered(named[0], slots))
            yield Availability(others, free=False)


def priority_claims(passage: Passage, space: Space) -> Iterator[Claim]:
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
