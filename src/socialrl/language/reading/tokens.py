"""A passage as the tagger sees it: words, with each number as one token that has only a shape."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from socialrl.language.text import Figure, Passage, find_figures
from socialrl.language.text.days import find_days

BUCKETS, FEATURES = 8192, 10
"""Each token has up to `FEATURES` hashed features. Bucket 0 is padding."""
_CLOCK = re.compile(
    r"(?=\d)(?<![\d.,:$€£])(?:\d\d?-)?\d\d?(?:(?::[0-5]\d){1,2}(?: ?[ap]\.?m\b)?| ?[ap]\.?m\b)"
    r"|\b(?=[\dnmotfse])(?:(?:\d\d?|[a-z]{3,6}) o'?clock|noon|midday)\b"
)
_JOINS = re.compile(r",? (?:at |on )?|t|-")
_WORD = re.compile(r"[^\W\d_]+|\.{2,}|\n+|\S")


class Token(NamedTuple):
    start: int
    end: int
    word: str
    shape: tuple[str, ...] = ()


def tokens_of(passage: Passage, values: Iterable[tuple[int, int]] = ()) -> list[Token]:
    """`values` are more spans to treat as numbers are, such as the names of a deal's options."""
    text, tokens, position = passage.text, [], 0
    named = [Token(start, end, "#", ("spelled",)) for start, end in values]
    numbers = [
        Token(f.start, f.end + (text[f.end : f.end + 1] == "%"), "#", _shape(text, f))
        for f in find_figures(passage)
    ]
    for value in [
        *sorted([*named, *_dates_and_times(text), *numbers], key=lambda t: (t.start, -t.end)),
        None,
    ]:
        if value and value.start < position:
            continue
        words = _WORD.finditer(text, position, value.start if value else len(text))
        tokens += [
            Token(*word.span(), word[0][:2] if word[0].isspace() else word[0]) for word in words
        ]
        if value:
            tokens.append(value)
            position = value.end
    return tokens


def _dates_and_times(text: str) -> list[Token]:
    """A day and a time of day that stand together are one value."""
    found = sorted(
        [
            *((day.start, day.end) for day in find_days(text)),
            *map(re.Match.span, _CLOCK.finditer(text)),
        ]
    )
    tokens: list[Token] = []
    for start, end in found:
        if tokens and (start < tokens[-1].end or _JOINS.fullmatch(text, tokens[-1].end, start)):
            start, end = tokens[-1].start, max(end, tokens.pop().end)
        tokens.append(Token(start, end, "#", ("time",)))
    return tokens


@lru_cache(maxsize=20_000)
def features_of(word: str, shape: tuple[str, ...]) -> tuple[int, ...]:
    """Return the word's own bucket, then those of its shape or, to survive typos, its trigrams."""
    padded = f"<{word}>"
    trigrams = [padded[n : n + 3] for n in range(len(word))] if len(word) > 3 else []
    parts = [padded, *(shape or trigrams)][:FEATURES]
    buckets = [1 + crc32(part.encode(errors="replace")) % (BUCKETS - 1) for part in parts]
    return (*buckets, *[0] * (FEATURES - len(buckets)))


def _shape(text: str, figure: Figure) -> tuple[str, ...]:
    value, written = abs(figure.value or 100), text[figure.start : figure.end]
    traits = {
        "money": figure.currency,
        "percent": text[figure.end : figure.end + 1] == "%",
        "rate": figure.period,
        "spelled": figure.spelled,
        "one": value == 1,
        "small": value < 13,
        "large": value >= 100,
        "fraction": not float(value).is_integer(),
        "year": re.fullmatch(r"(?:19|20)[0-39]\d", written),
        "code": written.startswith("0") and value >= 1,
        "attached": text[figure.start - 1 : figure.start].isalnum(),
    }
    return ("number", *(name for name, holds in traits.items() if holds))
