"""Every bid in each tender, from a long table or a wide one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from socialrl.files import InputError, Sheet
from socialrl.files.columns import Chosen, amounts, identified, labels, missing_column, read_columns
from socialrl.files.panel import Floats
from socialrl.files.parties import bare_name, party_columns
from socialrl.files.periods import dated_column, read_periods
from socialrl.files.reading import Reading, listed
from socialrl.files.values import holds_dates

ROLES = {
    "tender": identified(
        "tender, auction, contract, project, letting, procurement, solicitation, rfq, rfp, itt, "
        "job, round, period"
    ),
    "lot": identified("lot"),
    "bidder": identified(
        "bidder, tenderer, firm, company, contractor, vendor, supplier, seller, competitor"
    )
    + ", name, competitors",
    "bid": (
        "bid amount, bid value, bid price, total bid, amount, price, offer, quote, value, "
        "quoted price, quoted amount, quote amount, quotation, offer price, offered price, "
        "tender price, tendered price, tender sum, total price"
    ),
    "date": "tender date, bid date, letting date, opening date, award date",
    "estimate": (
        "engineers estimate, cost estimate, estimated value, pre-tender estimate, budget, "
        "reserve price"
    ),
}
MOST_BIDS = 5_000_000
"""The limit on tenders times bidders."""
_REGULAR = 5
_BID_SPREAD = 4
"""Bidders' usual bids are taken to differ by less than this factor."""


@dataclass(frozen=True)
class Tenders:
    names: Sequence[str]
    """The tenders' names, in order of time."""
    bidders: Sequence[str]
    bids: Floats
    """[tender, bidder], with NaN for no bid. Each tender has two or more."""
    highest_wins: bool = False
    named: bool = True
    """False if the table names no bidders, so that a column of `bids` is no one firm."""
    estimates: Floats | None = None
    dates: Sequence[str] = ()

    def only(self, kept: NDArray[np.bool_]) -> "Tenders":
        return replace(
            self,
            names=list(compress(self.names, kept)),
            bids=self.bids[kept],
            estimates=None if self.estimates is None else self.estimates[kept],
            dates=list(compress(self.dates, kept)),
        )

    @cached_property
    def markups(self) -> Floats:
        """Return how much worse each best bid is than the estimate, in logs, or NaN."""
        logs = np.log(self.bids / (np.nan if self.estimates is None else self.estimates[:, None]))
        return np.asarray(np.fmin.reduce(logs * (-1 if self.highest_wins else 1), axis=1))

    @cached_property
    def logs(self) -> Floats:
        """Return log bids centred on each tender's mean, signed so that the lowest wins."""
        logs = np.log(self.bids) * (-1 if self.highest_wins else 1)
        return np.asarray(logs - np.nanmean(logs, axis=1, keepdims=True))

    @cached_property
    def residuals(self) -> Floats:
        """Subtract each regular bidder's usual level, so that a cheap firm raises no lead."""
        rest, counts = self.logs, (~np.isnan(self.bids)).sum(axis=0)
        for _ in range(5 * self.named):
            rest = rest - (counts >= _REGULAR) * np.nansum(rest, axis=0) / np.maximum(counts, 1)
            rest = rest - np.nanmean(rest, axis=1, keepdims=True)
        return rest

    @cached_property
    def variation(self) -> Floats:
        """Return each tender's coefficient of variation."""
        return np.asarray(np.nanstd(self.bids, axis=1, ddof=1) / np.nanmean(self.bids, axis=1))


def read_tenders(
    path: Path, columns: Chosen | None = None, *, highest_wins: bool = False
) -> tuple[Tenders, Reading]:
    sheet = read_columns(path, ROLES, columns)
    long = "bid" in sheet.columns
    names, dates, rows = _tenders(sheet, long=long)
    if long:
        bidders, bids = _long(sheet, len(names), rows)
    elif (
        "bidder" in sheet.columns
        or len(wide := party_columns(sheet, ROLES, spread=_BID_SPREAD)) < 2
    ):
        raise missing_column(sheet, "bid")
    elif len(set(rows)) < len(rows):
        raise InputError(
            f"{path}: has a column for each bidder, so it needs one row for each tender"
        )
    else:
        sheet.use("bid", *wide)
        bidders = [bare_name(name) for name in wide]
        bids = np.array([_amounts(sheet, name) for name in wide]).T[np.argsort(rows)]
    estimates = None
    if "estimate" in sheet.columns:
        estimates = np.full(len(names), np.nan)
        np.fmax.at(estimates, rows, _amounts(sheet, "estimate"))
    kept = (~np.isnan(bids)).sum(axis=1) >= 2
    if not kept.any():
        raise InputError(f"{path}: has no tender with two bids or more")
    if not kept.all():
        sheet.reading.note(f"Left out, with fewer than two bids: {listed(compress(names, ~kept))}.")
    named = not long or "bidder" in sheet.columns
    tenders = Tenders(names, bidders, bids, highest_wins, named, estimates, dates)
    return tenders.only(kept), sheet.reading


def _amounts(sheet: Sheet, column: str) -> list[float]:
    return amounts(sheet, column, above=0, zero_is_blank=True)


def _tenders(sheet: Sheet, *, long: bool) -> tuple[list[str], list[str], list[int]]:
    """Return the tenders' names and dates in order of time, and each row's tender."""
    dated = dated_column(sheet, "date", ROLES)
    keys: list[str] = [key for key in ("tender", "lot") if key in sheet.columns]
    keys = keys or ([dated] if dated else [])
    if not keys:
        if long:
            raise missing_column(sheet, "tender")
        return [str(row + 1) for row in range(len(sheet.lines))], [], [*range(len(sheet.lines))]
    names = labels(sheet, keys[0])
    if len(keys) > 1:
        lots = [f"{name} lot {lot}" for name, lot in zip(names, sheet.columns["lot"], strict=True)]
        names = lots if len(set(lots)) > len(set(names)) else names
    periods, when = read_periods(sheet, dated or keys[0])
    dates: dict[str, str] = {}
    for row in sorted(range(len(names)), key=when.__getitem__):
        dates.setdefault(names[row], periods[when[row]])
    order = {name: place for place, name in enumerate(dates)}
    shown = list(dates.values()) if dated and holds_dates(periods) else []
    return list(order), shown, [order[name] for name in names]


def _long(sheet: Sheet, tenders: int, rows: list[int]) -> tuple[list[str], Floats]:
    names = _bidders(sheet, rows)
    seats = {name: seat for seat, name in enumerate(dict.fromkeys(names))}
    if tenders * len(seats) > MOST_BIDS:
        raise InputError(f"{sheet.path}: tenders times bidders passes the limit of {MOST_BIDS:,}")
    bids = np.full((tenders, len(seats)), np.nan)
    given: dict[tuple[int, int], int] = {}
    replaced = []
    for row, bid in enumerate(_amounts(sheet, "bid")):
        if not np.isnan(bid):
            cell = rows[row], seats[names[row]]
            replaced += [given[cell]] if cell in given else []
            bids[cell], given[cell] = bid, row
    if len(replaced) > max(1, len(rows) / 10):
        cause = (
            f"{names[replaced[0]]} bids twice in one tender, as many do; name the column that "
            "tells those bids apart with --column lot=HEADING"
        )
        raise sheet.error(replaced[0], "bidder", cause)
    lines = (sheet.lines[row] for row in replaced)
    sheet.reading.note_lines("Left out, as a later row has a bid by the same firm", lines)
    return list(seats), bids


def _bidders(sheet: Sheet, rows: list[int]) -> list[str]:
    """Return each row's bidder, or its place in the tender if the table names none."""
    if "bidder" in sheet.columns:
        names = labels(sheet, "bidder")
        if "bidder" in sheet.kept or len(set(zip(rows, names, strict=True))) > len(set(rows)):
            return names
        sheet.reading.leave_out(sheet.heading_of["bidder"], "the same throughout each tender")
        del sheet.columns["bidder"]
    sheet.reading.note(
        "No column names the bidders, so firms are not screened. If one does, give "
        "--column bidder=HEADING."
    )
    counts: dict[int, Iterator[int]] = defaultdict(lambda: count(1))
    return [f"bid {next(counts[row])}" for row in rows]
