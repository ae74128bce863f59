"""Questions about figures that are probably mistyped.

A figure is judged by ratios, against its issue's range and against what else is known of that
issue: the guesses at their limit, and the other offers. My own limit is never a yardstick, so that
asking about an offer tells nothing of it.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from socialrl.deal import DateIssue, NumericIssue, Outcome
from socialrl.dealfile.model import ME, THEM, Deal
from socialrl.games.transcript import Offer
from socialrl.language.packages import term_words

_OFF_THE_RANGE, _OFF_THE_REST = 3, 4
"""The ratios that raise a doubt. A slip of ten from one end of the talks is nearer the other."""
_OFF_EVERYTHING = 10
"""At this ratio a figure is queried, even where no other figure suggests itself."""
_NEAR = 1.3
_SLIPS = (10, 0.1, 100, 0.01, 1000, 0.001)
_EVERY_FIGURE = math.inf


@dataclass(frozen=True)
class Query:
    figure: float
    question: str
    turn: int | None = None
    """For an offer, its index in the talks."""


def likely_typo(deal: Deal) -> str | None:
    """Return a question about a limit or an offer that is far from the rest of the deal."""
    if not (found := queries(deal)):
        return None
    query, kept = found[0], ", ".join(f"{x:.15g}" for x in (*deal.confirmed, found[0].figure))
    place = "walk_away" if query.turn is None else "talks"
    return f"{place}: {query.question} If it is right, `confirmed: [{kept}]` keeps it."


def queries(deal: Deal) -> list[Query]:
    """Return the unconfirmed doubts about the limits, and about the offers on the table."""
    if _EVERY_FIGURE in deal.confirmed:
        return []
    found = (*_about_limits(deal), *_about_offers(deal))
    return [query for query in found if query.figure not in deal.confirmed]


def unquestioned(deal: Deal) -> Deal:
    """Return the deal with every figure confirmed, now and in any later talks."""
    return replace(deal, confirmed=(_EVERY_FIGURE,))


def _about_limits(deal: Deal) -> Iterator[Query]:
    for issue in _amounts(deal):
        offered = _offered(deal, issue, deal.transcript.offers)
        mine = [amount for name, amount in _walk_away_terms(deal) if name == issue.name]
        for label, figures, rest in (
            (f"Your walk-away {issue.name}", mine, [*_guessed(deal, issue), *offered]),
            (f"Your guess at their walk-away {issue.name}", _guesses(deal, issue), offered),
        ):
            # An alternative may well have none of something, and a guess may start from nothing.
            for figure in (each for each in figures if each > 0):
                if _is_off_the_range(figure, issue, rest):
                    yield Query(figure, _question(deal, label, figure, issue, rest))


def _walk_away_terms(deal: Deal) -> list[tuple[str, float]]:
    """Pair the numbers of my best alternative with the issues, if they are one to each."""
    issues = [issue for issue in deal.space.issues if isinstance(issue, NumericIssue)]
    pairs = list(zip(issues, deal.walk_away_amounts, strict=False))
    strays = sum(
        _ratio(amount, (issue.low, issue.high)) > _OFF_THE_RANGE for issue, amount in pairs
    )
    is_package = len(pairs) == len(issues) and (strays == 1 or len(issues) == 1)
    if len(issues) == len(deal.space.issues) == 1 and pairs:
        worth = float(deal.me.utility(np.array([pairs[0][1]])))
        is_package = not math.isfinite(worth) or math.isclose(worth, deal.me.reservation)
    elif deal.walk_away_amounts[:1] == (deal.me.reservation,):
        is_package = is_package and len(issues) > 1
    return [(issue.name, amount) for issue, amount in pairs if is_package]


def _about_offers(deal: Deal) -> Iterator[Query]:
    offers = deal.transcript.offers
    latest = {offer.seat: offer for offer in offers}
    for offer in sorted(latest.values(), key=lambda each: each.turn):
        if deal.transcript.position(offer.seat) != offer.terms:
            continue
        for issue in _amounts(deal):
            figure = float(offer.terms[issue.name])
            others = [each for each in offers if each.terms[issue.name] != figure]
            rest = [*_guessed(deal, issue), *_offered(deal, issue, others)]
            if _is_off_the_range(figure, issue, rest) or _is_slip(deal, offer, issue, rest):
                label = f"The {issue.name} in {'your' if offer.seat == ME else 'their'} offer"
                yield Query(figure, _question(deal, label, figure, issue, rest), offer.turn)


def _is_off_the_range(figure: float, issue: NumericIssue, rest: Sequence[float]) -> bool:
    if figure <= 0:
        return figure < 0 <= min((issue.low, *rest))
    off = _ratio(figure, (issue.low, issue.high))
    if off < _OFF_THE_RANGE or (rest and _ratio(figure, rest) < _OFF_THE_REST):
        return False
    return off >= _OFF_EVERYTHING or _meant(figure, issue, rest) is not None


def _is_slip(deal: Deal, offer: Offer, issue: NumericIssue, rest: Sequence[float]) -> bool:
    """Judge the main issue by the talks too, since its range may be wide enough to hide a slip.

    People do open far off in their own favour. They do not give nearly everything away, or go back
    to a tenth of what they offered before.
    """
    figure = float(offer.terms[issue.name])
    rest = rest or (issue.low, issue.high)
    if _ratio(figure, rest) < _OFF_THE_REST or issue is not _main_issue(deal, offer.terms):
        return False
    if figure == 0 < issue.low:
        return True
    meant = _meant(figure, issue, rest) if figure else max(rest)
    if meant is None:
        return False
    for_them = _their_gain_from(deal, offer.terms, issue, meant, figure)
    own = [e.terms[issue.name] for e in deal.transcript.offers_by(offer.seat)[:-1]]
    goes_back = any(float(each) > 0 for each in own[-1:] if each != figure)
    return goes_back or (for_them < 0 if offer.seat == THEM else for_them > 0)


def _main_issue(deal: Deal, terms: Outcome) -> NumericIssue:
    """Return the amount on which most is at stake."""
    return max(_amounts(deal), key=lambda i: abs(_their_gain_from(deal, terms, i, i.low, i.high)))


def _their_gain_from(
    deal: Deal, terms: Outcome, issue: NumericIssue, start: float, end: float
) -> float:
    points = np.tile(deal.space.encode(terms), (2, 1))
    points[:, deal.space.names.index(issue.name)] = start, end
    [[before, after]] = deal.their_gains(np.full((1, len(deal.guesses)), 0.5), points).tolist()
    return float(after - before) if math.isfinite(after - before) else 0.0


def _meant(figure: float, issue: NumericIssue, rest: Sequence[float]) -> float | None:
    """Return the figure with its sign or its decimal point put right, if that makes it fit."""
    tried = [float(f"{abs(figure) * slip:.12g}") for slip in (1, *_SLIPS)]
    spans = (rest, (issue.low, issue.high))
    fits = (x for span in spans if span for x in tried if _ratio(x, span) <= _NEAR)
    return next((x for x in fits if x and x != figure), None)


def _question(
    deal: Deal, label: str, figure: float, issue: NumericIssue, rest: Sequence[float]
) -> str:
    def words(*amounts: float) -> str:
        return " to ".join(term_words(issue, x, deal.unit) for x in dict.fromkeys(amounts))

    if rest and _ratio(figure, (issue.low, issue.high)) < _OFF_THE_RANGE:
        why = f"far from the deal's other figures ({words(min(rest), max(rest))})"
    else:
        why = f"far outside its range of {words(issue.low, issue.high)}"
    meant = _meant(figure, issue, rest)
    ask = f"Did you mean {words(meant)}?" if meant else "Is it mistyped?"
    return f"{label} is {words(figure)}, {why}. {ask}"


def _ratio(figure: float, span: Sequence[float]) -> float:
    """Return how many times too large or too small a figure is for a span: 1 within it."""
    low, high = min(span), max(span)
    if low <= figure <= high or high <= 0:
        return 1.0
    return max(low / figure, figure / high) if figure > 0 else math.inf


def _amounts(deal: Deal) -> list[NumericIssue]:
    numeric = (issue for issue in deal.space.issues if isinstance(issue, NumericIssue))
    return [issue for issue in numeric if not isinstance(issue, DateIssue)]


def _guesses(deal: Deal, issue: NumericIssue) -> list[float]:
    named = (guess for guess in deal.guesses if guess.name == f"their walk-away {issue.name}")
    return [end for guess in named for end in (guess.low, guess.high)]


def _guessed(deal: Deal, issue: NumericIssue) -> list[float]:
    return _sound(deal, issue, _guesses(deal, issue))


def _offered(deal: Deal, issue: NumericIssue, offers: Sequence[Offer]) -> list[float]:
    return _sound(deal, issue, [float(offer.terms[issue.name]) for offer in offers])


def _sound(deal: Deal, issue: NumericIssue, figures: Sequence[float]) -> list[float]:
    """One slip must not vouch for the next."""
    span = (issue.low, issue.high)
    return [x for x in figures if x in deal.confirmed or _ratio(x, span) < _OFF_THE_RANGE]
