"""A message with what the tagger and the glossary make of it."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from socialrl.language.reading.amounts import Amount, describe_amount
from socialrl.language.reading.context import Context
from socialrl.language.reading.glossary import Label, glossary_of
from socialrl.language.reading.options import named_options
from socialrl.language.reading.slots import dates_and_times
from socialrl.language.reading.tagger import ROLES, tag
from socialrl.language.reading.tokens import tokens_of
from socialrl.language.text import Figure, Passage, find_figures

Span = tuple[int, int]
_NEAR = 24
"""In characters."""
_FAINT, _PROBABLE = 0.12, 0.4


class Message:
    def __init__(self, passage: Passage, context: Context) -> None:
        self.passage, self.context = passage, context
        self.glossary = glossary_of(context.space)
        self.labels = self.glossary.labels(passage.text)
        self.times = dict(dates_and_times(passage, context))
        options = named_options(passage.text, context.space, self.labels)
        self.options = {span: terms for span, terms in options if is_apart(span, self.times)}
        self.tags = tag(tokens_of(passage, self.options))
        self._bounds = np.array([token[:2] for token in self.tags.tokens])
        self._is_number = np.array([token.word == "#" for token in self.tags.tokens])

    def words(self, span: Span) -> str:
        return self.passage.text[span[0] : span[1]]

    def clause(self, span: Span) -> str:
        before, after = self.passage.before(span[0]), self.passage.after(span[1])
        return f"{before}{self.words(span)}{after}".strip()

    def amount(self, figure: Figure) -> Amount:
        return describe_amount(figure, self.passage, self.labels, self.glossary)

    def is_bare(self, label: Label, offered: Iterable[Span] = ()) -> bool:
        """Return whether a name belongs to no number, date or option.

        A name further back in the sentence does not belong to a number that is `offered` for
        another issue.
        """
        values = (*self.times, *self.options)
        if any(label.start < end and start - label.end <= _NEAR for start, end in values):
            return False
        for amount in self._amounts:
            start, end = span = amount.figure.start, amount.figure.end
            within = start <= label.start < max(end, start + len(amount.words))
            if (
                within
                or label == amount.beside
                or (label in amount.named[:1] and span not in offered)
            ):
                return False
        return True

    @cached_property
    def _amounts(self) -> list[Amount]:
        return [self.amount(figure) for figure in find_figures(self.passage)]

    def roles(self, span: Span) -> dict[str, float]:
        """Return the chance of each role for a value."""
        inside = (self._bounds[:, 0] < span[1]) & (self._bounds[:, 1] > span[0])
        numbers = inside & self._is_number
        chances = self.tags.roles[numbers if numbers.any() else inside].mean(axis=0)
        return dict(zip(ROLES, chances.tolist(), strict=True))

    def phrases(self, *roles: str) -> Iterator[tuple[Span, float]]:
        """Yield each run of tokens that may have one of these roles, with that chance."""
        chances = self.tags.roles[:, [ROLES.index(role) for role in roles]].sum(axis=1)
        if chances.max() <= _FAINT:
            return
        edges = np.flatnonzero(np.diff(chances > _FAINT, prepend=False, append=False))
        for first, last in edges.reshape(-1, 2):
            span = int(self._bounds[first, 0]), int(self._bounds[last - 1, 1])
            strongest = np.sort(chances[max(first - 1, 0) : last + 1])[-2:]
            yield span, float(strongest.mean())

    def amounts(self, role: str) -> list[float]:
        """Return the numbers that probably have a role."""
        starts = self._bounds[self.tags.roles[:, ROLES.index(role)] > _PROBABLE, 0].tolist()
        return [f.value for f in find_figures(self.passage) if f.value and f.start in starts]


def is_apart(span: Span, others: Iterable[Span]) -> bool:
    return all(span[1] <= start or end <= span[0] for start, end in others)
