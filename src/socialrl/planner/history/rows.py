"""Restate a history's rows as offers in this deal, and weigh each by how alike it is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from unicodedata import combining, normalize

import numpy as np
from numpy.typing import NDArray

from socialrl.deal import NumericIssue, Points
from socialrl.dealfile import ME, THEM, Deal, PastOffer
from socialrl.dealfile.history import price_issue
from socialrl.planner.history.guesses import linearised

Mask = NDArray[np.bool_]

OTHER_SIZE = 3
"""A list price this many times above or below this deal's belongs to another kind of purchase."""
OLD_YEARS = 2
_FAR_RATIO, _FAR_DEVIATIONS = 1.5, 3
_LIKELY_DISCOUNTS = (-0.5, 0.9)
UNLIKE_WEIGHT, _UNLIKE_ROWS = 0.25, 10
_LEGAL_FORM = re.compile(
    r"^the |(?: (?:and|inc|incorporated|llc|llp|lp|ltd|limited|corp|corporation|co|company|plc"
    r"|gmbh|kg|ag|sa|sas|sarl|srl|spa|bv|nv|ab|oy|pty|pvt))+$"
)


@dataclass(frozen=True)
class Rows:
    """Every array has an entry for each row of the history."""

    deal: Deal
    history: Sequence[PastOffer]
    points: Points
    """With discounts, each price is what the same discount would make of this deal's list."""
    prices: Points
    list_prices: Points
    list_price: float | None
    """This deal's, if the rows are read as discounts from it."""
    they_sell: bool
    left_out: dict[str, Mask]
    """By cause. No row has two."""
    unlike: dict[str, Mask]
    """The rows that count for less, by cause."""

    @cached_property
    def issue(self) -> NumericIssue | None:
        return price_issue(self.deal.space)

    @cached_property
    def column(self) -> int:
        return self.deal.space.names.index(self.issue.name) if self.issue else 0

    @cached_property
    def kept(self) -> Mask:
        return ~self._any(self.left_out)

    @cached_property
    def is_unlike(self) -> Mask:
        return self._any(self.unlike)

    @cached_property
    def weights(self) -> Points:
        """However many the unlike rows are, they do not outweigh a fair number of like ones."""
        alike = self.kept & ~self.is_unlike
        together = max(alike.sum() / 4, _UNLIKE_ROWS - alike.sum(), 1)
        each = min(UNLIKE_WEIGHT if alike.any() else 1, together / max(self.is_unlike.sum(), 1))
        return np.where(self.is_unlike, each, alike)

    def _any(self, masks: dict[str, Mask]) -> Mask:
        return np.asarray(np.any([np.zeros(len(self.history), bool), *masks.values()], axis=0))


def compare(deal: Deal, history: Sequence[PastOffer]) -> Rows:
    usual = usual_terms(deal)
    points = np.tile(usual, (len(history), 1))
    for column, issue in enumerate(deal.space.issues):
        given = [past.terms.get(issue.name) for past in history]
        codes = {value: issue.encode(value) for value in set(given) if value is not None}
        absent = np.nan if issue is price_issue(deal.space) else usual[column]
        points[:, column] = [absent if value is None else codes[value] for value in given]
    unknown = np.full(len(history), np.nan)
    rows = Rows(deal, history, points, unknown, unknown, None, True, {}, {})
    if rows.issue:
        rows = _with_prices(rows)
    valued = np.isfinite(linearised(deal, np.nan_to_num(rows.points))[0])
    other_item = _other_items(deal, history)
    # Another item's discount says something about this one, but its bare price does not.
    left_out = {"item": other_item & (rows.list_price is None), **rows.left_out, "value": ~valued}
    taken = np.zeros(len(history), bool)
    for cause, mask in left_out.items():
        left_out[cause], taken = mask & ~taken, taken | mask
    days = np.array([past.day.toordinal() if past.day else np.nan for past in history])
    newest = np.max(days, initial=0, where=~taken & ~np.isnan(days))
    unlike = {**rows.unlike, "item": other_item, "old": days < newest - 365.25 * OLD_YEARS}
    return replace(rows, left_out=left_out, unlike={c: mask & ~taken for c, mask in unlike.items()})


def usual_terms(deal: Deal) -> Points:
    """Return the terms assumed where a row gives none: the first offer's, or mid-range ones."""
    offers = sorted((talk for talk in deal.talks if talk.terms), key=lambda t: t.seat != THEM)
    if offers:
        return deal.space.encode(offers[0].terms or {})
    return np.array([issue.at(np.array([issue.size // 2]))[0] for issue in deal.space.issues])


@lru_cache(maxsize=4096)
def firm(name: str) -> str:
    """Return a name without its case, accents, punctuation or legal form."""
    return _LEGAL_FORM.sub("", _words(name.replace(".", ""))).replace(" ", "") or name


def _words(text: str) -> str:
    plain = "".join(c for c in normalize("NFKD", text[:200].casefold()) if not combining(c))
    return " ".join(re.findall(r"[^\W_]+", plain.replace("&", " and ")))


def _with_prices(rows: Rows) -> Rows:
    deal, column, points = rows.deal, rows.column, rows.points.copy()
    prices = rows.points[:, column]
    listed = np.array([past.list_price or np.nan for past in rows.history])
    stated = np.array([past.discount for past in rows.history], dtype=float)
    discounts = np.where(np.isnan(stated), 1 - prices / listed, stated)
    listed = np.where(np.isnan(listed), prices / np.maximum(1 - discounts, 1e-9), listed)

    # A price and the next step up show who sells, and where a typical counterpart breaks even.
    pair = np.tile(usual_terms(deal), (2, 1))
    pair[1, column] += rows.issue.step if rows.issue else 1
    gains, slopes = linearised(deal, pair)
    per_unit = float(gains[1] - gains[0]) / float(pair[1, column] - pair[0, column])
    rows = replace(rows, prices=prices, list_prices=listed, they_sell=per_unit > 0)
    known, own = ~np.isnan(discounts), _list_price(rows)

    if own and known.mean() >= 0.25:
        points[:, column] = own * (1 - discounts)
        odd = (discounts < _LIKELY_DISCOUNTS[0]) | (discounts > _LIKELY_DISCOUNTS[1])
        size = (listed > own * OTHER_SIZE) | (listed < own / OTHER_SIZE)
        left_out = {"no list": ~known, "odd": odd}
        return replace(
            rows, points=points, list_price=own, left_out=left_out, unlike={"size": size}
        )
    sizes = listed[listed > 0]
    if known.mean() >= 0.25 and (not len(sizes) or sizes.max() > 1.1 * sizes.min()):
        return replace(rows, left_out={"needs list": np.ones(len(prices), bool)})
    far = np.isnan(prices)
    if per_unit and np.isfinite(per_unit):
        even = pair[0, column] - gains[0] / per_unit
        room = _FAR_DEVIATIONS * np.linalg.norm(slopes[0]) / abs(per_unit)
        low, high = sorted((even / _FAR_RATIO, even * _FAR_RATIO))
        far |= (prices < min(low, even - room)) | (prices > max(high, even + room))
    return replace(rows, left_out={"far": far})


def _list_price(rows: Rows) -> float | None:
    seller = THEM if rows.they_sell else ME
    asked = (talk.terms for talk in rows.deal.talks if talk.seat == seller and talk.terms)
    first = next((float(rows.deal.space.encode(terms)[rows.column]) for terms in asked), 0)
    price = rows.deal.list_price or first
    return price if price > 0 else None


def _other_items(deal: Deal, history: Sequence[PastOffer]) -> Mask:
    """If the deal's title names any of the items, mark the rows of the others."""

    def stems(text: str) -> set[str]:
        return {word.removesuffix("s") for word in _words(text).split()}

    title, items = stems(deal.title), {past.item for past in history}
    named = {item for item in items if (words := stems(item)) and words <= title}
    return np.array([bool(named and past.item) and past.item not in named for past in history])
