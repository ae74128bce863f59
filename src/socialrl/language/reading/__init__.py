"""Ordinary text as a move, with no model."""

from socialrl.language.reading.reader import LONGEST_MESSAGE, Reading, read_move

__all__ = ["LONGEST_MESSAGE", "Reading", "read_move"]
