"""What reading and conduct both need: clauses, and the figures and times in them."""

from socialrl.language.text.amounts import could_be_amount, is_change
from socialrl.language.text.figures import Figure, currency_of, find_figures
from socialrl.language.text.passage import NEGATION, Passage, any_of, normalize
from socialrl.language.text.times import Time, find_times

__all__ = [
    "NEGATION",
    "Figure",
    "Passage",
    "Time",
    "any_of",
    "could_be_amount",
    "currency_of",
    "find_figures",
    "find_times",
    "is_change",
    "normalize",
]
