"""Read parts of the week as people type them: `Mon-Fri 9-17`, `Friday afternoon`, `before 9`."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta

from socialrl.files import InputError
from socialrl.language.text.days import DAY, MONTH, Day, day_in
from socialrl.language.text.times import PARTS_OF_DAY

MIDNIGHT = 24 * 60
Span = tuple[int, int]
"""Minutes since midnight. A span with no length is a time of day."""

_CLOCK = r"(?:\d\d?(?:[:.h]\d\d)?h?(?: ?[ap]\.?m\b\.?| o'?clock)?|noon|midday|midnight)(?![\w:])"
_TO = r" ?(?:-|to|until|till|through|thru) ?"
_RANGE = re.compile(rf"between ({_CLOCK}) and ({_CLOCK})|(?:from )?({_CLOCK}){_TO}({_CLOCK})")
_BOUND = re.compile(
    rf"(?:(before|until|till|by|earlier than)|(after|from|past|later than)) ({_CLOCK}|lunch)"
)
_POINT = re.compile(_CLOCK)
_PART = re.compile(rf"({'|'.join(sorted(PARTS_OF_DAY, key=len, reverse=True))})s?\b")
_WEEK = {"weekday": range(5), "workday": range(5), "weekend": range(5, 7)}
_WEEK_PART = re.compile(r"(weekday|workday|weekend)s?\b|daily\b|(?:every|any) ?day\b")
_JOINT = re.compile(r"(?:and|or|nor)\b|[&/+]")
_FILLER = re.compile(
    r"(?:i|am|is|are|it|would|be|to|do|on|in|at|the|a|my|me|for|of|any|all|day|time|times|slots?"
    r"|meet|meetings?|calls?|please|really|very|much|if|possible|can|during|over|works?|suits?"
    r"|anything|anytime|ever|every|around|about|days|week)\b|[,.:!()]|-(?!\d)"
)
_REWORDED = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"(?<=[a-z])/(?=[a-z])", " and "),
        (r"\b(?:earl(?:y|ier) in|(?:start|beginning) of) (?:the )?week", "mon-tue"),
        (r"\b(?:later? in|end of) (?:the )?week", "thu-fri"),
        (r"\bmid-? ?week", "tue-thu"),
        (r"\bfirst thing(?: in the morning)?|\btoo early", "early morning"),
        (r"\bearly(?: in the day|$)", "early morning"),
        (r"\bend of (?:the )?day|\btoo late|\blate(?: in the day|$)", "after 4pm"),
        (r"\bmid-? ?mornings?", "10:00-11:30"),
        (r"\bmid-? ?afternoons?", "14:00-16:00"),
        (r"\blunch (?:break|hour|time)", "lunch"),
        (r"(?<=[a-z] )(?<!\bi )am$", "morning"),
        (r"(?<=[a-z] )pm\b", "afternoon"),
        (rf"(?:from )?({_CLOCK}) (?:(?:or|and) later|onwards?)", r"after \1"),
        (rf"({_CLOCK}) (?:or|and) earlier", r"before \1"),
        (rf"(?<![:.\d])(\d\d?)(?:st|nd|rd|th)?{_TO}(\d\d?)(?:st|nd|rd|th)? ({MONTH})\b",
         r"\1 \3 to \2 \3"),
    )
]  # fmt: skip
_LONGEST_RANGE = 183


@dataclass
class TimePattern:
    """Spans of time on some days. An empty list means all days, or the whole day."""

    days: list[Day] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)

    def on(self, day: date) -> list[Span]:
        fits = not self.days or any(each.fits(day) for each in self.days)
        return (self.spans or [(0, MIDNIGHT)]) if fits else []


def gaps(spans: Iterable[Span]) -> list[Span]:
    """Return the parts of the day that no span covers."""
    found, since = [], 0
    for start, end in [*sorted(spans), (MIDNIGHT, MIDNIGHT)]:
        if start > since:
            found.append((since, start))
        since = max(since, end)
    return found


def read_patterns(text: str) -> list[TimePattern]:
    """Read normalized text. Raise an error for any word that is not understood."""
    for pattern, plain in _REWORDED:
        text = pattern.sub(plain, text)
    patterns, at = [TimePattern()], 0
    joined = listed = False
    last: type | None = None
    while at < len(text):
        found, end = _next(text, at)
        word, at = text[at:end], end + text.startswith(" ", end)
        if found is None:
            joined, listed = joined or bool(_JOINT.match(word)), listed or word == ","
            continue
        now = patterns[-1]
        # `Mon morning, Tue afternoon` and `Fridays or mornings` are two patterns each.
        if last not in (None, type(found)) and (joined or (now.days and now.spans)):
            patterns.append(now := TimePattern())
        if isinstance(found, list):
            now.days += found
        else:
            _add_span(now.spans, found, apart=joined or listed or last is not tuple)
        last, joined, listed = type(found), False, False
    if last is None:
        raise InputError("names no day or time")
    return patterns


def _add_span(spans: list[Span], span: Span, *, apart: bool) -> None:
    """`afternoons after 3` and `after 10 and before 4` narrow a span, where `or` adds one."""
    if spans:
        both = max(spans[-1][0], span[0]), min(spans[-1][1], span[1])
        closes = spans[-1][1] == MIDNIGHT and span[0] == 0
        if both[0] <= both[1] - (span[0] < span[1]) and (closes or not apart):
            spans[-1] = both
            return
        if not apart and spans[-1][0] >= 12 * 60 > span[0]:
            raise InputError("could be morning or evening; add am or pm")
    spans.append(span)


def _next(text: str, at: int) -> tuple[list[Day] | Span | None, int]:
    if first := DAY.match(text, at):
        return _days(text, day_in(first))
    if week := _WEEK_PART.match(text, at):
        return [Day(0, 0, n) for n in _WEEK.get(week[1], range(7))], week.end()
    if ends := _RANGE.match(text, at):
        return _span(*filter(None, ends.groups())), ends.end()
    if bound := _BOUND.match(text, at):
        return _bounded(bound[3], before=bool(bound[1])), bound.end()
    if part := _PART.match(text, at):
        return PARTS_OF_DAY[part[1]], part.end()
    if point := _POINT.match(text, at):
        return (_minutes(point[0])[0],) * 2, point.end()
    if passed := _JOINT.match(text, at) or _FILLER.match(text, at):
        return None, passed.end()
    raise InputError(f"{text[at:].split()[0][:30]!r} is not understood")


def _days(text: str, first: Day) -> tuple[list[Day], int]:
    if len(first.numbers) > 1:
        raise InputError("a date with a slash could be read two ways; write it as `5 Jan`")
    to = re.compile(_TO).match(text, first.end)
    if to and first.numbers and not DAY.match(text, to.end()):
        raise InputError("write a range of dates as `5 Jan to 7 Jan`, or times as `5 Jan 9-12`")
    if not to or not (match := DAY.match(text, to.end())):
        return [first], first.end
    last = day_in(match)
    if first.numbers and last.numbers:
        return _dates(first, last), last.end
    if first.weekday is None or last.weekday is None or first.numbers or last.numbers:
        raise InputError("a range runs between two weekdays, or between two dates")
    length = (last.weekday - first.weekday) % 7 + 1
    return [Day(0, 0, (first.weekday + n) % 7) for n in range(length)], last.end


def _dates(first: Day, last: Day) -> list[Day]:
    """List a range of dates in any year. Counting from a leap year includes 29 February."""
    (day, month), end = first.numbers[0], last.numbers[0]
    with suppress(ValueError):
        opens = date(2000, month or end[1] or 0, day)
        dates = [opens + timedelta(days=n) for n in range(_LONGEST_RANGE)]
        length = [(each.day, each.month) for each in dates].index((end[0], end[1] or opens.month))
        return [Day(0, 0, None, ((each.day, each.month),)) for each in dates[: length + 1]]
    raise InputError("a range of dates should name its month, and run forward by under six months")


def _bounded(written: str, *, before: bool) -> Span:
    if written == "lunch":
        opens, closes = PARTS_OF_DAY["lunch"]
        return (0, opens) if before else (closes, MIDNIGHT)
    minute, *other = _minutes(written)
    if other and not before and 7 * 60 <= minute < 9 * 60:
        raise InputError(f"`after {written}` could be morning or evening; add am or pm")
    return (0, minute) if before else (minute, MIDNIGHT)


def _span(first: str, last: str) -> Span:
    """Read a range with its likeliest start, unless the end's am or pm says otherwise (7-9pm)."""
    readings = [(a % MIDNIGHT, b or MIDNIGHT) for a in _minutes(first) for b in _minutes(last)]
    forward = [(a, b) for a, b in readings if a < b]
    if not forward:
        raise InputError(f"{first} to {last} does not run forward within one day")
    if re.search(r"[ap]\.?m", last):
        return max(forward)
    on_24_hours = len(_minutes(last)) == 1
    opens = min(forward)[0] if on_24_hours else forward[0][0]
    return min(span for span in forward if span[0] == opens)


def _minutes(written: str) -> tuple[int, ...]:
    """Return the readings of a time, likeliest first. A bare 1 to 6 is in the afternoon."""
    if not (digits := re.findall(r"\d+", written)):
        return (MIDNIGHT if written == "midnight" else 12 * 60,)
    hour, minute = int(digits[0]), int(digits[1]) if digits[1:] else 0
    half = re.search(r"([ap])\.?m", written)
    if minute > 59 or hour * 60 + minute > MIDNIGHT or (half and hour > 12):
        raise InputError(f"{written} is not a time of day")
    if half:
        return (hour % 12 * 60 + minute + 720 * (half[1] == "p"),)
    if hour >= 12 or written.startswith("0"):
        return (hour * 60 + minute,)
    morning = hour * 60 + minute
    return (morning + 720, morning) if hour < 7 else (morning, morning + 720)
