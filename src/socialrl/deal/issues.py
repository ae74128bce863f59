"""Issues, and the space of outcomes that they span.

People and logs name an outcome as a mapping from issue to value. Batches are *points*: one
float64 row an outcome, holding a numeric issue's value, a date's day number or the index of a
named option.
"""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from socialrl.files import InputError

Value = int | float | str
Outcome = Mapping[str, Value]
Points = NDArray[np.float64]

LARGEST_AMOUNT = 1e15
MOST_ISSUES = 100
_FIRST_LIKELY_DAY = date(1000, 1, 1).toordinal()
_LAST_DAY = date.max.toordinal()


@dataclass(frozen=True)
class NumericIssue:
    """An amount. Our own offers keep to the steps; any other amount is valued where it lies."""

    name: str
    low: float
    high: float
    step: float = 1.0
    whole: bool = False
    """If true, only amounts on the steps are valid, as with days of holiday."""
    shared: bool = False
    """If true, two parties split `high` units, and the value is the first party's share."""
    unit: str = ""
    """What it counts, such as `days` or `USD per seat`. It changes no worth."""
    aliases: tuple[str, ...] = ()
    """Other names by which people may call it."""

    def __post_init__(self) -> None:
        if not (-LARGEST_AMOUNT <= self.low <= self.high <= LARGEST_AMOUNT and self.step > 0):
            raise InputError(
                f"issue {self.name!r}: needs low ≤ high, both within ±{LARGEST_AMOUNT:g}, and a "
                f"positive step, not {self.low:g} to {self.high:g} by {self.step:g}"
            )

    @cached_property
    def size(self) -> int:
        return int((_decimal(self.high) - _decimal(self.low)) / _decimal(self.step)) + 1

    @cached_property
    def _decimals(self) -> int:
        return max(-int(_decimal(x).as_tuple().exponent) for x in (self.low, self.step))

    def at(self, steps: NDArray[np.int64]) -> Points:
        """Return the amounts that lie these numbers of steps above `low`."""
        return (self.low + steps.astype(np.float64) * self.step).round(self._decimals)

    def encode(self, value: object) -> float:
        if isinstance(value, bool) or not isinstance(value, Real):
            raise InputError(f"{self.name} must be a number, not {value!r}")
        if not -LARGEST_AMOUNT <= value <= LARGEST_AMOUNT:  # type: ignore[operator]
            raise InputError(f"{self.name} must lie within ±{LARGEST_AMOUNT:g}")
        amount = float(value)
        if self.whole and not (
            self.low <= amount <= self.high
            and (_decimal(amount) - _decimal(self.low)) % _decimal(self.step) == 0
        ):
            raise InputError(
                f"{self.name} runs from {self.low:g} to {self.high:g} in steps of "
                f"{self.step:g}, so it cannot be {amount:g}"
            )
        return amount

    def decode(self, point: float) -> Value:
        return int(point) if point.is_integer() else point


@dataclass(frozen=True)
class DateIssue(NumericIssue):
    """A day in the calendar, such as that of a delivery.

    `low`, `high` and points are day numbers, as from `date.toordinal`, and `step` counts days.
    An outcome holds an ISO string, such as `2027-03-01`.
    """

    def __post_init__(self) -> None:
        days = (self.low, self.high, self.step)
        if not (1 <= self.low <= self.high <= _LAST_DAY and self.step > 0) or any(
            day % 1 for day in days
        ):
            raise InputError(
                f"issue {self.name!r}: needs a first date that is not after the last, and a step "
                "of one or more whole days"
            )

    def encode(self, value: object) -> float:
        """Return the day number of an ISO string, a `date` or a day number."""
        if isinstance(value, str):
            with suppress(ValueError):
                value = date.fromisoformat(value)
        if isinstance(value, date):
            return float(value.toordinal())
        if isinstance(value, Real) and not isinstance(value, bool):
            day = float(value)
            # A small number is a count of days or a day of the month, never a day number.
            if min(_FIRST_LIKELY_DAY, self.low) <= day <= _LAST_DAY and day.is_integer():
                return day
        example = self.decode(self.low)
        raise InputError(f"{self.name} must be a date such as {example}, not {value!r}")

    def decode(self, point: float) -> str:
        return self.day(point).isoformat()

    @staticmethod
    def day(point: float) -> date:
        """Return the date that is nearest to a day number."""
        return date.fromordinal(round(min(max(point, 1), _LAST_DAY)))


@dataclass(frozen=True)
class NamedIssue:
    """A choice among options that have no order."""

    name: str
    options: tuple[str, ...]
    aliases: tuple[str, ...] = ()
    unit: str = ""
    """What options that are numbers count, such as `months`."""

    def __post_init__(self) -> None:
        if not self.options or len(set(self.options)) < len(self.options):
            raise InputError(f"issue {self.name!r}: needs one or more options, each named once")

    @property
    def size(self) -> int:
        return len(self.options)

    def at(self, steps: NDArray[np.int64]) -> Points:
        return steps.astype(np.float64)

    def encode(self, value: object) -> float:
        if value not in self.options:
            raise InputError(f"{self.name} must be one of {', '.join(self.options)}, not {value!r}")
        return float(self.options.index(value))

    def decode(self, point: float) -> Value:
        return self.options[int(point)]


Issue = NumericIssue | NamedIssue


@dataclass(frozen=True)
class Space:
    """Every way to settle a set of issues."""

    issues: tuple[Issue, ...]

    def __post_init__(self) -> None:
        if not 1 <= len(self.issues) <= MOST_ISSUES or len(set(self.names)) < len(self.issues):
            raise InputError(f"a scenario needs 1 to {MOST_ISSUES} issues, each named once")

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(issue.name for issue in self.issues)

    @cached_property
    def size(self) -> int:
        return math.prod(issue.size for issue in self.issues)

    @property
    def amount(self) -> NumericIssue | None:
        """Return the only issue if it is a freely divisible amount, such as a price. No date is."""
        first = self.issues[0]
        alone = len(self.issues) == 1 and not isinstance(first, DateIssue)
        return first if alone and isinstance(first, NumericIssue) and not first.whole else None

    def encode(self, outcome: Outcome) -> Points:
        """Return the outcome's point. Raise `InputError` unless it settles exactly these issues."""
        if set(outcome) != set(self.names):
            given = ", ".join(map(str, outcome)) or "nothing"
            raise InputError(f"an offer must settle {', '.join(self.names)}; this one has {given}")
        return np.array([issue.encode(outcome[issue.name]) for issue in self.issues])

    def decode(self, point: Points) -> dict[str, Value]:
        pairs = zip(self.issues, point.tolist(), strict=True)
        return {issue.name: issue.decode(value) for issue, value in pairs}

    def grid(self, columns: Sequence[int] | None = None) -> Points:
        """Return every combination of steps on the issues in `columns`; other columns hold zero."""
        columns = range(len(self.issues)) if columns is None else columns
        sizes = [self.issues[column].size for column in columns]
        points = np.zeros((len(self.issues), math.prod(sizes)))
        repeats = points.shape[1]
        for column, size in zip(columns, sizes, strict=True):
            repeats //= size
            steps = self.issues[column].at(np.arange(size))
            points[column].reshape(-1, size, repeats)[:] = steps[:, None]
        return points.T

    def sample(self, rng: np.random.Generator, count: int) -> Points:
        return np.stack([i.at(rng.integers(i.size, size=count)) for i in self.issues], axis=1)


def _decimal(number: float) -> Decimal:
    return Decimal(repr(float(number)))
