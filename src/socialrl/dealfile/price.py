"""A deal file from two numbers: an asking price and my limit."""

import json
import math
import textwrap
from dataclasses import dataclass
from decimal import Decimal

from socialrl.dealfile.kinds import Kind
from socialrl.files import InputError

# As shares of the asking price. Craigslist deals closed at .667, .846 and .952 of it (10th, 50th
# and 90th percentiles). A deal lies between the two limits, so these ranges put the same
# percentiles a little lower for sellers (.66, .79, .91) and higher for buyers (.72, .87, 1.00).
_SELLERS_LIMIT = ("0.55", "0.8", "1")
_BUYERS_LIMIT = ("0.6", "0.9", "1.1")
_ROUNDS = 6
_SMALLEST, _LARGEST = 1e-6, 1e12
_FAR_APART = 100


@dataclass(frozen=True)
class _Sale:
    asking: Decimal
    limit: Decimal
    low: Decimal
    high: Decimal
    step: Decimal
    their_limit: tuple[Decimal, ...]


def price_deal(
    *, buying: bool, asking: float, limit: float, unit: str = "", kind: Kind | None = None
) -> str:
    """Write a deal file, with comments that say what to change."""
    sale = _sale(buying, asking, limit)
    assumed = price_assumptions(buying=buying, asking=asking, limit=limit, unit=unit)
    comments = (textwrap.fill(a, 96, initial_indent="# ", subsequent_indent="# ") for a in assumed)
    mine, theirs = (-1, 1) if buying else (1, -1)
    span = f"min: {_typed(sale.low)}, max: {_typed(sale.high)}, step: {_typed(sale.step)}"
    lines = [
        *comments,
        "version: 1",
        f"title: {'Buying' if buying else 'Selling'} at an asking price of {_shown(sale.asking)}",
        *([f"unit: {json.dumps(unit, ensure_ascii=False)}"] if unit else []),
        f"rounds: {_ROUNDS}  # offers in all, by both sides",
        f"opens: {'them' if buying else 'me'}",
        "style: human  # or tough, soft, rational",
        "issues:",
        f"  price: {{{span}, me: {mine}, them: {theirs}}}",
        "walk_away:",
        f"  me: {{price: {_typed(sale.limit)}}}",
        f"  them: {{price: [{', '.join(map(_typed, sale.their_limit))}]}}  # low, likely, high",
        "talks:  # add a line for each offer, `- me: PRICE` or `- them: PRICE`",
        *([f"  - them: {_typed(sale.asking)}"] if buying else []),
    ]
    return "\n".join(lines) + "\n"


def price_assumptions(
    *, buying: bool, asking: float, limit: float, unit: str = "", kind: Kind | None = None
) -> list[str]:
    """Return the assumptions of `price_deal`, one sentence each."""
    sale = _sale(buying, asking, limit)

    def money(amount: Decimal) -> str:
        return " ".join([_shown(amount), *unit.split()])

    low, likely, high = map(money, sale.their_limit)
    if buying:
        first = f"The seller has opened at {money(sale.asking)}, and you will pay at most"
        theirs = "The least that the seller would take"
    else:
        first = f"You are asking {money(sale.asking)}, you open, and you will take no less than"
        theirs = "The most that the buyer would pay"
    assumed = [
        f"{first} {money(sale.limit)}.",
        f"{theirs} is between {low} and {high}, most likely {likely}. This is a guess from "
        "people role-playing sales of Craigslist listings: change it if you know your market.",
        f"Only the price is at stake. Offers run from {money(sale.low)} to {money(sale.high)} in "
        f"steps of {money(sale.step)}, and there is time for {_ROUNDS} of them in all.",
    ]
    if buying and limit >= asking:
        assumed.append("The asking price is within your limit, so you can always just accept it.")
    if sale.high > sale.asking:
        assumed.append("Your limit leaves no room under the asking price, so offers may go above.")
    return assumed


def _sale(buying: bool, asking_price: float, my_limit: float) -> _Sale:
    _check(buying, asking_price, my_limit)
    asking, limit = (Decimal(repr(float(each))).normalize() for each in (asking_price, my_limit))
    step = _step(asking, limit)
    lowest = min(asking, limit) / 2 if buying else min(asking / 2, limit)
    high = asking
    if not buying and asking // step * step <= limit:
        high = math.ceil(max(asking, limit) * Decimal("1.1") / step) * step
    shares = _SELLERS_LIMIT if buying else _BUYERS_LIMIT
    guess = (asking if s == "1" else Decimal(f"{asking * Decimal(s):.3g}") for s in shares)
    return _Sale(asking, limit, max(lowest // step, Decimal(1)) * step, high, step, tuple(guess))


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
