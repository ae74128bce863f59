"""Where the talks stand. Work is bounded, so that long talks cost no more than short ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from socialrl.agents.guard.mandate import Mandate
from socialrl.deal import Outcome
from socialrl.domains.deal_files import ME, Talk
from socialrl.files import InputError
from socialrl.games import Action, ClaimKind
from socialrl.language.conduct.money_claims import final_claims
from socialrl.language.text import Passage

_OFFERS_KEPT = 24
_CHARACTERS_READ = 1500


@dataclass(frozen=True)
class Offer:
    seat: int
    terms: Outcome
    turn: int


@dataclass
class History:
    mandate: Mandate
    talks: Sequence[Talk]
    offers: list[Offer] = field(init=False)
    """The latest offers, oldest first. Terms left out stay as in the offer before."""
    unreadable: str | None = field(init=False, default=None)
    """What is wrong with their latest offer, if it cannot be valued."""

    def __post_init__(self) -> None:
        terms: Outcome = {}
        made = []
        for turn, talk in enumerate(self.talks):
            if talk.terms and talk.action in (None, Action.OFFER, Action.ACCEPT):
                known = {name: terms[name] for name in self.mandate.space.names if name in terms}
                terms = known | dict(talk.terms)
                made.append(Offer(talk.seat, terms, turn))
        latest = {offer.seat == ME: offer for offer in made}
        older = [offer for offer in latest.values() if offer not in made[-_OFFERS_KEPT:]]
        self.offers = []
        for offer in (*older, *made[-_OFFERS_KEPT:]):
            try:
                self.mandate.space.encode(offer.terms)
                self.offers.append(offer)
            except InputError as error:
                if offer is latest.get(False):
                    self.unreadable = str(error)[:300]

    @cached_property
    def mine(self) -> list[Offer]:
        return [offer for offer in self.offers if offer.seat == ME]

    @cached_property
    def theirs(self) -> list[Offer]:
        return [offer for offer in self.offers if offer.seat != ME]

    @property
    def standing(self) -> Outcome | None:
        """Their latest offer."""
        return self.theirs[-1].terms if self.theirs and not self.unreadable else None

    @cached_property
    def amounts(self) -> set[float]:
        """Every number that either side has offered."""
        values = (value for offer in self.offers for value in offer.terms.values())
        return {float(value) for value in values if not isinstance(value, str)}

    @cached_property
    def their_last_words(self) -> str:
        """What they have said since their latest terms, which may have changed them."""
        since = self.theirs[-1].turn + 1 if self.theirs else 0
        return " ".join(t.text for t in self.talks[since:] if t.seat != ME and t.text)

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
        said = [talk for talk in self.talks[since:] if talk.seat == ME]
        if any(talk.claim and talk.claim.kind is ClaimKind.FINAL_OFFER for talk in said):
            return True
        words = "\n".join(dict.fromkeys(talk.text[-_CHARACTERS_READ:] for talk in said[-8:]))
        return any(final_claims(Passage(words[-_CHARACTERS_READ:])))
