"""How several counterparts for one need compare, as plain data."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Field:
    summary: str
