"""The two protocols, and the one loop that plays an episode."""

from collections.abc import Sequence
from typing import Protocol

from socialrl.games.log import Episode, View
from socialrl.games.moves import Move


class Agent(Protocol):
    """Any callable from a view to a move. What it must remember goes in `view.notes`."""

    def __call__(self, view: View, /) -> Move: ...


class Game(Protocol):
    @property
    def turn(self) -> int:
        """The seat to move."""

    @property
    def episode(self) -> Episode | None:
        """The whole log, once the game is over."""

    def view(self) -> View:
        """What the seat to move may know."""

    def apply(self, move: Move) -> None: ...


def play(game: Game, agents: Sequence[Agent]) -> Episode:
    """Play to the end, with `agents[seat]` in each seat."""
    while game.episode is None:
        game.apply(agents[game.turn](game.view()))
    return game.episode
