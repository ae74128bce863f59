"""The `talks` section: the offers, claims, silences and endings so far."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from socialrl.deal import Issue, NamedIssue, Outcome, Space, Value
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
from socialrl.games import Action, Claim, ClaimKind, Talk, Transcript
from socialrl.language.vocabulary import dated_slots, slot_start

_SILENCES = ("silence", "silent", "nothing", "no answer", "no reply")
_SPELLINGS = {
    "accept": "accept, accepts, accepted, agree, agrees, agreed, deal, yes, ok, okay, signed",
    "reject": "reject, rejects, rejected, refuse, refuses, refused, no, "
    "decline, declines, declined",
    "walk away": "walk away, walks away, walked away, walkaway, walk, walks, walked, leave, "
    "leaves, left, quit, quits, no deal, pull out, pulls out, pulled out",
    "withdraw": "withdraw, withdraws, withdrew, withdrawn, withdrawal, retract, retracts, "
    "retracted, rescind, rescinds, rescinded, revoke, revokes, revoked, pulled",
}
_MOVES = {word: move for move, words in _SPELLINGS.items() for word in words.split(", ")}
_ACTIONS = {"accept": Action.ACCEPT, "reject": Action.REJECT, "walk away": Action.WALK_AWAY}
_OFFER = re.compile(r"^offer | (?:(?:the|my|our|their) )?offer$|[.!]+$")
_CLAIMS = {
    "final": ClaimKind.FINAL_OFFER,
    "final offer": ClaimKind.FINAL_OFFER,
    "limit": ClaimKind.LIMIT,
    "outside offer": ClaimKind.OUTSIDE_OFFER,
    "other offer": ClaimKind.OUTSIDE_OFFER,
}


def read_talks(section: Document, space: Space, earlier: Sequence[Talk] = ()) -> tuple[Talk, ...]:
    """The turns that follow `earlier`, whose offers supply any terms left out."""
    before = Transcript(earlier)
    for turn in items(section, _example(space)):
        before.add(read_turn(turn, space, before))
    return tuple(before.talks[len(earlier) :])


def read_turn(turn: Document, space: Space, before: Transcript) -> Talk:
    given = fields(turn, (*SIDES, "claim", "priority"), _example(space))
    speakers = [side for side in SIDES if side in given]
    if len(speakers) != 1:
        raise turn.error("should be one side's turn; start each with `- me:` or `- them:`")
    seat, said, claim = SIDES.index(speakers[0]), given[speakers[0]], read_claim(given, space)
    if (move := _move_named(said, space)) is None:
        return Talk(seat, read_terms(said, seat, before, space), claim)
    talk = Talk(seat, None, claim, action=_ACTIONS.get(move), withdraws=move == "withdraw")
    with blame(said):
        check_possible(talk, before)
    return talk


def read_typed_turn(name: str, typed: Outcome | Value, seat: int, deal: Deal) -> Talk:
    """Read a next turn that a person gave: terms, `price=7400, years=2`, or a word."""
    data: object = (
        {k: f"{v}" for k, v in typed.items()} if isinstance(typed, Mapping) else f"{typed}"
    )
    if isinstance(typed, str) and "=" in typed:
        pairs = (pair.partition("=") for pair in re.split(r"[,;](?=[^,;=]+=)", typed))
        data = {issue.strip(): value.strip() for issue, _, value in pairs}
    return read_turn(Document(Path(name), {SIDES[seat]: data}), deal.space, deal.transcript)


def move_word(talk: Talk) -> str:
    """Return the word that a deal file has for a turn that makes no offer."""
    words = {action: word for word, action in _ACTIONS.items()}
    return "withdraw" if talk.withdraws else words.get(talk.action or Action.SAY, "silence")


def check_possible(talk: Talk, before: Transcript) -> None:
    """Refuse to accept or to withdraw an offer that is not on the table."""
    if talk.action == Action.ACCEPT:
        standing, whose = before.standing(talk.seat), "theirs" if talk.seat == ME else "yours"
        if standing is None:
            raise InputError(f"accepts, but no offer of {whose} is on the table; log that first")
        if before.terms_of(talk) != standing:
            raise InputError(
                f"accepts terms other than the last offer of {whose}; log them as an offer"
            )
    if talk.withdraws and talk.seat == ME and before.position(ME) is None:
        raise InputError(
            "withdraws, but no offer of yours is on the table; to end the talks, walk away"
        )


def _example(space: Space) -> str:
    return f"them: {{{space.names[0]}: ...}}"


def _move_named(document: Document, space: Space) -> str | None:
    """An option that happens to be called `yes` or `no` is still an offer."""
    typed, [issue, *others] = document.data, space.issues
    if not isinstance(typed, str):
        return None
    if not others and isinstance(issue, NamedIssue) and find(typed, issue.options):
        return None
    word = _OFFER.sub("", simplified(typed))
    if word not in _MOVES and (close := get_close_matches(word[:100], _SPELLINGS, 1, 0.8)):
        raise document.error(f"is not known here; did you mean `{close[0]}`?")
    return _MOVES.get(word)


def read_terms(document: Document, seat: int, before: Transcript, space: Space) -> Outcome | None:
    last = before.offers[-1].terms if before.offers else {}
    if document.data is None:
        raise document.error("is empty; give the terms offered, or `same`, or `silence`")
    if isinstance(document.data, str):
        if find(document.data, _SILENCES):
            return None
        if simplified(document.data) == "same":
            if own := [each.terms for each in before.commitments if each.seat == seat]:
                return own[-1]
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
    before = Transcript(deal.talks)
    for index, talk in enumerate(talks):
        with errors_at(f"talks[{index}]"):
            deal, talk = in_full(deal, talk, before)
        before.add(talk)
    return with_talks(deal, before.talks)


def in_full(deal: Deal, talk: Talk, before: Transcript) -> tuple[Deal, Talk]:
    """Check a turn and write out its terms. A meeting gains the time that the turn offers."""
    if talk.seat not in (ME, THEM):
        raise InputError(f"the seat should be ME or THEM, not {talk.seat!r}")
    if not talk.terms:
        return deal, replace(talk, terms=None)
    terms = {**(before.commitments[-1].terms if before.commitments else {}), **talk.terms}
    deal = with_slots(deal, [terms])
    deal.space.encode(terms)
    return deal, replace(talk, terms=terms)


def with_talks(deal: Deal, talks: Sequence[Talk]) -> Deal:
    return replace(deal, talks=tuple(talks), opener=talks[0].seat) if talks else deal
