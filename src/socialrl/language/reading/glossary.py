"""The words by which people name a deal's issues, and the common terms that it may lack."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from socialrl.deal import DateIssue, Issue, NumericIssue, Space
from socialrl.language.text import normalize
from socialrl.language.vocabulary import is_money, singular


class _Common(NamedTuple):
    issue: str
    """How an issue for the term may be named."""
    words: str
    """What people call it."""


# An issue belongs to the first term that fits its name.
_TERMS = {
    "signing bonus": _Common(
        "sign|joining",
        r"sign(?:ing|[ -]?on)(?: bonus)?|(?:joining|welcome) bonus|(?:to|on|at) signing",
    ),
    "bonus": _Common("bonus", r"(?:annual|performance|target|retention) bonus|bonus|commission"),
    "equity": _Common("equity|stock|shares|rsu", r"equity|stock options|shares|rsus?"),
    "relocation": _Common("reloc", r"reloc\w*|moving (?:costs|expenses|allowance)"),
    "vacation": _Common(
        "vacation|holiday|pto|leave|time off|days off",
        r"vacation|vacay|holidays?|hols|pto|time off|(?:annual|paid|of) leave"
        r"|(?:(?<=days )|(?<=weeks ))(?:leave|off)",
    ),
    "remote": _Common(
        "remote|wfh|home|hybrid",
        r"remote(?:ly)?|wfh|(?:from|at) home|home (?:office|working|days?)|hybrid|telework\w*"
        r"|office|on[ -]?site|in[ -]person",
    ),
    "deposit": _Common("deposit|down payment", "deposit|down payment|retainer"),
    "payment": _Common(
        r"payment|\bnet\b|credit|days to pay|^days$",
        r"net|payments?|payable|(?:pay|paid)(?= (?:with)?in\b)|credit|invoices?|prepay\w*|prepaid"
        r"|in advance|up[ -]?front|with order|on receipt",
    ),
    "warranty": _Common("warrant|guarantee", "warranty|guarantee"),
    "shipping": _Common(
        "shipping|freight|postage|delivery (?:fee|cost)", "shipping|freight|postage"
    ),
    "delivery": _Common("deliver|lead time|ship", r"deliver\w*|lead[ -]?time|ships?|dispatch\w*"),
    "start": _Common("start|join|move.in", r"start(?:ing)? date|start(?= on\b)|move[ -]in"),
    "notice": _Common("notice|probation", r"notice|probation\w*|break clause|severance"),
    "extras": _Common(
        "(?!)",
        r"set[ -]?up|onboarding|install\w*|tooling|training|parking|stipend|allowance|surcharge"
        r"|rebate|tax(?:es)?|vat|utilities|rent[ -]free|free(?= months?)"
        r"|(?:(?<=months )|(?<=month ))free",
    ),
    "uptime": _Common("uptime|sla|availab", "uptime|sla|availability"),
    "salary": _Common(r"salary|wage|\bpay\b|compensation", r"salary|base(?: pay)?|wages?|comp"),
    "rent": _Common(r"\brent\b", "rent(?:al)?|price|pcm"),
    "price": _Common(r"price|cost|\brate\b|\bfee\b", "(?:unit )?price|pricing|rate"),
    "seats": _Common("seat|licen[cs]e|user", "seats?|licen[cs]es?|users?"),
    "quantity": _Common(
        "volume|quantity|units|qty|pieces", "units?|pcs?|pieces?|qty|quantity|volume|parts|moq"
    ),
    "length": _Common(
        r"lease|\bterm\b|year|month|contract|duration|length",
        "lease|term(?: length)?|contract|tenancy|duration|length|commitment",
    ),
}
_PRICES = ("salary", "rent", "price")
_ARRANGEMENTS = ("delivery", "start")
"""Where the deal has no issue for one of these, to name it changes nothing."""
_NEVER_OUTSIDE = (*_PRICES, "seats", "quantity", "length", "remote", "payment")
"""Their words are too common to show that a number is about something else."""
_USUAL_UNITS = {"vacation": "day", "payment": "day"}
_PERCENT = re.compile(r"%|percent|equity|share\b|discount|commission|royalt|interest|uplift")
_TIME_UNIT = re.compile(r"\b(hour|day|week|month|year)s?\b")


@dataclass(frozen=True)
class Label:
    start: int
    end: int
    term: str | None
    """The common term that the words name, if any."""
    issue: Issue | None
    """None where the deal has no issue for that term."""

    @property
    def is_arrangement(self) -> bool:
        return self.issue is None and self.term in _ARRANGEMENTS


class Glossary:
    def __init__(self, space: Space) -> None:
        self._terms = {issue.name: _common_term(issue) for issue in space.issues}
        self._own = _own_words(space)
        numeric = [i for i in space.issues if isinstance(i, NumericIssue) and not i.shared]
        numeric = [issue for issue in numeric if not isinstance(issue, DateIssue)]
        priced = [issue for issue in numeric if self._terms[issue.name] in _PRICES]
        money = max(priced or filter(is_money, numeric), key=lambda i: i.high, default=None)
        self.main = money or (numeric[0] if len(space.issues) == len(numeric) == 1 else None)
        """The issue that an amount is about unless the words say otherwise."""
        self.quantity = next((i for i in numeric if self.term(i) in ("seats", "quantity")), None)
        self._by_term = {
            term: issues[0] if len(issues) == 1 else None
            for term in _TERMS
            if (issues := [issue for issue in space.issues if self.term(issue) == term])
            or term not in _NEVER_OUTSIDE
        }
        self._names = list(self._by_term)
        own = "|".join(map(re.escape, sorted(self._own, key=len, reverse=True))) or "(?!)"
        self._own_pattern = re.compile(rf"(?<![a-z])(?:{own})(?![a-z])")
        common = "|".join(f"({_TERMS[term].words})" for term in self._names)
        self._common_pattern = re.compile(rf"(?<![a-z])(?:{common})(?![a-z])")

    def term(self, issue: Issue) -> str | None:
        return self._terms[issue.name]

    def time_unit(self, issue: Issue) -> str | None:
        """Return what a numeric issue counts in, if that is a length of time."""
        if isinstance(issue, DateIssue):
            return "day"
        if not isinstance(issue, NumericIssue) or self.is_money(issue):
            return None
        named = _TIME_UNIT.search(normalize(f"{issue.unit} {issue.name}"))
        return named[1] if named else _USUAL_UNITS.get(self.term(issue) or "")

    def is_money(self, issue: Issue) -> bool:
        return isinstance(issue, NumericIssue) and (
            is_money(issue) or self.term(issue) in ("salary", "rent", "price")
        )

    def is_percent(self, issue: Issue) -> bool:
        small = isinstance(issue, NumericIssue) and issue.high <= 100
        return small and bool(_PERCENT.search(normalize(f"{issue.unit} {issue.name}")))

    def labels(self, text: str) -> list[Label]:
        """Find the names of terms in normalized text. Of two that overlap, the longer counts."""
        found = [
            Label(*name.span(), self.term(self._own[name[0]]), self._own[name[0]])
            for name in self._own_pattern.finditer(text)
        ]
        for name in self._common_pattern.finditer(text):
            term = self._names[(name.lastindex or 1) - 1]
            found.append(Label(*name.span(), term, self._by_term[term]))
        labels: list[Label] = []
        for label in sorted(found, key=lambda label: (label.start, -label.end)):
            if not labels or label.start >= labels[-1].end:
                labels.append(label)
        return labels


glossary_of = lru_cache(maxsize=64)(Glossary)


def _common_term(issue: Issue) -> str | None:
    names = normalize(issue.name), *map(normalize, issue.aliases)
    fitting = (t for name in names for t, (named, _) in _TERMS.items() if re.search(named, name))
    return next(fitting, None)


def _own_words(space: Space) -> dict[str, Issue]:
    """Map each issue's names to it, and the words of them that no other issue has."""
    names = [normalize(issue.name) for issue in space.issues]
    words: dict[str, Issue] = {}
    for issue, name in zip(space.issues, names, strict=True):
        unit = normalize(issue.unit) if isinstance(issue, NumericIssue) else ""
        parts = [w for w in name.split() if len(w) > 3 and sum(w in n for n in names) == 1]
        parts += [unit] if unit.isalpha() and not is_money(issue) else []  # type: ignore[arg-type]
        parts = [part for part in parts if not _TIME_UNIT.fullmatch(part) and part != "unit"]
        for spelling in (*parts, *map(singular, parts)):
            words.setdefault(spelling, issue)
    for issue, name in zip(space.issues, names, strict=True):
        words |= dict.fromkeys(filter(None, (name, *map(normalize, issue.aliases))), issue)
    return words
