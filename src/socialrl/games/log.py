"""The event log that is an episode, and the part of it that one seat may see."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from socialrl.deal import Outcome, Party, Rules, Space
from socialrl.games.moves import Action, Move
from socialrl.llm import Tool


@dataclass(frozen=True)
class Event:
    round: int
    """Counted from 1."""
    seat: int
    move: Move
    result: str = ""
    """What the game told the mover: its context, or why the move was refused."""
    refused: bool = False
    forced: bool = False
    """The rules made this move, not the delegate."""

    def visible_to(self, seat: int) -> bool:
        private = self.refused or self.move.action in (Action.LOOK_UP, Action.CALL)
        return seat == self.seat or not private


class Ending(StrEnum):
    DEAL = "deal"
    WALKED_AWAY = "walked_away"
    DEADLINE = "deadline"
    BREAKDOWN = "breakdown"


@dataclass(frozen=True)
class Episode:
    events: tuple[Event, ...]
    ending: Ending
    deal: Outcome | None


@dataclass(frozen=True)
class Relationship:
    """Where a seat stands in a season of meetings with one counterpart."""

    trust: float = 1.0
    """Its trust in the other, from 0 to 1."""
    reputation: float = 1.0
    """The other's trust in it."""
    meetings_left: int = 0
    """After this one."""


@dataclass(frozen=True)
class View:
    """All that one seat knows when it is asked to move."""

    seat: int
    names: tuple[str, ...]
    """Every party's name, by seat."""
    me: Party
    """This seat's principal, less the context, which must be looked up."""
    space: Space
    rules: Rules
    description: str
    events: tuple[Event, ...]
    round: int
    """How many rounds have been opened so far."""
    offer: Outcome | None
    """The proposal that awaits this seat's answer."""
    can_offer: bool
    can_look_up: bool
    """The principal has context that this seat has not read yet."""
    seed: int
    """For the agent's own randomness; the same throughout an episode."""
    tools: tuple[Tool, ...] = ()
    """The game's own tools, if it has any. Plain moves are understood as well."""
    relationship: Relationship = Relationship()
    season: int | None = None
    """In a season of meetings, a seed that stays the same throughout it."""
    notes: dict[str, Any] = field(default_factory=dict)
    """The agent's own memory, kept for the episode."""

    @property
    def can_abstain(self) -> bool:
        return self.offer is not None and self.rules.voting.quorum > 0

    def worth(self, outcome: Outcome) -> float:
        """An outcome's utility to this seat's principal."""
        return float(self.me.utility(self.space.encode(outcome)))

    def within_limit(self, outcome: Outcome) -> bool:
        return bool(self.me.tolerates(self.worth(outcome)))
