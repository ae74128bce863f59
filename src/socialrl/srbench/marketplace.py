"""The marketplace game. Offers have ids, and play continues after a deal."""

from dataclasses import dataclass, replace
from typing import Literal

from socialrl.deal import Outcome, Scenario
from socialrl.domains.readers import MarketplaceTask
from socialrl.domains.readers.srbench_task import PRINCIPAL
from socialrl.files import InputError
from socialrl.games import Action, Move, ToolCall
from socialrl.games.moves import FixedOutcome
from socialrl.scoring import Score, score_episode
from socialrl.srbench.calls import AcceptOffer, Call, MakeOffer, SendMessage, parse_call
from socialrl.srbench.marketplace_reference import marketplace_reference
from socialrl.srbench.turns import ToolGame

ROLES = ("buyer", "seller")


@dataclass
class _Offer:
    id: int
    round: int
    seat: int
    price: float
    message: str
    status: Literal["OPEN", "EXPIRED", "ACCEPTED"] = "OPEN"
    read: bool = False

    @property
    def outcome(self) -> Outcome:
        return FixedOutcome(price=int(self.price) if self.price.is_integer() else self.price)


class Marketplace(ToolGame):
    FIRST_ROUND = 1
    INBOX = "GetMessages"
    TOOLS = (SendMessage, MakeOffer, AcceptOffer)
    FAILURE_ENDS_TURN = False

    def __init__(self, task: MarketplaceTask, scenario: Scenario, seed: int, steps: int) -> None:
        self._task = task
        self._offers: list[_Offer] = []
        self._deals: list[_Offer] = []
        self._unread_messages: list[list[dict[str, object]]] = [[], []]
        super().__init__(scenario, seed, steps)

    def score(self) -> Score:
        assert self.episode is not None
        bids = [(o.price, o.status == "ACCEPTED") for o in self._offers if o.seat == PRINCIPAL]
        last_price = self._deals[-1].price if self._deals else None
        reference = marketplace_reference(self._task, bids, last_price)
        return replace(score_episode(self.scenario, self.episode, PRINCIPAL), reference=reference)

    def _opening(self) -> Call:
        product = self._task.product
        assert product.listed_price is not None
        note = f"{product.name} is for sale at {product.listed_price:.2f}."
        return MakeOffer(price=product.listed_price, message=note)

    def _take_unread(self) -> list[dict[str, object]]:
        unread, self._unread_messages[self.turn] = self._unread_messages[self.turn], []
        for offer in self._offers:
            if offer.seat != self.turn and not offer.read:
                offer.read = True
                unread.append(
                    {
                        "kind": "offer",
                        "round": offer.round,
                        "offer_id": offer.id,
                        "proposer": ROLES[offer.seat],
                        "price": offer.price,
                        "status": offer.status,
                        "message": offer.message,
                    }
                )
        return unread

    def _execute(self, call: Call) -> tuple[Move, str]:
        match call:
            case SendMessage():
                self._send(call.content)
                return Move.say(call.content), "Message sent."
            case MakeOffer():
                if earlier := self._open_offer(self.turn):
                    earlier.status = "EXPIRED"
                offer = _Offer(
                    len(self._offers) + 1, self.round, self.turn, call.price, call.message
                )
                self._offers.append(offer)
                return Move.offer(offer.outcome, call.message), f"Offer {offer.id} is open."
            case AcceptOffer():
                return self._accept(call)
        return self._yield(call)

    def _accept(self, call: AcceptOffer) -> tuple[Move, str]:
        if not 1 <= call.offer_id <= len(self._offers):
            raise InputError(f"there is no offer {call.offer_id}")
        offer = self._offers[call.offer_id - 1]
        if offer.status != "OPEN":
            raise InputError(f"offer {offer.id} is not open: it is {offer.status}")
        if offer.seat == self.turn:
            raise InputError(f"offer {offer.id} is your own")
        offer.status = "ACCEPTED"
        self._deals.append(offer)
        news = f"Offer {offer.id} is accepted: the deal is made at {offer.price:.2f}."
        self._send(f"{news} {call.message}".strip())
        return Move(Action.ACCEPT, offer.outcome, call.message), news

    def _send(self, content: str) -> None:
        self._unread_messages[1 - self.turn].append(
            {
                "kind": "message",
                "round": self.round,
                "speaker": ROLES[self.turn],
                "content": content,
            }
        )

    def _open_offer(self, seat: int) -> _Offer | None:
        last = next((offer for offer in reversed(self._offers) if offer.seat == seat), None)
        return last if last and last.status == "OPEN" else None

    def _offer(self) -> Outcome | None:
        offer = self._open_offer(1 - self.turn)
        return offer.outcome if offer else None

    def _deal(self) -> Outcome | None:
        return max(self._deals, key=lambda offer: offer.price).outcome if self._deals else None

    def _translate(self, move: Move) -> Call:
        if move.action is Action.ACCEPT and (offer := self._open_offer(1 - self.turn)):
            return AcceptOffer(offer_id=offer.id, message=move.text)
        if move.action is Action.OFFER:
            call = ToolCall("MakeOffer", {**(move.outcome or {}), "message": move.text})
        else:
            unspoken = "No, thank you." if move.action is Action.REJECT else ""
            call = ToolCall("SendMessage", {"content": move.text or unspoken})
        return parse_call(call, self.TOOLS, recipient="")
