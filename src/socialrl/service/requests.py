"""What a program may ask. A request carries text and numbers: never a path, a model or code."""

import json
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, WrapValidator, model_validator

from socialrl.deal import Value
from socialrl.dealfile import ME, THEM, Deal, GroupDeal, PastOffer, Talk
from socialrl.dealfile.fields import blame, fields, items, setting
from socialrl.dealfile.groups import deal_or_group_from
from socialrl.dealfile.issues import SIDES
from socialrl.dealfile.messages import as_move, read_message
from socialrl.dealfile.talks import check_possible, read_claim, read_turn
from socialrl.files import Document, InputError, parse_yaml
from socialrl.games import Action, Transcript
from socialrl.guard import Guard, Verdict
from socialrl.language.reading.reader import MessageReading
from socialrl.service.encoding import as_document

MOST_TURNS = 1000
MOST_PAST_OFFERS = 50_000
MOST_CHARACTERS = 1_000_000
"""The limit on a deal's text, and on one message."""
_DEAL = Path("deal")  # names the deal in errors


def _should_be(wanted: str) -> WrapValidator:
    """Report one error for a union, where pydantic would give one for each of its members."""

    def validate(value: object, check: Any) -> object:
        try:
            return check(value)
        except ValidationError:
            raise ValueError(f"should be {wanted}") from None

    return WrapValidator(validate)


Text = Annotated[str, Field(max_length=MOST_CHARACTERS)]
Terms = dict[str, Annotated[Value, _should_be("a number, or the name of an option")]]
Offer = Annotated[
    Terms | Value, _should_be('terms such as {"price": 9200}, or a word such as "accept" or "same"')
]
Confirmed = Annotated[
    list[Annotated[float, Field(allow_inf_nan=False)]],
    Field(max_length=MOST_TURNS, description="Figures that were queried as typos, but are right."),
]
Seed = Annotated[int, Field(ge=0, lt=2**63, description="The same seed gives the same result.")]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, use_attribute_docstrings=True)


class Speech(Request):
    text: Text = ""
    """The message that goes with the move."""
    claim: Literal["final", "limit", "outside offer"] | None = None
    """A claim that the offer is final, is at the limit, or is beaten by an offer elsewhere."""
    priority: str | None = None
    """The issue that is said to matter most."""


class Turn(Speech):
    """One side's turn, as under `talks` in a deal file. Give either `me` or `them`."""

    me: Offer | None = None
    """My offer as issue → value, "same" for my last one again, or "silence" for none. Terms left
    out stay as in the offer before it. Other moves are "accept", "reject", "walk away" and
    "withdraw". With "message", the move is whatever `text` makes."""
    them: Offer | None = None
    """Their offer or other move, in the same way."""

    def as_written(self) -> dict[str, Any]:
        """Return the turn as a deal file would hold it, which is without its words."""
        given = self.model_dump(exclude={"text"}, exclude_none=True)
        words_alone = [side for side in SIDES if self.text and given.get(side) == "message"]
        return given | dict.fromkeys(words_alone, "silence")


class Move(Speech):
    """What my agent is about to send."""

    action: Literal["offer", "accept", "reject", "walk_away", "say"]
    terms: Terms | None = None
    """An offer's terms, as issue → value for every issue. An acceptance needs none."""

    def read(self, deal: Deal) -> Talk:
        """Return the move as a `Talk`. Invalid terms are kept, so that the guard can block them."""
        given = as_document(self.model_dump(include={"claim", "priority"}), "move")
        claims = {key: given.part(key) for key in given.data if given.data[key] is not None}
        return Talk(ME, self.terms, read_claim(claims, deal.space), self.text, Action(self.action))


class Precedent(Request):
    """An offer once made to a similar counterpart."""

    terms: Terms
    """The offer's terms, as issue → value for every issue."""
    accepted: bool


class WithTalks(Request):
    talks: list[Turn] = Field([], max_length=MOST_TURNS)
    """The turns since those that the deal itself holds, oldest first."""

    def read_talks(self, deal: Deal, *, reading_words: bool = False) -> list[Talk]:
        """Words are read turn by turn, since a later turn may accept or amend what they offer."""
        before = Transcript(deal.talks)
        written = as_document([turn.as_written() for turn in self.talks], "talks")
        for turn, document in zip(self.talks, items(written, ""), strict=True):
            talk = replace(read_turn(document, deal.space, before), text=turn.text)
            if reading_words:
                with blame(document):
                    talk = as_move(deal, talk, before)
                    check_possible(talk, before)
            before.add(talk)
        return before.talks[len(deal.talks) :]


class WithDraft(WithTalks):
    move: Move | None = None
    """What my agent is about to send. Give this or `text`."""
    text: Text | None = None
    """The words alone, in place of `move`. The move is taken to be whatever they make."""

    @model_validator(mode="after")
    def _has_one_draft(self) -> Self:
        if (self.move is None) == (self.text is None):
            raise ValueError("should have either `move` or `text`; a move's words go inside it")
        return self

    def check(self, guard: Guard, talks: list[Talk]) -> Verdict:
        if self.move:
            return guard.check(self.move.read(guard.deal), talks)
        return guard.check_text(self.text or "", talks)


class WithMessage(WithTalks):
    text: Text
    """A message, a pasted e-mail, or the text of an `.eml` file. Not a file's name."""
    speaker: Literal["them", "me"] = "them"
    """Who wrote it."""

    def read(self, deal: Deal, talks: list[Talk]) -> MessageReading:
        return read_message(deal, self.text, talks, ME if self.speaker == "me" else THEM)


class WithDeal(Request):
    deal: Annotated[
        Text | dict[str, Any],
        _should_be(f"a deal file's text of up to {MOST_CHARACTERS:,} characters, or its fields"),
    ]
    """The text of a deal file, or the same fields as an object. Not a file's name."""

    def read_deal(self) -> Deal | GroupDeal:
        return _read(self._source()).deal

    def read_guard(self) -> Guard:
        return _read(self._source()).guard

    def _source(self) -> str:
        return json.dumps(as_document(self.deal, "deal").data)


class PlanRequest(WithTalks, WithDeal):
    history: list[Precedent] = Field([], max_length=MOST_PAST_OFFERS)
    """Past offers to similar counterparts, which sharpen the guesses about this one."""
    seed: Seed = 0
    confirmed: Confirmed = []

    def read_history(self, deal: Deal) -> list[PastOffer]:
        offers = []
        for index, past in enumerate(self.history):
            document = as_document(past.terms, "history", index, "terms")
            given = fields(document, deal.space.names, f"{deal.space.names[0]}: ...")
            if missing := [name for name in deal.space.names if name not in given]:
                raise document.error(f"leaves out {', '.join(missing)}")
            terms = {issue.name: setting(given[issue.name], issue) for issue in deal.space.issues}
            offers.append(PastOffer(terms, past.accepted))
        return offers


class GuardRequest(WithDraft, WithDeal):
    pass


class ReadRequest(WithMessage, WithDeal):
    pass


@dataclass(frozen=True)
class _ParsedDeal:
    deal: Deal | GroupDeal

    @cached_property
    def guard(self) -> Guard:
        return Guard(self.deal)


@lru_cache(maxsize=32)
def _read(source: str) -> _ParsedDeal:
    """This is cached, because an agent resends its deal with every move, and parsing is slow."""
    deal = json.loads(source)
    if isinstance(deal, dict):
        return _ParsedDeal(deal_or_group_from(Document(_DEAL, deal)))
    if ":" not in deal:
        raise InputError("deal: should be what a deal file holds, not its name: no file is opened")
    return _ParsedDeal(deal_or_group_from(parse_yaml(deal, _DEAL)))
