"""Buying and selling: from two numbers alone, or with a guess at their limit and some extras."""

from functools import partial
from typing import Any

from socialrl.dealfile import price_deal
from socialrl.dealfile.fields import find
from socialrl.dealfile.issues import SIDES
from socialrl.web.deals.drafts import Draft
from socialrl.web.deals.forms import Answers, Field, FormError, Group, field_errors
from socialrl.web.deals.inputs import amount, guess, line, positive
from socialrl.web.deals.presets.common import (
    CURRENCY,
    KINDS,
    NEED,
    STYLES,
    Preset,
    answer_or,
    number_or_range,
    optional,
    rounded,
)

_EXTRAS = (1, 2, 3)
_WITHOUT, _WITH = "not included", "included"
_ASKING = Field("asking", "Asking price", positive, "As advertised.")
_SOLD = {kind: words for kind, words in KINDS.items() if kind != "job"}
_KIND = Field(
    "kind",
    "What is being sold",
    hint="It sets how far they are likely to move.",
    required=False,
    kind="select",
    options={"": "Something else"} | _SOLD,
)
_TITLE = optional("title", "A name for this deal", line, "Such as Used car.")


def _price(answers: Answers, *, buying: bool) -> dict[str, Any]:
    with field_errors("limit"):
        unit, kind = answers["currency"] or "", answers["kind"]
        text = price_deal(
            buying=buying, asking=answers["asking"], limit=answers["limit"], unit=unit, kind=kind
        )
    sections = Draft(text).data
    return sections | {"title": answers["title"] or sections["title"], "kind": kind}


def _trade(answers: Answers, *, buying: bool) -> dict[str, Any]:
    sections = _price(answers, buying=buying) | {"style": answers["style"]}
    if theirs := answers["theirs"]:
        sections["walk_away"]["them"]["price"] = number_or_range(theirs)
    packages = [*sections["walk_away"].values()]
    for turn in sections.get("talks") or ():
        for side in turn.keys() & set(SIDES):
            turn[side] = {"price": turn[side]}
            packages.append(turn[side])
    for number in _EXTRAS:
        if worths := _extra(answers, number, sections["issues"], buying=buying):
            name = answers[f"extra{number}"]
            sections["issues"][name] = {"options": {_WITHOUT: {"me": 0, "them": 0}, _WITH: worths}}
            for package in packages:
                package[name] = _WITHOUT
    return sections


def _extra(
    answers: Answers, number: int, issues: dict[str, Any], *, buying: bool
) -> dict[str, Any] | None:
    name, mine, theirs = (answers[f"{each}{number}"] for each in ("extra", "mine", "theirs"))
    if name is None and mine is None and theirs is None:
        return None
    if name is None or find(name, [*issues, "worth", "chance", "otherwise"]):
        raise FormError({f"extra{number}": "give this extra a name of its own"})
    if mine is None:
        raise FormError({f"mine{number}": "this is needed for each extra that you name"})
    sign = 1 if buying else -1
    theirs = answer_or(answers, f"theirs{number}", rounded(0.5 * mine, 1.5 * mine))
    return {"me": sign * mine, "them": number_or_range(sorted(-sign * each for each in theirs))}


def _groups(*, buying: bool) -> list[Group]:
    limit = "The most you would pay" if buying else "The least you would take"
    theirs = "The least the seller would take" if buying else "The most the buyer would pay"
    worths = ("Worth to you", "Cost to them") if buying else ("Cost to you", "Worth to them")
    extras = [
        each
        for n in _EXTRAS
        for each in (
            optional(f"extra{n}", f"Extra {n}", line),
            optional(f"mine{n}", f"{worths[0]} of extra {n}", amount),
            optional(f"theirs{n}", f"{worths[1]} of extra {n}", guess),
        )
    ]
    prices = [_ASKING, Field("limit", limit, amount, "Your walk-away point, with no extras.")]
    other_side = [
        optional("theirs", theirs, guess, "A range, such as 7k to 9k."),
        Field("style", "How they bargain", value="human", kind="select", options=STYLES),
    ]
    return [
        Group("The deal", [_TITLE, CURRENCY, _KIND, NEED]),
        Group("The price", prices, "Set your limit by what you will do if there is no deal."),
        Group("The other side", other_side, "With no guess, we take a wide one from the price."),
        Group(
            "Extras to bargain over",
            extras,
            "Such as delivery or a warranty. Their figure may be a range; left empty, it is half "
            "to one and a half times yours.",
        ),
    ]


_SIDES = {"buy": "Buying", "sell": "Selling"}
_LIMIT = "The most you would pay, or the least you would take."
PRICE = Preset(
    "Two numbers",
    "An asking price and your walk-away point are enough to start.",
    [
        Group(
            "The price",
            [
                Field("side", "You are", value="buy", kind="radios", options=_SIDES),
                _ASKING,
                Field("limit", "Your walk-away point", amount, _LIMIT),
                _KIND,
            ],
            "We guess their limit from the price and from what is being sold. "
            "You will see the guess next, and can change it.",
        ),
        Group("The deal", [_TITLE, CURRENCY, NEED]),
    ],
    lambda answers: _price(answers, buying=answers["side"] == "buy"),
    ("asking", "limit"),
)
PURCHASE = Preset(
    "Purchase",
    "A car, a flat or a machine, with extras such as delivery.",
    _groups(buying=True),
    partial(_trade, buying=True),
    ("asking", "limit", "theirs"),
)
SALE = Preset(
    "Sale",
    "Something of yours, and what you might throw in.",
    _groups(buying=False),
    partial(_trade, buying=False),
    ("asking", "limit", "theirs"),
)
