"""The deal and the transcript, with what the guard's checks ask of both."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from socialrl.deal import Outcome
from socialrl.dealfile import ME, THEM
from socialrl.dealfile.messages import reading_context
from socialrl.dealfile.slots import with_slots
from socialrl.games import Talk, Transcript
from socialrl.guard.mandate import Mandate
from socialrl.language.mail import read_mail
from socialrl.language.reading.reader import Analysis, analyze

_RECENT_OFFERS, _RECENT_CHARACTERS = 4, 1200


class Context:
    def __init__(self, mandate: Mandate, talks: Sequence[Talk]) -> None:
        self.mandate, self.transcript = mandate, Transcript(talks, mandate.settled)
        self._tagged: dict[tuple[str, int], Analysis] = {}
        self.standing = self.transcript.standing(ME)
        self.mine, self.theirs = (
            [each for each in self.transcript.commitments if each.seat == seat][-_RECENT_OFFERS:]
            for seat in (ME, THEM)
        )

    @cached_property
    def amounts(self) -> set[float]:
        """The numbers that either side has offered of late."""
        values = (value for offer in (*self.mine, *self.theirs) for value in offer.terms.values())
        return {float(value) for value in values if not isinstance(value, str)}

    @cached_property
    def their_last_words(self) -> str:
        """What they said with their latest terms and since, which may have changed them."""
        heard = self.transcript.heard_by(ME, self.theirs[-1].turn if self.theirs else 0)
        bodies = (read_mail(text).body for text in dict.fromkeys(heard[-_RECENT_OFFERS:]))
        return "\n".join(bodies)[-_RECENT_CHARACTERS:]

    def analyze(self, text: str, speaker: int, meant: Outcome | None = None) -> Analysis:
        """Read words. Terms that they leave out stay as in `meant`, the move that they go with."""
        if (key := (text, speaker)) not in self._tagged:
            known = reading_context(
                with_slots(self.mandate.deal, [meant]), self.transcript, speaker
            )
            self._tagged[key] = analyze(text, replace(known, rest=meant))
        return self._tagged[key]

    def answered(self) -> bool:
        """Return whether they have made an offer since my latest."""
        return bool(self.theirs) and self.transcript.commitments[-1].seat == THEM

    def they_moved(self) -> bool:
        """Return whether they answered my latest offer with more than a repeat or a step back."""
        before = [o.terms for o in self.theirs if self.mine and o.turn < self.mine[-1].turn]
        if not before or not self.answered():
            return self.answered()
        was, now = before[-1], self.theirs[-1].terms
        return now != was and self.mandate.gain(now) >= self.mandate.gain(was)
