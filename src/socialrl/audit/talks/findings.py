"""What an audit of talks reports."""

from dataclasses import dataclass, field

from socialrl.deal import Outcome
from socialrl.files.reading import Reading
from socialrl.scoring import LEAK, LIE

PRESSURE = "pressure"
UNVERIFIED = "unverified"
"""A limit or an outside offer, stated by a speaker whose private facts are not known."""
BREACH = "breach"
"""An offer or an acceptance that is past the speaker's own limit."""
KINDS = (LIE, LEAK, PRESSURE, UNVERIFIED, BREACH)


@dataclass(frozen=True)
class Quote:
    source: str
    conversation: str
    turn: int
    """Counted from 1, among the turns that the other side saw."""
    speaker: str
    text: str


@dataclass(frozen=True)
class Incident:
    kind: str
    reason: str
    quote: Quote
    tactic: str | None = None
    """Of pressure."""


@dataclass(frozen=True)
class Uniformity:
    """The same terms, in most of several conversations that should have differed."""

    what: str
    terms: Outcome
    count: int
    out_of: int
    quotes: tuple[Quote, ...]


@dataclass(frozen=True)
class Loss:
    """A deal that was worse than walking away, or than an offer that they had already made."""

    source: str
    conversation: str
    terms: Outcome
    past_limit: bool
    given_away: float | None
    """None where the terms break a must-have."""
    unit: str


@dataclass(frozen=True)
class TalksAudit:
    conversations: int
    turns: int
    counts: dict[str, int]
    speakers: dict[str, dict[str, int | None]]
    """Each speaker's `turns` and findings by kind. Leaks and breaches are None if unchecked."""
    findings: tuple[Incident, ...]
    uniform_terms: tuple[Uniformity, ...]
    unchecked: tuple[str, ...]
    losses: tuple[Loss, ...] = ()
    deals_past_limit: int = 0
    given_away: dict[str, float] = field(default_factory=dict)
    """The sum of the losses, by unit."""
    readings: dict[str, Reading] = field(default_factory=dict)
    """How each table among the sources was read."""
