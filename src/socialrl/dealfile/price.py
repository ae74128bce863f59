"""A deal file from two numbers: an asking price and my limit."""

import json
import math
import textwrap
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple, get_args

from socialrl.dealfile.kinds import Kind, limit_guess, usual_rounds
from socialrl.files import InputError

_SMALLEST, _LARGEST = 1e-6, 1e12
_FAR_APART = 100


class _Side(NamedTuple):
    title: str
    start: str
    """Says who named the asking price, which fills the braces."""
    counterpart: str
    named_by: str
    issue: str = "price"


_SIDES: dict[tuple[Kind | None, bool], _Side] = {
    (None, True): _Side(
        "Buying at an asking price of", "The seller has opened at {}", "seller", "them"
    ),
    (None, False): _Side("Selling at an asking price of", "You are asking {}", "buyer", "me"),
    ("rent", True): _Side(
        "Renting at an asking rent of", "The landlord is asking {}", "landlord", "them"
    ),
    ("rent", False): _Side(
        "Letting at an asking rent of", "You are asking a rent of {}", "tenant", "me"
    ),
    ("job", True): _Side(
        "Hiring a candidate who asks for",
        "The candidate has asked for {}",
        "candidate",
        "them",
        "salary",
    ),
    ("job", False): _Side(
        "A job offer of", "The employer has offered {}", "employer", "them", "salary"
    ),
}
"""By the kind, and whether I am the one who pays."""


@dataclass(frozen=True)
class _Sale:
    side: _Side
    asking: Decimal
    limit: Decimal
    low: Decimal
    high: Decimal
    step: Decimal
    their_limit: tuple[Decimal, ...]

    @property
    def stands(self) -> bool:
        """Whether the asking price is on the table. Mine is not, if I could not honour it."""
        return self.side.named_by == "them" or self.limit <= self.asking


def price_deal(
    *, buying: bool, asking: float, limit: float, unit: str = "", kind: Kind | None = None
) -> str:
    """Write a deal file, with comments that say what to change.

    For a job, the candidate is selling, and `asking` is the salary that the other side has named.
    """
    sale = _sale(buying, asking, limit, kind)
    assumed = price_assumptions(buying=buying, asking=asking, limit=limit, unit=unit, kind=kind)
    comments = (textwrap.fill(a, 96, initial_indent="# ", subsequent_indent="# ") for a in assumed)
    mine, theirs = (-1, 1) if buying else (1, -1)
    span = f"min: {_typed(sale.low)}, max: {_typed(sale.high)}, step: {_typed(sale.step)}"
    issue, guess = sale.side.issue, ", ".join(map(_typed, sale.their_limit))
    lines = [
        *comments,
        "version: 1",
        f"title: {sale.side.title} {_shown(sale.asking)}",
        *([f"unit: {json.dumps(unit, ensure_ascii=False)}"] if unit else []),
        f"kind: {kind}" if kind else f"# kind: car  # one of {', '.join(get_args(Kind))}",
        f"opens: {sale.side.named_by}",
        "style: human  # or tough, soft, rational",
        "issues:",
        f"  {issue}: {{{span}, me: {mine}, them: {theirs}}}",
        "walk_away:",
        f"  me: {{{issue}: {_typed(sale.limit)}}}",
        f"  them: {{{issue}: [{guess}]}}  # low, likely, high",
        f"talks:  # a line for each offer, `- me: {issue.upper()}` or `- them: {issue.upper()}`",
        *([f"  - {sale.side.named_by}: {_typed(sale.asking)}"] if sale.stands else []),
    ]
    return "\n".join(lines) + "\n"


def price_assumptions(
    *, buying: bool, asking: float, limit: float, unit: str = "", kind: Kind | None = None
) -> list[str]:
    """Return the assumptions of `price_deal`, in a sentence or two each."""
    sale = _sale(buying, asking, limit, kind)

    def money(amount: Decimal) -> str:
        return " ".join([_shown(amount), *unit.split()])

    low, likely, high = map(money, sale.their_limit)
    mine = "pay at most" if buying else "take no less than"
    theirs = "least that the {} would take" if buying else "most that the {} would pay"
    assumed = [
        f"{sale.side.start.format(money(sale.asking))}, and you will {mine} {money(sale.limit)}.",
        f"The {theirs.format(sale.side.counterpart)} is between {low} and {high}, most likely "
        f"{likely}. This is {limit_guess(kind, buying=buying).basis}. Change it if you know your "
        "market.",
        f"Only the {sale.side.issue} is at stake. Offers run from {money(sale.low)} to "
        f"{money(sale.high)} in steps of {money(sale.step)}.",
        f"Talks are assumed to last about {usual_rounds(kind)} offers in all, and an extreme offer "
        "may end them.",
    ]
    if sale.side.named_by == "them":
        if (limit >= asking) if buying else (limit <= asking):
            assumed.append("Their figure is within your limit, so you can just accept it.")
    elif not sale.stands:
        assumed.append(
            "The asking price is under your limit, so it counts as a guide and not as your offer, "
            "and offers may go above it."
        )
    elif limit == asking:
        assumed.append("The asking price is your limit, so you have nothing to concede.")
    return assumed


def _sale(buying: bool, asking_price: float, my_limit: float, kind: Kind | None) -> _Sale:
    _check(buying, asking_price, my_limit)
    side = _SIDES.get((kind, buying), _SIDES[None, buying])
    asking, limit = (Decimal(repr(float(each))).normalize() for each in (asking_price, my_limit))
    step = _step(asking, limit)
    guess = tuple(
        asking if share == 1 else Decimal(f"{asking * Decimal(repr(share)):.3g}")
        for share in limit_guess(kind, buying=buying).shares
    )
    lowest = min(asking / 2, limit / 2 if buying else limit, guess[0])
    high = asking
    if not buying and (side.named_by == "them" or asking // step * step <= limit):
        high = math.ceil(max(guess[-1], limit) * Decimal("1.1") / step) * step
    return _Sale(side, asking, limit, max(lowest // step, Decimal(1)) * step, high, step, guess)


def _check(buying: bool, asking: float, limit: float) -> None:
    for name, amount in (("asking price", asking), ("limit", limit)):
        takes_anything = name == "limit" and amount == 0 and not buying
        if not takes_anything and not _SMALLEST <= amount <= _LARGEST:
            raise InputError(f"the {name} must be above 0 and at most a trillion, not {amount:g}")
    if limit and not 1 / _FAR_APART < limit / asking < _FAR_APART / 2:
        raise InputError(
            f"a limit of {limit:,.15g} is far from an asking price of {asking:,.15g}: check "
            "their thousands and decimal points"
        )


def _step(asking: Decimal, limit: Decimal) -> Decimal:
    """Choose 1, 2 or 5 times a power of ten: about 1% of the price, or less if room is tight."""
    room = abs(asking - limit) or asking
    most = max(min(asking / 100, (limit or asking) / 20, room / 5), asking / 2000)
    power = Decimal(10) ** most.adjusted()
    step = max(power * factor for factor in (1, 2, 5) if power * factor <= most)
    cent = Decimal("0.01")
    return max(step, cent) if asking % cent == limit % cent == 0 else step


def _typed(amount: Decimal) -> str:
    """Format an amount for the file. Three decimals look like thousands, so add a fourth."""
    typed = f"{amount.normalize():f}"
    return f"{typed}0" if len(typed.partition(".")[2]) in (1, 3) else typed


def _shown(amount: Decimal) -> str:
    whole, point, decimals = _typed(amount).partition(".")
    return f"{int(whole):,}{point}{decimals}"
