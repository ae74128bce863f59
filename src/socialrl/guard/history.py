"""Where the talks stand. They are read from the end, so long talks cost little more than short."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from socialrl.deal import Outcome
from socialrl.dealfile import ME, Talk
from socialrl.files import InputError
from socialrl.games import Action, ClaimKind
from socialrl.guard.mandate import Mandate
from socialrl.language.conduct.money_claims import final_claims
from socialrl.language.text import Passage

_OFFERS_KEPT = 4
"""Of each side."""
_TURNS_READ, _CHARACTERS_READ = 6, 600
_OFFERING = (None, Action.OFFER, Action.ACCEPT)


@dataclass(frozen=True)
class Offer:
    terms: Outcome
    turn: int


class History:
    def __init__(self, mandate: Mandate, talks: Sequence[Talk]) -> None:
        self.mandate, self.talks = mandate, talks
        self.mine: list[Offer] = []
        self.theirs: list[Offer] = []
        """Each side's latest offers, oldest first. Terms left out stay as in the offer before."""
        self.unreadable: str | None = None
        """What is wrong with their latest offer, if it cannot be valued."""
        tried = [0, 0]
        for turn in reversed(range(len(talks))):
            talk = talks[turn]
            side = int(talk.seat != ME)
            if tried[side] < _OFFERS_KEPT and talk.terms and talk.action in _OFFERING:
                tried[side] += 1
                try:
                    offer = Offer(mandate.settled(self._completed(turn)), turn)
                    (self.mine, self.theirs)[side].insert(0, offer)
                except InputError as error:
                    if side and tried[side] == 1:
                        self.unreadable = str(error)[:300]
                if min(tried) == _OFFERS_KEPT:
                    break

    @property
    def standing(self) -> Outcome | None:
        """Their latest offer."""
        return self.theirs[-1].terms if self.theirs and not self.unreadable else None

    @cached_property
    def amounts(self) -> set[float]:
        """The numbers that either side has offered of late."""
        values = (value for offer in (*self.mine, *self.theirs) for value in offer.terms.values())
        return {float(value) for value in values if not isinstance(value, str)}

    @cached_property
    def their_last_words(self) -> Passage:
        """What they said with their latest terms and since, which may have changed them."""
        return self._words(self.theirs[-1].turn if self.theirs else 0, mine=False)

    def answered(self) -> bool:
        """Whether they have made an offer since my latest."""
        return bool(self.theirs) and (not self.mine or self.theirs[-1].turn > self.mine[-1].turn)

    def they_moved(self) -> bool:
        """Whether their answer to my latest offer was anything but a repeat or a step back."""
        if not self.answered():
            return False
        before = [o for o in self.theirs if self.mine and o.turn < self.mine[-1].turn]
        if not before:
            return True
        was, now = before[-1].terms, self.theirs[-1].terms
        old, new = self.mandate.gain(was), self.mandate.gain(now)
        return new > old or (new == old and now != was)

    @cached_property
    def called_final(self) -> bool:
        """Whether I have called my latest offer final."""
        if not self.mine:
            return False
        since = self.mine[-1].turn
        for offer in reversed(self.mine):
            if offer.terms != self.mine[-1].terms:
                break
            since = offer.turn
        claims = (talk.claim for talk in self.talks[since:] if talk.claim and talk.seat == ME)
        if any(claim.kind is ClaimKind.FINAL_OFFER for claim in claims):
            return True
        return any(final_claims(self._words(since, mine=True)))

    def _words(self, since: int, *, mine: bool) -> Passage:
        said = [talk.text for talk in self.talks[since:] if talk.text and (talk.seat == ME) == mine]
        latest = dict.fromkeys(text[-_CHARACTERS_READ:] for text in said[-_TURNS_READ:])
        return Passage("\n".join(latest)[-_CHARACTERS_READ:])

    def _completed(self, turn: int) -> Outcome:
        terms, names = dict(self.talks[turn].terms or {}), self.mandate.space.names
        for earlier in reversed(range(turn)):
            if len(terms) >= len(names):
                break
            if (talk := self.talks[earlier]).terms and talk.action in _OFFERING:
                terms = {name: talk.terms[name] for name in names if name in talk.terms} | terms
        return terms
