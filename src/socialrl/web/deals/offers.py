"""Packages and turns, as a form takes them and as a page shows them."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from socialrl.deal import DateIssue, Issue, NamedIssue, Outcome, Value
from socialrl.dealfile import ME, THEM, Deal, Talk
from socialrl.dealfile.fields import parse_setting
from socialrl.dealfile.issues import SIDES
from socialrl.dealfile.slots import slot_meant, why_ruled_out
from socialrl.dealfile.talks import move_word
from socialrl.games import Action, ClaimKind
from socialrl.language.packages import amount, term_words
from socialrl.web.deals.forms import WHOLE_FORM, Answers, Field, Form, FormError, Group
from socialrl.web.deals.inputs import shown

_CLAIMS = {
    ClaimKind.FINAL_OFFER: ("final", "This is final"),
    ClaimKind.LIMIT: ("limit", "This is as far as I can go"),
    ClaimKind.OUTSIDE_OFFER: ("outside offer", "I have a better offer elsewhere"),
}
_DEEDS = {
    "accept": "accepted",
    "reject": "said no",
    "walk away": "walked away",
    "withdraw": "withdrew the offer",
    "silence": "did not answer",
}
_WHO = {"them": "They offered", "me": "I offered"}


def package_fields(deal: Deal, terms: Outcome | None) -> list[Field]:
    return [_term_field(deal, issue, (terms or {}).get(issue.name)) for issue in deal.space.issues]


def package_in(answers: Answers, deal: Deal) -> dict[str, Value]:
    return {name: answers[f"term.{name}"] for name in deal.space.names}


def as_typed(deal: Deal, terms: Outcome | None) -> dict[str, str]:
    return {field.name: field.value for field in package_fields(deal, terms)}


def starting_points(deal: Deal, advised: Outcome | None) -> dict[str, Outcome | None]:
    """Return each side's initial form values. With one issue, their field starts empty."""
    last = deal.transcript.position
    several = len(deal.space.issues) > 1
    return {"me": advised or last(ME), "them": last(THEM) if several else None}


def form(deal: Deal, advised: Outcome | None = None) -> Form:
    seats = [offer.seat for offer in deal.transcript.offers]
    side = SIDES[1 - seats[-1] if seats else deal.opener]
    claims = {"": "Nothing"} | dict(_CLAIMS.values())
    if len(deal.space.issues) > 1:
        claims |= {f"priority:{name}": _priority(name) for name in deal.space.names}
    fields = [
        Field("by", "Whose offer", value=side, kind="radios", options=_WHO),
        *package_fields(deal, starting_points(deal, advised)[side]),
        Field("claim", "Said with it", required=False, kind="select", options=claims),
    ]
    return Form([Group("", fields)])


def typed_turn(deal: Deal, typed: Mapping[str, str]) -> dict[str, Any]:
    if "silence" in typed:
        return {"them": "silence"}
    if "move" in typed:
        side, _, move = typed["move"].partition(":")
        if side not in SIDES or move not in _DEEDS:
            raise FormError({WHOLE_FORM: "choose one of the buttons"})
        return {side: move}
    answers = form(deal).answers(typed)
    kind, _, issue = (answers["claim"] or "").partition(":")
    claim = {"priority": issue} if issue else {"claim": kind} if kind else {}
    return {answers["by"]: package_in(answers, deal)} | claim


def deed(talk: Talk) -> str:
    """Say what a turn did, in words that follow "You" or "They"."""
    return "offered" if talk.terms and talk.action != Action.ACCEPT else _DEEDS[move_word(talk)]


def endings(deal: Deal) -> dict[str, str]:
    """Return the label of each ending that could come next, by `side:move`."""
    position, found = deal.transcript.position, {}
    if position(THEM):
        found["me:accept"] = "I accepted their offer"
    if position(ME):
        found["them:accept"] = "They accepted my offer"
    found |= {"me:walk away": "I walked away", "them:walk away": "They walked away"}
    if position(ME):
        found["me:withdraw"] = "I withdrew my offer"
    return found | ({"them:withdraw": "They withdrew their offer"} if position(THEM) else {})


def claim_in_words(talk: Talk) -> str:
    if talk.claim is None:
        return ""
    kind = talk.claim.kind
    return _CLAIMS[kind][1] if kind in _CLAIMS else _priority(str(talk.claim.issue))


def in_words(deal: Deal, terms: Outcome) -> dict[str, str]:
    return {
        i.name: term_words(i, terms[i.name], deal.unit)
        for i in deal.space.issues
        if i.name in terms
    }


def against_limit(deal: Deal, terms: Outcome) -> tuple[bool, str]:
    """Return whether the terms are within my limit, and a phrase that says by how much."""
    point = deal.space.encode(terms)
    gain, within = float(deal.my_gains(point)), bool(deal.me.tolerates(deal.me.utility(point)))
    if not np.isfinite(gain):
        return False, f"It {why_ruled_out(deal, terms)}"
    if within and amount(gain, "") == "0":
        return True, "As good as no deal"
    return within, f"{amount(abs(gain), deal.unit)} {'better' if within else 'worse'} than no deal"


def with_unit(label: str, issue: Issue) -> str:
    return f"{label} ({issue.unit})" if issue.unit else label


def _priority(issue: str) -> str:
    return f"What matters most is {issue}"


def _term_field(deal: Deal, issue: Issue, value: Value | None) -> Field:
    name, label = f"term.{issue.name}", with_unit(issue.name[:1].upper() + issue.name[1:], issue)
    typed = "" if value is None else value if isinstance(value, str) else shown(value)
    read = partial(parse_setting, issue=issue)
    if not isinstance(issue, NamedIssue):
        return Field(
            name, label, read, value=typed, kind="date" if isinstance(issue, DateIssue) else "text"
        )
    options = {option: option for option in issue.options}
    if deal.meeting:
        hint = f"Such as Tuesday at 2pm, in {deal.meeting.timezone.key}."
        return Field(
            name, label, partial(slot_meant, space=deal.space), hint, typed, options=options
        )
    return Field(name, label, read, value=typed, kind="select", options={"": "Choose…"} | options)
