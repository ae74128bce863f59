"""What may stand for an amount in a deal file: a number, a range or a formula."""

import re
from collections.abc import Callable
from graphlib import CycleError, TopologicalSorter

from socialrl.deal import DateIssue, Space
from socialrl.dealfile.dates import DATE
from socialrl.dealfile.expressions import Constant, Expression, Unknown
from socialrl.dealfile.fields import (
    blame,
    day_number,
    entries,
    find,
    items,
    number,
    one_or_more,
    simplified,
    text,
)
from socialrl.dealfile.formulas import Parser, Token, tokenize
from socialrl.dealfile.model import Guess
from socialrl.dealfile.probing import Probe
from socialrl.files import Document

MOST_LETS = 200
_BARE_NUMBER = re.compile(
    r"[-+−]? ?(?:[A-Z]{0,3}[$€£¥₹₩]?) ?[-+−]?[.,]?\d[\d.,:'’_\s]*[A-Za-z%€£$ ]{0,4}"
)
_TYPED_RANGE = re.compile(r"(\d[\d.,]*k?)(?:[-–]|\s*(?:–|to|\.\.)\s*)(\d[\d.,]*k?)")
_WANTED = "a number, a range such as [10, 20], or a formula"


class Quantities:
    """Reads quantities, which may use the issues and the names in `let`."""

    def __init__(self, space: Space, lets: Document | None) -> None:
        self.space = space
        self.probe = Probe(space)
        # In a deal with no date, 2027-03-01 is a subtraction.
        self._has_dates = any(isinstance(issue, DateIssue) for issue in space.issues)
        self._lets: dict[str, Expression] = {}
        written = entries(lets, "need: [400, 480]") if lets else {}
        self._names = [*space.names, *written]
        for position, (name, document) in enumerate(written.items()):
            if position == MOST_LETS:
                raise document.error(f"is past the limit of {MOST_LETS} names")
            if find(name, space.names):
                raise document.error("is also the name of an issue; rename one of them")
            if not re.search(r"[^\W\d]", name):
                raise document.error("is not a name; use a word, such as `need`")
        for name in self._in_order_of_use(written):
            parts = one_or_more(written[name])
            is_date = self._has_dates and any(DATE.fullmatch(str(part.data)) for part in parts)
            self._lets[name] = (self.read_date if is_date else self.read)(written[name], name)

    def read(
        self, document: Document, name: str, plain: Callable[[Document], float] = number
    ) -> Expression:
        """Read a quantity. `name` names it if it is a guess, and `plain` reads its numbers."""
        if self._is_formula(document):
            return self.formula(document)
        guess = read_guess(document, name, plain)
        return Constant(guess.low) if guess.low == guess.high else Unknown(guess)

    def read_date(self, document: Document, name: str) -> Expression:
        """Read a date, a range of dates or a formula, as day numbers."""
        if isinstance(document.data, str) and self._computes(document.data):
            return self.formula(document)
        days = [day_number(part) for part in one_or_more(document)]
        if isinstance(document.data, list) and (len(days) not in (2, 3) or days != sorted(days)):
            raise document.error(
                "a range of dates is [earliest, latest] or [earliest, likely, latest]"
            )
        if days[0] == days[-1]:
            return Constant(days[0])
        return Unknown(Guess(name, days[0], days[-1], days[1] if days[2:] else None, is_date=True))

    def _computes(self, typed: str) -> bool:
        """Tell a formula that gives a date from a date, which may be mistyped."""
        named = any(simplified(name) in simplified(typed) for name in self._names)
        return not DATE.fullmatch(typed) and (named or bool(re.search(r"[+(]| - ", typed)))

    def formula(self, document: Document) -> Expression:
        parser = Parser(self._tokens(document), self.space, self._lets)
        with blame(document):
            result = parser.parse()
            for step in parser.steps:
                self.probe.check(*step)
            self.probe.check_value(result)
        return result

    def _is_formula(self, document: Document) -> bool:
        if isinstance(document.data, list):
            return False
        typed = text(document, _WANTED)
        if ends := _TYPED_RANGE.fullmatch(typed):
            raise document.error(
                f"write a range as [{ends[1]}, {ends[2]}], or a subtraction with spaces around -"
            )
        return bool(find(typed, self._names)) or not _BARE_NUMBER.fullmatch(typed)

    def _tokens(self, document: Document) -> list[Token]:
        typed = text(document, "a formula")
        with blame(document):
            return tokenize(typed, self._names, dates=self._has_dates)

    def _in_order_of_use(self, written: dict[str, Document]) -> list[str]:
        uses: dict[str, list[str]] = {name: [] for name in written}
        for name, document in written.items():
            if self._is_formula(document):
                used = (token.text for token in self._tokens(document) if token.kind == "name")
                uses[name] = [each for each in used if each in written]
        try:
            return list(TopologicalSorter(uses).static_order())
        except CycleError as error:
            circle = error.args[1][::-1]
            raise written[circle[0]].error(
                f"depends on itself ({' uses '.join(circle)}); give one of them a number or a range"
            ) from error


def read_guess(document: Document, name: str, plain: Callable[[Document], float] = number) -> Guess:
    """Read a range, or a number as a range with no width."""
    if not isinstance(document.data, list):
        return Guess(name, plain(document), plain(document))
    amounts = [plain(part) for part in items(document, "10")]
    if len(amounts) not in (2, 3):
        raise document.error(
            f"a range is [low, high] or [low, likely, high], but this has {len(amounts)} "
            "numbers; write thousands without commas"
        )
    if amounts != sorted(amounts):
        fixed = ", ".join(f"{amount:.15g}" for amount in sorted(amounts))
        raise document.error(f"a range runs from low to high; write [{fixed}]")
    low, *likely, high = amounts
    return Guess(name, low, high, likely[0] if likely else None)
