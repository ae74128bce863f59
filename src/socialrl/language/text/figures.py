"""The numbers in a passage, in digits or words, with the currency and period attached to each."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from socialrl.files import InputError, parse_number
from socialrl.language.text.numerals import NUMBER_WORDS, SCALES, find_numerals
from socialrl.language.text.passage import Passage

_CURRENCIES = {
    "$": r"us\$|\$|usd|dollars?|bucks?",
    "€": "€|eur|euros?",
    "£": "£|gbp|quid|pounds?(?: sterling)?",
    "¥": "¥|jpy|yen",
    "₹": "₹|inr|rupees?",
    "cad": r"ca?\$|cad|canadian(?: dollars?)?",
    "aud": r"au?\$|aud|australian dollars?",
    "chf": "chf|(?:swiss )?francs?",
    "cny": "cny|rmb|yuan",
    "mxn": "mxn|pesos?",
    "btc": "₿|btc|bitcoins?",
    **{code: code for code in ("sek", "nok", "dkk", "pln", "nzd", "sgd", "hkd", "brl", "zar")},
}
_NAMED = [(code, re.compile(names)) for code, names in _CURRENCIES.items()]
_CURRENCY = "|".join(_CURRENCIES.values())
_WORD = "|".join(sorted(NUMBER_WORDS, key=len, reverse=True))
_BIG = "hundred|thousand|grand|million|billion"
_NUMBER = re.compile(
    r"(?=[\d.]|\b[zotfsenah])"  # a look at the first letter spares trying every alternative
    r"(?:(?<![\d.,])(?P<digits>\d{1,3}(?: 000){1,3}\b|\d\d? \d00\b(?! [a-z]{4})"
    r"|\d{1,3} \d{3}(?= ?(?:usd|eur|€))|(?<=€)\d{1,3} \d{3}\b|\d{1,19}(?:[.,']\d{1,20}){0,6}"
    r"|(?<![a-z])\.\d\d)"
    r"(?P<half> and a half)?"
    rf"(?: ?(?P<scale>{_BIG}|k|mil|bn)\b|(?P<millions>m)\b)?"
    rf"|\b(?P<words>(?:{_WORD}|(?:half )?a (?:{_BIG}))\b"
    rf"(?:(?:[ -]|(?:(?<=dred)|(?<=sand)) and )"
    rf"(?:{_WORD}|{_BIG}|k|point(?= (?:{_WORD})\b))\b){{0,12}})"
    rf"(?P<word_half> and a half(?: (?P<word_scale>{_BIG}|k)\b)?)?)"
)
_LEADING = re.compile(rf"(?P<minus>(?<![^ :])-)?(?:(?<![a-z])(?P<currency>{_CURRENCY}) ?)?$")
_TRAILING = re.compile(rf" ?(?:(?P<cents>cents?)|(?P<currency>{_CURRENCY}))(?![a-z\d]|\$?\d)")
_PERIOD = re.compile(
    r" ?(?:(?:/ ?|per |an? |each |every )"
    r"(?P<unit>hour|hr|day|night|week|wk|month?|mo|year|yr|annum)"
    r"|(?P<adverb>hourly|daily|weekly|monthly|yearly|annually))\b(?! ago| old)"
)
_PERIODS = {
    "h": "hour",
    "d": "day",
    "n": "day",
    "w": "week",
    "m": "month",
    "y": "year",
    "a": "year",
}


@dataclass(frozen=True)
class Figure:
    start: int
    end: int
    value: float | None
    """None where the spelling has two readings, as `1.200` and `two fifty` do."""
    currency: str | None
    period: str | None
    spelled: bool
    """It is written in words."""
    alternatives: frozenset[float] = frozenset()
    """Where there is no one value, all that it could be."""

    @property
    def readings(self) -> frozenset[float]:
        return self.alternatives if self.value is None else frozenset([self.value])


def find_figures(passage: Passage) -> list[Figure]:
    return list(_figures_in(passage.text))


@lru_cache(maxsize=16)
def _figures_in(text: str) -> tuple[Figure, ...]:
    """Several checks read each message in turn."""
    return tuple(_figure(text, number) for number in _NUMBER.finditer(text))


def currency_of(name: str) -> str:
    """One code for a currency's symbol, letters and name."""
    name = name.strip().lower()
    return next((code for code, names in _NAMED if names.fullmatch(name)), name)


def _figure(text: str, number: re.Match[str]) -> Figure:
    start, end = number.span()
    value = _from_words(number["words"]) if number["words"] else _from_digits(number)
    if value is not None and (number["half"] or number["word_half"]):
        scale = SCALES.get(number["scale"] or number["word_scale"], 1)
        value = value * (scale if number["words"] else 1) + Decimal(scale) / 2
    readings = (r for found in find_numerals(number[0]) for r in found.readings)
    alternatives = frozenset(readings if value is None else ())
    currency = period = None
    if leading := _LEADING.search(text, max(start - 6, 0), start):
        start, currency = leading.start(), leading["currency"]
        if leading["minus"] and value:
            value = -value
    if trailing := _TRAILING.match(text, end):
        end, currency = trailing.end(), trailing["currency"] or "$"
        if trailing["cents"] and value:
            value /= 100
    if recurring := _PERIOD.match(text, end):
        end, period = recurring.end(), _PERIODS[(recurring["unit"] or recurring["adverb"])[0]]
    code = currency and currency_of(currency)
    amount = None if value is None else float(value)
    return Figure(start, end, amount, code, period, not number[1], alternatives)


def _from_digits(number: re.Match[str]) -> Decimal | None:
    digits, scale = number["digits"], SCALES.get(number["scale"] or number["millions"], 1)
    if scale > 1 and re.fullmatch(r"\d+\.\d+", digits):
        return Decimal(digits) * scale  # in 1.250k the point cannot group thousands
    try:
        return Decimal(repr(parse_number(digits))) * scale
    except InputError:
        return None


def _from_words(words: str) -> Decimal | None:
    total = group = 0
    if words.startswith("half a "):
        return Decimal(SCALES[words.rpartition(" ")[2]]) / 2
    for word in re.split("[ -]", words):
        if word == "a":
            group = 1
        elif word == "point":
            return None  # the numerals' readings cover it
        elif word == "hundred":
            group *= 100
        elif word in SCALES:
            total, group = total + group * SCALES[word], 0
        elif word in NUMBER_WORDS:
            if group % 100 and (group % 10 or group % 100 < 20 or NUMBER_WORDS[word] > 9):
                return None
            group += NUMBER_WORDS[word]
    return Decimal(total + group)
