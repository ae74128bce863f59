"""The kinds of deal, and what each leads a plan to assume.

docs/research/people.md gives the sources. Each kind's habits are in `strategy.counterpart`.
"""

from typing import Literal, NamedTuple

Kind = Literal["listing", "car", "house", "job", "supplier", "rent"]


class LimitGuess(NamedTuple):
    shares: tuple[float, float, float]
    """The lowest, likeliest and highest limit, as shares of the price first named."""
    basis: str
    """Completes a sentence that begins "This is"."""


class _Market(NamedTuple):
    rounds: int
    seller: LimitGuess
    buyer: LimitGuess


_ASSUMED = "an assumption, not a measurement"
_CAUTIOUS = "a cautious assumption, and `--kind` gives a better guess"
_HOUSES = "an assumption: one study found that about half of US houses sell above their list price"
_MARKETS: dict[Kind | None, _Market] = {
    None: _Market(
        6, LimitGuess((0.85, 0.94, 1), _CAUTIOUS), LimitGuess((0.8, 0.95, 1.05), _CAUTIOUS)
    ),
    "listing": _Market(
        4,
        LimitGuess(
            (0.1, 0.28, 1),
            "fitted to a chart of how eBay sellers, who had invited offers on small goods, "
            "answered 1.1 million of them",
        ),
        LimitGuess(
            (0.4, 0.7, 1.05),
            "an assumption, set so that first offers are near eBay's reported 61% of list price",
        ),
    ),
    "car": _Market(
        6, LimitGuess((0.82, 0.92, 1), _ASSUMED), LimitGuess((0.82, 0.94, 1.05), _ASSUMED)
    ),
    "house": _Market(5, LimitGuess((0.9, 0.97, 1), _HOUSES), LimitGuess((0.92, 1, 1.08), _HOUSES)),
    # The candidate sells, and the employer buys. Each guess starts from that side's own figure.
    "job": _Market(
        4,
        LimitGuess((0.8, 0.92, 1), _ASSUMED),
        LimitGuess(
            (1, 1.07, 1.2),
            "a rough guess from a survey, in which about three in four employers had 5–10% of "
            "room for entry-level jobs",
        ),
    ),
    "supplier": _Market(
        6, LimitGuess((0.78, 0.9, 1), _ASSUMED), LimitGuess((0.8, 0.94, 1.1), _ASSUMED)
    ),
    "rent": _Market(
        4, LimitGuess((0.9, 0.96, 1), _ASSUMED), LimitGuess((0.9, 0.98, 1.08), _ASSUMED)
    ),
}


def usual_rounds(kind: Kind | None) -> int:
    """Return how many offers, by both sides, talks usually last if they reach no deal."""
    return _MARKETS[kind].rounds


def limit_guess(kind: Kind | None, *, buying: bool) -> LimitGuess:
    """Return the guess at the seller's limit if I am buying, or else at the buyer's."""
    return _MARKETS[kind].seller if buying else _MARKETS[kind].buyer
