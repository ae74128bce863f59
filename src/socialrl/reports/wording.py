"""Numbers and terms as a page writes them. Templates have each of these as a filter."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress

from socialrl.deal import Outcome, Value
from socialrl.language.vocabulary import date_words

_MISSING = "–"


def decimal(value: float | None, *, signed: bool = False) -> str:
    if value is None:
        return _MISSING
    return format(value, "+z.2f" if signed else "z.2f").replace("-", "−")


def percent(share: float | None) -> str:
    """Format a share, never rounding a rare thing to 0% or a near-certain one to 100%."""
    if share is None:
        return _MISSING
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def odds(chance: float) -> str:
    """Format a simulated chance to the nearest 5%. It rests on guesses, so it is never certain."""
    rounded = round(20 * chance) / 20
    return "under 5%" if rounded <= 0 else "over 95%" if rounded >= 1 else f"{rounded:.0%}"


def amount(value: float) -> str:
    """Format with every digit and with thousands separators."""
    return f"{value:,}"


def words(name: str) -> str:
    return name.replace("_", " ")


def unmarked(note: str) -> str:
    """Put quotation marks in place of the backticks that suit a terminal."""
    return re.sub(r"`([^`]*)`", r"“\1”", note)


def terms(outcome: Outcome, *, iso_dates: bool = False) -> str:
    return ", ".join(f"{issue} {_term(value, iso_dates)}" for issue, value in outcome.items())


def _term(value: Value, iso_dates: bool) -> str:
    """A log holds outcomes without their issues, so a date is known by its form."""
    if not isinstance(value, str):
        return amount(value)
    with suppress(ValueError):
        if not iso_dates and re.fullmatch(r"\d{4}-\d\d-\d\d", value):
            return date_words(value)
    return value


def arguments(given: Mapping[str, object]) -> str:
    return ", ".join(
        f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in given.items()
    )


_ALL: list[Callable[..., str]] = [decimal, percent, odds, amount, words, unmarked, terms, arguments]
FILTERS = {each.__name__: each for each in _ALL}
