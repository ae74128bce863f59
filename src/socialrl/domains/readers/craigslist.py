"""The Craigslist corpus (He et al. 2018), as event logs and as labelled utterances.

The corpus gives nobody a limit. The buyer's is taken to be the listing price and the seller's the
buyer's target, so that the zone of agreement is the corridor that the SocialRL paper scores in.
"""

import hashlib
from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field, FiniteFloat, model_validator

from socialrl.deal import Outcome, Rules
from socialrl.domains import builders
from socialrl.domains.readers.human_game import HumanGame, Turn
from socialrl.files import Document
from socialrl.games import Action, Move

_ROLES = ("buyer", "seller")
_ACTIONS = {
    "offer": Action.OFFER,
    "accept": Action.ACCEPT,
    "reject": Action.REJECT,
    "quit": Action.WALK_AWAY,
}

_Role = Literal["buyer", "seller"]
_Agent = Annotated[int, Field(ge=0, le=1)]
_Price = Annotated[float, Field(ge=builders.CENT, le=1e12)]


class _Priced(BaseModel):
    price: FiniteFloat | None = None


class _Event(BaseModel):
    agent: _Agent
    action: Literal["message", "offer", "accept", "reject", "quit", "None"]
    data: str | _Priced | None = None
    metadata: _Priced | None = None


class _Item(BaseModel):
    title: str = Field(alias="Title")
    price: _Price = Field(alias="Price")


class _Personal(BaseModel):
    role: _Role = Field(alias="Role")
    target: _Price = Field(alias="Target")


class _Knowledge(BaseModel):
    item: _Item
    personal: _Personal


class _Setting(BaseModel):
    kbs: tuple[_Knowledge, _Knowledge]


class _Result(BaseModel):
    reward: int | None = None
    offer: _Priced | None = None


class _LoggedGame(BaseModel):
    scenario: _Setting
    events: list[_Event]
    outcome: Annotated[_Result, BeforeValidator(lambda result: result or {})]


class _Agents(BaseModel):
    roles: tuple[_Role, _Role] = Field(alias="Role")
    targets: tuple[_Price, _Price] = Field(alias="Target")


class _Items(BaseModel):
    titles: tuple[str, str] = Field(alias="Title")
    prices: tuple[_Price, _Price] = Field(alias="Price")


class _Labels(BaseModel):
    intent: list[str]
    price: list[FiniteFloat]


class _LabelledGame(BaseModel):
    agent_info: _Agents
    items: _Items
    agent_turn: list[_Agent]
    utterance: list[str]
    dialogue_acts: _Labels

    @model_validator(mode="after")
    def _labels_every_turn(self) -> Self:
        acts = self.dialogue_acts
        if not len(self.agent_turn) == len(self.utterance) == len(acts.intent) == len(acts.price):
            raise ValueError("agent_turn, utterance and dialogue_acts differ in length")
        return self


def read_logged_game(record: Document, _id: str) -> HumanGame:
    game = record.validate(_LoggedGame)
    sides = game.scenario.kbs
    seats = _seats([side.personal.role for side in sides], record)
    buyer = sides[seats.index(0)]
    turns = [(seats[e.agent], _logged_move(e)) for e in game.events if e.action != "None"]
    deal = None
    if game.outcome.reward == 1:
        if game.outcome.offer is None or game.outcome.offer.price is None:
            raise record.error("is a deal, but has no price", "outcome")
        deal = {"price": game.outcome.offer.price}
    return _game(buyer.item.title, buyer.item.price, buyer.personal.target, turns, deal)


def read_labelled_game(record: Document, _id: str) -> HumanGame:
    game = record.validate(_LabelledGame)
    seats = _seats(game.agent_info.roles, record)
    labels = game.dialogue_acts
    turns: list[Turn] = []
    offered = deal = None
    for agent, text, intent, price in zip(
        game.agent_turn, game.utterance, labels.intent, labels.price, strict=True
    ):
        move = Move(_ACTIONS.get(intent, Action.SAY), _at_price(price), text)
        if move.action is Action.OFFER:
            offered = move.outcome
        elif move.action is Action.ACCEPT:
            deal = offered
        if text or move.action is not Action.SAY:
            turns.append((seats[agent], move))
    buyer = seats.index(0)
    title, listed = game.items.titles[buyer], game.items.prices[buyer]
    target = game.agent_info.targets[buyer]
    return _game(title, listed, target, turns, deal, ending_known=any(labels.intent))


def _seats(roles: Sequence[str], record: Document) -> list[int]:
    if set(roles) != set(_ROLES):
        raise record.error("needs one buyer and one seller")
    return [_ROLES.index(role) for role in roles]


def _logged_move(event: _Event) -> Move:
    priced = event.data if isinstance(event.data, _Priced) else event.metadata
    outcome = _at_price(priced.price) if priced else None
    text = event.data if isinstance(event.data, str) else ""
    return Move(_ACTIONS.get(event.action, Action.SAY), outcome, text)


def _at_price(price: float | None) -> Outcome | None:
    return None if price is None or price < 0 else {"price": price}


def _game(
    title: str,
    listed: float,
    target: float,
    turns: Sequence[Turn],
    deal: Outcome | None,
    *,
    ending_known: bool = True,
) -> HumanGame:
    # Only one of the two formats has the posting's number, and a split must hold across both.
    listing = hashlib.sha256(" ".join([*title.split(), str(listed)]).encode()).hexdigest()[:10]
    logged = [
        (s, Move(m.action, deal, m.text) if m.action is Action.ACCEPT else m) for s, m in turns
    ]
    scenario = builders.sale(
        f"{listing}/{target:.15g}",
        "craigslist",
        (builders.buyer(listed, target=target), builders.seller(target)),
        highest=listed,
        rules=Rules(opener=1, opening={"price": listed}),
        description=f"{title}, listed at {listed:.2f}.",
    )
    return HumanGame(
        scenario,
        tuple(logged),
        deal,
        walked_away=deal is None and any(move.action is Action.WALK_AWAY for _, move in turns),
        listing=listing,
        ending_known=ending_known,
    )
