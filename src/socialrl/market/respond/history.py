"""A seller's past prices and sales, with whatever it knows of its rivals and its market."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from socialrl.files import InputError, Sheet
from socialrl.files.columns import (
    Chosen,
    amounts,
    missing_column,
    numeric_columns,
    plain_name,
    read_columns,
    split_by,
)
from socialrl.files.panel import (
    PANEL_ROLES,
    PRICE_SPREAD,
    Floats,
    Panel,
    carried_forward,
    is_long,
    panel_of,
)
from socialrl.files.parties import bare_name, plausible
from socialrl.files.reading import Reading
from socialrl.files.values import MONEY
from socialrl.market.model import MOST_SELLERS

ROLES = PANEL_ROLES | {
    "units": (
        "units sold, quantity, qty, quantity sold, unit sales, my units, our units, own units, "
        "volume, sold, sales, my sales, our sales, own sales, demand, orders, q, menge, "
        "qty sold, sold qty, sales qty, sales quantity, sales volume, volume sold, pieces, pcs"
    ),
    "revenue": "turnover, takings, sales value, sales amount, umsatz",
    "size": "market size, potential buyers, visitors, shoppers, traffic",
}
_ME = ("me", "us", "we", "own", "my", "our", "mine", "ours", "you", "self")
_UNITS = re.compile(
    r"(?<![a-z])(?:units|sales|sold|quantity|qty|volume)(?![a-z])|^q(?=[\d_ ])", re.I
)
_RIVAL = re.compile(r"rival|compet|(?<![a-z])(?:comp|prices?)(?![a-z])|^p[\d_ ]", re.I)
_COUNTED = re.compile(r"unit|q|volume|menge|piece|pcs|demand|kg|ton|lit", re.I)
_CENTS = re.compile(r"[.,]\d\d$")
_MOST_KINDS = 24


@dataclass(frozen=True)
class History:
    """Periods run from first to last. The first seller is the one who asks."""

    sellers: tuple[str, ...]
    prices: Floats
    """[period, seller]"""
    units: Floats
    """[period, seller], for the first seller alone or for all."""
    size: Floats | None = None
    """[period]: what would sell if everyone who might buy did."""
    cost: float | None = None
    """The first seller's unit cost today."""
    controls: dict[str, Floats] = field(default_factory=dict)
    """Other causes of sales, such as a promotion."""
    notes: tuple[str, ...] = ()
    reading: Reading | None = None


def read_history(
    path: Path,
    *,
    me: str | None = None,
    market: str | None = None,
    rivals: Sequence[str] = (),
    controls: Sequence[str] = (),
    columns: Chosen | None = None,
) -> History:
    """Read a table. `rivals` and `controls` are headings; rivals default to all other prices."""
    sheet = _one_market(read_columns(path, ROLES, columns), market)
    controls = [_heading(sheet, name, "--control") for name in controls]
    named = [_heading(sheet, name, "--rival") for name in rivals]
    panel = panel_of(sheet, ROLES, [] if is_long(sheet) else _wide_prices(sheet, named, controls))
    sheet.use("control", *controls)
    units = _units(panel)
    mine = _my_seat(panel, units, me)
    order = [mine, *(seat for seat in range(len(panel.sellers)) if seat != mine)]
    prices, units = panel.prices()[:, order], units[:, order]
    kept = ~np.isnan(prices[:, 0] + units[:, 0])
    if not kept.any() or len(order) > MOST_SELLERS or np.isnan(prices).all(axis=0).any():
        raise InputError(f"{path}: needs your prices and sales, and up to 9 rivals with prices")
    notes = list(_notes(panel, kept, prices))
    if np.isnan(units[kept]).any():
        if not np.isnan(units[kept, 1:]).all():
            notes.append("Rivals' sales have gaps, so only your own sales were used.")
        units = units[:, :1]
    size = carried_forward(panel.by_period("size"))[kept] if "size" in sheet.columns else None
    return History(
        tuple(
            "you" if n == mine and panel.sellers[n] == "price" else panel.sellers[n] for n in order
        ),
        carried_forward(prices)[kept],
        units[kept],
        None if size is None or np.isnan(size).any() else size,
        _latest_cost(panel, mine),
        {name: each[kept] for c in controls for name, each in _control(panel, c, mine).items()},
        tuple(notes),
        sheet.reading,
    )


def _one_market(sheet: Sheet, market: str | None) -> Sheet:
    sheets = {plain_name(name): each for name, each in split_by(sheet, "market").items()}
    if market is None and len(sheets) == 1:
        return sheet
    if plain_name(market or "") not in sheets:
        raise InputError(
            f"{sheet.path}: choose one product or market with --market, among: "
            f"{', '.join(list(sheets)[:20]) or 'none'}. If they compete: --column seller=HEADING"
        )
    if len(sheets) > 1:
        sheet.reading.note(f"Only the rows of {market} were read, among {len(sheets):,} markets.")
    return sheets[plain_name(market or "")]


def _heading(sheet: Sheet, name: str, flag: str) -> str:
    for heading in sheet.columns:
        if plain_name(name) in (plain_name(heading), plain_name(bare_name(heading))):
            return heading
    free = ", ".join(heading[:30] for heading in sheet.columns if heading not in ROLES)
    raise InputError(f"{sheet.path}: {flag} {name}: is not among the free columns: {free}")


def _wide_prices(sheet: Sheet, rivals: list[str], controls: list[str]) -> list[str]:
    free = [name for name in numeric_columns(sheet, ROLES) if name not in controls]
    priced = [name for name in free if _RIVAL.search(name) and not _UNITS.search(name)]
    own = [role for role in ("price", "seller") if role in sheet.columns]
    if not (rivals and own):
        kept = [name for name in free if name in sheet.kept]
        rivals = [*plausible(sheet, own, priced, PRICE_SPREAD), *kept, *rivals]
    return list(dict.fromkeys([*own, *rivals]))


def _units(panel: Panel) -> Floats:
    """Return [period, seller] sales, with NaN where they are not known."""
    sheet = panel.sheet
    sold = {plain_name(bare_name(_UNITS.sub("", n))): n for n in sheet.columns if _UNITS.search(n)}
    own = "revenue" if "revenue" in sheet.columns and "units" not in sheet.columns else "units"
    if own == "units" and "revenue" in sheet.columns:
        sheet.reading.leave_out(sheet.heading_of["revenue"])
    columns = (
        [own]
        if panel.long
        else [
            own if column == "price" else sold.get(plain_name(seller), "")
            for column, seller in zip(panel.price_columns, panel.sellers, strict=True)
        ]
    )
    if not any(name in sheet.columns for name in columns):
        raise missing_column(sheet, "units")
    prices = panel.prices()
    if panel.long:
        return _as_units(panel, own, prices)
    units = np.full(prices.shape, np.nan)
    for seat, name in enumerate(columns):
        if name in sheet.columns:
            units[:, [seat]] = _as_units(panel, name, prices[:, [seat]])
    return units


def _as_units(panel: Panel, column: str, prices: Floats) -> Floats:
    """Read a column of sales. If it holds money, divide it by the price."""
    sheet, heading = panel.sheet, panel.sheet.heading_of[column]
    if (negative := np.flatnonzero(np.array(amounts(sheet, column)) < 0)).size:
        raise sheet.error(int(negative[0]), column, "cannot be negative")
    values, cells = panel.read([column]), sheet.columns[column]
    is_money = column == "revenue"
    if not is_money and column not in sheet.kept:
        is_money = any(map(MONEY.search, [heading, *cells])) or _are_multiples(values, prices)
        in_cents = 2 * sum(bool(_CENTS.search(cell)) for cell in cells) > len(cells)
        if in_cents and not is_money and not _COUNTED.search(heading):
            raise InputError(
                f"{sheet.path}: {heading!r} could be units or money. Say which: "
                f'--column "units={heading}" or --column "revenue={heading}"'
            )
    sheet.use("revenue" if is_money else "units", column)
    if is_money:
        sheet.reading.note(f"{heading} holds money, so units are {heading} divided by the price.")
    return values / prices if is_money else values


def _are_multiples(values: Floats, prices: Floats) -> bool:
    """Tell whether the values are whole multiples of the prices, more often than by chance."""
    known = (values > 0) & (prices > 0)
    values, prices = values[known], prices[known]
    rounding = 0.51 if (values == values.round()).all() else 0.006
    fits = np.abs((values / prices).round() * prices - values) <= rounding
    surprise = np.log(np.maximum(prices / (2 * rounding), 1))[fits].sum()
    return bool(surprise > 15 and fits.mean() >= 0.9 and np.ptp(prices))


def _my_seat(panel: Panel, units: Floats, me: str | None) -> int:
    names = [plain_name(seller) for seller in panel.sellers]
    selling = np.flatnonzero(~np.isnan(units).all(axis=0))
    for name in [plain_name(me)] if me else ["price", *_ME]:
        if name in names:
            return names.index(name)
    if me is None and len(selling) == 1:
        return int(selling[0])
    sellers = ", ".join(seller[:30] for seller in panel.sellers[:20])
    raise InputError(f"{panel.sheet.path}: say which seller you are with --me, among: {sellers}")


def _latest_cost(panel: Panel, mine: int) -> float | None:
    if "cost" not in panel.sheet.columns:
        return None
    costs = panel.read(["cost"])[:, mine if panel.long else 0]
    return None if np.isnan(costs).all() else float(carried_forward(costs)[-1])


def _control(panel: Panel, column: str, mine: int) -> dict[str, Floats]:
    """Return a numeric control as it is, or a 0/1 column for each label but the first."""
    rows = panel.cells[1] == mine if panel.long else slice(None)
    if column in numeric_columns(panel.sheet, {}):
        return {column: np.nan_to_num(panel.read([column])[:, mine if panel.long else 0])}
    cells = np.full(len(panel.periods), "", dtype=object)
    cells[panel.cells[0][rows]] = np.array(list(map(plain_name, panel.sheet.columns[column])))[rows]
    if len(kinds := sorted(set(cells))) > _MOST_KINDS:
        raise InputError(f"--control {column}: has more than {_MOST_KINDS} different labels")
    return {f"{column}: {kind}": (cells == kind).astype(np.float64) for kind in kinds[1:]}


def _notes(panel: Panel, kept: Floats, prices: Floats) -> list[str]:
    notes = []
    if idle := [name for name, why in panel.sheet.reading.unused.items() if why in ("", "codes")]:
        notes.append(
            f"Columns not used: {', '.join(idle[:10])}. Name a rival's prices with --rival, and "
            "anything else that moves sales with --control."
        )
    if dropped := int(len(kept) - kept.sum()):
        notes.append(f"Periods left out, for want of your price or sales: {dropped:,}.")
    if gaps := int(np.isnan(prices[kept.astype(bool)]).sum()):
        notes.append(f"Missing prices of rivals, each taken to be the one before: {gaps:,}.")
    return notes
