"""Ordinary text as a move, with no model."""

from socialrl.language.reading.legibility import LONGEST_MESSAGE
from socialrl.language.reading.reader import Reading, read_move

__all__ = ["LONGEST_MESSAGE", "Reading", "read_move"]
