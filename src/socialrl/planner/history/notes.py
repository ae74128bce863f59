"""Say what was learned from a history, in a buyer's words."""

from collections.abc import Iterator, Sequence

import numpy as np

from socialrl.deal import Points
from socialrl.dealfile import Deal, PastOffer
from socialrl.planner.history.cautions import cautions, counted, price_words
from socialrl.planner.history.evidence import Evidence
from socialrl.planner.history.learning import Fit, learn, price_line
from socialrl.planner.history.limits import Kind
from socialrl.planner.history.rows import Mask, Rows

_NOUNS = {Kind.FINAL: "final offer", Kind.OPENING: "opening offer", Kind.UNSTATED: "offer"}
_SAY_THE_STAGE = "add a `stage` column that says `opening` or `final` in each row"
_NAMES_SHOWN = 5


def history_notes(deal: Deal, history: Sequence[PastOffer]) -> list[str]:
    if not deal.guesses:
        return ["The history was not used, since the deal file has no guess for it to sharpen."]
    learned = learn(deal, history)
    rows, evidence, fit = learned.rows, learned.evidence, learned.fit
    table = " ".join(dict.fromkeys(note for past in history for note in past.table_notes))
    if evidence and fit:
        used = f"{counted(int(np.count_nonzero(evidence.weights)), 'row')} of the {len(history):,}"
        notes = [
            " ".join([*_record(rows, evidence), *_limit(rows, fit)]),
            f"The plan used {used} in your history. {table}".strip(),
        ]
    else:
        notes = [f"Your history did not change the plan. {table}".strip()]
    notes += _stages(evidence) if evidence else ()
    notes += _vendors(rows, fit) if fit else ()
    return [*notes, *cautions(rows)]


def _record(rows: Rows, evidence: Evidence) -> Iterator[str]:
    """State the plain facts of the rows that were used."""
    prices, used = rows.points[rows.kept, rows.column], evidence.weights > 0
    paid = used & (evidence.kinds == Kind.PAID)
    offers, taken = used & ~paid, used & ~paid & evidence.accepted

    def best(among: Mask) -> str:
        return _priced(rows, prices[among].min() if rows.they_sell else prices[among].max())

    if offers.any():
        record = f"Of {counted(int(offers.sum()), 'past offer')}, {taken.sum():,} "
        record += f"{'was' if taken.sum() == 1 else 'were'} accepted"
        yield record + (
            f", the best for you at {best(taken)}." if rows.issue and taken.any() else "."
        )
    if paid.any():
        record = f"The history has {counted(int(paid.sum()), 'past deal')}"
        if rows.issue and paid.sum() == 1:
            record += f", at {best(paid)}"
        elif rows.issue:
            usual = _priced(rows, float(np.median(prices[paid])))
            record += f", typically at {usual}, and at best {best(paid)}"
        yield f"{record}."


def _limit(rows: Rows, fit: Fit) -> Iterator[str]:
    limits = fit.limit_at(np.array([0.1, 0.5, 0.9]))
    if rows.issue and (prices := _prices(rows, fit, limits)) is not None:
        low, likely, high = (price_words(rows, price) for price in np.sort(prices))
        given = []
        if rows.list_price:
            given.append(f"on a list price of {price_words(rows, rows.list_price, 12)}")
        if len(rows.deal.space.issues) > 1:
            offered = any(talk.terms for talk in rows.deal.talks)
            given.append(f"with the other terms {'as first offered' if offered else 'mid-range'}")
        yield (
            f"So{''.join(f', {each}' for each in given)}{',' if given else ''} their walk-away "
            f"point is probably near {likely} (8 chances in 10 of {low} to {high})."
        )
    elif abs(limits[1]) > 0.3:
        yield f"So they probably have {'less' if limits[1] > 0 else 'more'} room than you guessed."
    else:
        yield "That is in line with your guesses."
    if fit.outside > 0.3:
        yield "It may well lie outside the range that you guessed, and the plan allows for that."


def _stages(evidence: Evidence) -> Iterator[str]:
    """Say what the rows were taken to be, and how to say otherwise."""
    for kind, noun in _NOUNS.items():
        if not (group := evidence.kinds == kind).any():
            continue
        some, rate = counted(int(group.sum()), noun), evidence.accepted[group].mean()
        if evidence.unrelated[group].any():
            seen = f"about {rate:.0%} were accepted, and better ones no more often"
            taken = "were taken to be openings, which" if kind is Kind.UNSTATED else "are ones that"
            yield (
                f"Of {some}, {seen if rate else 'none was accepted'}. They {taken} people refuse "
                "even when they could accept, so they say next to nothing about a walk-away point."
                + (f" If some were last offers, {_SAY_THE_STAGE}." if kind is Kind.UNSTATED else "")
            )
        elif kind is Kind.OPENING or (kind is Kind.UNSTATED and evidence.opening_chance > 0.65):
            countered = "Most refusals were counter-offers, so the rows were taken as openings. "
            yield (countered if kind is Kind.UNSTATED else "") + (
                "People refuse openings that they could accept, so their walk-away point is "
                "taken to lie beyond the openings that they accepted."
            )
        elif kind is Kind.UNSTATED:
            yield (
                "The history does not say whether the refusals were final, so each counts as a "
                f"hint of a walk-away point and not as proof. To say, {_SAY_THE_STAGE}."
            )
    if (evidence.kinds == Kind.PAID).any():
        yield (
            "Accepted rows with few or no refusals beside them were taken as deals done. A deal "
            "usually leaves the other side a little room, so their walk-away point is assumed to "
            "lie somewhat beyond. Refused final offers, under `accepted`, would show how far."
        )


def _vendors(rows: Rows, fit: Fit) -> Iterator[str]:
    names, mine, named = fit.vendors.names, fit.vendors.counterpart, rows.deal.counterpart
    if mine:
        count = counted(int((fit.vendors.numbers == mine).sum()), "row")
        yield f"The history has {count} for {names[mine - 1][:40]}, and that vendor counts most."
    elif named and names:
        shown = ", ".join(name[:40] for name in names[:_NAMES_SHOWN])
        yield (
            f"No row that was used is for {named}, so they count as a new vendor. The history "
            f"has {shown}{' and others' if len(names) > _NAMES_SHOWN else ''}."
        )
    if len(names) < 2:
        return
    means, errors = fit.limits.means[1:], fit.limits.errors[1:]
    ends = [int(means.argmin()), int(means.argmax())]
    if np.ptp(means) > 2 * np.hypot(*errors[ends]):
        prices = _prices(rows, fit, means[ends]) if rows.issue else None
        at = ["", ""] if prices is None else [f" (to about {_priced(rows, p)})" for p in prices]
        yield (
            f"Vendors differ: {names[ends[0]][:40]} goes furthest{at[0]}, and "
            f"{names[ends[1]][:40]} least far{at[1]}."
            + ("" if named else " Add `counterpart: NAME` to the deal file to use that.")
        )
    elif not named:
        yield "The rows show no clear difference between vendors."


def _prices(rows: Rows, fit: Fit, limits: Points) -> Points | None:
    prices, places = price_line(rows, fit.scale, fit.tradeoffs)
    if not 0 < abs(places[1] - places[0]) < np.inf:
        return None
    return np.asarray(prices[0] + (limits - places[0]) * np.diff(prices) / np.diff(places))


def _priced(rows: Rows, price: float) -> str:
    if not rows.list_price:
        return price_words(rows, price, 4)
    off = 1 - price / rows.list_price
    return f"{abs(off) * 100:.1f}".removesuffix(".0") + ("% off" if off >= 0 else "% over list")
