"""Ordinary text as a move, with no model."""

from socialrl.language.reading.reader import Reading, read_move

__all__ = ["Reading", "read_move"]
