"""A job offer. Every term is valued as an average year of the time that I expect to stay."""

import math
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
    range_up_to,
    rounded,
)

_STAY, _VEST = "years you expect to stay", "years until equity has vested"
_SHARE, _THEIR_SHARE = "share of equity that you count", "the share of equity that they count"
_WORKING_DAYS = 250
_VESTING, _COUNTED = 4, "50%"
_MONEY = ("salary", "bonus", "equity")
_ISSUES = {
    "salary": "salary",
    "bonus": "signing bonus",
    "equity": "equity",
    "vacation": "vacation days",
    "remote": "remote days a week",
}


def _package_fields(prefix: str, whose: str, unsaid: str) -> list[Field]:
    return [
        Field(f"{prefix}salary", f"{whose} salary", positive, "For a year, such as 120,000."),
        optional(f"{prefix}bonus", f"{whose} signing bonus", amount, "Paid once."),
        optional(f"{prefix}equity", f"{whose} equity", amount, "The whole grant’s stated value."),
        optional(f"{prefix}vacation", f"{whose} vacation days", within(0, 100), unsaid),
        optional(
            f"{prefix}remote", f"{whose} remote days a week", within(0, 5, whole=True), unsaid
        ),
    ]


def _sections(answers: Answers) -> dict[str, Any]:
    _check_all_count(answers)
    salary = answers["salary"]
    theirs = answer_or(answers, "theirs", [salary, *rounded(1.08 * salary, 1.2 * salary)])
    offer = {name: answer_or(answers, name, 0) for name in _ISSUES}
    unsaid = offer | {"bonus": 0, "equity": 0}
    other = {name: answer_or(answers, f"other_{name}", unsaid[name]) for name in _ISSUES}
    issues = _issues(answers, offer, other, max(theirs))

    def package(amounts: dict[str, Any]) -> dict[str, Any]:
        return {_ISSUES[name]: amounts[name] for name in issues}

    equity = {_VEST: answers["vest"], _SHARE: answers["share"], _THEIR_SHARE: ["40%", "100%"]}
    return {
        "title": answers["title"] or "Job offer",
        "unit": f"{answers['currency'] or ''} a year".strip(),
        "kind": "job",
        "opens": "them",
        "issues": package(issues),
        "let": {_STAY: answers["stay"]} | (equity if "equity" in issues else {}),
        "walk_away": {
            "me": package(other),
            "them": package(offer | {"salary": number_or_range(theirs)}),
        },
        "talks": [{"them": package(offer)}] if answers["made"] == "yes" else None,
    }


def _check_all_count(answers: Answers) -> None:
    """Ask about each answer that could not count without another."""
    causes = {}
    for name, worth in (("vacation", "day_off"), ("remote", "day_home")):
        if answers[name] is None and (answers[f"other_{name}"], answers[worth]) != (None, None):
            causes[name] = (
                f"how many do they offer? You gave other figures for {_ISSUES[name]}, which "
                "cannot count without this one. Type 0 for none"
            )
    if not _has_equity(answers) and (answers["vest"], answers["share"]) != (_VESTING, _COUNTED):
        causes["equity"] = (
            "how much do they offer? You changed how equity counts, but neither job has any. "
            f"If there is none, put back {_VESTING} years and {_COUNTED}"
        )
    for name in ("bonus", "equity"):
        if answer_or(answers, f"top_{name}", math.inf) < answer_or(answers, name, 0):
            causes[f"top_{name}"] = "is less than they have offered already"
    if causes:
        raise FormError(causes)


def _has_equity(answers: Answers) -> bool:
    return any(answers[name] for name in ("equity", "other_equity", "top_equity"))


def _up_to(offered: float, typed: float | None, usual: float) -> dict[str, float]:
    return issue_range(offered, usual, 5) if typed is None else range_up_to(offered, typed, 5)


def _issues(
    answers: Answers, offer: dict[str, Any], other: dict[str, Any], their_top: float
) -> dict[str, Any]:
    """Leave out a term that neither job names. A bonus stays, as it can always be asked for."""
    salary, bonus, equity = offer["salary"], offer["bonus"], offer["equity"]
    salaries = (salary, other["salary"], their_top)
    day, spread = salary / _WORKING_DAYS, f"max({_STAY}, {_VEST})"
    issues: dict[str, Any] = {
        "salary": issue_range(0.9 * min(salaries), 1.1 * max(salaries), 50) | {"me": 1, "them": -1},
        "bonus": _up_to(bonus, answers["top_bonus"], max(2 * bonus, 0.15 * salary))
        | {"me": f"1 / {_STAY}", "them": f"-1 / {_STAY}"},
        "equity": _up_to(equity, answers["top_equity"], 1.5 * equity)
        | {"me": f"{_SHARE} / {spread}", "them": f"-{_THEIR_SHARE} / {spread}"},
        "vacation": {"min": offer["vacation"], "max": offer["vacation"] + 5, "step": 1}
        | {
            "me": answer_or(answers, "day_off", *rounded(day)),
            "them": rounded(-1.3 * day, -0.4 * day),
        },
        "remote": {"min": offer["remote"], "max": min(offer["remote"] + 2, 5), "step": 1}
        | {"me": answer_or(answers, "day_home", *rounded(0.02 * salary))}
        | {"them": rounded(-0.04 * salary, 0)},
    }
    if not _has_equity(answers):
        del issues["equity"]
    return {n: issue for n, issue in issues.items() if n in _MONEY or answers[n] is not None}


_MADE = {"yes": "They have offered this", "no": "I expect about this"}
JOB = Preset(
    "Job offer",
    "Salary, equity, a signing bonus, vacation and remote days.",
    [
        Group("The deal", [optional("title", "A name for this deal", line), CURRENCY, NEED]),
        Group(
            "Their offer",
            [
                Field("made", "Where things stand", value="yes", kind="radios", options=_MADE),
                *_package_fields("", "Offered", "Leave it empty if it is not at stake."),
            ],
        ),
        Group(
            "Your best alternative",
            _package_fields("other_", "Alternative", "Left empty, the same as their offer."),
            "What you will do if there is no deal: your present job, or another offer.",
        ),
        Group(
            "What it is worth to you",
            [
                Field("stay", "Years you expect to stay", within(0.5, 40), value="4"),
                Field(
                    "vest", "Years until equity has vested", within(0.5, 40), value=str(_VESTING)
                ),
                Field("share", "Share of equity that you count", percentage, value=_COUNTED),
                optional("day_off", "One more vacation day", amount, "Left empty, a day’s pay."),
                optional(
                    "day_home",
                    "One more remote day a week",
                    amount,
                    "For a year. Left empty, 2% of the salary.",
                ),
            ],
            "The bonus, and the equity that vests before you leave, are spread over your stay. "
            "Count less of the equity if it is risky or hard to sell.",
        ),
        Group(
            "How far they might go",
            [
                optional("theirs", "Their highest salary", guess, "A range, such as 130k to 150k."),
                optional("top_bonus", "The largest bonus to ask for", amount),
                optional("top_equity", "The most equity to ask for", amount),
            ],
            "Left empty, we assume up to 20% more salary, twice the bonus or 15% of the salary, "
            "and half as much equity again.",
        ),
    ],
    _sections,
    ("salary", "other_salary", "theirs"),
    {f"other_{name}": ("walk_away", "me", issue) for name, issue in _ISSUES.items()},
)
