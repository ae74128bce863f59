"""Every bid in each tender, from a long table or a wide one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from socialrl.files import InputError, Sheet
from socialrl.files.columns import Chosen, amounts, identified, labels, missing_column, read_columns
from socialrl.files.panel import Floats, bare_name, price_columns
from socialrl.files.periods import read_periods

ROLES = {
    "tender": identified(
        "tender, auction, contract, project, letting, procurement, solicitation, rfq, rfp, itt, "
        "lot, job, round, period"
    ),
    "bidder": identified(
        "bidder, tenderer, firm, company, contractor, vendor, supplier, seller, competitor"
    )
    + ", name",
    "bid": (
        "bid amount, bid value, bid price, total bid, amount, price, offer, quote, value, "
        "quoted price, quoted amount, quote amount, quotation, offer price, offered price, "
        "tender price, tendered price, tender sum, total price"
    ),
    "date": "tender date, bid date, letting date, opening date, award date",
    "estimate": "engineers estimate, cost estimate, estimated value, budget, reserve price",
}
MOST_BIDS = 5_000_000
"""The limit on tenders times bidders."""
_REGULAR = 5


@dataclass(frozen=True)
class Tenders:
    names: Sequence[str]
    """The tenders' names, in order of time."""
    bidders: Sequence[str]
    bids: Floats
    """[tender, bidder], with NaN for no bid. Each tender has two or more."""
    highest_wins: bool = False

    @cached_property
    def logs(self) -> Floats:
        """Return log bids centred on each tender's mean, signed so that the lowest wins."""
        logs = np.log(self.bids) * (-1 if self.highest_wins else 1)
        return np.asarray(logs - np.nanmean(logs, axis=1, keepdims=True))

    @cached_property
    def residuals(self) -> Floats:
        """Subtract each regular bidder's usual level, so that a cheap firm raises no lead."""
        rest, counts = self.logs, (~np.isnan(self.bids)).sum(axis=0)
        for _ in range(5):
            rest = rest - (counts >= _REGULAR) * np.nansum(rest, axis=0) / np.maximum(counts, 1)
            rest = rest - np.nanmean(rest, axis=1, keepdims=True)
        return rest

    @cached_property
    def variation(self) -> Floats:
        """Return each tender's coefficient of variation."""
        return np.asarray(np.nanstd(self.bids, axis=1, ddof=1) / np.nanmean(self.bids, axis=1))


def read_tenders(
    path: Path, columns: Chosen | None = None, *, highest_wins: bool = False
) -> tuple[Tenders, int]:
    """Return the tenders, and how many were left out for having fewer than two bids."""
    sheet = read_columns(path, ROLES, columns)
    long = "bid" in sheet.columns
    names, rows = _tenders(sheet, long=long)
    if long:
        bidders, bids = _long(sheet, len(names), rows)
    elif "bidder" in sheet.columns or len(wide := price_columns(sheet, ROLES)) < 2:
        raise missing_column(sheet, "bid")
    elif len(set(rows)) < len(rows):
        raise InputError(
            f"{path}: has a column for each bidder, so it needs one row for each tender"
        )
    else:
        bidders = [bare_name(name) for name in wide]
        bids = np.array([amounts(sheet, name, above=0) for name in wide]).T[np.argsort(rows)]
    kept = (~np.isnan(bids)).sum(axis=1) >= 2
    if not kept.any():
        raise InputError(f"{path}: has no tender with two bids or more")
    contested = [name for name, keep in zip(names, kept, strict=True) if keep]
    return Tenders(contested, bidders, bids[kept], highest_wins), int((~kept).sum())


def _tenders(sheet: Sheet, *, long: bool) -> tuple[list[str], list[int]]:
    if "tender" not in sheet.columns:
        if "date" in sheet.columns:
            return read_periods(sheet, "date")
        if long:
            raise missing_column(sheet, "tender")
        return [str(row + 1) for row in range(len(sheet.lines))], list(range(len(sheet.lines)))
    names = labels(sheet, "tender")
    when = read_periods(sheet, "date" if "date" in sheet.columns else "tender")[1]
    places = dict.fromkeys(name for _, name in sorted(zip(when, names, strict=True)))
    order = {name: place for place, name in enumerate(places)}
    return list(order), [order[name] for name in names]


def _long(sheet: Sheet, tenders: int, rows: list[int]) -> tuple[list[str], Floats]:
    if "bidder" not in sheet.columns:
        raise missing_column(sheet, "bidder")
    names = labels(sheet, "bidder")
    seats = {name: seat for seat, name in enumerate(dict.fromkeys(names))}
    if tenders * len(seats) > MOST_BIDS:
        raise InputError(f"{sheet.path}: tenders times bidders passes the limit of {MOST_BIDS:,}")
    bids = np.full((tenders, len(seats)), np.nan)
    for row, bid in enumerate(amounts(sheet, "bid", above=0)):
        if not np.isnan(bids[cell := (rows[row], seats[names[row]])]):
            cause = f"{names[row]} bids twice in one tender; keep one bid, or give each lot a name"
            raise sheet.error(row, "bidder", cause)
        bids[cell] = bid
    return list(seats), bids
