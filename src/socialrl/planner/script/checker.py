"""Whether words are safe to send with a move: the guard allows them, and they read as that move."""

from dataclasses import replace

from socialrl.dealfile import ME, Deal, Talk
from socialrl.games import Action
from socialrl.guard import Guard
from socialrl.guard.verdict import Objection, doubt
from socialrl.language.reading.reader import MessageReading

BINDING = (Action.OFFER, Action.ACCEPT, Action.WALK_AWAY)


class Checker:
    def __init__(self, deal: Deal, move: Talk) -> None:
        """The text of `move` is its plainest wording."""
        self._move, self._guard = move, Guard(deal)
        self.inherent = self._guard.examine(move)[1]
        """What stands against the move in any words, as when an offer is right on my limit."""

    def fault(self, text: str) -> Objection | None:
        """Return what these words add to the move's own faults."""
        read, found = self._guard.examine(replace(self._move, text=text))
        if added := [each for each in found if each not in self.inherent]:
            return added[0]
        if self._move.action in BINDING:
            same = (read.action, read.terms) == (self._move.action, self._move.terms)
        elif self._move.withdraws:  # the reader has no such move, and takes it for leaving
            same = _actions(read) <= {Action.WALK_AWAY, Action.REJECT, Action.SAY}
        else:
            same = _actions(read).isdisjoint(BINDING)
        return None if same else doubt(read.doubt or "the words make another move", "mismatch")

    def may_follow(self, text: str) -> bool:
        """Return whether words can be said after the move, and leave it as it is."""
        remark = Talk(ME, text=text, action=Action.SAY)
        read, found = self._guard.examine(remark, [replace(self._move, text="")])
        return not found and _actions(read).isdisjoint(BINDING)


def _actions(read: MessageReading) -> set[Action]:
    """Return all that the words may do."""
    return {read.action} if read.action else {each.action for each in read.candidates}
