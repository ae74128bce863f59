"""A contract with a supplier, from the buyer's side. All is valued over one horizon."""

from typing import Any

from socialrl.web.deals.forms import Answers, Field, FormError, Group
from socialrl.web.deals.inputs import amount, guess, line, percentage, positive, within
from socialrl.web.deals.presets.common import (
    CURRENCY,
    NEED,
    Preset,
    answer_or,
    issue_range,
    number_or_range,
    optional,
    rounded,
)

_MINE = (
    "-units a year * (price * min(years, years to count costs over)"
    " * (1 - your cost of cash * payment days / 365)"
    " + price after the contract * max(years to count costs over - years, 0))"
)
_THEIRS = (
    "units a year * years to count costs over * price"
    " * (1 - their cost of cash * payment days / 365)"
    " * (1 + their discount for each further year * (years - 1))"
)
_YEARS, _DAYS = within(1, 30, whole=True), within(0, 365, whole=True)


def _sections(answers: Answers) -> dict[str, Any]:
    price, horizon = answers["price"], answers["horizon"]
    theirs = answer_or(answers, "theirs", [*rounded(0.75 * price, 0.9 * price), price])
    if max(answers["years"], answer_or(answers, "other_years", 1)) > horizon:
        raise FormError({"horizon": "should be at least as long as each contract"})
    if horizon == 1 and answers["later"]:
        raise FormError({"later": "cannot count while costs are counted over only one year"})
    quote = {
        "price": price,
        "years": answers["years"],
        "payment days": answers["days"],
        "setup fee": answer_or(answers, "fee", 0),
    }
    other = {
        "price": answers["other_price"],
        "years": answer_or(answers, "other_years", quote["years"]),
        "payment days": answer_or(answers, "other_days", quote["payment days"]),
        "setup fee": answer_or(answers, "other_fee", 0),
    }
    prices = (price, other["price"], *theirs)
    issues = {
        "price": issue_range(0.85 * min(prices), max(prices), 30),
        "years": {"min": 1, "max": horizon, "step": 1},
        "payment days": {"min": 0, "max": max(90, answers["days"]), "step": 15},
        "setup fee": issue_range(0, quote["setup fee"], 4) | {"me": -1, "them": 1},
    }
    if not (quote["setup fee"] or other["setup fee"]):
        del issues["setup fee"], quote["setup fee"], other["setup fee"]
    return {
        "title": answers["title"] or "Supplier contract",
        "unit": answers["currency"],
        "kind": "supplier",
        "opens": "them",
        "issues": issues,
        "let": {
            "units a year": answers["units"],
            "years to count costs over": horizon,
            "price after the contract": answer_or(answers, "later", price),
            "your cost of cash": answers["cash"],
            "their cost of cash": ["6%", "16%"],
            "their discount for each further year": ["0.5%", "4%"],
        },
        "worth": {"me": _MINE, "them": _THEIRS},
        "walk_away": {"me": other, "them": quote | {"price": number_or_range(theirs)}},
        "talks": [{"them": quote}],
    }


_AS_QUOTED = "Left empty, as in their quote."
SUPPLIER = Preset(
    "Supplier contract",
    "A price for each unit, the length, payment terms and a setup fee.",
    [
        Group("The deal", [optional("title", "A name for this deal", line), CURRENCY, NEED]),
        Group(
            "Their quote",
            [
                Field("price", "Quoted price", positive, "For one unit: a part, or a seat-month."),
                Field("units", "Units you need a year", positive),
                Field("years", "Quoted length in years", _YEARS, value="1"),
                Field("days", "Quoted days to pay", _DAYS, value="30"),
                optional("fee", "Quoted setup fee", amount, "Paid once."),
                optional("theirs", "Their lowest price", guess, "Left empty, up to 25% off."),
            ],
        ),
        Group(
            "Your best alternative",
            [
                Field("other_price", "Alternative price", positive, "For one unit."),
                optional("other_years", "Alternative length in years", _YEARS, _AS_QUOTED),
                optional("other_days", "Alternative days to pay", _DAYS, _AS_QUOTED),
                optional(
                    "other_fee", "Alternative setup fee", amount, "With the cost of a switch."
                ),
            ],
            "What you will do if there is no deal, such as going to a rival.",
        ),
        Group(
            "What it is worth to you",
            [
                Field("horizon", "Years to count costs over", _YEARS, value="3"),
                optional("later", "Price after a shorter contract", positive, _AS_QUOTED),
                Field("cash", "Your cost of cash", percentage, "For a year.", "8%"),
            ],
            "Short and long contracts are compared over the same years.",
        ),
    ],
    _sections,
    ("price", "other_price", "theirs", "later"),
    {"other_fee": ("walk_away", "me", "setup fee")},
)
