"""What a delegate remembers between messages, and what it answers."""

from dataclasses import dataclass
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from socialrl.deal import Outcome
from socialrl.dealfile.issues import SIDES
from socialrl.files import Document
from socialrl.games import Action, Claim, Talk
from socialrl.language.reading.reader import MessageReading

FORMAT_VERSION = 1
Status = Literal["open", "needs_person", "agreed", "ended"]


@dataclass(frozen=True)
class Entry:
    """One message, and the move that it makes."""

    speaker: str
    """`me` or `them`."""
    text: str
    action: Action
    terms: Outcome | None = None
    """What is offered or accepted."""
    claim: Claim | None = None
    withdraws: bool = False

    @classmethod
    def of(cls, talk: Talk) -> Self:
        action = talk.action or (Action.OFFER if talk.terms else Action.SAY)
        return cls(SIDES[talk.seat], talk.text, action, talk.terms, talk.claim, talk.withdraws)

    @property
    def talk(self) -> Talk:
        seat = SIDES.index(self.speaker)
        return Talk(seat, self.terms, self.claim, self.text, self.action, self.withdraws)


@dataclass(frozen=True)
class Question:
    """What a person is asked to decide."""

    message: str | None
    """Their latest message, if there is one."""
    reading: MessageReading | None
    proposal: Entry | None
    """What approval sends. With None, a person must correct the reading or give a move."""
    number: int
    """Counted from 1. Give it with an approval, so that a later question is not approved unseen."""


@dataclass(frozen=True)
class Turn:
    """A delegate's answer. Only `reply` is for the other side."""

    status: Status
    reply: str | None
    """The text to send, if there is one."""
    terms: Outcome | None
    """Those of the reply, or those that await approval or were agreed."""
    reason: str
    question: Question | None = None
    """With the status `needs_person`, what is to be decided."""
    replies: int = 0
    """How many replies there have been. An answer that is given again has the same count."""
    by_model: int = 0
    """How many of those a model worded."""
    replaced: int = 0
    """How often a model's wording failed the checks, and a template was sent in its place."""


@dataclass
class Wording:
    by_model: int = 0
    replaced: int = 0


class State(BaseModel):
    """All that a negotiation holds besides its deal."""

    model_config = ConfigDict(extra="forbid")

    format_version: int = FORMAT_VERSION
    may_accept: bool = False
    signature: str = ""
    seed: int = 0
    """The secret that mixes its offers."""
    log: list[Entry] = []
    held: Entry | None = None
    """Their latest message, while a person may still correct its reading. It is not yet logged."""
    confirmed: list[float] = []
    """Figures that looked mistyped, and that a person let stand."""
    stated: list[str] = []
    """The issues on which they have named their own terms, since any message that was not read."""
    missed: bool = False
    """If true, a message was not read, and terms may have changed since their last clear offer."""
    questions: int = 0
    wording: Wording = Wording()
    latest: Turn = Turn("open", None, None, "")
    awaited: str | None = None
    """The key of the message that a person has yet to decide on."""
    answers: dict[str, Turn] = {}
    """By each message's key."""


def read_state(document: Document) -> State:
    version = document.data.get("format_version") if isinstance(document.data, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise document.error(f"has format {version}, which needs a newer socialrl")
    if version != FORMAT_VERSION:
        raise document.error("is damaged, or is not a delegate's state")
    return document.validate(State)
