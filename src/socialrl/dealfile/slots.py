"""Times that were offered but are not among a meeting's slots, or are not written as one."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

import numpy as np

from socialrl.deal import RULED_OUT, NamedIssue, Outcome, Space, Table, Utility
from socialrl.dealfile.expressions import Constant, Setting, apply, substitute
from socialrl.dealfile.model import Deal
from socialrl.dealfile.utilities import TheirGains
from socialrl.files import InputError
from socialrl.language.reading.context import UnsureError
from socialrl.language.reading.slots import read_slot
from socialrl.language.text import Passage
from socialrl.language.vocabulary import dated_slots, slot_start


def slot_meant(typed: str, space: Space, standing: datetime | None = None) -> str:
    """Return the canonical name of a time such as `Tuesday at 2pm`, even if it is no slot."""
    if slot_start(typed):
        return typed
    slots = dated_slots(space)
    try:
        slot = read_slot(Passage(typed[:200]), slots, standing)
    except UnsureError as doubt:
        raise InputError(str(doubt)) from None
    if slot is None:
        raise InputError(
            f"{typed[:60]!r} should be a day and a time, such as `{next(iter(slots))}`"
        )
    return slot


def why_ruled_out(deal: Deal, terms: Outcome) -> str:
    """Say why I cannot take these terms, in words that follow "it"."""
    if deal.meeting is None:
        return "breaks a must-have"
    start = slot_start(str(terms[deal.space.names[0]]))
    if start and not deal.meeting.covers(start):
        return "is outside the days and hours that you chose"
    return "is at a time when you are not free"


def with_slots(deal: Deal, offers: Iterable[Outcome | None]) -> Deal:
    """Add each offered time to a meeting's slots. Return any other deal unchanged."""
    for terms in offers if deal.meeting else ():
        deal = with_slot(deal, str((terms or {}).get(deal.space.names[0])))
    return deal


def with_slot(deal: Deal, slot: str) -> Deal:
    """Add this time to the slots, if the deal is a meeting and `slot` is a canonical name.

    The time is ruled out unless it lies in the meeting's `free` time. If it does, it is worth to
    me the less of the free slots on either side. To them it is worth what the nearest slot is.
    """
    slots, start, theirs = dated_slots(deal.space), slot_start(slot), deal.their_gains
    if not deal.meeting or not start or slot in slots or not isinstance(theirs, TheirGains):
        return deal
    away = np.array([(each - start).total_seconds() for each in slots.values()])
    worths = deal.me.utility(deal.space.grid((0,)))
    opens, closes = deal.meeting.period(start)
    free = any(first <= opens and closes <= last for first, last in deal.meeting.free)
    mine = _between(away, worths, 60 * deal.meeting.minutes) if free else RULED_OUT
    places = [*range(len(slots)), int(np.abs(away).argmin())]
    like = apply("choose", Setting(0), *(Constant(float(place)) for place in places))
    worth = substitute(theirs.worth, lambda leaf: like if isinstance(leaf, Setting) else leaf)
    return replace(
        deal,
        space=Space((NamedIssue(deal.space.names[0], (*slots, slot)),)),
        me=replace(deal.me, utility=Utility((Table((0,), np.append(worths, mine)),))),
        their_gains=replace(theirs, worth=worth),
    )


def _between(away: np.ndarray, worths: np.ndarray, length: int) -> float:
    """Return the lower worth of the overlapping neighbours, or else the nearest slot's worth.

    `away` and `length` are in seconds.
    """
    distance = np.where(np.isfinite(worths), np.abs(away), np.inf)
    sides = [np.where(side, distance, np.inf) for side in (away < 0, away > 0)]
    neighbours = [side.argmin() for side in sides if side.min() < length]
    return float(worths[neighbours or [distance.argmin()]].min())
