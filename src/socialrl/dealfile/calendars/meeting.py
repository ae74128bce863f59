"""A deal file for one meeting, from my calendar and my preferences."""

import json
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from socialrl.dealfile.calendars.components import Component, read_calendars
from socialrl.dealfile.calendars.events import read_availability
from socialrl.dealfile.calendars.patterns import TimePattern, read_patterns
from socialrl.dealfile.calendars.preferences import LONGEST_PREFERENCE, Preference, read_preferences
from socialrl.dealfile.calendars.slots import Workday
from socialrl.dealfile.calendars.times import Period, listed_zone
from socialrl.dealfile.issues import MOST_OPTIONS
from socialrl.dealfile.meetings import check_length, zone_named
from socialrl.dealfile.reader import MOST_SECRETS
from socialrl.files import InputError
from socialrl.language.text import normalize
from socialrl.language.text.days import Day
from socialrl.language.vocabulary import slot_name

LONGEST_WINDOW = 366
_THEIR_WORTH = "[-50, 100]"
"""The guess at their worth of a slot. It makes a third of my slots impossible for them."""


def meeting_deal(
    ics_text: str | bytes | Mapping[str, str | bytes],
    *,
    start: date | str,
    end: date | str | None = None,
    minutes: int = 60,
    hours: str = "9-17",
    timezone: str | None = None,
    preferences: Sequence[str] = (),
    title: str = "Meeting",
    step: int | None = None,
    email: str = "",
) -> str:
    """Write a deal file whose one issue, `time`, has a slot every `step` minutes.

    The window runs from `start` to `end` inclusive, or for a week. `hours` hold from Monday to
    Friday unless they name days, as in `Mon-Sat 8-12, 13-18`. Without a `timezone`, the calendar
    must name its own. `email` is mine, to tell which events I declined. Several calendars
    may be given by name. The file lists my private events' titles as secrets, so it is not for
    sharing.
    """
    check_length(minutes)
    step = (30 if minutes >= 30 else 15) if step is None else step
    if not 5 <= step <= 24 * 60:
        raise InputError(f"step: should be from 5 to 1,440 minutes, not {step}")
    days, working, wishes = _days(start, end), _hours(hours), read_preferences(preferences)
    texts = {"calendar": ics_text} if isinstance(ics_text, str | bytes) else ics_text
    calendars = [each for name, text in texts.items() for each in read_calendars(text, name)]
    source = ", ".join(texts)
    zone = _zone(timezone, calendars, source)
    window = datetime.combine(days[0], time.min, zone), datetime.combine(days[-1], time.max, zone)
    availability = read_availability(calendars, window, zone, email)
    free: list[Period] = []
    slots: dict[datetime, int | None] = {}
    for number, day in enumerate(days):
        spans = [span for pattern in working for span in pattern.on(day)]
        workday = Workday(day, zone, spans, wishes, minutes, 1 - number / max(len(days) - 1, 1))
        free += (gaps := workday.free(availability.busy))
        slots |= workday.slots(gaps, step)
        if len(slots) > MOST_OPTIONS:
            raise InputError(
                f"the window has more than the limit of {MOST_OPTIONS:,} slots; end it before "
                f"{day}, or take a longer step"
            )
    if not any(slots.values()):
        why = "your events and preferences leave" if slots else f"the hours {hours!r} have"
        raise InputError(
            f"from {days[0]} to {days[-1]}, {why} no {minutes} minutes free; widen the window "
            "or the hours"
        )
    secrets = list(dict.fromkeys(availability.private_titles))
    if len(secrets) > MOST_SECRETS:
        raise InputError(f"{source}: has more than the limit of {MOST_SECRETS:,} private titles")
    lines = [
        "# Keep this file to yourself: it shows when you are free, and names your private events.",
        "version: 1",
        f"title: {_quoted(title.strip() or 'Meeting')}",
        "unit: points",
        "meeting:",
        f"  timezone: {zone.key}",
        f"  minutes: {minutes}",
        "  free:  # to judge an offer that is not among the slots below",
        *(f"    - {written}" for gap in free if (written := _free(gap, zone))),
        *_issue(slots, wishes),
        "walk_away: {me: {worth: 0}, them: {worth: 0}}",
        *(["secrets:", *(f"  - {_quoted(secret)}" for secret in secrets)] if secrets else []),
        f"talks:  # add a line for each offer, such as `- them: {slot_name(min(slots))}`",
    ]
    return "\n".join(lines) + "\n"


def _issue(slots: dict[datetime, int | None], wishes: Sequence[Preference]) -> list[str]:
    return [
        *(f"# Preference ({wish.strength}): {_quoted(wish.typed)}" for wish in wishes),
        "# Their worths are guesses. Where you know that they are busy, write `them: -100`.",
        "issues:",
        "  time:",
        "    options:",
        *(
            f"      {slot_name(start)}: {{me: {worth or 'busy'}, them: {_THEIR_WORTH}}}"
            for start, worth in slots.items()
        ),
    ]


def _free(gap: Period, zone: ZoneInfo) -> str | None:
    opens, closes = ((gap[0] + timedelta(seconds=59)).astimezone(zone), gap[1].astimezone(zone))
    if opens.fold:  # a time that comes twice is read as the first, when I may still be busy
        opens = opens.replace(minute=0) + timedelta(hours=1)
    last = f"{closes:%H:%M}" if closes.date() == opens.date() else "24:00"
    return f"{slot_name(opens)}-{last}" if f"{opens:%H:%M}" < last else None


def _quoted(text: str) -> str:
    return json.dumps("".join(c if c.isprintable() else " " for c in text), ensure_ascii=False)


def _days(start: date | str, end: date | str | None) -> list[date]:
    first = _date(start, "start")
    last = _date(end, "end") if end else first + timedelta(days=6)
    if not 0 <= (last - first).days < LONGEST_WINDOW:
        raise InputError(
            f"end: {last} should be on or after the start, {first}, and within "
            f"{LONGEST_WINDOW} days of it"
        )
    return [first + timedelta(days=n) for n in range((last - first).days + 1)]


def _date(given: date | str, name: str) -> date:
    try:
        day = date.fromisoformat(given.strip()) if isinstance(given, str) else given
    except ValueError:
        raise InputError(f"{name}: {given!r:.40} should be a date written as 2027-01-05") from None
    if not 2000 <= day.year < 2100:
        raise InputError(f"{name}: {day} should lie in the years 2000 to 2099")
    return date(day.year, day.month, day.day)


def _hours(typed: str) -> list[TimePattern]:
    try:
        if len(typed) > LONGEST_PREFERENCE:
            raise InputError(f"is longer than {LONGEST_PREFERENCE} characters")
        patterns = read_patterns(normalize(typed.replace(";", ",")))
        if not all(each.spans and all(a < b for a, b in each.spans) for each in patterns):
            raise InputError("needs a start and an end")
    except InputError as error:
        raise InputError(f"hours {typed[:60]!r}: {error}. Example: `Mon-Fri 9-12, 13-17`") from None
    weekdays = [Day(0, 0, weekday) for weekday in range(5)]
    return [TimePattern(each.days or weekdays, each.spans) for each in patterns]


def _zone(typed: str | None, calendars: Sequence[Component], source: str) -> ZoneInfo:
    if typed:
        return listed_zone(typed) or zone_named(typed)
    named = {zone for each in calendars if (zone := listed_zone(each.value("X-WR-TIMEZONE")))}
    if len(named) != 1:
        raise InputError(
            f"{source}: does not name one time zone as yours; give a timezone, such as "
            "Europe/Berlin"
        )
    return named.pop()
