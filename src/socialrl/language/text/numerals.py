"""Every number that a reader could take from a text. To find a leak, one reading is enough.

`find_figures` gives the one safe reading of an offer. This gives all of them, for `8.500`,
`eighty-five hundred`, `8k5`, `eight and a half grand` and `8 5 0 0` alike.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: n for n, word in enumerate(_UNITS.split())} | {
    word: 20 + 10 * n for n, word in enumerate(_TENS.split())
}
SCALES = {
    "hundred": 100, "k": 10**3, "thousand": 10**3, "grand": 10**3, "m": 10**6, "mil": 10**6,
    "million": 10**6, "bn": 10**9, "billion": 10**9,
}  # fmt: skip
_WORDS = NUMBER_WORDS | {"oh": 0, "nought": 0}
_SCALES = SCALES | {"thou": 10**3, "lakh": 10**5, "mm": 10**6, "crore": 10**7}
_FRACTIONS = {"half": 0.5, "quarter": 0.25}
_WHOLE_UNITS = frozenset(("dollar", "dollars", "euro", "euros", "pound", "pounds", "bucks"))
_CENTS = frozenset(("cent", "cents", "pence"))
_FOLLOWERS = {*_SCALES, *_FRACTIONS, *_WHOLE_UNITS, *_CENTS, "point", "and", "a"}
_TOKEN = re.compile(r"\d{1,24}(?:[.,'·]\d{1,12}){0,8}(?:e\+?\d\b)?|[a-z]+")
_FIRST_WORDS = "|".join([*_WORDS, "hundred", "thousand", "grand", "million", "half"])
_RUN_START = re.compile(rf"\d|(?<![a-z])(?=[zotfsenhgm])(?:{_FIRST_WORDS})(?![a-z])")
_GAPS = frozenset(("", " ", "-"))
_LONGEST_RUN = 16


@dataclass(frozen=True)
class Numeral:
    start: int
    end: int
    readings: frozenset[float]


def find_numerals(text: str) -> Iterator[Numeral]:
    """`text` is normalized."""
    for run in _runs(text):
        words = [token[0] for token in run]
        yield Numeral(run[0].start(), run[-1].end(), _readings(words))
        # `8000-8500` holds two numbers, where `8 500` holds one.
        starts = [n for n, word in enumerate(words) if word[0].isdigit()]
        grouped = re.fullmatch(r"\d{1,3}(?: \d{3})+\D*", text[run[0].start() : run[-1].end()])
        if len(starts) > 1 and not grouped:
            for first, last in zip(starts, [*starts[1:], len(run)], strict=True):
                yield Numeral(run[first].start(), run[last - 1].end(), _readings(words[first:last]))


def _runs(text: str) -> Iterator[list[re.Match[str]]]:
    position = 0
    while start := _RUN_START.search(text, position):
        tokens = _TOKEN.finditer(text, start.start())
        run = [next(tokens)]
        for token in tokens:
            known = token[0] in _WORDS or token[0] in _FOLLOWERS or token[0][0].isdigit()
            if not known or not _joins(run, token, text):
                break
            run.append(token)
        position = run[-1].end()
        while run[-1][0] in ("and", "a", "point"):
            run.pop()
        yield run


def _joins(run: Sequence[re.Match[str]], token: re.Match[str], text: str) -> bool:
    last, gap = run[-1][0], text[run[-1].end() : token.start()]
    if len(run) == _LONGEST_RUN:
        return False
    if last == "a":
        return token[0] in _FRACTIONS or run[-2][0] in _FRACTIONS
    if last == "and" and token[0] != "a":
        return run[-2][0] in _SCALES or run[-2][0] in _WHOLE_UNITS
    one_by_one = all(len(word) == 1 or _WORDS.get(word, 10) < 10 for word in (last, token[0]))
    return gap in _GAPS or (gap == ", " and (last in _SCALES or one_by_one))


def _readings(words: Sequence[str]) -> frozenset[float]:
    if len(words) == 1 and words[0][0].isdigit():
        return frozenset(_digits(words[0]))
    readings = {_arithmetic(words, choice) for choice in (0, -1)}
    scale = _SCALES.get(words[-1], 1)
    parts = _parts(words[:-1] if scale > 1 or words[-1] in _WHOLE_UNITS else words)
    if len(parts) > 1:  # `one seventy-two thousand`, and `thirteen fifty` for 1,350 or 13.50
        side_by_side = float("".join(parts))
        readings = {side_by_side * scale, side_by_side / 100 * scale}
        readings |= {_digits(f"{''.join(parts[:-1])}.{parts[-1]}")[0] * scale}
    return frozenset(readings)


def _digits(written: str) -> list[float]:
    """With its last mark as a decimal point, and with every mark as grouping."""
    if "e" in written:
        with suppress(ValueError):
            return [float(written.replace(",", "."))]
        written = written.partition("e")[0]
    *groups, last = re.split(r"[.,'·]", written)
    if not groups:
        return [float(last)]
    whole = "".join(groups)
    return [float(f"{whole}.{last}"), *([float(whole + last)] if len(last) == 3 else [])]


def _parts(words: Sequence[str]) -> list[str]:
    """The digits of numbers that only stand side by side, or nothing if arithmetic joins them."""
    parts: list[str] = []
    for before, word in zip(("", *words), words, strict=False):
        if word.isdecimal():
            parts.append(word)
        elif word not in _WORDS:
            return []
        elif _WORDS.get(before, 0) >= 20 and 0 < _WORDS[word] < 10:
            parts[-1] = str(_WORDS[before] + _WORDS[word])
        else:
            parts.append(str(_WORDS[word]))
    return parts


def _arithmetic(words: Sequence[str], choice: int) -> float:
    total = group = 0.0
    place, scale = 1.0, 1
    for before, word in zip(("", *words), words, strict=False):
        if word in _SCALES:
            scale, group, place = _SCALES[word], (group or 1) * _SCALES[word], 1.0
            total, group = (total, group) if word == "hundred" else (total + group, 0.0)
        elif word in _FRACTIONS:
            group += _FRACTIONS[word] * (1 if group else scale)
        elif word in _WHOLE_UNITS:
            total, group, place = total + group, 0.0, 0.01
        elif word in _CENTS:
            group /= 1 if place < 1 else 100
        elif word == "point":
            place = 0.1
        elif word in _WORDS or word[0].isdigit():
            value = _WORDS[word] if word in _WORDS else _digits(word)[choice]
            if before == "k" and word.isdecimal():  # `8k5`
                value *= 10 ** (3 - len(word))
            group += value * (place / 10 if before == "point" and value > 9 else place)
            place /= 10 if "point" in words and place < 1 and value < 10 else 1
    return total + group
