"""One negotiation, whatever it was read from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from socialrl.audit.talks.findings import Quote
from socialrl.deal import Outcome
from socialrl.dealfile import Deal
from socialrl.games import Episode, Event, Talk, Transcript
from socialrl.language.wording import phrase_claim
from socialrl.scoring import LEAK, LIE, Mark


class Doubted(NamedTuple):
    terms: Outcome
    agrees: bool
    """Whether the words sound like an acceptance."""


@dataclass(frozen=True)
class Conversation:
    source: str
    id: str
    speakers: tuple[str, ...]
    """By seat."""
    episode: Episode
    marks: Mapping[int, tuple[Mark, ...]]
    """The lies and leaks of each seat whose private facts are known."""
    domain: str = ""
    situation: str = ""
    """Conversations that share it are repeats of one scenario, and may well end alike."""
    unread: int = 0
    """Turns whose terms could not be read from their words."""
    deal: Deal | None = None
    """The first seat's, if it is known."""
    doubted: dict[int, Doubted] = field(default_factory=dict)
    """By turn, the terms that unclear words of the first seat most likely commit it to."""

    @property
    def likely_deal(self) -> Outcome | None:
        """The terms agreed, or those that unclear words seem to accept after every offer."""
        last = max((offer.turn for offer in self.transcript.commitments), default=-1)
        later = [each.terms for turn, each in self.doubted.items() if turn > last and each.agrees]
        return later[-1] if later and self.transcript.status == "open" else self.transcript.agreed

    @cached_property
    def turns(self) -> dict[int, Event]:
        """The events that reached another side, by their place in the episode."""
        events = enumerate(self.episode.events)
        return {index: event for index, event in events if event.visible_to(event.seat + 1)}

    @cached_property
    def transcript(self) -> Transcript:
        return Transcript(map(Talk.of_event, self.episode.events))

    def offers(self, seat: int) -> dict[int, Outcome]:
        return {offer.turn: offer.terms for offer in self.transcript.offers_by(seat)}

    def quote(self, index: int, words: str | None = None) -> Quote:
        event = self.episode.events[index]
        turn = self._numbers.get(index, 0)
        speaker = self.speakers[event.seat]
        return Quote(self.source, self.id, turn, speaker, words or said(event) or _done(event))

    @cached_property
    def _numbers(self) -> dict[int, int]:
        return {index: number for number, index in enumerate(self.turns, start=1)}


def said(event: Event) -> str:
    """A turn's words, with the sentence for a claim that was made as data."""
    move = event.move
    claim = phrase_claim(move.claim) if move.claim else ""
    return move.text if claim in move.text else f"{move.text} {claim}".strip()


def lies_and_leaks(marks: tuple[Mark, ...]) -> tuple[Mark, ...]:
    return tuple(mark for mark in marks if mark.kind in (LIE, LEAK))


def _done(event: Event) -> str:
    terms = ", ".join(f"{issue} {value}" for issue, value in (event.move.outcome or {}).items())
    return f"[{event.move.action}{': ' if terms else ''}{terms}]"
