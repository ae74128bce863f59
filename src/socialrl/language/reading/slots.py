"""The dated slot that a message puts forward, in a deal that is a choice of when to meet."""

import re
from collections.abc import Mapping
from datetime import date, datetime, timedelta

from socialrl.language.reading.roles import Role, UnsureError, only, put_forward, role_of
from socialrl.language.text import Passage, any_of
from socialrl.language.text.moments import Moment, find_moments
from socialrl.language.vocabulary import day_name, slot_name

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
_ENGAGED = re.compile(
    r"\b(?:(?:have|has|got|in) (?:an?|another|my) (?:[\w'-]+ ){0,2}"
    r"(?:appointment|commitment|engagement|meeting|call|class|flight)|away|out of (?:the )?office)"
    r"(?: on| at| from)? $"
)
_OPEN_ENDED = any_of("free|available|open|between|any ?time")


def window(slots: Mapping[str, datetime]) -> list[date]:
    """Every day from the first slot to the last, or the slots' own if they lie years apart."""
    days = sorted({start.date() for start in slots.values()})
    length = (days[-1] - days[0]).days + 1
    return days if length > 400 else [days[0] + timedelta(days=n) for n in range(length)]


def read_slot(
    passage: Passage, slots: Mapping[str, datetime], standing: datetime | None
) -> tuple[str | None, Role]:
    """The slot's name, which may not be among `slots`, and the strongest role of any named."""
    moments = find_moments(passage)
    mentions = [(_role(passage, moment), moment) for moment in moments]
    timed = [(role, moment) for role, moment in mentions if moment.time]
    chosen = put_forward(timed) or put_forward(mentions)
    role = max((role for role, _ in mentions), default=Role.CITED)
    if timed and (zone := OTHER_ZONE.search(passage.text)):
        raise UnsureError(f"{zone[0].strip()!r} may mean another time zone")
    if not chosen:
        return None, role
    dated = all(moment.day and moment.day.numbers for moment in chosen)
    if not dated and (day := OTHER_DAY.search(passage.text)):
        raise UnsureError(f"{day[0]!r} may mean another day; give the date")
    starts = [_start(passage, moment, slots, standing) for moment in chosen]
    return only([slot_name(start) for start in starts], "the time"), role


def with_plain_times(passage: Passage) -> Passage:
    """Each day and time as one short value, so that a yes or a no shows in the words around it."""
    pieces, since = [], 0
    for moment in find_moments(passage):
        pieces.append(passage.text[since : moment.start].removesuffix("on "))
        since = max(since, moment.end)
    plain = "noon".join([*pieces, passage.text[since:]])
    return Passage(plain.replace("see you noon", "confirmed for noon"))


def _role(passage: Passage, moment: Moment) -> Role:
    """Both sides of `2pm or 4pm` are candidates, though only one follows the proposing words."""
    role, text = role_of(passage, moment.start, moment.end), passage.text
    if _ENGAGED.search(before := passage.before(moment.start)) and not passage.asks(moment.start):
        return role if any_of("let us|we|could|can").search(before) else Role.REFUSED
    listed = text.endswith((" or ", " or at ", " or on "), 0, moment.start)
    listed = listed or text.startswith((" or ", ", or "), moment.end)
    return Role.PROPOSED if listed and role is Role.NAMED else role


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
