"""A passage as the tagger sees it: words, with each number as one token that has only a shape."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from socialrl.language.text import Figure, Passage, find_figures

BUCKETS, FEATURES = 8192, 10
"""Each token has up to `FEATURES` hashed features. Bucket 0 is padding."""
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
    for value in [*sorted([*named, *numbers], key=lambda t: (t.start, -t.end)), None]:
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
