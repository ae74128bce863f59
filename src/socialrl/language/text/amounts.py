"""Which figures are amounts, and not years, sizes, model numbers or steps."""

import re

from socialrl.language.text.figures import Figure
from socialrl.language.text.passage import Passage

# A bare number is an amount only before one of these: any other word is what it counts.
_AFTER_AMOUNT = re.compile(
    r"$|\W(?!\w)|[:\"']| ?(?:and|or|but|if|for|is|would|will|was|in|on|at|as|to|with|without|then"
    r"|cash|firm|today|tonight|now|right|sounds?|seems?|works?|it|i|you|we|that|this|the|though"
    r"|ok|okay|even|flat|total|plus|instead|please|max|tops|deal|final|obo|does|do|out|up|when"
    r"|including|delivered|each|just|maybe|because|since|not|no|should|could|can|might"
    r"|unless|per|budget|limit|maximum|minimum)\b"
)
_MEASURED = re.compile(r"[%\"'/]|:\d|-\w| (?:in\.|or (?:so|more|less) [a-z]{4})")
_LABELLING = re.compile(
    r"(?:[a-z#/]|\d[:-]|\b(?:iphone|model|size|number|unit|version|in|since|year|age|has|a|an"
    r"|my|this|there (?:at|by|around)|until|odometer (?:is|reads)|mileage is) )$"
)
_CHANGE_BEFORE = re.compile(
    r"\b(?:knock(?:ed)?(?: off)?|take off|another|extra|additional|add|adding|plus|save|by"
    r"|discount of|throw in(?: an?)?|(?:come|came|go|gone|went) (?:up|down)|moved) $|\+ ?$"
)
_CHANGE_AFTER = re.compile(
    r" (?:(?:off|more|less|extra|discount|cheaper|lower|higher|apart)\b"
    r"|(?:for |in )?(?:the )?(?:delivery|shipping|gas|postage)\b|(?:\w+ )?(?:fee|deposit|coupon))"
)


def could_be_amount(passage: Passage, figure: Figure) -> bool:
    if figure.currency:
        return True
    after = passage.after(figure.end)
    if (figure.spelled and figure.value == 1) or _MEASURED.match(after):
        return False
    labelled = _LABELLING.search(passage.text, max(figure.start - 20, 0), figure.start)
    return not labelled and bool(figure.period or _AFTER_AMOUNT.match(after))


def is_change(passage: Passage, figure: Figure) -> bool:
    """Whether a figure is a step or an extra, such as `$20 off`, rather than a total."""
    before, after = passage.before(figure.start)[-24:], passage.after(figure.end)
    return bool(_CHANGE_BEFORE.search(before) or _CHANGE_AFTER.match(after))
