"""The slots of a window: when I am free, and what each free slot is worth to me."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from socialrl.dealfile.calendars.patterns import MIDNIGHT, Span, gaps
from socialrl.dealfile.calendars.preferences import Preference, worth
from socialrl.dealfile.calendars.times import Period


@dataclass(frozen=True)
class Workday:
    day: date
    zone: ZoneInfo
    hours: Sequence[Span]
    preferences: Sequence[Preference]
    minutes: int
    soonness: float
    """1 on the window's first day, and 0 on its last."""

    def free(self, busy: Iterable[Period]) -> list[Period]:
        """Return the free periods that could hold the meeting, in UTC."""
        closed = gaps(self.hours)
        for each in self.preferences:
            if each.strength == "never":
                closed += [(a, max(b, a + 1)) for a, b in each.on(self.day)]
        if only := [each for each in self.preferences if each.strength == "only"]:
            spans = (span for each in only for span in each.on(self.day))
            closed += gaps([(a, b if b > a else a + self.minutes) for a, b in spans])
        taken = sorted([*busy, *((self._instant(a), self._instant(b)) for a, b in closed)])
        free, since, midnight = [], self._instant(0), self._instant(MIDNIGHT)
        for start, end in [*taken, (midnight, midnight)]:
            if min(start, midnight) - since >= timedelta(minutes=self.minutes):
                free.append((since, min(start, midnight)))
            since = max(since, end)
        return free

    def slots(self, free: Sequence[Period], step: int) -> dict[datetime, int | None]:
        """Map each local start time to its worth, or to None if I am not free."""
        length = timedelta(minutes=self.minutes)
        starts = {m for a, b in self.hours for m in range(a, b - self.minutes + 1, step)}
        # A gap between two events may hold the meeting, and yet no start on the grid.
        for opens, closes in free:
            if not any(opens <= self._instant(m) <= closes - length for m in starts):
                clock = opens.astimezone(self.zone)
                starts.add(clock.hour * 60 + clock.minute + bool(clock.second))
        slots = {}
        for minute in sorted(starts):
            start, span = self._instant(minute), (minute, minute + self.minutes)
            if start.astimezone(self.zone).replace(tzinfo=None) != self._clock(minute):
                continue  # this time is skipped when the clocks go forward
            fits = any(opens <= start <= closes - length for opens, closes in free)
            points = worth(self.preferences, self.day, span, self.soonness)
            slots[self._clock(minute)] = points if fits else None
        return slots

    def _clock(self, minute: int) -> datetime:
        return datetime.combine(self.day, time()) + timedelta(minutes=minute)

    def _instant(self, minute: int) -> datetime:
        return self._clock(minute).replace(tzinfo=self.zone).astimezone(UTC)
