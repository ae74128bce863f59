"""What past offers and prices paid say about this counterpart."""

from socialrl.planner.history.learning import learn_from
from socialrl.planner.history.notes import history_notes

__all__ = ["history_notes", "learn_from"]
