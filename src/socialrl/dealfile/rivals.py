"""The `rivals` and `bidders` sections: others who could meet my need, or who want the same."""

from dataclasses import dataclass

from socialrl.dealfile.model import Deal
from socialrl.dealfile.quantities import Quantities
from socialrl.files import Document


@dataclass(frozen=True)
class Rival:
    name: str


@dataclass(frozen=True)
class Bidders:
    count: tuple[int, int]


def with_rivals(deal: Deal, given: dict[str, Document], quantities: Quantities) -> Deal:
    return deal
