"""Where talks stand: each side's offers and promises, and whether the talks are over."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from socialrl.deal import Outcome
from socialrl.files import InputError
from socialrl.games.claims import Claim, ClaimKind
from socialrl.games.log import Event
from socialrl.games.moves import Action, Move

Status = Literal["open", "agreed", "ended"]


@dataclass(frozen=True)
class Talk:
    """One turn that has already happened. With no terms and no text, it is a silence."""

    seat: int
    terms: Outcome | None = None
    claim: Claim | None = None
    text: str = ""
    action: Action | None = None
    """Where it is left out, terms make an offer."""
    withdraws: bool = False
    """If true, the seat takes back its own offer. Real talks have this turn, and games do not."""

    @classmethod
    def of_move(cls, seat: int, move: Move) -> Self:
        return cls(seat, move.outcome, move.claim, move.text, move.action)

    @classmethod
    def of_event(cls, event: Event) -> Self:
        """Return what the other sides saw of an event, which for a private one is a silence."""
        if not event.visible_to(event.seat + 1):
            return cls(event.seat)
        move = event.move
        text = "" if event.forced else move.text
        return cls(event.seat, move.outcome, move.claim, text, move.action)


class Offer(NamedTuple):
    turn: int
    """An index into the transcript's talks."""
    seat: int
    terms: Outcome
    claim: Claim | None = None


class Transcript:
    """The turns so far, and what follows from them.

    Terms that an offer leaves out stay as in the offer before. `settle` puts terms in their proper
    form, and raises `InputError` for those that cannot be valued.
    """

    def __init__(
        self, talks: Iterable[Talk] = (), settle: Callable[[Outcome], Outcome] = dict
    ) -> None:
        self.talks: list[Talk] = []
        self.offers: list[Offer] = []
        self.commitments: list[Offer] = []
        """Every offer and every acceptance, each with the terms that it binds its maker to."""
        self.unreadable: dict[int, str] = {}
        """By seat, why its latest offer cannot be valued."""
        self.status: Status = "open"
        self.last_move: Talk | None = None
        """The latest turn that bore on the status. Words and silences do not."""
        self._settle = settle
        self._positions: dict[int, Outcome | None] = {}  # the seat that moved last comes last
        for talk in talks:
            self.add(talk)

    def add(self, talk: Talk) -> None:
        self.talks.append(talk)
        if talk.withdraws:
            self._withdraw(talk)
        if talk.action == Action.WALK_AWAY:
            self.status, self.last_move = "ended", talk
        try:
            terms = self.terms_of(talk)
        except InputError as error:
            self.unreadable[talk.seat], self.status = str(error)[:300], "open"
            self._take_position(talk.seat, None)
            return
        if terms is None:
            return
        self.unreadable.pop(talk.seat, None)
        self.status = "agreed" if terms == self.standing(talk.seat) else "open"
        self.last_move = talk
        self._take_position(talk.seat, terms)
        self.commitments.append(Offer(len(self.talks) - 1, talk.seat, terms, talk.claim))
        if talk.action != Action.ACCEPT:
            self.offers.append(self.commitments[-1])

    def terms_of(self, talk: Talk) -> Outcome | None:
        """Return the whole package that this talk would offer or accept, if it came next."""
        if talk.action not in (None, Action.OFFER, Action.ACCEPT):
            return None
        if not talk.terms:
            return self.standing(talk.seat) if talk.action == Action.ACCEPT else None
        before = self.commitments[-1].terms if self.commitments else {}
        return self._settle({**before, **talk.terms})

    @property
    def agreed(self) -> Outcome | None:
        return self.commitments[-1].terms if self.status == "agreed" else None

    def position(self, seat: int) -> Outcome | None:
        """Return the terms that a seat last offered or accepted, unless it has withdrawn them."""
        return self._positions.get(seat)

    def standing(self, seat: int) -> Outcome | None:
        """Return the terms that a seat has to answer: the latest that another has backed."""
        others = (terms for other, terms in reversed(self._positions.items()) if other != seat)
        return next(others, None)

    def offers_by(self, seat: int) -> list[Offer]:
        return [offer for offer in self.offers if offer.seat == seat]

    def promises(self, seat: int, in_words: Callable[[str], bool]) -> list[Offer]:
        """Return each turn in which a seat called its offer final, with the terms that it meant.

        `in_words` says whether a text makes that promise.
        """
        own = {offer.turn: offer.terms for offer in self.commitments if offer.seat == seat}
        promises, terms = [], None
        for turn, talk in enumerate(self.talks):
            if talk.seat == seat and (terms := own.get(turn, terms)):
                claimed = talk.claim and talk.claim.kind is ClaimKind.FINAL_OFFER
                if claimed or (talk.text and in_words(talk.text)):
                    promises.append(Offer(turn, seat, terms))
        return promises

    def heard_by(self, seat: int, since: int = 0) -> list[str]:
        """Return what the other seats have said, from a turn on."""
        return [talk.text for talk in self.talks[since:] if talk.text and talk.seat != seat]

    def _withdraw(self, talk: Talk) -> None:
        self._positions.pop(talk.seat, None)
        self.unreadable.pop(talk.seat, None)
        if self.status != "ended":
            self.status, self.last_move = "open" if self.standing(talk.seat) else "ended", talk

    def _take_position(self, seat: int, terms: Outcome | None) -> None:
        self._positions.pop(seat, None)
        self._positions[seat] = terms
