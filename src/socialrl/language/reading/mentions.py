"""The parts of a message that could bear on the deal, each with the roles that it may have."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import cast

import numpy as np

from socialrl.deal import NumericIssue
from socialrl.language.reading.amounts import Amounts
from socialrl.language.reading.context import Context, UnlikelyError, UnsureError
from socialrl.language.reading.glossary import glossary_of
from socialrl.language.reading.options import named_options, terms_in_words
from socialrl.language.reading.package import Kind, Term
from socialrl.language.reading.slots import dates_and_times
from socialrl.language.reading.splits import read_split
from socialrl.language.reading.tagger import ROLES, Tags, tag
from socialrl.language.reading.tokens import tokens_of
from socialrl.language.text import Figure, Passage, find_figures

Span = tuple[int, int]
_POINTING: tuple[Kind, ...] = ("yours", "mine", "half")
_NEGLIGIBLE, _FAINT = 0.01, 0.12
_A_COUNTER, _FITS_LOOSELY, _FITS_NOTHING = 4.0, 0.5, 0.2
"""How the odds that a number is offered change: it is a new value between the two sides' offers, it
lies outside its issue's range, or it fits no issue."""
_IMPLIED = re.compile(
    r"\b(?P<one>(?P<half>half )?(?:an?|another|a single|the single)) (?:extra |further |full )?"
    r"(?P<unit>year|month|week|dollar|buck)\b(?P<more> and a half)?"
)
_SCOPE = re.compile(r" (?:on|for|over) (?:(?! if | but )[^\d$€£])*")
_A_NUMBER = re.compile(r"\b(?:number|figure|amount|ask(?:ing)?)\b")


@dataclass(frozen=True)
class Mention:
    span: Span
    words: str
    roles: dict[str, float]
    """The chance of each role that would put terms on the table. The rest is that it is only named."""
    terms: Callable[[str], list[Term]]
    """What it says in a role. Raises `UnsureError` where that is not clear."""


class Message:
    """A passage, tagged and cut into mentions."""

    def __init__(self, passage: Passage, context: Context) -> None:
        self.passage, self._context = passage, context
        self._glossary = glossary_of(context.space)
        self.labels = self._glossary.labels(passage.text)
        self._times = list(dates_and_times(passage, context))
        options = named_options(passage.text, context.space, self.labels)
        self._options = [each for each in options if _is_apart(each[0], self._times)]
        self.tags: Tags = tag(tokens_of(passage, [span for span, _ in self._options]))
        self._bounds = np.array([token[:2] for token in self.tags.tokens])

    def mentions(self) -> list[Mention]:
        if shared := [i for i in self._context.space.issues if getattr(i, "shared", False)]:
            return list(self._split(cast(list[NumericIssue], shared)))
        found = [*self._values()]
        return [mention for mention in (*found, *self._phrases(found)) if mention.roles]

    def phrases(self, *roles: str) -> Iterator[tuple[Span, float]]:
        """Yield each run of tokens that may have one of these roles, with that chance."""
        chances = self.tags.roles[:, [ROLES.index(role) for role in roles]].sum(axis=1)
        likely = chances > _FAINT
        edges = np.flatnonzero(np.diff(likely, prepend=False, append=False)).reshape(-1, 2)
        for first, last in edges:
            span = int(self._bounds[first, 0]), int(self._bounds[last - 1, 1])
            yield span, float(np.sort(chances[max(first - 1, 0) : last + 1])[-2:].mean())

    def amounts(self, role: str) -> list[float]:
        """Return the numbers that probably have a role."""
        chances = self.tags.roles[:, ROLES.index(role)]
        starts = set(self._bounds[chances > 0.4, 0].tolist())
        return [f.value for f in find_figures(self.passage) if f.value and f.start in starts]

    def words(self, span: Span) -> str:
        return self.passage.text[span[0] : span[1]]

    def _values(self) -> Iterator[Mention]:
        """Yield the dates, times, options and numbers, which are mentions whatever the tagger says."""
        for span, read in self._times:
            yield self._value(span, lambda _, read=read: read())  # type: ignore[misc]
        for span, terms in self._options:
            yield self._value(span, partial(_option, terms))
        amounts = Amounts(self.passage, self._context, self.labels)
        for figure in find_figures(self.passage):
            if _is_apart(span := (figure.start, figure.end), [*self._times, *self._options]):
                yield self._value(span, partial(amounts.terms, figure))
        figures = [((f.start, f.end), f) for f in find_figures(self.passage)]
        for one in _IMPLIED.finditer(self.passage.text):
            if _is_apart(one.span(), [*figures, *self._times]):
                count = 0.5 if one["half"] else 1.5 if one["more"] else 1.0
                figure = Figure(
                    *one.span("one"),
                    count,
                    "$" if one["unit"] in ("dollar", "buck") else None,
                    None,
                    spelled=True,
                )
                yield self._value(one.span(), partial(amounts.terms, figure))

    def _value(self, span: Span, terms: Callable[[Kind], list[Term]]) -> Mention:
        inside = (self._bounds[:, 0] < span[1]) & (self._bounds[:, 1] > span[0])
        numbers = inside & [token.word == "#" for token in self.tags.tokens]
        chances = self.tags.roles[numbers if numbers.any() else inside].mean(axis=0).tolist()
        chance = dict(zip(ROLES, chances, strict=True))
        terms = cache(terms)
        roles = {role: chance[role] for role in ("less", "more", "base", "odd", "limit")}
        roles["set"], unmarked = chance["set"] + chance["term"], chance["none"] + chance["rival"]
        unmarked += sum(chance[role] for role in _POINTING)
        if (fit := self._fit(terms)) != 1:
            roles |= {
                role: roles[role] * (fit if role == "set" else min(fit, 1))
                for role in ("set", "odd", "base", "limit")
            }
        total = unmarked + sum(roles.values())
        roles = {role: p / total for role, p in roles.items()}

        def in_role(role: str) -> list[Term]:
            if role == "odd":
                words = self._clause(span)
                raise UnsureError(f"{words!r} gives no one plain value", words)
            return terms("set" if role == "limit" else cast(Kind, role))

        likely = {role: p for role, p in roles.items() if p > _NEGLIGIBLE}
        return Mention(span, self.words(span), likely, cache(in_role))

    def _fit(self, terms: Callable[[Kind], list[Term]]) -> float:
        """Return how much likelier a value is as an offer than as a number that is only named."""
        try:
            said = terms("set")
        except UnlikelyError:
            return _FITS_NOTHING
        except UnsureError:
            return 1.0
        if (
            not said
            or said[0].kind != "set"
            or not isinstance(issue := said[0].issue, NumericIssue)
        ):
            return 1.0
        value, positions = issue.encode(said[0].value), self._context.positions(issue.name)
        if value in positions:
            return 1.0
        if not issue.low <= value <= issue.high:
            return _FITS_LOOSELY
        return (
            _A_COUNTER
            if len(set(positions)) < 2 or min(positions) < value < max(positions)
            else 1.0
        )

    def _phrases(self, values: list[Mention]) -> Iterator[Mention]:
        for kind in _POINTING:
            for span, chance in self.phrases(kind):
                terms = cache(partial(self._pointed, span))
                yield Mention(span, self.words(span), {kind: chance}, terms)
        for span, chance in self.phrases("term", "set", "less", "more"):
            # A phrase around a value is read with that value.
            if not any(m.span[0] < span[1] and span[0] < m.span[1] for m in values):
                terms = cache(partial(self._in_words, span))
                yield Mention(span, self.words(span), {"term": chance}, terms)

    def _in_words(self, span: Span, role: str) -> list[Term]:
        start, end = span
        for label in self.labels:
            if label.start <= span[1] + 1 and span[0] - 1 <= label.end:
                start, end = min(start, label.start), max(end, label.end)
        lead = self.passage.before(start)
        return terms_in_words(self.words((start, end)), lead, self._glossary)

    def _pointed(self, span: Span, role: str) -> list[Term]:
        """`Your term length` and `the middle on the price` name their issues. `Your offer` is all."""
        kind, words = cast(Kind, role), self.words(span)
        scope = _SCOPE.search(words + self.passage.after(span[1]))
        end = max(span[1] + 1, span[0] + scope.end() if scope else 0)
        named = {x.issue: None for x in self.labels if x.issue and span[0] <= x.start <= end}
        if not named and _A_NUMBER.search(words) and self._glossary.main:
            named = {self._glossary.main: None}
        return [Term(kind, issue, words) for issue in named or [None]]

    def _split(self, shared: list[NumericIssue]) -> Iterator[Mention]:
        """Who gets what is read by rules, since the tagger's roles do not say whose a share is."""
        context, span = self._context, (0, len(self.passage.text))
        try:
            mine = read_split(self.passage, shared, settled=context.standing is not None)
        except UnsureError as error:
            yield Mention(span, self.passage.text, {"set": 1.0}, partial(_raise, error))
            return
        shares = [(item, mine[item.name]) for item in shared if item.name in mine]
        terms = [Term("set", i, i.name, i.high - n if context.speaker else n) for i, n in shares]
        if terms:
            yield Mention(span, self.passage.text, {"set": 1.0}, lambda _: terms)

    def _clause(self, span: Span) -> str:
        before, after = self.passage.before(span[0]), self.passage.after(span[1])
        return f"{before[-40:]}{self.words(span)}{after[:40]}".strip()


def _option(terms: list[Term], kind: Kind) -> list[Term]:
    if len(terms) > 1 or kind != "set":
        raise UnsureError(f"it is not clear which issue {terms[0].words!r} is for")
    return terms


def _raise(error: UnsureError, role: str) -> list[Term]:
    raise error


def _is_apart(span: Span, others: list[tuple[Span, object]]) -> bool:
    return all(span[1] <= start or end <= span[0] for (start, end), _ in others)
