"""Adding a term to a deal, and taking one out, wherever the file names a package."""

from collections.abc import Iterator

from socialrl.dealfile import Deal
from socialrl.dealfile.dates import DATE
from socialrl.dealfile.fields import find
from socialrl.dealfile.issues import SIDES
from socialrl.files import parse_number
from socialrl.web.deals import offers
from socialrl.web.deals.drafts import Draft, Place
from socialrl.web.deals.forms import Answers, Field, Form, FormError, Group, field_errors
from socialrl.web.deals.inputs import day, line, quantity
from socialrl.web.deals.presets.common import optional

_LIMITS = [("walk_away", side, *rest) for side in SIDES for rest in ((), ("otherwise",))]
_NOW = "In the offers so far and both walk-away points: a number, a date, or a choice such as no."
UNIT_HINT = "Such as days, % or USD per seat."
_FAR = "Another number or date, or choices with commas."
_WORTH = "The worth of 1 more, of a day later, or of another choice."
_NOTE = "A cost is negative. Their figure may be a range, such as -300 to -100."
FORM = Form(
    [
        Group(
            "The term",
            [
                Field("name", "Name", line, "Such as warranty months."),
                Field("now", "Where it stands now", line, _NOW),
                Field("far", "Where it could go", line, _FAR),
                optional("unit", "Counted in", line, UNIT_HINT),
            ],
        ),
        Group(
            "What a change is worth",
            [
                Field("me", "Worth to you", quantity, _WORTH),
                optional("them", "Worth to them", quantity, "The same, from their side."),
            ],
            _NOTE,
        ),
    ]
)


def add(draft: Draft, deal: Deal, answers: Answers) -> None:
    name, now = answers["name"], answers["now"]
    if deal.meeting or find(name, deal.space.names):
        cause = "a meeting has no terms but its time" if deal.meeting else "is a term already"
        raise FormError({"name": cause})
    worths = {"me": answers["me"], "them": answers["them"] or 0}
    is_fixed = any(draft.get(*place, "worth") for place in _LIMITS)
    if DATE.search(now):
        with field_errors("now"):
            now = day(now)
        with field_errors("far"):
            first, last = sorted([now, day(answers["far"])])
        if is_fixed and now != first:
            cause = "should be the earlier date: a walk-away point here is a fixed worth"
            raise FormError({"now": cause})
        draft.put(("issues", name), {"min": first, "max": last} | worths)
    elif any(character.isalpha() for character in now.rstrip("kK")):
        others = filter(None, map(str.strip, answers["far"].split(",")))
        options = {other: worths for other in others if not find(other, [now])}
        draft.put(("issues", name), {"options": {now: dict.fromkeys(SIDES, 0)} | options})
    else:
        with field_errors("now"):
            now = parse_number(now.removesuffix("%"))
        if now and is_fixed:
            cause = "count from 0, as in extra months: a walk-away point here is a fixed worth"
            raise FormError({"now": cause})
        with field_errors("far"):
            low, high = sorted([now, parse_number(answers["far"].removesuffix("%"))])
        draft.put(("issues", name), {"min": low, "max": high} | worths)
    draft.put(("issues", name, "unit"), answers["unit"])
    for place in _packages(draft, deal):
        draft.put((*place, name), now)


def remove(draft: Draft, deal: Deal, name: str) -> None:
    draft.put(("issues", name), None)
    for place in _packages(draft, deal):
        draft.put((*place, name), None)
    if isinstance(draft.get("must_have"), dict):
        draft.put(("must_have", name), None)


def _packages(draft: Draft, deal: Deal) -> Iterator[Place]:
    """Expand each package in the file to a mapping of all its terms, and yield its place."""
    kept = [name for name in deal.space.names if draft.get("issues", name)]
    draft.put(("talks",), [offers.turn(talk, kept) for talk in deal.talks] or None)
    yield from (("talks", n, SIDES[talk.seat]) for n, talk in enumerate(deal.talks) if talk.terms)
    for place in _LIMITS:
        if isinstance(held := draft.get(*place), str | list):
            draft.put(place, {deal.space.names[0]: held})
        if held is not None and draft.get(*place, "worth") is None:
            yield place
