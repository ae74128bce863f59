"""The agreed slot as an .ics file, which is safe to send: it holds the title and the time alone."""

import uuid
from datetime import UTC, datetime

import numpy as np
from icalendar import Calendar, Event

from socialrl.deal import Outcome
from socialrl.dealfile import Deal
from socialrl.dealfile.slots import slot_meant, with_slot
from socialrl.files import InputError
from socialrl.language.conduct.secret_words import names_secret
from socialrl.language.vocabulary import dated_slots


def invitation(deal: Deal, terms: Outcome) -> str:
    """Write an invitation to a time, given as `{"time": "Tue 5 Jan 2027 14:00"}`.

    A busy time is refused. One outside the chosen days and hours is taken on trust.
    The same meeting always has the same UID, so importing it twice adds it once.
    """
    if deal.meeting is None:
        raise InputError("this deal has no `meeting` section, so it has no time to invite to")
    issue = deal.space.names[0]
    if set(terms) != {issue}:
        raise InputError(f"the terms of a meeting should give `{issue}`, and nothing else")
    slot = slot_meant(str(terms[issue]), deal.space)
    deal = with_slot(deal, slot)
    assert deal.meeting
    begins, worth = dated_slots(deal.space)[slot], deal.me.utility(deal.space.encode({issue: slot}))
    if deal.meeting.covers(begins) and not np.isfinite(worth):
        raise InputError(f"you are not free at {slot}, so no invitation was made")
    if names_secret(deal.title, deal.me.secrets):
        raise InputError("the meeting's title holds that of a private event; give it another")
    start, end = deal.meeting.period(begins)
    event = Event()
    event.add("UID", str(uuid.uuid5(uuid.NAMESPACE_OID, f"socialrl {deal.title} {start} {end}")))
    event.add("DTSTAMP", datetime.now(UTC).replace(microsecond=0))
    event.add("DTSTART", start)
    event.add("DTEND", end)
    event.add("SUMMARY", deal.title)
    event.add("STATUS", "CONFIRMED")
    calendar = Calendar()
    calendar.add("VERSION", "2.0")
    calendar.add("PRODID", "-//socialrl//calendar//EN")
    calendar.add_component(event)
    return str(calendar.to_ical().decode())
