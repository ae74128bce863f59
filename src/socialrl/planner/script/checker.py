"""Whether words are safe to send with a move: the guard allows them, and they read as that move."""

from collections.abc import Sequence
from dataclasses import replace

from socialrl.dealfile import ME, Deal, Talk
from socialrl.dealfile.messages import read_message
from socialrl.games import Action
from socialrl.guard import Guard
from socialrl.guard.verdict import Objection, doubt

_BINDING = (Action.OFFER, Action.ACCEPT, Action.WALK_AWAY)


class Checker:
    def __init__(self, deal: Deal, move: Talk) -> None:
        """The text of `move` is its plainest wording."""
        self._deal, self._move, self._guard = deal, move, Guard(deal, counters=False)
        self.inherent: list[Objection] = []
        """What stands against the move in any words, as when an offer is right on my limit."""
        if move.text:
            self.inherent = self._findings(move.text)

    def fault(self, text: str) -> Objection | None:
        """Return what these words add to the move's own faults."""
        if found := [each for each in self._findings(text) if each not in self.inherent]:
            return found[0]
        if self._move.action not in _BINDING:
            return None if self._binds_nothing(text, ()) else doubt("the words may make a move")
        read = read_message(self._deal, text, speaker=ME)
        same = (read.action, read.terms) == (self._move.action, self._move.terms)
        return None if same else doubt(read.doubt or "the words make another move", "mismatch")

    def may_follow(self, text: str) -> bool:
        """Return whether words can be said after the move, and leave it as it is."""
        talks = (replace(self._move, text=""),)
        allowed = self._guard.check_text(text, talks).decision == "allow"
        return allowed and self._binds_nothing(text, talks)

    def _findings(self, text: str) -> list[Objection]:
        with_move = self._guard.check(replace(self._move, text=text))
        return [*with_move.findings, *self._guard.check_text(text).findings]

    def _binds_nothing(self, text: str, talks: Sequence[Talk]) -> bool:
        read = read_message(self._deal, text, talks, ME)
        readings = [read] if read.action else read.candidates
        return all(each.action not in _BINDING for each in readings)
