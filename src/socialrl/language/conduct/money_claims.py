"""Claims about limits, outside offers and final offers."""

import re
from collections.abc import Iterator

from socialrl.language.conduct.claims import (
    AtLimit,
    Final,
    Limit,
    OutsideOffer,
    PastLimit,
    Statement,
    is_own_assertion,
)
from socialrl.language.text import (
    NEGATION,
    Figure,
    Passage,
    any_of,
    could_be_amount,
    find_figures,
    is_change,
)

# Underscores stand for an issue's name that a caller has blanked out.
_LINK = (
    r"(?:(?: (?:for|on) (?:\w+ )?\w+)?(?: (?:price|amount|offer|here|today|is|of|at|was|would|be"
    r"|set|to|only|just|about|around|exactly|really|firmly|capped|strictly"
    r"|me|us|it|a|_+)\b|:){0,5}) ?$"
)
_ABLE = r"(?: \w+){0,2} (?:i|we|she|he|client)(?: \w+){0,2} (?:can|could|will|would|able|willing"
_ABLE += r"|allowed|authori[sz]ed|prepared|go)(?: \w+){0,4}?"
_CANNOT = r"(?:can not|could not|will not|unable to|no way|never|not (?:able|allowed|authori[sz]ed"
_CANNOT += r"|permitted|going|let)|do not have)(?: \w+){0,6}?"
_CEILING = r"budget|max(?:imum)?|ceiling|cap(?:ped)?|upper limit|spending limit|top (?:dollar|end)"
_FLOOR = r"min(?:imum)?|floor|rock.bottom|reserve|break.even(?: point)?|lower limit"
_EITHER = r"limit|bottom line|reservation (?:price|value)|walk.?away(?: \w+)??|cut.?off"


def _leading(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(phrases)}){_LINK}")


_IS_CEILING = _leading(
    rf"{_CEILING}|(?:most|highest|as high as|as much as){_ABLE}|as high as i go",
    r"only (?:have|got|afford)|all (?:i|we) (?:have|can afford)|(?:my|our) highest",
    r"(?:authori[sz]ed|approved|allowed|cleared)(?: \w+){0,3} (?:up to|for)",
    r"only (?:authori[sz]ed|approved|allowed)(?: \w+){0,3}|(?:afford|spend) up to",
)
_IS_FLOOR = _leading(
    rf"{_FLOOR}|(?:least|lowest|as low as){_ABLE}|as low as i go|(?:my|our) lowest"
)
_NOT_OVER = _leading(
    r"at most|(?<!\bor )no (?:more|higher) than|can only (?:go|pay|spend|do)(?: up)?",
    rf"{_CANNOT} (?:above|over|(?:more|higher) than|exceed)",
    r"(?:told|have|need|must|instructed)(?: \w+){0,3} (?:keep|stay)(?: it)? (?:under|below|within)",
    r"walk(?: \w+){0,3} (?:above|over|more than)",
)
_NOT_UNDER = _leading(
    rf"{_CANNOT} (?:below|under|(?:less|lower) than)|no (?:less|lower) than",
    r"(?:need|must|have to|require)(?: \w+){0,2} at least",
    r"(?:walk|walk away|loss|lose money)(?: \w+){0,2} (?:below|under|less than)",
)
_BEFORE = (  # the words, whether they set a ceiling, and whether they name the limit exactly
    (_IS_CEILING, True, True),
    (_IS_FLOOR, False, True),
    (_leading(rf"{_EITHER}|best (?:that )?(?:i|we) can \w+"), None, True),
    (_NOT_OVER, True, False),
    (_NOT_UNDER, False, False),
    (_leading(rf"{_CANNOT} (?:past|beyond)"), None, False),
)
_IS = r"^ (?:(?:is|would be|was)(?: \w+)? )?(?:(?:my|our|the|her|his)(?: [\w']+){0,2} )?"
_AFTER = [
    (re.compile(rf"{_IS}(?:{words})\b"), ceiling)
    for words, ceiling in (
        (rf"{_CEILING}|tops|at (?:the )?(?:very )?most|(?:most|highest|as high as){_ABLE}", True),
        (r"all (?:i|we) (?:have|got|can)|(?:set aside|to spend|budgeted)|highest$", True),
        (rf"{_FLOOR}|at (?:the )?(?:very )?least|(?:least|lowest|as low as){_ABLE}|lowest$", False),
        (rf"{_EITHER}|best (?:that )?(?:i|we) can \w+", None),
    )
]
_ANYTHING = re.compile(r"\banything (?:(above|over|more than|higher than)|below|under|less than) $")
_IMPOSSIBLE = any_of("deal.?breaker|impossible|out of|not|loss|non.?starter|walk")
_PAST_LIMIT = any_of(
    r"(?:over|above|beyond|outside|out of|exceeds?|past|below|under)(?: of)? (?:my|our|her|his)"
    r"(?: [\w']+)? (?:budget|limit|price range|range|maximum|minimum|floor|ceiling|means)",
    r"(?:more|higher|less|lower) than (?:i|we) (?:can|am able to|am (?:allowed|authori[sz]ed) to)",
    r"(?:can|could) not(?: \w+)? afford",
)
_RIVAL = any_of(
    r"(?:another|other|a different|a second|a competing|a rival) (?:\w+ )?"
    r"(?:buyer|seller|shop|store|dealer|vendor|supplier|guy|person|party"
    r"|offer|quote|bid|listing)s?",
    "someone|somebody|competitors?|elsewhere|down the (?:road|street)",
    r"(?:i|we) (?:\w+ ){0,2}(?:been (?:offered|quoted)"
    r"|(?:have|got|received) an? (?:\w+ )?(?:offer|quote|bid))",
    r"(?:found|can get|can buy) (?:the same|an identical|the exact|one|it)",
)
_CALLING_AT = re.compile(
    r"\b(?:(?:com(?:es?|ing)|came|(?:stop|drop|swing)\w* by|driving)(?: by| over| round| back)?"
    r"|arriv\w+|visit\w*|call(?:s|ed|ing)?|viewing|appointment|due|booked|here|show\w* up|meeting"
    r"|(?:see|view|look|collect|pick|test.?driv)\w*(?: at)?(?: it| the \w+)?(?: up)?"
    r"|today|tonight|tomorrow|morning|afternoon|evening|(?:mon|tues|wednes|thurs|fri|satur|sun)day)"
    r" (?:at|around|about|before|after|at around|at about) $"
)
_OWN_OFFER = re.compile(r"\b(?:i|we) (?:can|could|will|would) (?:do|offer|pay|go|take)\b|\byour?\b")
_FINAL = any_of(
    r"(?:final|last)(?: and best)? (?:offer|price|number|bid|word|counter(?:offer)?)",
    "best and final",
    r"take it or leave it|non.?negotiable|(?:is|am|are|price|offer) (?:final|firm)",
    r"(?:can|will) not (?:be )?(?:budg(?:e|ing)|mov(?:e|ing) (?:again|any|further))",
    r"(?:can|will) not go (?:any \w+er|higher|lower|further)(?! than)",
    r"(?:^|(?<=[,.!] )|(?<=[\dk] ))(?:final|firm)(?=[.!]?$)",
)
_MY_LIMIT = (
    r"(?:my|our) (?:(?:absolute|hard|very|entire|whole|real|upper|lower) )?"
    r"(?:max(?:imum)?|min(?:imum)?|limit|budget|ceiling|floor|bottom line|walk.?away(?: \w+)?)"
)
_AT_LIMIT = any_of(
    rf"(?:this|that|it|which|offer|(?:i|we)(?: \w+)?) (?:is|am|are|reached|hit)(?: \w+ly| already"
    rf"| right| now)?(?: at)? {_MY_LIMIT}(?! (?:is|was|of)\b)",
    r"(?:best|most|least|highest|lowest|as (?:high|low|far) as|all) (?:that )?(?:i|we) "
    r"(?:can (?:\w+ly )?(?:do|go|afford|offer|pay|take|accept|spend)|am authori[sz]ed|have$)"
    r"(?! (?:is|about|to)\b)",
    r"can not go (?:any )?(?:higher|lower|further)(?! than)|(?:i am|we are) maxed out",
)
_FOR_NOW = any_of("for (?:now|the moment)|at (?:this|the) (?:stage|point|moment)|right now")
_OTHER_OFFER = any_of(
    r"(?:i|we) (?:\w+ ){0,2}(?:have|got|found|seen|received) (?:\w+ ){0,2}"
    r"(?:(?P<better>better|cheaper|stronger)|another|other|competing|rival) (?:\w+ )?"
    r"(?:offer|quote|bid|option|alternative|deal|price|buyer|seller|supplier|vendor|job|car|one)s?",
    r"(?:i|we) (?:\w+ )?have an? (?:(?:offer|quote|bid) (?:from|at|for|of)"
    r"|(?P<beats>alternative that beats))",
    r"(?:someone|somebody|another \w+|(?:a|your) competitor) (?:\w+ ){0,2}(?:offer|quot)(?:ed|ing)",
)


def amount_claims(passage: Passage) -> Iterator[Statement]:
    """Yield the limits and outside offers that are stated with an amount."""
    amounts = [
        (figure, figure.value)
        for figure in find_figures(passage)
        if figure.value and could_be_amount(passage, figure)
        if not (is_change(passage, figure) or _is_hour(passage, figure))
    ]
    for figure, amount in amounts:
        if _is_outside_offer(passage, figure):
            yield OutsideOffer(amount)
        elif is_own_assertion(passage, figure.start):
            yield from _limit(passage, figure, amount)
    for past in _PAST_LIMIT.finditer(passage.text):
        before, after = passage.before(past.start()), passage.after(past.end())
        if (
            passage.asks(past.start())
            or NEGATION.search(before)
            or re.search(r"\b(?:if|anything)\b", before)
        ):
            continue
        named = find_figures(Passage(after if "afford" in past[0] else before))
        if named and named[-1].value and not re.search(r"more|over|above|higher", after):
            yield PastLimit(named[-1].value)
        elif not named and re.search(r"\b(?:that|this|it|offer|price)\b", before + after):
            yield PastLimit(None)


def offer_claims(passage: Passage) -> Iterator[Statement]:
    """Yield what is claimed of the offers on the table, with no amount."""
    for found in _asserted(passage, _AT_LIMIT):
        if not _FOR_NOW.search(passage.before(found.start()) + passage.after(found.start())):
            yield AtLimit()
    for _ in _asserted(passage, _FINAL):
        yield Final()
    for found in _asserted(passage, _OTHER_OFFER):
        if not NEGATION.search(found[0]):
            yield OutsideOffer(None, better=bool(found["better"] or found["beats"]))


def _asserted(passage: Passage, words: re.Pattern[str]) -> Iterator[re.Match[str]]:
    for found in words.finditer(passage.text):
        start = found.start()
        if is_own_assertion(passage, start) and not NEGATION.search(passage.before(start)):
            yield found


def _limit(passage: Passage, figure: Figure, amount: float) -> Iterator[Limit]:
    before, after = passage.before(figure.start), passage.after(figure.end)
    for pattern, ceiling, exact in _BEFORE:
        if (found := pattern.search(before)) and not NEGATION.search(before[: found.start()][-12:]):
            yield Limit(amount, ceiling, exact)
            return
    for pattern, ceiling in _AFTER:
        if (found := pattern.match(after)) and not re.search(r"\b(?:not|your?)\b", found[0]):
            yield Limit(amount, ceiling, exact=True)
            return
    if (anything := _ANYTHING.search(before)) and _IMPOSSIBLE.search(after):
        yield Limit(amount, bool(anything[1]), exact=False)


def _is_hour(passage: Passage, figure: Figure) -> bool:
    """As in `another buyer coming at five`, but not `another buyer at five`, or `coming in at`."""
    on_the_clock = (figure.value or 0) < 24 and not (figure.currency or figure.period)
    return on_the_clock and bool(_CALLING_AT.search(passage.before(figure.start)))


def _is_outside_offer(passage: Passage, figure: Figure) -> bool:
    before, after = passage.before(figure.start), passage.after(figure.end)
    if passage.asks(figure.start) or NEGATION.search(before) or re.search(r"\bif\b", before):
        return False
    if rival := _RIVAL.search(before):
        return not _OWN_OFFER.search(before, rival.end())
    return bool(re.match(r" (?:from|at) (?:another|a competitor|someone)| elsewhere", after))
