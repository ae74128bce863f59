"""Small calendars, and the deals made from them."""

from pathlib import Path

import numpy as np

from socialrl.dealfile import parse_deal
from socialrl.dealfile.calendars import meeting_deal

WEEK = Path(__file__).resolve().parents[1] / "examples" / "calendars" / "week.ics"


def calendar(*events):
    """Each event is its lines, parted by `|`."""
    rows = [row for event in events for row in ("BEGIN:VEVENT", *event.split("|"), "END:VEVENT")]
    return "\r\n".join(["BEGIN:VCALENDAR", "X-WR-TIMEZONE:Europe/Berlin", *rows, "END:VCALENDAR"])


def week_text(ics=None, **options):
    return meeting_deal(ics or WEEK.read_text(), **{"start": "2027-01-04", **options})


def week(ics=None, talks=(), **options):
    return parse_deal(week_text(ics, **options) + "".join(f"  - {turn}\n" for turn in talks))


def free_slots(deal):
    """Each free slot's worth."""
    worths = deal.my_gains(deal.space.grid((0,))).tolist()
    pairs = zip(deal.space.issues[0].options, worths, strict=True)
    return {slot: worth for slot, worth in pairs if np.isfinite(worth)}
