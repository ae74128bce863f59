"""The days and times that a message names, in a deal that has slots or dates."""

import re
from collections.abc import Callable, Iterator, Mapping
from datetime import date, datetime, timedelta
from functools import partial

from socialrl.deal import DateIssue, NamedIssue
from socialrl.language.reading.context import Context, UnsureError
from socialrl.language.reading.glossary import glossary_of
from socialrl.language.reading.package import Term
from socialrl.language.text import Passage, Time, any_of, find_times
from socialrl.language.text.days import Day, find_days
from socialrl.language.text.moments import Moment, find_moments
from socialrl.language.vocabulary import clock_slots, dated_slots, day_name, slot_name, slot_start

# A deal does not know today's date, nor the other side's zone.
OTHER_DAY = any_of(
    "today|tonight|tomorrow|(?:next|following|another|different|last) (?:week|month|[a-z]*day)",
    "week after",
)
OTHER_ZONE = any_of(
    "utc|gmt|bst|ist|jst|ces?t|aes?t|[ecmp][sd]?t|eastern|pacific|central|time ?zone",
    r"(?:(?<=\d)|[ap]\.?m\.?),? \(?(?!(?:is|was|as|a|the|that|this|same|any|if|and|thanks?) )"
    r"(?:\w+ ){1,2}time",
    r"(?<=:\d\d)(?:z|\+\d\d)|(?<=:\d\d:\d\d)-\d\d",
)
_OTHER_TIME = any_of(r"later|earlier|before|after|(?:an)?other time|different time|\d+")
_SAME_TIME = any_of("same (?:time|hour|slot)")
_CLOCK = re.compile(r"\b\d\d?(?::[0-5]\d(?: ?[ap]m)?| ?[ap]m)\b")
_DAYS_OUTSIDE = 120
_WEEKDAY = any_of("(?:mon|tues|wednes|thurs|fri|satur|sun)day")
_OPEN_ENDED = any_of("free|available|open|between|any ?time")


def window(slots: Mapping[str, datetime]) -> list[date]:
    """Every day from the first slot to the last, or the slots' own if they lie years apart."""
    days = sorted({start.date() for start in slots.values()})
    length = (days[-1] - days[0]).days + 1
    return days if length > 400 else [days[0] + timedelta(days=n) for n in range(length)]


def dates_and_times(
    passage: Passage, context: Context
) -> Iterator[tuple[tuple[int, int], Callable[[], list[Term]]]]:
    """Yield the place of each, with a function that gives the terms which it would set."""
    if dated_slots(context.space):
        moments = find_moments(passage)
        timed = {moment.day for moment in moments if moment.time}
        for moment in moments:
            if moment.time or moment.day not in timed:
                yield (moment.start, moment.end), partial(_slot_term, passage, moment, context)
        return
    clocks = [i for i in context.space.issues if isinstance(i, NamedIssue) and clock_slots(i)]
    for time in find_times(passage) if clocks else ():
        yield (time.start, time.end), partial(_clock_term, passage, time, clocks[0])
    # With no issue for it, a date or a time of day only makes an arrangement.
    dated = [issue for issue in context.space.issues if isinstance(issue, DateIssue)]
    for day in find_days(passage.text):
        if day.numbers and (dated or any(month for _, month in day.numbers)):
            term = partial(_date_term, passage, day, dated, context) if dated else list
            yield (day.start, day.end), term
    for clock in () if clocks else _CLOCK.finditer(passage.text):
        yield clock.span(), list


def read_slot(
    passage: Passage, slots: Mapping[str, datetime], standing: datetime | None
) -> str | None:
    """Return the name of the one time in a passage, which may not be among `slots`."""
    moments = find_moments(passage)
    chosen = [moment for moment in moments if moment.time] or moments
    names = list(dict.fromkeys(_slot(passage, moment, slots, standing) for moment in chosen))
    if len(names) > 1:
        raise UnsureError(f"it names several candidates for the time: {' or '.join(names[:4])}")
    return next(iter(names), None)


def _slot_term(passage: Passage, moment: Moment, context: Context) -> list[Term]:
    issue, standing = context.space.issues[0], context.standing
    start = slot_start(str(standing[issue.name])) if standing else None
    slot = _slot(passage, moment, dated_slots(context.space), start)
    return [Term("set", issue, passage.text[moment.start : moment.end], slot)]


def _date_term(passage: Passage, day: Day, issues: list[DateIssue], context: Context) -> list[Term]:
    """A date is for the issue last named in its sentence, or else for the only one."""
    written, opens = passage.text[day.start : day.end], passage.sentence(day.start)[0]
    lead = glossary_of(context.space).labels(passage.text[opens : day.start])
    named = [issue for label in lead for issue in issues if issue == label.issue][-1:]
    if len(issues := named or issues) > 1:
        raise UnsureError(f"it is not clear which term on the table {written!r} is for")
    first, last = int(issues[0].low), int(issues[0].high)
    for slack in (0, _DAYS_OUTSIDE):
        fitting = [
            n for n in range(first - slack, last + slack + 1) if day.fits(date.fromordinal(n))
        ]
        if len(fitting) == 1:
            return [Term("set", issues[0], written, issues[0].decode(float(fitting[0])))]
        if fitting:
            raise UnsureError(f"{written!r} could be more than one date")
    raise UnsureError(f"{written!r} is no likely value for {issues[0].name}")


def _clock_term(passage: Passage, time: Time, issue: NamedIssue) -> list[Term]:
    slots, written = clock_slots(issue), passage.text[time.start : time.end]
    if not (matching := time.among(slots)):
        raise UnsureError(f"{written!r} is not one of the times on the table")
    for words in (OTHER_DAY, OTHER_ZONE, _WEEKDAY):
        if found := words.search(passage.text):
            raise UnsureError(f"{found[0].strip()!r} may mean another day or time zone")
    return [Term("set", issue, written, slots[minute]) for minute in matching]


def _slot(
    passage: Passage, moment: Moment, slots: Mapping[str, datetime], standing: datetime | None
) -> str:
    if moment.time and (zone := OTHER_ZONE.search(passage.text)):
        raise UnsureError(f"{zone[0].strip()!r} may mean another time zone")
    if not (moment.day and moment.day.numbers) and (day := OTHER_DAY.search(passage.text)):
        raise UnsureError(f"{day[0]!r} may mean another day; give the date")
    return slot_name(_start(passage, moment, slots, standing))


def _start(
    passage: Passage, moment: Moment, slots: Mapping[str, datetime], standing: datetime | None
) -> datetime:
    written = passage.text[moment.start : moment.end]
    days = moment.days(window(slots)) or _outside(moment, slots)
    if standing and standing.date() in days:
        days = [standing.date()]
    if not days:
        raise UnsureError(f"{written!r} is not a day on the table")
    if len(days) > 1:
        some = " or ".join(map(day_name, days[:3]))
        raise UnsureError(f"{written!r} could be on {some}; give the date")
    open_ended = _OPEN_ENDED.search(f"{passage.before(moment.start)} {written}")
    if moment.time and moment.time.until and open_ended:
        raise UnsureError(f"{written!r} is a stretch of time, not one start")
    if moment.time:
        listed = [moment.on(days[0]).replace(hour=m // 60 % 24) for m in moment.time.minutes]
        listed = [start for start in listed if slot_name(start) in slots]
        return listed[0] if len(listed) == 1 and not moment.part else moment.on(days[0])
    around = f"{passage.before(moment.start)} {passage.rest_of_sentence(moment.end)}"
    same_day = standing and standing.date() == days[0]
    same_day = same_day and not moment.part and not _OTHER_TIME.search(around)
    if standing and (same_day or _SAME_TIME.search(passage.text)):
        return datetime.combine(days[0], standing.time())
    raise UnsureError(f"{written!r} names no time of day")


def _outside(moment: Moment, slots: Mapping[str, datetime]) -> list[date]:
    """A full date outside the window is plain too, if only to be turned down."""
    if not moment.day or len(moment.day.numbers) != 1 or moment.day.numbers[0][1] is None:
        return []
    first = min(slots.values()).date()
    return moment.days(first + timedelta(days=n) for n in range(-120, 245))
