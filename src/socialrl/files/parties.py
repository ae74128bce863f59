"""Find the columns of a wide table that each hold one party's prices or bids."""

import re
from collections.abc import Sequence

import numpy as np

from socialrl.files.columns import Roles, numeric_columns
from socialrl.files.errors import InputError
from socialrl.files.sheet import Sheet
from socialrl.files.values import FEWEST_ROWS, not_an_amount, numbers_in, summary_of

PRICED = re.compile(r"(?<![a-z])(?:prices?|bids?)(?![a-z])|^p(?=[\d_ ])", re.IGNORECASE)
_OTHER_THINGS = re.compile(
    r"(?<![a-z])(?:id|no|row|index|year|month|week|day|time|period|units|sales|sold|quantity|qty"
    r"|volume|share|revenue|profit|mean|average|avg|total|unnamed)(?![a-z])|^q[\d_ ]|^#$",
    re.IGNORECASE,
)
_NO_PARTY = re.compile(
    r"(?<![a-z])(?:costs?|wholesale|purchase|margin|change|previous|prior|winning|winner|awarded"
    r"|lowest|highest|estimated?|budget|reserve|ceiling)(?![a-z])",
    re.IGNORECASE,
)
_MOST_COMPARED = 40


def party_columns(sheet: Sheet, roles: Roles, *, spread: float) -> list[str]:
    """Return the parties' columns. Their amounts differ by at most the factor `spread`."""
    named = [
        name
        for name in numeric_columns(sheet, roles)
        if name in sheet.kept or PRICED.search(name) or not _OTHER_THINGS.search(name)
    ]
    own = ["price"] if "price" in sheet.columns else []
    found = plausible(sheet, own, named, spread=spread)
    priced = [name for name in found if PRICED.search(name)]
    bare = [name for name in found if name not in priced and name not in sheet.kept]
    if len(priced) == 1 and len(bare) > 1 and priced[0] not in sheet.kept:
        odd = sheet.heading_of[priced[0]]
        raise InputError(
            f"{sheet.path}: {odd!r} is headed unlike {', '.join(bare[:5])}. If it is one of them, "
            f'give --column "{odd}=keep"; if not, --column "{odd}=none" or its role'
        )
    if len(priced) > 1 or (priced and own):
        found = [name for name in found if name not in bare]
    return [*own, *found]


def plausible(sheet: Sheet, sure: Sequence[str], names: Sequence[str], spread: float) -> list[str]:
    """Return those of `names` that could be prices like the `sure` ones. Note why others can't."""
    reasons = {
        name: "not a party, by its heading"
        if _NO_PARTY.search(name)
        else not_an_amount(sheet, name)
        for name in names
        if name not in sheet.kept
    }
    values = {name: numbers_in(sheet, name) for name in (*sure, *names) if not reasons.get(name)}
    given = {name: each[each > 0] for name, each in values.items()}
    sizes = {n: np.log(np.median(v)) for n, v in given.items() if len(v) >= FEWEST_ROWS}
    near = {n: {m for m in sizes if abs(sizes[m] - sizes[n]) <= np.log(spread)} for n in sizes}
    anchors = [name for name in sure if name in sizes] or list(sizes)
    usual = max((near[name] for name in anchors), key=len, default=set())
    reasons |= {n: "on another scale" for n in reasons if n in sizes and n not in usual}
    left = [name for name in values if not reasons.get(name)]
    for name in reversed([name for name in left if name in reasons][-_MOST_COMPARED:]):
        others = [values[other] for other in left if other != name]
        if len(others) > 1 and (kind := summary_of(values[name], np.column_stack(others))):
            reasons[name] = f"the {kind} of the others"
            left.remove(name)
    for name, why in reasons.items():
        if why:
            sheet.reading.leave_out(sheet.heading_of[name], why)
    return [name for name in names if not reasons.get(name)]


def bare_name(heading: str) -> str:
    """Return the party's name in a heading, such as `Acme` in `Acme price (EUR)`."""
    return re.sub(r"\(.*?\)", "", PRICED.sub("", heading)).strip(" _-:.") or heading
