import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from socialrl.dealfile.calendars.components import read_calendars
from socialrl.dealfile.calendars.events import read_availability
from socialrl.files import InputError
from socialrl.language.vocabulary import dated_slots

from calendar_support import calendar, free_slots, week, week_text
from support import SAMPLES

BERLIN = ZoneInfo("Europe/Berlin")
MARCH = datetime(2027, 3, 8, tzinfo=BERLIN), datetime(2027, 4, 8, tzinfo=BERLIN)


def sample(name):
    return (SAMPLES / "calendars" / f"{name}.ics").read_text(encoding="utf-8")


def availability(content):
    return read_availability(read_calendars(content, "my.ics"), MARCH, BERLIN)


def busy(content):
    """Return each busy period's day of the month, time in Berlin and length in hours."""
    return [
        f"{start.astimezone(BERLIN):%d %H:%M} {(end - start) / timedelta(hours=1):g}"
        for start, end in sorted(availability(content).busy)
    ]


def test_google_series_follows_its_own_zone_and_its_exceptions():
    # New York's clocks go forward on the 14th, and Berlin's on the 28th.
    assert busy(sample("google")) == [
        *("08 15:00 1", "09 13:00 1", "15 14:00 1", "18 11:00 0.5"),
        *("22 14:00 1", "29 15:00 1", "31 15:00 1"),
    ]


def test_outlook_zones_by_windows_name_and_by_definition():
    assert busy(sample("outlook")) == ["08 15:00 0.5", "15 14:00 0.5", "31 16:00 1"]


def test_apple_floating_times_and_whole_days():
    assert busy(sample("apple")) == ["11 08:00 0.75", "27 00:00 47", "30 08:00 0.75"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings(encoding, newline):
    text = sample("google").replace("Oncology", "Onkologie Köln")
    read = availability(text.replace("\n", newline).encode(encoding))
    assert read == availability(text)
    assert read.private_titles == ["Onkologie Köln, second opinion"]


def test_a_fold_inside_a_character():
    content = calendar("DTSTART:20270309T120000Z|CLASS:CONFIDENTIAL|SUMMARY:Köln").encode()
    assert availability(content.replace(b"\xc3\xb6", b"\xc3\r\n \xb6")).private_titles == ["Köln"]


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        (["DTSTART;VALUE=DATE:20270310"], ["10 00:00 24"]),
        (["DTSTART:20270301T230000|DTEND:20270308T120000"], ["01 23:00 157"]),
        (["DTSTART:20270327T120000|DURATION:P1D"], ["27 12:00 23"]),
        (["DTSTART:20270327T120000|DURATION:PT24H"], ["27 12:00 24"]),
        (
            ["DTSTART:20270309T100000|DURATION:PT1H|RDATE;VALUE=PERIOD:20270310T090000Z/PT3H"],
            ["09 10:00 1", "10 10:00 3"],
        ),
        (
            [
                "DTSTART:20270309T100000|DURATION:PT1H|RRULE:FREQ=DAILY;COUNT=3|EXDATE:20270310T090000Z"
            ],
            ["09 10:00 1", "11 10:00 1"],
        ),
        (
            [
                "DTSTART:20270309T100000|DURATION:PT1H|RRULE:FREQ=DAILY;UNTIL=20270311"
                "|EXDATE;VALUE=DATE:20270309"
            ],
            ["10 10:00 1", "11 10:00 1"],
        ),
        (
            [
                "UID:a|DTSTART:20270309T100000|DURATION:PT1H|RRULE:FREQ=DAILY;COUNT=3",
                "UID:a|RECURRENCE-ID;RANGE=THISANDFUTURE:20270310T100000"
                "|DTSTART:20270310T150000|DURATION:PT2H",
            ],
            ["09 10:00 1", "10 15:00 2", "11 15:00 2"],
        ),
        (
            [
                "UID:a|DTSTART:20260309T100000|DURATION:PT1H|RRULE:FREQ=DAILY;COUNT=3",
                "UID:a|RECURRENCE-ID:20260310T100000|DTSTART:20270310T150000|DURATION:PT1H",
            ],
            ["10 15:00 1"],
        ),
        (
            [
                "UID:a|SEQUENCE:2|DTSTART:20270310T100000|DURATION:PT1H",
                "UID:a|SEQUENCE:1|DTSTART:20270309T100000|DURATION:PT1H",
            ],
            ["10 10:00 1"],
        ),
        (
            ["UID:a|RECURRENCE-ID:20270309T100000|DTSTART:20270309T110000|DURATION:PT1H"],
            ["09 11:00 1"],
        ),
    ],
)
def test_lengths_and_repeats(events, expected):
    assert busy(calendar(*events)) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Subject,Start Date", "has no line BEGIN:VCALENDAR"),
        (b"PK\3\4", "is a zip archive"),
        (sample("google")[:600], "has no END"),
        ("BEGIN:VCALENDAR\n" * 20, "nested deeper"),
        ("\n" * 2_000_001, "larger than the limit"),
        (calendar("DTSTART:20270230T100000|RDATE:20270309"), "my.ics:4: DTSTART: .* not a date"),
        (calendar("DTSTART;TZID=Mars:20270309T100000"), "my.ics:4: .*'Mars' is neither known"),
        (calendar("DTSTART:20200101T100000|RRULE:FREQ=SECONDLY"), "my.ics:5: .*every second"),
        (calendar("DTSTART:20200101T100000|RRULE:FREQ=MINUTELY"), "limit of 100,000 times"),
        (calendar("DTSTART:20200101|RRULE:FREQ=DAILY;INTERVAL=0"), "not a rule"),
        (calendar("DTSTART:20200101|RRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30"), "never falls"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_refusals_name_the_place_and_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        availability(content)


def test_only_the_title_of_a_private_event_is_kept_and_only_as_a_secret():
    visible, secrets = week_text(sample("google"), start="2027-03-08").split("secrets:")
    assert "Oncology, second opinion" in secrets
    assert "Oncology" not in visible
    assert not any(word in visible + secrets for word in ("biopsy", "Riverside", "sync", "@"))


def test_no_slot_starts_in_the_hour_that_the_clocks_skip():
    deal = week(calendar(), start="2027-03-28", end="2027-03-28", hours="Sun 01:00-05:00", step=60)
    assert [slot[-5:] for slot in free_slots(deal)] == ["01:00", "03:00", "04:00"]


@pytest.mark.parametrize("seed", range(8))
def test_a_slot_is_free_exactly_when_no_event_touches_it(seed):
    rng, events, taken = random.Random(seed), [], []
    for _ in range(6):
        zone = ZoneInfo(rng.choice(["America/New_York", "Australia/Sydney", "Asia/Kolkata"]))
        first = datetime(2027, 3, 1, rng.randrange(4, 21), rng.choice([0, 15, 40]), tzinfo=zone)
        length, every = timedelta(minutes=rng.randrange(10, 150)), rng.randrange(1, 6)
        skipped, *kept = rng.sample([first + timedelta(days=every * n) for n in range(40)], 40)
        taken += [(start, start + length) for start in kept]
        events.append(
            f"DTSTART;TZID={zone.key}:{first:%Y%m%dT%H%M%S}|DURATION:PT{length.seconds}S"
            f"|RRULE:FREQ=DAILY;INTERVAL={every};COUNT=40"
            f"|EXDATE:{skipped.astimezone(UTC):%Y%m%dT%H%M%SZ}"
        )
    deal = week(calendar(*events), start="2027-03-08", end="2027-04-09", step=60)
    periods = {slot: deal.meeting.period(at) for slot, at in dated_slots(deal.space).items()}
    assert set(free_slots(deal)) == {
        slot for slot, (a, b) in periods.items() if not any(a < y and x < b for x, y in taken)
    }


@pytest.mark.parametrize("rule", ["BYDAY=99SU", "BYDAY=2SU;INTERVAL=0", "BYMONTHDAY=32", "BYDAY=X"])
def test_a_zones_rule_that_cannot_be_followed_is_refused(rule):
    with pytest.raises(InputError, match=r"my.ics:16: .*is not a rule that can be followed"):
        availability(sample("outlook").replace("BYDAY=2SU", rule))


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("(UTC-05:00) Eastern Time (US & Canada)", "01 16:00 1"),
        ("(UTC-05:00) Bogota, Lima, Quito", "01 17:00 1"),
        ("(GMT+01.00) Amsterdam, Berlin, Bern", "01 10:00 1"),
        ("(UTC) Dublin, Edinburgh, Lisbon, London", "01 11:00 1"),
        ("(UTC+05:30) Chennai, Kolkata, Mumbai", "01 06:30 1"),
    ],
)
def test_outlook_s_labels_keep_summer_time(label, expected):
    assert busy(calendar(f'DTSTART;TZID="{label}":20270401T100000|DURATION:PT1H')) == [expected]


def test_a_date_may_end_in_z():
    assert busy(calendar("DTSTART;VALUE=DATE:20260106|RDATE:20270310Z")) == ["10 00:00 24"]


def test_a_moved_repeat_is_busy_though_its_old_time_is_excluded():
    series = "UID:a|DTSTART:20270309T100000Z|RRULE:FREQ=WEEKLY;COUNT=1|EXDATE:20270309T100000Z"
    moved = "UID:a|RECURRENCE-ID:20270309T100000Z|DTSTART:20270310T140000Z|DURATION:PT1H"
    assert busy(calendar(series, moved)) == ["10 15:00 1"]


@pytest.mark.parametrize("day", ["MO", "TU"])
def test_a_series_in_utc_keeps_its_day_where_the_calendar_s_zone_has_another(day):
    event = f"DTSTART:20270308T233000Z|DURATION:PT1H|RRULE:FREQ=WEEKLY;BYDAY={day};COUNT=2"
    assert busy(calendar(event)) == ["09 00:30 1", "16 00:30 1"]


def test_past_events_with_a_duration_do_not_count_against_the_limit(monkeypatch):
    monkeypatch.setattr("socialrl.dealfile.calendars.events.MOST_SERIES", 5)
    past = ["DTSTART:20200101T100000Z|DURATION:PT1H"] * 6
    assert busy(calendar(*past, "DTSTART:20270101T100000Z|DURATION:P10W")) == ["01 11:00 1680"]
