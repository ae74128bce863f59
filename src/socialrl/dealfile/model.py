"""A real negotiation as one side knows it: its own side exactly, and the other by guesses."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Literal
from zoneinfo import ZoneInfo

import numpy as np

from socialrl.deal import DateIssue, Party, Points, Space
from socialrl.dealfile.kinds import Kind
from socialrl.games import Talk, Transcript

if TYPE_CHECKING:
    from socialrl.dealfile.reasons import Reason
    from socialrl.dealfile.rivals import Bidders, Rival

ME, THEM = 0, 1
Style = Literal["human", "rational", "tough", "soft"]
Need = Literal["low", "normal", "high"]


@dataclass(frozen=True)
class Guess:
    """Something unknown that bears on the other side: uniform, or triangular about `likely`."""

    name: str
    """In plain words, such as "their walk-away salary"."""
    low: float
    high: float
    likely: float | None = None
    is_date: bool = False
    """If true, the amounts are day numbers."""

    def decode(self, amount: float) -> float | str:
        """Return an amount as results hold it: a date is an ISO string."""
        return DateIssue.day(amount).isoformat() if self.is_date else amount

    def at(self, quantiles: Points) -> Points:
        """Past 0 and 1 it runs on in a straight line, so that beliefs can be widened."""
        width = self.high - self.low
        straight = self.low + quantiles * width
        if self.likely is None:
            return straight
        inside = np.clip(quantiles, 0, 1)
        rising = self.low + np.sqrt(inside * width * (self.likely - self.low))
        falling = self.high - np.sqrt((1 - inside) * width * (self.high - self.likely))
        peaked = np.where(straight < self.likely, rising, falling)
        return np.where(inside == quantiles, peaked, straight)

    @property
    def mean(self) -> float:
        if self.likely is None:
            return (self.low + self.high) / 2
        return (self.low + self.likely + self.high) / 3


@dataclass(frozen=True)
class Meeting:
    """What makes a deal's slots into real times. A slot where I am busy is ruled out."""

    timezone: ZoneInfo
    minutes: int
    free: tuple[tuple[datetime, datetime], ...] = ()
    """In UTC. They judge an offer that is not among the slots."""

    starts: tuple[datetime, ...] = ()
    """The file's own slots, free or busy, on my clock."""

    def covers(self, start: datetime) -> bool:
        """Return whether a time is within the chosen days and hours. The rest are unknown."""
        that_day = [each for each in self.starts if each.date() == start.date()]
        return bool(that_day) and min(that_day) <= start <= max(that_day)

    def period(self, start: datetime) -> tuple[datetime, datetime]:
        """In UTC, from a start on my clock."""
        opens = start.replace(tzinfo=self.timezone).astimezone(UTC)
        return opens, opens + timedelta(minutes=self.minutes)


@dataclass(frozen=True)
class Deal:
    title: str
    unit: str
    space: Space
    me: Party
    """Expected worths in `unit`, with must-haves as constraints, and the worth of no deal."""
    guesses: tuple[Guess, ...]
    their_gains: Callable[[Points, Points], Points]
    """From [world, guess] quantiles and [outcome, issue] points, to [world, outcome]: what each
    outcome gains the other side over walking away, in `unit`."""
    rounds: tuple[int, int]
    """The fewest and the most proposals that the talks are expected to take, from their start."""
    opener: int
    breakdown: float = 0.0
    style: Style = "human"
    talks: tuple[Talk, ...] = ()
    shared_guesses: tuple[Guess, ...] = ()
    """Those that bear on my side too, such as my needs. There they count at their average."""
    meeting: Meeting | None = None
    walk_away_amounts: tuple[float, ...] = ()
    """The numbers in which I described my best alternative. They are not for the other side."""
    kind: Kind | None = None
    need: Need = "normal"
    """How much I need this deal, beyond what its gain says."""
    has_deadline: bool = False
    """If true, `rounds` is a limit that both sides know, and the last offer is an ultimatum."""
    counterpart: str = ""
    """Their name, if the file gives it."""
    list_price: float | None = None
    cost_per_round: float = 0.0
    """What I lose by the delay of each further proposal, in `unit`."""
    expires_in: int | None = None
    """How many more proposals fit in before my alternative expires."""
    reasons: "tuple[Reason, ...]" = ()
    rivals: "tuple[Rival, ...]" = ()
    bidders: "Bidders | None" = None
    confirmed: tuple[float, ...] = ()
    """Figures that look mistyped, but that I have said are right."""
    seed: int = 0
    """A secret that mixes the advice, unless a plan is given a seed of its own."""

    @cached_property
    def transcript(self) -> Transcript:
        return Transcript(self.talks)

    def my_gains(self, points: Points) -> Points:
        return self.me.utility(points) - self.me.reservation

    def worths(self, points: Points) -> Points:
        """Return my gains as they would be with no must-haves."""
        from socialrl.dealfile.utilities import MustHave

        terms = tuple(term for term in self.me.utility.terms if not isinstance(term, MustHave))
        return replace(self.me.utility, terms=terms)(points) - self.me.reservation
