"""The formula language: numbers, known names, arithmetic, comparisons and a few functions.

Nothing else can be written, and no text ever reaches Python's own parser.
"""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Literal

from socialrl.deal import DateIssue, NamedIssue, Space
from socialrl.dealfile.dates import DATE, parse_date
from socialrl.dealfile.expressions import Constant, Expression, Setting, apply
from socialrl.dealfile.fields import find, parse_setting, suggestion
from socialrl.files import InputError, parse_number

MOST_CHARACTERS = 2000
MOST_NESTING = 30
MOST_DEPTH = 100
MOST_STEPS = 2000
"""The limits on depth and steps count each `let` name as its whole formula."""

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_PRECEDENCE = (
    {"or": 1, "and": 2} | dict.fromkeys(COMPARISONS, 3) | {"+": 4, "-": 4, "*": 5, "/": 5, "**": 7}
)
_SIGN_PRECEDENCE = 6
_SPELLINGS = {
    "×": "*", "÷": "/", "−": "-", "^": "**", "=": "==", "≤": "<=", "≥": ">=", "≠": "!=", "<>": "!=",
}  # fmt: skip
_FUNCTIONS = ("min", "max", "abs", "sqrt", "log", "exp", "floor", "ceil")
_TOKEN = re.compile(
    r"(?P<number>(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?:k\b| ?%(?! *(?!and\b|or\b)[\w(]))?)"
    r"""|(?P<option>"[^"]*"|'[^']*'|“[^”]*”)"""
    r"|(?P<symbol>\*\*|[<>=!]=|<>|[-+*/^()<>=,×÷−≤≥≠]|(?:and|or)\b)"
)
_SPLIT_NUMBER = re.compile(r"(?<![\w.])\d{1,3}(?:,\d{3})+(?!\d)")
_WORDS = re.compile(r"\w+(?: +(?!and\b|or\b)\w+)*")


@dataclass(frozen=True)
class Token:
    kind: Literal["number", "date", "option", "symbol", "name", "function"]
    text: str


def tokenize(formula: str, names: Collection[str], *, dates: bool = False) -> list[Token]:
    if len(formula) > MOST_CHARACTERS:
        raise InputError(
            f"is longer than {MOST_CHARACTERS:,} characters; name parts of it in `let`"
        )
    rest = " ".join(formula.split())
    if split := _SPLIT_NUMBER.search(rest):
        raise InputError(
            f"{split[0]} could be one number or two: write {split[0].replace(',', '')} for one, "
            "or put a space after the comma for two"
        )
    longest_first = sorted(names, key=len, reverse=True)
    tokens = []
    while rest:
        if dates and (day := DATE.match(rest)):
            token, length = Token("date", day[0]), day.end()
        else:
            token, length = _next_token(rest, longest_first)
        tokens.append(token)
        rest = rest[length:].lstrip()
    return tokens


def _next_token(rest: str, names: list[str]) -> tuple[Token, int]:
    if call := re.match(rf"({'|'.join(_FUNCTIONS)})(?= ?\()", rest, re.IGNORECASE):
        return Token("function", call[1].lower()), call.end()
    for name in names:
        whole = not re.match(r"\w\w", rest[len(name) - 1 : len(name) + 1])
        if whole and (meant := find(rest[: len(name)], [name])):
            return Token("name", find(rest[: len(name)], names) or meant), len(name)
    if found := _TOKEN.match(rest):
        if found["number"]:
            return Token("number", found[0]), found.end()
        if found["option"]:
            return Token("option", found[0][1:-1]), found.end()
        return Token("symbol", _SPELLINGS.get(found[0], found[0])), found.end()
    if not (words := _WORDS.match(rest)):
        raise InputError(f"`{rest[0]}` cannot be used in a formula; use + - * / ** and brackets")
    if rest[words.end() :].lstrip().startswith("("):
        raise InputError(f"`{words[0]}` is not a function; {suggestion(words[0], _FUNCTIONS)}")
    raise InputError(
        f"`{words[0]}` is not an issue or a name in `let` (an option goes in quotes); "
        + suggestion(words[0], names)
    )


class Parser:
    """Precedence climbing over one formula's tokens."""

    def __init__(self, tokens: list[Token], space: Space, lets: Mapping[str, Expression]) -> None:
        self._waiting = tokens[::-1]
        self._space, self._lets = space, lets
        self._nesting = 0
        self.steps: list[tuple[str, tuple[Expression, ...], Expression]] = []
        """Each operation as it was written, with its operands and its result."""

    def parse(self) -> Expression:
        result = self._expression(0)
        if self._waiting:
            extra = self._waiting[-1].text
            hint = "it closes no bracket" if extra == ")" else "put + - * or / before it"
            hint = "write decimals with a point" if extra == "," else hint
            raise InputError(f"`{extra}` is out of place; {hint}")
        return result

    def _expression(self, weakest: int) -> Expression:
        self._nesting += 1
        if self._nesting > MOST_NESTING:
            raise InputError(f"is nested deeper than {MOST_NESTING} levels; name parts in `let`")
        left, compared = self._operand(), False
        while (strength := _PRECEDENCE.get(self._symbol(), 0)) > weakest:
            name = self._waiting.pop().text
            if compared and name in COMPARISONS:
                raise InputError("compares three things at once; write `a < b and b < c`")
            compared = name in COMPARISONS
            left = self._apply(name, left, self._expression(strength - (name == "**")))
        self._nesting -= 1
        return left

    def _operand(self) -> Expression:
        if not self._waiting:
            raise InputError("ends too soon; a number or a name should come next")
        match self._waiting.pop():
            case Token("number", typed):
                return Constant(_number(typed))
            case Token("date" | "option", typed) if DATE.fullmatch(typed):
                return Constant(float(parse_date(typed).toordinal()))
            case Token("name", name):
                return self._lets[name] if name in self._lets else self._issue(name)
            case Token("function", name):
                return self._call(name)
            case Token("symbol", "+" | "-" as sign):
                factor = Constant(float(f"{sign}1"))
                return self._apply("*", factor, self._expression(_SIGN_PRECEDENCE))
            case Token("symbol", "("):
                inner = self._expression(0)
                self._close()
                return inner
            case token:
                raise InputError(f"`{token.text}` is out of place; expected a number or a name")

    def _issue(self, name: str) -> Expression:
        column = self._space.names.index(name)
        issue = self._space.issues[column]
        if not isinstance(issue, NamedIssue):
            return Setting(column)
        match self._waiting[-2:]:
            case [Token("option", option), Token("symbol", "==" | "!=" as test)]:
                del self._waiting[-2:]
                index = issue.encode(parse_setting(option, issue))
                return self._apply(test, Setting(column), Constant(index))
        raise InputError(f'{name} has options, not amounts; write ({name} == "{issue.options[0]}")')

    def _call(self, name: str) -> Expression:
        arguments: list[Expression] = []
        while not arguments or self._symbol() == ",":
            self._waiting.pop()
            arguments.append(self._expression(0))
        self._close()
        several = name in ("min", "max")
        if several != (len(arguments) > 1):
            raise InputError(f"{name}() takes {'two or more numbers' if several else 'one number'}")
        return self._apply(name, *arguments)

    def _apply(self, name: str, *parts: Expression) -> Expression:
        if name in COMPARISONS:
            self._check_dates(*parts)
            self._check_dates(*parts[::-1])
        result = apply(name, *parts)
        if result.depth > MOST_DEPTH or result.size > MOST_STEPS:
            raise InputError(
                f"with its names written out, takes more than {MOST_STEPS:,} steps or "
                f"{MOST_DEPTH} levels; simplify it"
            )
        self.steps.append((name, parts, result))
        return result

    def _check_dates(self, one: Expression, other: Expression) -> None:
        """Refuse the likes of `start >= 14`, which every date would pass."""
        if isinstance(one, Setting) and isinstance(other, Constant):
            issue = self._space.issues[one.column]
            if isinstance(issue, DateIssue):
                issue.encode(round(other.amount) if math.isfinite(other.amount) else other.amount)

    def _symbol(self) -> str:
        ahead = self._waiting[-1:]
        return ahead[0].text if ahead and ahead[0].kind == "symbol" else ""

    def _close(self) -> None:
        if self._symbol() != ")":
            before = f" before `{self._waiting[-1].text}`" if self._waiting else " at the end"
            raise InputError(f"a `)` or one of + - * / is missing{before}")
        self._waiting.pop()


def _number(typed: str) -> float:
    digits = typed.rstrip(" %")
    if re.fullmatch(r"\d+\.\d\d[1-9]", digits):  # a factor such as 1.035, never thousands
        digits += "0"
    return parse_number(digits) / (100 if typed.endswith("%") else 1)
