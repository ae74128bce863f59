"""My side of a deal as whole numbers. Only their ratios matter, so their scale stays secret too."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from socialrl.deal import Budget, DateIssue, Linear, NamedIssue, NumericIssue, Party, Space, Table
from socialrl.dealfile.utilities import MustHave
from socialrl.files import InputError
from socialrl.receipts.statement import VALUE_BOUND

_FLOAT_NOISE, _MOST_NOISE = 2.0**-48, 1e-6
_Slopes = dict[NumericIssue, float]
_Tables = dict[NamedIssue, np.ndarray]


@dataclass(frozen=True)
class Mandate:
    amounts: dict[str, int]
    options: dict[str, dict[str, int]]
    reservation: int
    is_rounded: bool
    """True if the worths did not fit exactly and were rounded against the prover."""
    has_must_haves: bool


def mandate_of(me: Party, space: Space) -> Mandate:
    slopes, tables = _worths(me, space)
    as_written = _counted_in(1.0, me, slopes, tables)
    if not as_written.is_rounded:
        return as_written
    # A rate's error grows with the amount, so scale the largest amount's rate to exactly 1.
    valued = [issue for issue, slope in slopes.items() if abs(slope) > _FLOAT_NOISE]
    largest = max(valued, key=lambda issue: max(-issue.low, issue.high), default=None)
    return _counted_in(abs(slopes[largest]), me, slopes, tables) if largest else as_written


def _counted_in(unit: float, me: Party, slopes: _Slopes, tables: _Tables) -> Mandate:
    allowed = {
        (issue.name, option): _intended_fraction(worth / unit)
        for issue, table in tables.items()
        for option, worth in zip(issue.options, table.tolist(), strict=True)
        if math.isfinite(worth)
    }
    rates = {issue: _intended_fraction(slope / unit) for issue, slope in slopes.items()}
    size = (abs(me.reservation) + abs(me.utility.constant)) / unit + sum(map(abs, allowed.values()))
    size += sum(abs(rate) * max(-issue.low, issue.high) for issue, rate in rates.items())
    least_unit = min([1.0, *(float(abs(rate)) for rate in rates.values() if rate)])
    cancelled = min(size * _FLOAT_NOISE, least_unit * _MOST_NOISE)
    limit = _intended_fraction((me.reservation - me.utility.constant) / unit, cancelled)
    # My worth counts a date from its issue's first day, but a receipt counts its day number.
    limit += sum(
        rate * int(issue.low) for issue, rate in rates.items() if isinstance(issue, DateIssue)
    )
    # Rounding a rate down helps the prover on a negative amount, by under one for each unit.
    debts = {issue: math.ceil(max(-issue.low, 0)) for issue in rates}
    scale, is_rounded = _scale([*rates.values(), *allowed.values(), limit], sum(debts.values()))
    debt = sum(debts[issue] for issue, rate in rates.items() if rate * scale % 1)
    whole = {key: math.floor(worth * scale) for key, worth in allowed.items()}
    return Mandate(
        amounts={issue.name: math.floor(rate * scale) for issue, rate in rates.items()},
        options={
            issue.name: {
                name: whole.get((issue.name, name), -VALUE_BOUND) for name in issue.options
            }
            for issue in tables
        },
        reservation=math.ceil(limit * scale) + debt,
        is_rounded=is_rounded,
        has_must_haves=any(isinstance(term, MustHave | Budget) for term in me.utility.terms),
    )


def _worths(me: Party, space: Space) -> tuple[_Slopes, _Tables]:
    slopes = {issue: 0.0 for issue in space.issues if isinstance(issue, NumericIssue)}
    tables = {i: np.zeros(i.size) for i in space.issues if isinstance(i, NamedIssue)}
    for term in me.utility.terms:
        issues = [space.issues[column] for column in term.columns]
        if isinstance(term, MustHave | Budget):
            continue
        if isinstance(term, Linear) and isinstance(issues[0], NumericIssue):
            slopes[issues[0]] += term.slope
        elif isinstance(term, Table) and len(issues) == 1 and isinstance(issues[0], NamedIssue):
            tables[issues[0]] += term.worths
        else:
            raise InputError(
                f"my worth is a formula of {', '.join(issue.name for issue in issues)}, but the "
                "proof needs a sum over the terms: so much for each unit of an amount, and so much "
                "for each option. Write the choices that matter as one issue's options."
            )
    return slopes, tables


def _intended_fraction(number: float, cancelled: float = 0.0) -> Fraction:
    """Recover the cents, short fraction or decimal that was meant: 0.1 × 3 is exactly 3/10.

    A sum in which large terms cancel may be off by more than its own size suggests.
    """
    exact = Fraction(number)
    decimals = [round(exact, places) for places in range(3, 10)]
    meant = [round(exact, 2), exact.limit_denominator(1000), *decimals]
    for noise in (min(abs(number) * _FLOAT_NOISE, _MOST_NOISE), cancelled):
        for each in meant:
            if abs(float(each) - number) <= noise:
                return each
    return exact


def _scale(worths: list[Fraction], debt: int) -> tuple[Fraction, bool]:
    """Return a scale, and whether it rounds the worths.

    It is the least scale that makes all worths whole, if they then fit. Otherwise it is the largest
    that fits and keeps 1 whole.
    """
    common = math.lcm(*(worth.denominator for worth in worths))
    least = Fraction(common, math.gcd(*(int(worth * common) for worth in worths)) or 1)
    largest = max(map(abs, worths))
    if largest * least < VALUE_BOUND:
        return least, False
    if debt >= VALUE_BOUND // 2:
        raise InputError("its amounts are too large to commit to; use a larger unit")
    most = (VALUE_BOUND - 1 - debt) / largest
    return Fraction(math.floor(most)) or most, True
