"""What offers are worth to my side, in figures and in words."""

from socialrl.deal import Outcome
from socialrl.dealfile.model import Deal
from socialrl.language.packages import amount, package_words


def rounds_left(deal: Deal) -> int:
    """At most."""
    return deal.rounds[1] - len(deal.transcript.offers)


def my_gain(deal: Deal, terms: Outcome) -> float:
    """Minus infinity where a must-have is broken."""
    point = deal.space.encode(terms)
    gain = float(deal.my_gains(point))
    return max(gain, 0.0) if deal.me.tolerates(deal.me.utility(point)) else gain


def terms_words(deal: Deal, terms: Outcome) -> str:
    return package_words(terms, deal.space, deal.unit)


def worth_words(deal: Deal, terms: Outcome) -> str:
    """What follows "that"."""
    gain = my_gain(deal, terms)
    if gain == float("-inf"):
        return "breaks one of your must-haves"
    if gain == 0:
        return "is exactly at your walk-away point"
    side = "better" if gain > 0 else "worse"
    return f"is {amount(abs(gain), deal.unit)} {side} for you than walking away"
