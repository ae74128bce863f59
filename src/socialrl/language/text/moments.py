"""Days and times of day paired up, as in `tuesday at 2pm`, `2pm on the 5th` or `friday morning`."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from socialrl.language.text.days import Day, find_days
from socialrl.language.text.passage import Passage
from socialrl.language.text.times import Time, find_times

_TIME_THEN_DAY = re.compile(r"[ ,]{1,2}(?:(?:on|this|the) ){0,2}")
_DAY_THEN_TIME = re.compile(r"(?:[ ,:t@-]|at|from|around|about|between|morning|afternoon|evening)*")
_PART = re.compile(r" (?:in the )?(morning|afternoon|evening)")
_WORKING_HOURS = range(7, 19)


@dataclass(frozen=True)
class Moment:
    start: int
    end: int
    day: Day | None
    time: Time | None
    part: str | None = None
    """Of the day, such as `morning`."""

    def days(self, among: Iterable[date]) -> list[date]:
        return [day for day in among if self.day is None or self.day.fits(day)]

    def minute(self) -> int | None:
        """Since midnight. With neither am nor pm, the reading that lies in the working day."""
        if self.time is None:
            return None
        early, late = self.time.minutes[0], self.time.minutes[-1]
        if self.part:
            return early if self.part == "morning" else late
        return early if early // 60 in _WORKING_HOURS else late

    def on(self, day: date) -> datetime:
        return datetime.combine(day, time()) + timedelta(minutes=self.minute() or 0)


@lru_cache(maxsize=4)  # several checks read each message in turn
def find_moments(passage: Passage) -> list[Moment]:
    """A time with no day beside it takes the day last named, as in `tuesday at 2 or 3`."""
    text, days = passage.text, find_days(passage.text)
    starts = [day.start for day in days]
    moments, paired = [], set()
    for at in find_times(_without_dates(passage, days)):
        position = bisect_left(starts, at.start)
        before = days[position - 1] if position else None
        after = days[position] if position < len(days) else None
        leads = before and _DAY_THEN_TIME.fullmatch(text, before.end, at.start)
        follows = after and _TIME_THEN_DAY.fullmatch(text, at.end, after.start)
        if before and leads and not (follows and before in paired):
            day, span = before, (before.start, at.end)
        elif after and follows:
            day, span = after, (at.start, after.end)
        else:
            # In `2 or 3pm on friday`, the day that comes next is in the same clause.
            near = after and after.start <= at.end + len(passage.after(at.end))
            shares = before and before.start >= at.start - len(passage.before(at.start))
            moments.append(
                _moment(text, (at.start, at.end), after if near and not shares else before, at)
            )
            continue
        paired.add(day)
        moments.append(_moment(text, span, day, at))
    alone = (_moment(text, (day.start, day.end), day, None) for day in days if day not in paired)
    return sorted([*moments, *alone], key=lambda moment: moment.start)


def _moment(text: str, span: tuple[int, int], day: Day | None, at: Time | None) -> Moment:
    part = _PART.match(text, day.end) if day else None
    end = part.end() if part and part.start() == span[1] else span[1]
    return Moment(span[0], end, day, at, part[1] if part else None)


def _without_dates(passage: Passage, days: Iterable[Day]) -> Passage:
    """Each day becomes a padded `at`, which hides its numbers and marks a bare hour after it."""
    letters = list(passage.text)
    for day in days:
        letters[day.start : day.end] = "x" * (day.end - day.start - 3) + " at"
        if passage.text[day.end : day.end + 1] == "t":  # as in 2027-01-05t14:00
            letters[day.end] = " "
    return passage.reworded("".join(letters))
