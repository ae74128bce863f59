"""The parts of a message that could bear on the deal, each with the roles that it may have."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import cast

from socialrl.deal import NumericIssue
from socialrl.language.reading.context import Context, UnlikelyError, UnsureError
from socialrl.language.reading.glossary import glossary_of
from socialrl.language.reading.message import Message, Span, is_apart
from socialrl.language.reading.options import terms_in_words
from socialrl.language.reading.package import Kind, Term
from socialrl.language.reading.placing import terms_of
from socialrl.language.reading.splits import read_split
from socialrl.language.text import Figure, any_of, find_figures

_NEGLIGIBLE = 0.01
_A_COUNTER, _THEIR_PRICE, _FITS_LOOSELY, _FITS_NOTHING = 10.0, 0.3, 0.5, 0.2
"""How the odds that a number is offered change: it is a new value between the two sides' offers, it
is the other side's price, it fits an issue less well, or it fits none."""
_AN_ITEM = 100.0
"""The odds that a line which holds only an issue's name and a value offers that value."""
BRIEF, _GOVERNED, _STRAY = 220, 0.15, 0.002
"""Long prose has many phrases that look like terms. Past `BRIEF` characters, the odds of one are
cut, and far more so unless it follows words that set a condition or make a promise."""
_GOVERNING = any_of(
    r"if (?:you|we|i)(?! can (?:meet|match|accept))|provided|providing|as long as|condition",
    r"subject to|in (?:return|exchange)|plus|throw\w* in|on top|promise|agree to|my word",
    r"(?:i|we|you)(?: \w+ly)?(?: also)? (?:will|must|would need|need|require|can also|would also)",
)
_IMPLIED = re.compile(
    r"\b(?P<one>(?P<half>half )?(?:an?|another|a single|the single)) (?:extra |further |full )?"
    r"(?:year|month|week|(?P<money>dollar|buck))\b(?P<more> and a half)?"
)
_LISTED = re.compile(r"(?:(?!,| and | plus | & | if ).)+")
_SCOPE = re.compile(r" (?:on|for|over) (?:(?! if | but )[^\d$€£])*")
_A_NUMBER = any_of("number|figure|amount|ask(?:ing)?")
_LONG_WORD, _WORDS_BESIDE_A_VALUE = re.compile("[a-z]{4,}"), 4


@dataclass(frozen=True)
class Mention:
    span: Span
    roles: dict[str, float]
    """The chance of each role that bears on the terms. The rest is that it is only named."""
    terms: Callable[[str], list[Term]]
    """Gives what it says in a role, or raises `UnsureError`."""


def find_mentions(message: Message) -> list[Mention]:
    issues = message.context.space.issues
    if shared := [i for i in issues if isinstance(i, NumericIssue) and i.shared]:
        return list(_split(message, shared))
    values = list(_values(message))
    return [*values, *(phrase for phrase in _phrases(message, values) if phrase.roles)]


def _values(message: Message) -> Iterator[Mention]:
    """Yield the dates, times, options and numbers, which count whatever the tagger says."""
    for span, read in message.times.items():
        yield _value(message, span, partial(_only_set, read, message.words(span)))
    for span, terms in message.options.items():
        yield _value(message, span, partial(_only_set, terms.copy, message.words(span)))
    figures = {(figure.start, figure.end): figure for figure in find_figures(message.passage)}
    for one in _IMPLIED.finditer(message.passage.text):
        if is_apart(one.span(), figures):
            count = 0.5 if one["half"] else 1.5 if one["more"] else 1.0
            figures[one.span()] = Figure(*one.span("one"), count, one["money"] and "$", None, True)
    for span, figure in figures.items():
        if is_apart(span, [*message.times, *message.options]):
            yield _value(message, span, partial(terms_of, message, figure))


def _value(message: Message, span: Span, terms: Callable[[Kind], list[Term]]) -> Mention:
    chance, terms = message.roles(span), cache(terms)
    roles = {role: chance[role] for role in ("less", "more", "base", "odd", "limit")}
    roles["set"] = chance["set"] + chance["term"]
    unmarked, fit = max(1 - sum(roles.values()), 0), _fit(terms, message.context)
    roles["set"] = fit * _weighed_by_layout(roles["set"], message, span)
    roles |= {role: roles[role] * min(fit, 1) for role in ("odd", "base", "limit")}
    total = unmarked + sum(roles.values()) or 1

    def in_role(role: str) -> list[Term]:
        return terms("set" if role in ("limit", "odd") else cast(Kind, role))

    likely = {role: p / total for role, p in roles.items() if p / total > _NEGLIGIBLE}
    return Mention(span, likely, in_role)


def _weighed_by_layout(chance: float, message: Message, span: Span) -> float:
    """A value after its name, as in `price: 12`, is likelier to be offered."""
    text = message.passage.text
    label = next((x for x in message.labels if x.issue and text[x.end : span[0]] == ": "), None)
    if label is None:
        return chance
    lead, rest = text[: label.start].rpartition("\n")[2], text[span[1] :].partition("\n")[0]
    return _AN_ITEM if not lead.strip("-• ") and len(rest.split()) < 4 else chance * _A_COUNTER


def _fit(terms: Callable[[Kind], list[Term]], context: Context) -> float:
    """Return how much likelier a value is as an offer than as a number that is only named."""
    try:
        said = terms("set")
    except UnsureError as error:
        return _FITS_NOTHING if isinstance(error, UnlikelyError) else 1.0
    if not said:
        return 0.0
    if said[0].kind != "set" or not (issue := said[0].issue):
        return 1.0
    if not isinstance(issue, NumericIssue):
        return 1.0 if said[0].value == (context.standing or {}).get(issue.name) else _A_COUNTER
    value, positions = said[0].value, context.positions(issue.name)
    value = issue.encode(value) if isinstance(value, str) else value
    if value in positions:
        mine = context.previous and issue.encode(context.previous[issue.name]) == value
        return 1.0 if mine or issue != glossary_of(context.space).main else _THEIR_PRICE
    low, high = (
        (min(positions), max(positions)) if len(set(positions)) > 1 else (issue.low, issue.high)
    )
    return _A_COUNTER if low <= value <= high and not said[0].guessed else _FITS_LOOSELY


def _only_set(read: Callable[[], list[Term]], words: str, kind: Kind) -> list[Term]:
    terms = read()
    if kind != "set" or len({term.issue for term in terms}) > 1:
        raise UnsureError(f"it is not clear which issue {words!r} is for")
    return terms


def _phrases(message: Message, values: list[Mention]) -> Iterator[Mention]:
    for kind in ("yours", "mine", "half"):
        for span, chance in message.phrases(kind):
            yield Mention(span, {kind: chance}, cache(partial(_pointed, message, span)))
    spans = [value.span for value in values]
    for run, chance in message.phrases("term", "set", "less", "more"):
        parts = (part.span() for part in _LISTED.finditer(message.passage.text, *run))
        if wordy := [each for part in parts if (each := _beyond_values(message, part, spans))]:
            odds = chance / max(1 - chance, 1e-6) * _attachment(message, run)
            terms = cache(partial(_in_words, message, (wordy[0][0], wordy[-1][1])))
            yield Mention(run, {"term": odds / (1 + odds)}, terms)


def _beyond_values(message: Message, part: Span, values: list[Span]) -> Span | None:
    """A phrase around a value is read with that value, unless it says something more."""
    if is_apart(part, values):
        return part
    inside = [x for x in message.labels if x.issue and part[0] <= x.start < part[1]]
    if other := next(
        (x for x in inside if message.is_bare(x) and x.issue != message.glossary.main), None
    ):
        return max([part[0], *(end for _, end in values if end <= other.start)]), other.end
    words = _LONG_WORD.finditer(message.passage.text, *part)
    unnamed = [w for w in words if is_apart(w.span(), [(x.start, x.end) for x in inside])]
    return part if len(unnamed) >= _WORDS_BESIDE_A_VALUE else None


def _attachment(message: Message, span: Span) -> float:
    named = [(label.start, label.end) for label in message.labels if label.issue]
    if len(message.passage.text) <= BRIEF or not is_apart(span, named):
        return 1.0
    lead = max(message.passage.sentence(span[0])[0], span[0] - 40)
    return _GOVERNED if _GOVERNING.search(message.passage.text, lead, span[1]) else _STRAY


def _in_words(message: Message, span: Span, role: str) -> list[Term]:
    start, end = span
    for label in message.labels:
        if label.start <= span[1] + 1 and span[0] - 1 <= label.end:
            start, end = min(start, label.start), max(end, label.end)
    words = message.words((start, end)).strip()
    return terms_in_words(words, message.clause((start, end)), message.glossary)


def _pointed(message: Message, span: Span, role: str) -> list[Term]:
    """`Your term length` and `the middle on the price` name issues. `Your offer` means them all."""
    words = message.words(span)
    scope = _SCOPE.search(words + message.passage.after(span[1]))
    end = max(span[1] + 1, span[0] + scope.end() if scope else 0)
    named = {x.issue: None for x in message.labels if x.issue and span[0] <= x.start <= end}
    if not named and _A_NUMBER.search(words) and message.glossary.main:
        named = {message.glossary.main: None}
    return [Term(cast(Kind, role), issue, words) for issue in named or [None]]


def _split(message: Message, shared: list[NumericIssue]) -> Iterator[Mention]:
    """Who gets what is read by rules, since the tagger's roles do not say whose a share is."""
    context = message.context

    @cache
    def terms(role: str) -> list[Term]:
        mine = read_split(message.passage, shared, settled=context.standing is not None)
        shares = [(item, mine[item.name]) for item in shared if item.name in mine]
        return [Term("set", i, i.name, i.high - n if context.speaker else n) for i, n in shares]

    with suppress(UnsureError):
        if not terms("set"):
            return
    yield Mention((0, len(message.passage.text)), {"split": 1.0}, terms)
