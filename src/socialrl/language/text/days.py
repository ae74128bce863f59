"""The days in a passage: `tuesday`, `5 jan`, `tue january 5th 2027`, `2027-01-05`, `the 5th`."""

import re
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from socialrl.language.vocabulary import MONTHS, WEEKDAYS

_WEEKDAY = rf"(?:{'|'.join(WEEKDAYS)})s?|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun"
MONTH = "|".join([*MONTHS, "sept", *(month[:3] for month in MONTHS)])
_NUMBER = r"(?:3[01]|[12]\d|0?[1-9])"
_NO_TIME = r"(?![\w:]|\.\d| ?[ap]\.?m\b)"
DAY = re.compile(
    rf"(?<![\w:/.])(?:(?P<weekday>{_WEEKDAY})\b(?:[.,]{{0,2}} (?=\w))?)?"
    r"(?:(?P<iso>\d{4}-\d\d-\d\d)(?!\d)"
    rf"|(?:(?:the )?(?P<day>{_NUMBER})(?:st|nd|rd|th|\.)? ?(?:of )?(?P<month>{MONTH})\b"
    rf"(?!(?<=may) (?:be|work|suit|not)\b)"
    rf"|(?P<month_first>{MONTH})\.? (?:the )?(?P<day_last>{_NUMBER})(?:st|nd|rd|th)?{_NO_TIME})"
    r"(?:,? (?P<year>20\d\d)\b)?"
    rf"|(?:the )?(?P<ordinal>{_NUMBER})(?:st|nd|rd|th)\b(?! (?:floor|time|offer|option|choice))"
    r"|(?P<slashed>\d\d?/\d\d?)(?:/(?P<slashed_year>20\d\d|\d\d))?\b"
    r"|(?(weekday)|(?!)))"
)


@dataclass(frozen=True)
class Day:
    """As much of a date as was said."""

    start: int
    end: int
    weekday: int | None = None
    numbers: tuple[tuple[int, int | None], ...] = ()
    """Day and month: two readings of `5/1`."""
    year: int | None = None

    def fits(self, day: date) -> bool:
        dated = any(
            number == day.day and month in (None, day.month) for number, month in self.numbers
        )
        return (
            self.weekday in (None, day.weekday())
            and self.year in (None, day.year)
            and (dated or not self.numbers)
        )


@lru_cache(maxsize=16)
def find_days(text: str) -> tuple[Day, ...]:
    """`text` is normalized. Several checks read each message in turn, so the answer is kept."""
    return tuple(day_in(match) for match in DAY.finditer(text))


def day_in(match: re.Match[str]) -> Day:
    span = match.start(), match.start() + len(match[0].rstrip(" ,."))
    weekday = _position(match["weekday"], WEEKDAYS)
    if match["iso"]:
        year, month, day = map(int, match["iso"].split("-"))
        return Day(*span, weekday, ((day, month),), year)
    if match["slashed"]:
        first, second = map(int, match["slashed"].split("/"))
        written = match["slashed_year"]
        readings = (first, second), (second, first)
        return Day(*span, weekday, readings, 2000 + int(written[-2:]) if written else None)
    if not (number := match["day"] or match["day_last"] or match["ordinal"]):
        return Day(*span, weekday)
    named = _position(match["month"] or match["month_first"], MONTHS)
    numbers = ((int(number), None if named is None else named + 1),)
    return Day(*span, weekday, numbers, int(match["year"]) if match["year"] else None)


def _position(word: str | None, names: tuple[str, ...]) -> int | None:
    return next((n for n, name in enumerate(names) if word and name[:3] == word[:3]), None)
