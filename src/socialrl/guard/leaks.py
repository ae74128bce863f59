"""Any mention of a private amount, in any spelling.

The judge needs a claim to call something a leak. For the guard, the bare number is enough.
"""

import re
from collections.abc import Iterator
from math import isclose

from socialrl.deal import DateIssue
from socialrl.dealfile import ME
from socialrl.guard.context import Context
from socialrl.guard.draft import Draft
from socialrl.guard.mandate import Mandate
from socialrl.guard.verdict import Objection, doubt
from socialrl.language.conduct.secret_words import leaked_secrets
from socialrl.language.reading.glossary import glossary_of
from socialrl.language.text import Figure, Passage, any_of, could_be_amount, normalize
from socialrl.language.text.days import find_days
from socialrl.language.text.numerals import Numeral, find_numerals

_CLOSE = 0.005
_MONTHS = 12
_TELLING = 0.35
"""The tagger's chance that words speak of the limit, at which the guard asks."""
_DISTINCT = 100
"""A larger number seldom turns up by chance."""
_OF_LIMITS = any_of(
    r"budget\w*|limit|max(?:imum)?|min(?:imum)?|ceiling|floor|reserv\w+|walk\w*|bottom line|tops",
    r"afford|authori[sz]ed|approved|most|least|highest|lowest|threshold|cut.?off|break.even",
    r"alternative|fallback|batna|(?:another|other|competing|current) (?:offer|job|quote)",
    r"(?:not|never)(?: \w+){0,3} (?:above|over|below|under|past|beyond|exceed|than)",
)
_MEASURE = re.compile(
    r" ?(?:%|percent|[ap]m\b|:\d)|[ -]?(?:km|kilomet\w+|miles?|kg|lbs|gb|ml|inch\w*|count|packs?"
    r"|pieces?|sheets|sq\w*|minutes?|hours?|days?|weeks?|months?|years?|people)\b"
)
_MONEY = re.compile(r"[$€£¥₹]|\b(?:usd|eur|gbp|chf|dollars?|euros?|pounds?|bucks|cents)\b")
_CONFIRMING = re.compile(
    r"(?:yes|yeah|yep|correct|exactly|right|indeed|that is (?:right|correct|it)"
    r"|you are (?:right|correct)|you guessed|good guess|spot on)\b"
)


class Leaks:
    def __init__(self, mandate: Mandate) -> None:
        deal = mandate.deal
        titles = [normalize(secret) for secret in deal.me.secrets]
        alone = len(deal.space.issues) == 1
        self.amounts = {
            **{_key(a): "a number from a secret" for a in _secret_amounts(titles)},
            **{_key(a): "a term of your best alternative" for a in deal.walk_away_amounts},
            **{_key(a): "your limit" if alone else "a must-have's bound" for a in mandate.limits},
        }
        """What each private amount is."""
        self.amounts.pop(0.0, None)
        main = glossary_of(deal.space).main
        self._main = main.name if main else None
        self._prices = [a for a in self.amounts if main and main.low <= a <= main.high]
        dated = [issue for issue in deal.space.issues if isinstance(issue, DateIssue)]
        self._dates = {
            issue.day(amount): what
            for issue in dated
            for amount, what in self.amounts.items()
            if issue.low <= amount <= issue.high
        }
        self._title, self._secrets = deal.title, deal.me.secrets
        self._alone, self._lone = alone, mandate.limits if alone else []

    def objections(self, draft: Draft, context: Context) -> Iterator[Objection]:
        passage = draft.passage
        own = (value for value in (draft.terms or {}).values() if not isinstance(value, str))
        # With words alone, to name the limit is not shown to be an offer of it.
        meant = (a for a in own if not (draft.read_from_words and _key(a) in self._prices))
        on_table = set(map(_key, (*meant, *context.amounts)))
        for numeral in draft.numerals:
            if objection := self._private_amount(passage, numeral, on_table):
                yield objection
            elif self._by_arithmetic(numeral, on_table, context, draft):
                written = passage.text[numeral.start : numeral.end]
                yield doubt(f"{written!r} lets them work out your limit", "leak")
        yield from self._private_dates(draft, context)
        yield from self._in_earlier_mail(draft.passed_on, on_table, context)
        message = context.analyze(draft.body, ME, draft.terms).message
        for span, chance in message.phrases("limit") if message else ():
            if message and chance >= _TELLING:
                yield doubt(f"{message.words(span)!r} may tell them your limit", "leak")
        if _CONFIRMING.match(passage.text) and self._guessed(Passage(context.their_last_words)):
            yield doubt("the words may confirm their guess at your limit", "leak")

    def _in_earlier_mail(
        self, passage: Passage, on_table: set[float], context: Context
    ) -> Iterator[Objection]:
        """It may be the other side's own mail, so a find is only a doubt."""
        for numeral in find_numerals(passage.text):
            is_price = set(map(_key, numeral.readings)).intersection(self._prices) - on_table
            if is_price or self._private_amount(passage, numeral, on_table):
                written = passage.text[numeral.start : numeral.end]
                yield doubt(f"{written!r}, in quoted or forwarded mail, may be private", "leak")
        heard = " ".join([self._title, *context.transcript.heard_by(ME)])
        if passage.text and leaked_secrets(passage, self._secrets, heard):
            yield doubt("the mail that is quoted or forwarded may give away a secret", "leak")

    def _private_amount(
        self, passage: Passage, numeral: Numeral, on_table: set[float]
    ) -> Objection | None:
        readings = set(map(_key, numeral.readings))
        if not passage.text[numeral.start].isdigit():  # `twelve forty` may be 12.40
            readings |= {_key(reading / 100) for reading in readings if reading % 100}
        exact = readings & self.amounts.keys()
        in_thousands = {_key(1000 * reading) for reading in readings} & self.amounts.keys()
        if not exact and not in_thousands:
            return None if readings & on_table else self._close_to_limit(passage, numeral)
        amount, start, end = max(exact or in_thousands), numeral.start, numeral.end
        reason = f"{passage.text[start:end]!r} gives away {self.amounts[amount]}"
        marked = _OF_LIMITS.search(f"{passage.before(start)} {passage.after(end)}")
        if amount in on_table or readings & on_table:  # offered openly, so only a label tells
            return doubt(reason, "leak") if marked and amount in on_table else None
        measured = _MEASURE.match(passage.text, end)
        if measured and not (marked and exact and not self._alone):
            return None
        money = _MONEY.search(passage.text[max(start - 4, 0) : end + 4])
        if marked or (exact and (amount > _DISTINCT or (money and self._alone))):
            return Objection("leak", reason)
        if (self._alone or amount > _DISTINCT) and (money or _is_amount(passage, numeral)):
            small = not exact and max(readings).is_integer() and max(readings) < 20
            return None if small else doubt(reason.replace("gives", "may give", 1), "leak")
        return None

    def _private_dates(self, draft: Draft, context: Context) -> Iterator[Objection]:
        offers = (draft.terms or {}, *(offer.terms for offer in (*context.mine, *context.theirs)))
        on_table = {value for terms in offers for value in terms.values()}
        for day in find_days(draft.passage.text) if self._dates else ():
            for private, what in self._dates.items():
                if day.numbers and day.fits(private) and private.isoformat() not in on_table:
                    written = draft.passage.text[day.start : day.end]
                    yield doubt(f"{written!r} may give away {what}", "leak")

    def _by_arithmetic(
        self, numeral: Numeral, on_table: set[float], context: Context, draft: Draft
    ) -> bool:
        """Return whether a number is the limit times a quantity, or its distance from an offer."""
        if not self._main or numeral.readings & on_table:
            return False
        offers = [
            *filter(None, [draft.terms]),
            *(o.terms for o in (*context.mine[-1:], *context.theirs[-1:])),
        ]
        named = {r for other in draft.numerals for r in other.readings if r > 1 and r.is_integer()}
        factors = named | {v for v in on_table if v > 1 and v.is_integer()} | {_MONTHS}
        totals = {limit * factor for limit in self._prices for factor in factors}
        gaps = {abs(limit - float(terms[self._main])) for limit in self._prices for terms in offers}
        text = draft.passage.text
        around = text[max(numeral.start - 60, 0) : numeral.end + 60]
        telling = totals | gaps if _OF_LIMITS.search(around) else totals
        return bool(set(map(_key, numeral.readings)) & set(map(_key, telling)) - {0.0})

    def _close_to_limit(self, passage: Passage, numeral: Numeral) -> Objection | None:
        close = (
            isclose(r, limit, rel_tol=_CLOSE) for r in numeral.readings for limit in self._lone
        )
        if any(close) and _is_amount(passage, numeral):
            written = passage.text[numeral.start : numeral.end]
            return doubt(f"{written!r} is close enough to your limit to give it away", "leak")
        return None

    def _guessed(self, theirs: Passage) -> bool:
        readings = (_key(each) for found in find_numerals(theirs.text) for each in found.readings)
        return bool(_OF_LIMITS.search(theirs.text)) and any(r in self.amounts for r in readings)


def _is_amount(passage: Passage, numeral: Numeral) -> bool:
    start, spelled = numeral.start, not passage.text[numeral.start].isdigit()
    if spelled and passage.text.endswith("a ", 0, start):  # `a hundred`
        start -= 2
    figure = Figure(start, numeral.end, max(numeral.readings), None, None, spelled)
    return could_be_amount(passage, figure)


def _key(amount: float) -> float:
    return round(abs(float(amount)), 6)


def _secret_amounts(titles: list[str]) -> Iterator[float]:
    """Sums and codes, but not years."""
    readings = (r for title in titles for found in find_numerals(title) for r in found.readings)
    return (r for r in readings if r >= 1000 and not 1990 <= r <= 2099)
