"""The delegate over JSON and MCP. The caller keeps the state, and passes it with each step."""

import json
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from socialrl.dealfile import GroupDeal
from socialrl.delegate.negotiation import Negotiation
from socialrl.delegate.state import State, Turn, read_state
from socialrl.files import Document, InputError
from socialrl.service.encoding import REQUEST
from socialrl.service.requests import Offer, Request, Text, WithDeal


class Approval(Request):
    """A person's decision. With neither field, the proposal is approved."""

    reading: Offer | None = None
    """What their message means: terms, or "accept", "reject", "walk away" or "nothing"."""
    move: Offer | None = None
    """My move in place of the proposal, in the same way."""


class DelegateRequest(WithDeal):
    state: dict[str, Any] | None = None
    """The `state` of the last answer. Leave it out to start."""
    message: Text | None = None
    """Their message, as text or the content of an .eml file."""
    id: Annotated[str, Field(max_length=1000)] | None = None
    """Tells apart two messages that have the same words."""
    approve: Approval | None = None
    may_accept: bool = False
    """At the start, standing permission to close the deal."""
    signature: Text = ""
    """At the start, text to put under each reply."""


@dataclass(frozen=True, kw_only=True)
class Step(Turn):
    state: dict[str, Any]
    """Store it before you send the reply, and pass it with the next call. It is private."""


def step(request: DelegateRequest) -> Step:
    deal = request.read_deal()
    if isinstance(deal, GroupDeal):
        raise InputError("deal: describes a group, and the delegate talks with one other side")
    if request.approve and (request.message is not None or request.state is None):
        raise InputError("approve: goes with a `state`, and without a `message`")
    if request.state is not None and (request.may_accept or request.signature):
        raise InputError("`may_accept` and `signature` are given at the start, with no `state`")
    if request.state is None:
        state = State(may_accept=request.may_accept, signature=request.signature)
        Negotiation(deal, state).start(writes=request.message is None)
    else:
        state = read_state(Document(REQUEST, request.state, place=("state",)))
    talks, turn = Negotiation(deal, state), state.latest
    if request.approve:
        turn = talks.approve(reading=request.approve.reading, move=request.approve.move)
    elif request.message is not None:
        turn = talks.receive(request.message, request.id)
    return Step(**vars(turn), state=json.loads(state.model_dump_json()))
