"""Past offers and prices paid, from a table. docs/negotiating/history.md describes it."""

from socialrl.dealfile.history.model import PastOffer, Stage, price_issue
from socialrl.dealfile.history.reader import read_history

__all__ = ["PastOffer", "Stage", "price_issue", "read_history"]
