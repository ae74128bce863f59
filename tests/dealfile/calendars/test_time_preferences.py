from datetime import date

import pytest

from socialrl.dealfile.calendars.preferences import read_preferences
from socialrl.files import InputError

from calendar_support import calendar, free_slots, week

EVERY_DAY = "MTWRF"


def meaning(typed):
    """Each strength, with its hours on each day from Monday 4 January 2027 to Friday."""
    return [
        (wish.strength, {d: s for n, d in enumerate(EVERY_DAY) if (s := hours(wish, n))})
        for wish in read_preferences([typed])
    ]


def hours(wish, weekday):
    return ",".join(f"{a / 60:g}-{b / 60:g}" for a, b in wish.on(date(2027, 1, 4 + weekday)))


@pytest.mark.parametrize(
    ("typed", "strength", "days", "spans"),
    [
        ("Mornings", "prefer", EVERY_DAY, "0-12"),
        ("I prefer mornings to afternoons", "prefer", EVERY_DAY, "0-12"),
        ("mornings except Monday", "prefer", "TWRF", "0-12"),
        ("Tue/Thu after 2pm", "prefer", "TR", "14-24"),
        ("later in the week", "prefer", "RF", "0-24"),
        ("2pm or later", "prefer", EVERY_DAY, "14-24"),
        ("ideally between 10 and 12", "best", EVERY_DAY, "10-12"),
        ("Tue 14:00–16:30 best", "best", "T", "14-16.5"),
        ("I don't like Friday afternoons", "avoid", "F", "12-18"),
        ("Monday, Tuesday are bad", "avoid", "MT", "0-24"),
        ("anything but Monday morning", "never", "M", "0-12"),
        ("never before 9 or after 5", "never", EVERY_DAY, "0-9,17-24"),
        ("not before 10 except Friday", "never", "MTWR", "0-10"),
        ("keep lunch free", "never", EVERY_DAY, "12-13"),
        ("away 5-7 Jan", "never", "TWR", "0-24"),
        ("on holiday Dec 28 to Jan 5", "never", "MT", "0-24"),
        ("only Mon-Wed", "only", "MTW", "0-24"),
    ],
)
def test_a_preference_as_typed(typed, strength, days, spans):
    assert meaning(typed) == [(strength, dict.fromkeys(days, spans))]


def test_several_on_one_line():
    found = meaning("asap, Tuesday best, but not Monday; avoid lunch")
    assert [strength for strength, _ in found] == ["soon", "best", "never", "avoid"]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("when it rains", "'when' is not understood"),
        ("after 8", "morning or evening"),
        ("not on 5/1", "two ways"),
        ("prefer Tuesday to Thursday", "a range or a comparison"),
        ("before 25:00", "not a time of day"),
        ("7 Jan to 5 Jan", "run forward"),
        ("mornings;" * 51, "the limit is 50"),
    ],
)
def test_what_is_unclear_is_refused(typed, message):
    with pytest.raises(InputError, match=message):
        read_preferences([typed])


def test_worths_add_up():
    wishes = ["mornings", "Tuesday best", "avoid Friday", "never before 10"]
    worths = free_slots(week(calendar(), preferences=wishes))
    assert "Mon 4 Jan 2027 09:30" not in worths
    assert worths["Mon 4 Jan 2027 11:00"] == 70
    assert worths["Mon 4 Jan 2027 11:30"] == 50
    assert worths["Tue 5 Jan 2027 10:00"] == 110
    assert worths["Fri 8 Jan 2027 14:00"] == 20


def test_sooner_is_better_by_the_day():
    worths = free_slots(week(calendar(), end="2027-01-06", preferences=["as soon as possible"]))
    assert [worth for slot, worth in worths.items() if slot.endswith("09:00")] == [80, 65, 50]
