from datetime import UTC, datetime

import pytest
from icalendar import Calendar

from socialrl.dealfile import ME, THEM, Talk, read_deal
from socialrl.dealfile.calendars import invitation
from socialrl.files import InputError
from socialrl.games import Action
from socialrl.guard import Guard
from socialrl.planner import advise

from calendar_support import WEEK, calendar, free_slots, week
from support import SAMPLES


def test_the_stored_format_still_reads():
    deal = read_deal(SAMPLES / "calendars" / "meeting.yaml")
    assert (deal.meeting.timezone.key, deal.meeting.minutes) == ("Europe/Berlin", 60)
    assert free_slots(deal) == {"Tue 5 Jan 2027 12:00": 70, "Tue 5 Jan 2027 13:00": 50}
    assert deal.me.secrets == ("Cardiology check-up",)


def test_a_gap_between_slots_gets_a_slot_of_its_own():
    ics = calendar(
        "DTSTART:20270104T090000|DURATION:PT70M", "DTSTART:20270104T111000|DURATION:PT6H"
    )
    assert list(free_slots(week(ics, end="2027-01-04"))) == ["Mon 4 Jan 2027 10:10"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": "4.1.2027"}, "start: .* written as 2027-01-05"),
        ({"end": "2027-01-01"}, "on or after the start"),
        ({"timezone": "Berlin"}, "did you mean `Europe/Berlin`"),
        ({"hours": "Mon-Fri"}, "needs a start and an end"),
        ({"minutes": 0}, "from 1 to 1,440"),
        ({"preferences": ["only Wednesday"]}, "leave no 60 minutes free"),
        ({"end": "2027-12-01", "step": 5}, "more than the limit"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        week(**options)


@pytest.mark.parametrize(
    ("offered", "slot", "worth"),
    [
        ("Tuesday at 2pm", "Tue 5 Jan 2027 14:00", 50),
        ("2027-01-05 14:00:00", "Tue 5 Jan 2027 14:00", 50),
        ("Monday 11:15", "Mon 4 Jan 2027 11:15", 50),
        ("Monday 10:15", "Mon 4 Jan 2027 10:15", 70),
        ("Tuesday 11:40", "Tue 5 Jan 2027 11:40", None),
        ("11 Jan at 10", "Mon 11 Jan 2027 10:00", None),
    ],
)
def test_an_offer_may_lie_between_the_slots(offered, slot, worth):
    deal = week(preferences=["mornings"], talks=[f"them: {offered}"])
    assert deal.talks[0].terms == {"time": slot}
    assert free_slots(deal).get(slot) == worth


def test_the_adviser_counters_a_busy_slot_and_takes_the_best():
    deal = week(talks=["them: Wednesday at 10"])
    advice = advise(deal)
    assert advice.action == "counter"
    assert advice.package.terms["time"] in free_slots(deal)
    assert advise(week(preferences=["Friday best"], talks=["them: Fri 10:15"])).action == "accept"


@pytest.mark.parametrize(
    ("slot", "decision"),
    [
        ("Tue 5 Jan 2027 14:00", "allow"),
        ("Tue 5 Jan 2027 11:45", "allow"),
        ("Tue 5 Jan 2027 11:40", "block"),
        ("Wed 6 Jan 2027 10:00", "block"),
    ],
)
def test_the_guard_judges_any_time_by_the_calendar(slot, decision):
    guard, terms = Guard(week()), {"time": slot}
    offered = guard.check(Talk(ME, terms, text=f"How about {slot}?"))
    accepted = guard.check(Talk(ME, text="Agreed.", action=Action.ACCEPT), [Talk(THEM, terms)])
    assert offered.decision == accepted.decision == decision
    if decision == "block":
        assert guard.check(offered.counter).decision == "allow"
        assert "ardiology" not in offered.reason + offered.counter.text


def test_the_invitation_holds_the_title_and_the_time_alone():
    title = "Budget; Köln, " + "and more " * 12 + "\nATTENDEE:mailto:x@example.com"
    text = invitation(week(title=title, minutes=45), {"time": "Tuesday at 2pm"})
    (event,) = Calendar.from_ical(text).events
    assert set(event) == {"UID", "DTSTAMP", "DTSTART", "DTEND", "SUMMARY", "STATUS"}
    assert event["SUMMARY"] == title.replace("\n", " ")
    assert event.start == datetime(2027, 1, 5, 13, tzinfo=UTC)
    assert event.end == datetime(2027, 1, 5, 13, 45, tzinfo=UTC)
    assert all(len(row) <= 75 and b"\n" not in row for row in text.encode().split(b"\r\n"))
    assert "Tue 5 Jan 2027 14:00" not in free_slots(week({"a": WEEK.read_text(), "b": text}))


def test_no_invitation_to_a_busy_slot_or_under_a_private_title():
    with pytest.raises(InputError, match="not free"):
        invitation(week(), {"time": "Wednesday at 10"})
    with pytest.raises(InputError, match="private event"):
        invitation(week(title="After my cardiology check-up"), {"time": "Friday at 10"})
