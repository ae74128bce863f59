"""Plans and advice for a deal whose talks have gone on since it was written down."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import overload

from pydantic import ConfigDict, with_config

from socialrl import planner
from socialrl.deal import Outcome
from socialrl.dealfile import Deal, GroupDeal, PastOffer, Talk
from socialrl.dealfile.messages import understood
from socialrl.files import InputError
from socialrl.planner import Advice
from socialrl.planner.groups import GroupAdvice, GroupPlan, plan_group


@with_config(ConfigDict(use_attribute_docstrings=True))
@dataclass(frozen=True)
class Plan(planner.Plan):
    """What to offer, what to expect and when to walk away. Gains are over walking away."""

    title: str
    unit: str
    """The unit of every gain."""
    opening: tuple[Outcome, ...]
    """The terms of `openings`, the best first. It is empty where no deal can pay."""


@overload
def plan(
    deal: Deal,
    *,
    talks: Sequence[Talk] = (),
    history: Sequence[PastOffer] = (),
    seed: int = 0,
    confirmed: Sequence[float] = (),
) -> Plan: ...
@overload
def plan(deal: GroupDeal, *, seed: int = 0) -> GroupPlan: ...
def plan(
    deal: Deal | GroupDeal,
    *,
    talks: Sequence[Talk] = (),
    history: Sequence[PastOffer] = (),
    seed: int = 0,
    confirmed: Sequence[float] = (),
) -> Plan | GroupPlan:
    """Simulate the negotiation thousands of times. `talks` follow those that the deal holds.

    A figure that looks mistyped raises `InputError`, unless it is among those `confirmed`.
    """
    if isinstance(deal, GroupDeal):
        refuse_extras_for_group(talks, history)
        return plan_group(deal, seed=seed)
    result = planner.plan(as_it_stands(deal, talks, confirmed), history=history, seed=seed)
    opening = tuple(dict(choice.package.terms) for choice in result.openings)
    return Plan(**vars(result), title=deal.title, unit=deal.unit, opening=opening)


@overload
def advise(
    deal: Deal,
    *,
    talks: Sequence[Talk] = (),
    history: Sequence[PastOffer] = (),
    seed: int = 0,
    confirmed: Sequence[float] = (),
) -> Advice: ...
@overload
def advise(deal: GroupDeal, *, seed: int = 0) -> GroupAdvice: ...
def advise(
    deal: Deal | GroupDeal,
    *,
    talks: Sequence[Talk] = (),
    history: Sequence[PastOffer] = (),
    seed: int = 0,
    confirmed: Sequence[float] = (),
) -> Advice | GroupAdvice:
    """Advise on the next move, from `plan`'s arguments. For two sides it is far quicker."""
    if isinstance(deal, GroupDeal):
        refuse_extras_for_group(talks, history)
        return plan_group(deal, seed=seed).advice
    return planner.advise(as_it_stands(deal, talks, confirmed), history=history, seed=seed)


def as_it_stands(deal: Deal, talks: Sequence[Talk], confirmed: Sequence[float]) -> Deal:
    return replace(understood(deal, talks), confirmed=(*deal.confirmed, *confirmed))


def refuse_extras_for_group(talks: Sequence[object], history: Sequence[object]) -> None:
    if talks or history:
        raise InputError(
            f"{'talks' if talks else 'history'}: is for deals between two sides; list a group's "
            "proposals and votes under `talks` in the deal itself"
        )
