"""Claims to be free or busy, in a deal whose slots lie on several days."""

from collections.abc import Iterator, Mapping
from datetime import datetime

from socialrl.language.conduct.claims import Availability, Statement
from socialrl.language.conduct.preference_claims import ONLY, STANDING, stated_availability
from socialrl.language.reading.slots import OTHER_DAY, OTHER_ZONE
from socialrl.language.text import Passage, any_of
from socialrl.language.text.moments import Moment, find_moments
from socialrl.language.text.times import PARTS_OF_DAY

_WHOLLY = any_of("all|whole|entire(?:ly)?|fully|completely|solid")
_SHUT = any_of("free|available|unavailable|out of (?:the )?office")
"""`Not free on Tuesday` speaks of all of it, where `busy on Tuesday` may speak of a part."""
_PART = any_of("morning|afternoon|evening")


def dated_availability_claims(
    passage: Passage, slots: Mapping[str, datetime]
) -> Iterator[Statement]:
    if OTHER_DAY.search(passage.text) or OTHER_ZONE.search(passage.text):
        return
    stated = list(stated_availability(passage))
    moments = find_moments(passage) if stated else []
    for state, free, before, after in stated:
        named = [m for m in moments if 0 <= m.start - state.end() < len(after)]
        named = named or [m for m in moments if 0 <= state.start() - m.end <= len(before)][-1:]
        words = f"{before} {after}"
        if not named and not free and STANDING.search(words):
            yield Availability(None, free)
        part = _PART.search(words) if len(named) == 1 else None
        whole = bool(_WHOLLY.search(words) or (not free and _SHUT.fullmatch(state[0])))
        for moment in named:
            covered = _covered(moment, moment.part or (part and part[0]), slots)
            one_day = len({slots[slot].date() for slot in covered}) == 1
            # Part of a free stretch may be too short for the meeting.
            exact = not (free and moment.time.until) if moment.time else whole and not free
            yield Availability(covered, free, throughout=one_day and exact)
            if covered and len(named) == 1 and free and ONLY.search(before):
                yield Availability(tuple(_apart(covered, slots)), free=False)


def _covered(moment: Moment, part: str | None, slots: Mapping[str, datetime]) -> tuple[str, ...]:
    first, last = PARTS_OF_DAY[part] if part else (0, 24 * 60)
    if moment.time and (minute := moment.minute()) is not None:
        first, last = minute, min((m for m in moment.time.until if m > minute), default=minute + 1)
    return tuple(
        slot
        for slot, start in slots.items()
        if first <= start.hour * 60 + start.minute < last
        and (moment.day is None or moment.day.fits(start.date()))
    )


def _apart(covered: tuple[str, ...], slots: Mapping[str, datetime]) -> Iterator[str]:
    """The slots on other days: those close by may be the very stretch that was meant."""
    days = {slots[slot].date() for slot in covered}
    return (slot for slot, start in slots.items() if start.date() not in days)
