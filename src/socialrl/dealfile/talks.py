"""The `talks` section: the offers, claims and silences so far."""

from collections.abc import Sequence
from dataclasses import replace

from socialrl.deal import Issue, Outcome, Space, Value
from socialrl.dealfile.fields import (
    blame,
    choice,
    fields,
    find,
    items,
    setting,
    simplified,
    text,
)
from socialrl.dealfile.issues import SIDES
from socialrl.dealfile.model import ME, THEM, Deal
from socialrl.dealfile.slots import slot_meant, with_slots
from socialrl.files import Document
from socialrl.files.errors import InputError, errors_at
from socialrl.games import Claim, ClaimKind, Talk, Transcript
from socialrl.language.vocabulary import dated_slots, slot_start

_SILENCES = ("silence", "silent", "nothing", "no answer", "no reply")
_CLAIMS = {
    "final": ClaimKind.FINAL_OFFER,
    "final offer": ClaimKind.FINAL_OFFER,
    "limit": ClaimKind.LIMIT,
    "outside offer": ClaimKind.OUTSIDE_OFFER,
    "other offer": ClaimKind.OUTSIDE_OFFER,
}


def read_talks(section: Document, space: Space, earlier: Sequence[Talk] = ()) -> tuple[Talk, ...]:
    """The turns that follow `earlier`, whose offers supply any terms left out."""
    example = f"them: {{{space.names[0]}: ...}}"
    before = Transcript(earlier)
    for turn in items(section, example):
        given = fields(turn, (*SIDES, "claim", "priority"), example)
        speakers = [side for side in SIDES if side in given]
        if len(speakers) != 1:
            raise turn.error("should be one side's turn; start each with `- me:` or `- them:`")
        seat = SIDES.index(speakers[0])
        terms = read_terms(given[speakers[0]], seat, before, space)
        before.add(Talk(seat, terms, read_claim(given, space)))
    return tuple(before.talks[len(earlier) :])


def read_terms(document: Document, seat: int, before: Transcript, space: Space) -> Outcome | None:
    last = before.offers[-1].terms if before.offers else {}
    if document.data is None:
        raise document.error("is empty; give the terms offered, or `same`, or `silence`")
    if isinstance(document.data, str):
        if find(document.data, _SILENCES):
            return None
        if simplified(document.data) == "same":
            if same := before.position(seat):
                return same
            raise document.error("has no earlier offer by this side to repeat; give its terms")
        if len(space.issues) == 1:
            return {space.names[0]: _setting(document, space.issues[0], space, last)}
    given = fields(document, space.names, f"{space.names[0]}: ...")
    terms = dict(last)
    terms |= {
        i.name: _setting(given[i.name], i, space, last) for i in space.issues if i.name in given
    }
    if missing := [name for name in space.names if name not in terms]:
        raise document.error(
            f"leaves out {', '.join(missing)}; the first offer must give every issue a value"
        )
    return terms


def _setting(document: Document, issue: Issue, space: Space, last: Outcome) -> Value:
    """A meeting's time may be written in any way, and need not be among its slots."""
    if not dated_slots(space):
        return setting(document, issue)
    standing = slot_start(str(last[issue.name])) if last else None
    typed = text(document, "a day and a time")
    with blame(document):
        return slot_meant(typed, space, standing)


def read_claim(given: dict[str, Document], space: Space) -> Claim | None:
    if "priority" in given:
        if "claim" in given:
            raise given["priority"].error("a turn carries one claim; keep `claim` or `priority`")
        return Claim(ClaimKind.PRIORITY, choice(given["priority"], space.names))
    return Claim(_CLAIMS[choice(given["claim"], _CLAIMS)]) if "claim" in given else None


def continued(deal: Deal, talks: Sequence[Talk]) -> Deal:
    """Return the deal with more turns, each checked and with its terms written out in full."""
    before, every = Transcript(deal.talks), list(deal.talks)
    for index, talk in enumerate(talks):
        with errors_at(f"talks[{index}]"):
            if talk.seat not in (ME, THEM):
                raise InputError(f"the seat should be ME or THEM, not {talk.seat!r}")
            terms = {
                **(before.commitments[-1].terms if before.commitments else {}),
                **(talk.terms or {}),
            }
            if talk.terms:
                deal = with_slots(deal, [terms])
                deal.space.encode(terms)
        every.append(replace(talk, terms=terms if talk.terms else None))
        before.add(every[-1])
    return replace(deal, talks=tuple(every), opener=every[0].seat) if every else deal
