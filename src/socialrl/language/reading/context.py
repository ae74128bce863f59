"""What a reader knows besides the message. None of it is private to either side."""

import re
from dataclasses import dataclass

from socialrl.deal import Outcome, Space
from socialrl.games import Move


@dataclass(frozen=True)
class Context:
    space: Space
    speaker: int
    standing: Outcome | None = None
    """The offer that the speaker is answering."""
    previous: Outcome | None = None
    """The speaker's own last offer."""
    currency: str | None = None
    """With none, a message may use any one currency."""
    period: str | None = None
    """What the deal's amounts are paid per: hour, day, week, month or year."""
    rest: Outcome | None = None
    """The terms that the words leave out, where a move that goes with them has already said."""

    @property
    def carried(self) -> Outcome:
        """A speaker concedes only what it says, so the rest stays as in its own last offer."""
        return self.rest or self.previous or self.standing or {}

    def positions(self, issue: str) -> list[float]:
        """Return the amounts that the two sides last offered for a numeric issue."""
        encode = self.space.issues[self.space.names.index(issue)].encode
        return [encode(terms[issue]) for terms in (self.previous, self.standing) if terms]


class UnsureError(Exception):
    """The text has no one safe reading. The message says why."""

    def __init__(self, reason: str, words: str = "", candidates: tuple[Move, ...] = ()) -> None:
        super().__init__(reason)
        quoted = re.search(r"""(['"])(.+?)\1""", reason)
        self.words = words or (quoted[2] if quoted else "")
        """The words at fault, which by default are those that the reason quotes."""
        self.candidates = candidates
        self.stated: Outcome = {}
        """The terms that could be read, where the only fault is that they are too few."""


class UnlikelyError(UnsureError):
    """People seldom write this, so it is as likely that a number was given the wrong role."""
