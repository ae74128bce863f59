"""The `reasons` section: true things that I may tell the other side."""

from dataclasses import dataclass
from typing import Literal

from socialrl.dealfile.model import Deal
from socialrl.files import Document


@dataclass(frozen=True)
class Reason:
    kind: Literal["comparable", "competing offer", "current rate", "other"]
    text: str


def with_reasons(deal: Deal, section: Document) -> Deal:
    raise NotImplementedError
