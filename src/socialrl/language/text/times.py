"""The times of day in a passage."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from socialrl.language.text.passage import Passage, any_of

PARTS_OF_DAY = {
    "morning": (0, 12 * 60),
    "early morning": (0, 10 * 60),
    "late morning": (10 * 60, 12 * 60),
    "lunch": (12 * 60, 13 * 60),
    "lunchtime": (12 * 60, 13 * 60),
    "afternoon": (12 * 60, 18 * 60),
    "early afternoon": (12 * 60, 15 * 60),
    "late afternoon": (15 * 60, 18 * 60),
    "evening": (18 * 60, 24 * 60),
}
"""In minutes since midnight."""

_HOURS = "one two three four five six seven eight nine ten eleven twelve".split(" ")  # noqa: SIM905
_TIME = re.compile(
    r"\b(?P<noon>noon|midday)\b"
    r"|(?<![\w:/$.])(?<!\d{4}-)(?<!\d{4}-\d\d-)(?P<past>half past |quarter past |quarter to )?"
    rf"(?P<hour>[01]?\d|2[0-4]|{'|'.join(_HOURS)})(?:[:.h](?P<minute>[0-5]\d)(?::00)?"
    r"|[ -](?P<thirty>thirty))?"
    r"(?: ?(?P<half>[ap])(?:m\b|\.m\b\.?)| (?P<clock>o'?clock)\b|(?![\w%/]))"
    r"(?: in the (?P<part>morning|afternoon|evening))?"
)
_PAST = {"half past ": 30, "quarter past ": 15, "quarter to ": -15}
_LEADS_TO_HOUR = re.compile(r"\b(?:at|about|around|do|say|from|until|between|make it) $|^$")
_FOLLOWS_HOUR = re.compile(
    r"$| ?-| (?:to|or|and|until|then|instead|works?|would|is|if|for|suits?)\b"
)
_JOINS_RANGE = re.compile(r" ?(?:-|to|until|till|through) ?")
_MOVING = any_of("mov(?:e|ed|ing)|shift(?:ed)?|reschedul(?:e|ed|ing)|push(?:ed)?|changed?|switch")


@dataclass(frozen=True)
class Time:
    start: int
    end: int
    minutes: tuple[int, ...]
    """Since midnight: two readings where neither am nor pm is given."""
    until: tuple[int, ...] = ()
    """The end of a range, such as `2-3pm`."""

    def among(self, slots: Iterable[int]) -> list[int]:
        """The slots that this could be, or could start at."""
        return [slot for slot in slots if slot in self.minutes]


def find_times(passage: Passage) -> list[Time]:
    times: list[Time] = []
    for match in _TIME.finditer(passage.text):
        time = Time(*match.span(), _minutes(match))
        if times and _is_range(passage, times[-1], time):
            times[-1] = replace(times[-1], end=time.end, until=time.minutes)
        elif _is_time(passage, match):
            times.append(time)
    return times


def _is_time(passage: Passage, match: re.Match[str]) -> bool:
    if any(match[part] for part in ("noon", "past", "minute", "thirty", "half", "clock", "part")):
        return True
    if not _FOLLOWS_HOUR.match(passage.after(match.end())):
        return False
    following = _TIME.search(passage.text, match.end(), match.end() + 14)
    paired = following and (following["half"] or following["minute"])
    return bool(paired or _LEADS_TO_HOUR.search(passage.before(match.start())[-12:]))


def _is_range(passage: Passage, first: Time, second: Time) -> bool:
    if first.until or second.start - first.end > 10:
        return False
    joint, before = passage.text[first.end : second.start], passage.before(first.start)
    if joint == " and ":
        return before.endswith("between ")
    return bool(_JOINS_RANGE.fullmatch(joint)) and not (joint == " to " and _MOVING.search(before))


def _minutes(match: re.Match[str]) -> tuple[int, ...]:
    if match["noon"]:
        return (12 * 60,)
    written = match["hour"]
    hour = int(written) if written.isdigit() else _HOURS.index(written) + 1
    minute = int(match["minute"] or 0) + 30 * bool(match["thirty"]) + _PAST.get(match["past"], 0)
    half = match["half"] or (match["part"] and "pa"[match["part"] == "morning"])
    if hour > 12 or (written.startswith("0") and not half):
        return (hour * 60 + minute,)
    morning = hour % 12 * 60 + minute
    if half:
        return (morning + 720 * (half == "p"),)
    # With two digits and minutes, as in 10:00, it is the 24-hour clock.
    return (hour * 60 + minute,) if hour >= 10 and match["minute"] else (morning, morning + 720)
