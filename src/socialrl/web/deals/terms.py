"""Adding a term to a deal, and taking one out, wherever the file names a package."""

from collections.abc import Iterator

from socialrl.deal import NamedIssue, Value
from socialrl.dealfile import THEM, Deal
from socialrl.dealfile.fields import find
from socialrl.dealfile.issues import SIDES
from socialrl.files import InputError
from socialrl.web.deals.drafts import Draft, Place
from socialrl.web.deals.forms import FormError
from socialrl.web.deals.new_term import Term

_LIMITS: list[Place] = [
    (*place, *rest)
    for place in (("walk_away", "me"), ("walk_away", "them"), ("time", "after that"))
    for rest in ((), ("otherwise",))
]


def add(draft: Draft, deal: Deal, term: Term) -> None:
    if deal.meeting or find(term.name, deal.space.names):
        cause = "a meeting has no terms but its time" if deal.meeting else "is a term already"
        raise FormError({"name": cause})
    # A fixed worth cannot follow the new term, so the term must add nothing where it stands now.
    if "min" in term.issue and any(draft.get(*place, "worth") for place in _LIMITS):
        is_date = isinstance(term.now, str)
        if term.now != (term.issue["min"] if is_date else 0):
            fix = "should be the earlier date" if is_date else "count from 0, as in extra months"
            raise FormError({"now": f"{fix}: a walk-away point here is a fixed worth"})
    draft.put(("issues", term.name), term.issue)
    for place in _packages(draft, deal):
        draft.put((*place, term.name), term.now)


def remove(draft: Draft, name: str) -> None:
    """Remove a term. If a formula uses it, it becomes an assumption, fixed as it was offered."""
    deal = draft.deal()
    settled = _settled(draft, deal, name)
    for place in _packages(draft, deal):
        draft.put((*place, name), None)
    for turn in range(len(deal.talks)):
        if find(draft.get("talks", turn, "priority") or "", [name]):
            draft.put(("talks", turn, "priority"), None)
    draft.put(("issues", name), None)
    if isinstance(draft.get("must_have"), dict):
        draft.put(("must_have", name), None)
    if settled is not None and not _is_deal(draft):
        draft.put(("let", name), settled)
    if not _is_deal(draft):
        raise InputError(
            f"the deal cannot do without {name}. Either a formula or a must-have uses it, or no "
            "other term matters to one of you. Change that first"
        )


def _settled(draft: Draft, deal: Deal, name: str) -> Value | None:
    """Return the term as they last offered it, or else as in my alternative."""
    issue = deal.space.issues[deal.space.names.index(name)]
    if isinstance(issue, NamedIssue):
        return None  # an assumption cannot be a choice
    if offered := deal.transcript.position(THEM):
        return offered[name]
    mine = draft.get("walk_away", "me", name)
    return mine if isinstance(mine, str) else issue.decode(issue.low)


def _is_deal(draft: Draft) -> bool:
    try:
        draft.deal()
    except InputError:
        return False
    return True


def _packages(draft: Draft, deal: Deal) -> Iterator[Place]:
    """Expand each package in the file to a mapping of all its terms, and yield its place."""
    for turn, talk in enumerate(deal.talks):
        place: Place = ("talks", turn, SIDES[talk.seat])
        if talk.terms:
            draft.put(place, talk.terms)
            yield place
    for place in _LIMITS:
        if isinstance(held := draft.get(*place), str | list):
            draft.put(place, {deal.space.names[0]: held})
        if held is not None and draft.get(*place, "worth") is None:
            yield place
