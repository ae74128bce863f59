"""A negotiation between two people, as a corpus records it."""

from dataclasses import dataclass

from socialrl.deal import Outcome, Scenario
from socialrl.games import Move

Turn = tuple[int, Move]


@dataclass(frozen=True)
class HumanGame:
    scenario: Scenario
    turns: tuple[Turn, ...]
    """The turns in order. One seat may move several times in a row."""
    deal: Outcome | None
    walked_away: bool = False
    scores: tuple[float, ...] | None = None
    """Each seat's points, where the corpus records them."""
    listing: str | None = None
    """The Craigslist listing. Games that share one belong in the same split."""
    ending_known: bool = True
    """False where the file leaves out how the game ended, so that `deal` says nothing."""
