"""The `time` section: what delay costs me, and when my alternative expires."""

import math
import re
from dataclasses import replace
from datetime import date

import numpy as np

from socialrl.dealfile.dates import looks_like_date, parse_date
from socialrl.dealfile.expectation import expected
from socialrl.dealfile.expressions import Expression, evaluate
from socialrl.dealfile.fields import blame, fields, text
from socialrl.dealfile.kinds import Kind
from socialrl.dealfile.limits import amounts_in, read_no_deal
from socialrl.dealfile.model import Deal
from socialrl.dealfile.quantities import Quantities, read_guess
from socialrl.files import Document

DAYS_PER_ROUND: dict[Kind | None, float] = {
    "listing": 0.5,
    "car": 1,
    "house": 1,
    "job": 2,
    "rent": 2,
    "supplier": 3,
    None: 2,
}
"""Calendar days from one offer to the next. These are assumptions, not measurements."""

_KEYS = ("cost per round", "cost per day", "days per round", "alternative expires", "after that")
_SHORTEST_ROUND = 0.01
_LEAD = r"(?:in |after )?(?P<count>\d{1,4}) ?"
_ROUNDS = re.compile(rf"{_LEAD}(?:round|offer)s?", re.IGNORECASE)
_DAYS = re.compile(rf"{_LEAD}(?P<unit>day|week)s?(?: (?:from|after) (?P<start>.+))?", re.IGNORECASE)
_EXPIRY = "a date such as 2027-03-01, or `10 days from 2027-03-01`, or `4 rounds`"


def with_timing(deal: Deal, section: Document, worth: Expression, quantities: Quantities) -> Deal:
    given = fields(section, _KEYS, "cost per day: 200")
    pace = (
        _pace(given["days per round"]) if "days per round" in given else DAYS_PER_ROUND[deal.kind]
    )
    deal = replace(deal, cost_per_round=_cost_per_round(given, pace, quantities))
    expiry, after = given.get("alternative expires"), given.get("after that")
    if expiry:
        deal = replace(deal, expires_in=_offers_left(expiry, pace, deal))
    if after and not expiry:
        raise after.error(f"needs `alternative expires:` beside it, with {_EXPIRY}")
    return _with_fallback(deal, after, worth, quantities) if after else deal


def overdue(deal: Deal) -> str | None:
    """Return the question to ask before advising on a deal whose alternative has expired."""
    if deal.transcript.status != "open" or not _has_expired(deal):
        return None
    return (
        "Your best alternative has expired, so your walk-away point no longer holds. What is left "
        "if there is no deal? Under `time`, give it as `after that`. If the alternative is still "
        "open, make `alternative expires` later."
    )


def _has_expired(deal: Deal) -> bool:
    return deal.expires_in is not None and deal.expires_in < 0


def _pace(document: Document) -> float:
    days = read_guess(document, "days per round")
    if days.low < _SHORTEST_ROUND:
        raise document.error(
            f"should be at least {_SHORTEST_ROUND}: the days from one offer to the next, such as "
            "3, or 0.5 for two offers a day"
        )
    return days.mean


def _cost_per_round(given: dict[str, Document], pace: float, quantities: Quantities) -> float:
    per_round, per_day = given.get("cost per round"), given.get("cost per day")
    if per_round and per_day:
        raise per_day.error("says the same as `cost per round`; keep one of them")
    if not (document := per_round or per_day):
        return 0.0
    if str(document.data).strip().endswith("%"):
        raise document.error("should be an amount; for a share, multiply it out: `1% * 50000`")
    amount = quantities.read(document, "the cost of delay")
    if amount.columns:
        raise document.error("cannot depend on an issue, which is not settled yet; use a number")
    if (cost := _average(amount)) < 0:
        raise document.error(
            "should be what you lose by waiting, without a minus sign. If waiting helps you, "
            "leave this out and count the benefit in `walk_away`; a plan never stalls"
        )
    return cost * pace if per_day else cost


def _offers_left(document: Document, pace: float, deal: Deal) -> int | None:
    """Count the further offers that fit in. The count is negative once the time is past."""
    typed = " ".join(text(document, _EXPIRY).split())
    if rounds := _ROUNDS.fullmatch(typed):
        return int(rounds["count"]) - len(deal.transcript.offers)
    days = _last_day(document, typed) - date.today().toordinal()
    if deal.transcript.status != "open":
        # The file does not say when talks closed. Terms worse than the alternative show that it
        # had gone by then. Otherwise their gain must not change as the days go by.
        agreed = deal.transcript.agreed
        if not (agreed and -np.inf < deal.my_gains(deal.space.encode(agreed)) < 0):
            return None
    return math.floor(round(days / pace, 9))


def _last_day(document: Document, typed: str) -> int:
    """Return the day number of the last day on which the alternative can be taken."""
    span = _DAYS.fullmatch(typed)
    start = (span["start"] or "") if span else typed
    days = int(span["count"]) * (7 if span["unit"].casefold() == "week" else 1) if span else 0
    if looks_like_date(start):
        with blame(document):
            return parse_date(start).toordinal() + days
    if not span:
        raise document.error(f"should be {_EXPIRY}")
    today = date.today()
    raise document.error(
        "would start again each day that this file is read. If you count from today, write "
        f"`{date.fromordinal(today.toordinal() + days)}` or `{days} days from {today}`"
    )


def _with_fallback(deal: Deal, after: Document, worth: Expression, quantities: Quantities) -> Deal:
    """Check what is left after the expiry, and make it the reservation value once that is past."""
    left = _average(read_no_deal(after, worth, "my", quantities))
    if left > deal.me.reservation and not math.isclose(left, deal.me.reservation):
        raise after.error(
            "is better for you than the alternative that expires; put the better one in "
            "`walk_away`, or check this figure and its sign"
        )
    deal = replace(deal, walk_away_amounts=deal.walk_away_amounts + amounts_in(after))
    if not _has_expired(deal):
        return deal
    return replace(deal, me=replace(deal.me, reservation=left), expires_in=None)


def _average(amount: Expression) -> float:
    return float(evaluate(expected(amount), np.empty(0), {}))
