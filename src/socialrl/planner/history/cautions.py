"""Warnings about rows that are unlike this deal."""

from collections.abc import Iterator
from datetime import date

import numpy as np

from socialrl.deal import Points
from socialrl.language.packages import term_words
from socialrl.planner.history.rows import OLD_YEARS, OTHER_SIZE, Rows, usual_terms

_MANY_TIMES = 10


def cautions(rows: Rows) -> Iterator[str]:
    for cause, mask in rows.left_out.items():
        if mask.any():
            yield _why_left_out(rows, cause, counted(int(mask.sum()), "row"))
    for cause, mask in rows.unlike.items():
        if mask.any():
            yield _why_unlike(rows, cause, f"{mask.sum():,} of the {rows.kept.sum():,} rows")
    kept = [past for past, used in zip(rows.history, rows.kept, strict=True) if used]
    days = [past.day for past in kept if past.day]
    if days and (date.today() - max(days)).days > 365.25 * OLD_YEARS:
        yield f"The newest row is from {max(days).year}, and prices may have moved since."
    items = {past.item.casefold() for past in kept if past.item}
    if len(items) > 1 and not rows.list_price and not rows.left_out["item"].any():
        yield (
            f"The rows are for {len(items):,} different items, whose prices were compared as they "
            "stand. Add a `list price` column, or name this deal's item in its `title`."
        )
    quantities = [past.quantity for past in kept if past.quantity]
    if quantities and max(quantities) >= _MANY_TIMES * min(quantities):
        yield (
            f"Quantities run from {min(quantities):,.10g} to {max(quantities):,.10g}, and no "
            "volume discount is allowed for. If there is one, keep only orders of about your size."
        )
    space, usual = rows.deal.space, rows.deal.space.decode(usual_terms(rows.deal))
    assumed = [
        f"{issue.name} {term_words(issue, usual[issue.name], rows.deal.unit)}"
        for issue in space.issues
        if issue is not rows.issue and any(issue.name not in past.terms for past in kept)
    ]
    if assumed:
        yield f"The rows leave out some terms, which were taken as: {', '.join(assumed)}."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def price_words(rows: Rows, price: float, digits: int = 3) -> str:
    rounded = float(f"{price:.{digits}g}")
    issue = rows.issue or rows.deal.space.issues[0]
    return term_words(issue, int(rounded) if rounded.is_integer() else rounded, rows.deal.unit)


def _span(rows: Rows, prices: Points) -> str:
    known = prices[~np.isnan(prices)]
    ends = (price_words(rows, end, 6) for end in (known.min(), known.max())) if len(known) else ()
    return " to ".join(dict.fromkeys(ends)) or "not given"


def _why_left_out(rows: Rows, cause: str, some: str) -> str:
    if cause == "needs list":
        seller = "their" if rows.they_sell else "your"
        return (
            "The history shows discounts from list prices, but this deal has no list price. Add "
            f"`list_price:` to the deal file, or {seller} asking price under `talks`."
        )
    if cause == "far":
        return (
            f"Left out: {some} at prices far from this deal's "
            f"({_span(rows, rows.prices[rows.left_out[cause]])}). With a `list price` column, "
            "their discounts could be used."
        )
    reasons = {
        "item": "for items that this deal's title does not name",
        "no list": "with no list price or discount",
        "odd": "priced over 90% below or 50% above the list price, as a credit or a typo would be",
        "value": "with terms that this deal's formulas cannot value",
    }
    return f"Left out: {some} {reasons[cause]}."


def _why_unlike(rows: Rows, cause: str, some: str) -> str:
    if cause == "size":
        return (
            f"List prices in the history run from {_span(rows, rows.list_prices[rows.kept])}. In "
            f"{some} it is over {OTHER_SIZE} times larger or smaller than this deal's. Discounts "
            "may differ there, so those count for less."
        )
    if cause == "item":
        return (
            f"In {some} the item is not one that this deal's title names, so those count for less."
        )
    return (
        f"In {some} the date is over {OLD_YEARS} years before the newest, so those count for less."
    )
