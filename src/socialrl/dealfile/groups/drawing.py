"""Turn a group's deal into a playable scenario by sampling the guesses."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from socialrl.deal import Budget, Party, Points, Rules, Scenario, Space, Term
from socialrl.dealfile.expressions import Constant, Expression, Setting, apply, substitute, total
from socialrl.dealfile.groups.model import GroupDeal
from socialrl.dealfile.model import ME
from socialrl.dealfile.reader import expected_party
from socialrl.dealfile.utilities import MustHave, TheirGains


def draw_group(
    group: GroupDeal, quantiles: Points, id: str, rules: Rules, description: str
) -> Scenario:
    """A budget's last share is not an issue here. It takes what the others leave."""
    space, budget = group.space, group.budget
    if budget:
        space = Space(space.issues[:-1])
        *named, last = (group.space.names[column] for column in budget.columns)
        description += f". Of {budget.total:.15g}, what {', '.join(named)} leave goes to {last}."
    sides = [TheirGains(_rewritten(side.worth, budget), side.no_deal) for side in group.sides]
    musts = [term.condition for term in group.me.utility.terms if isinstance(term, MustHave)]
    me = expected_party(sides[ME].worth, sides[ME].no_deal, space)
    me = _bound_by(me, [MustHave(_rewritten(each, budget)) for each in musts])
    others = (
        sides[seat].party(group.names[seat], space, quantiles[group.guesses_about(seat)])
        for seat in range(1, len(sides))
    )
    limits = _limits(group, budget) if budget else []
    parties = (_bound_by(p, limits) for p in (replace(me, secrets=group.me.secrets), *others))
    opening = rules.opening and {name: rules.opening[name] for name in space.names}
    rules = replace(rules, voting=group.voting, opening=opening)
    return Scenario(id, "deal", space, tuple(parties), rules, description, ME)


def _rewritten(worth: Expression, budget: Budget | None) -> Expression:
    if budget is None:
        return worth
    *named, last = budget.columns
    rest = apply("-", Constant(budget.total), total([Setting(column) for column in named]))
    return substitute(worth, lambda leaf: rest if leaf.columns == {last} else leaf)


def _limits(group: GroupDeal, budget: Budget) -> list[Term]:
    """Return the constraints that keep the last share within its range."""
    last, named = group.space.issues[-1], budget.columns[:-1]
    least, most = last.at(np.array([0, last.size - 1])).tolist()
    limits: list[Term] = [Budget(named, budget.total - least)]
    if most < budget.total:
        spent = total([Setting(column) for column in named])
        limits.append(MustHave(apply(">=", spent, Constant(budget.total - most))))
    return limits


def _bound_by(party: Party, rules: Sequence[Term]) -> Party:
    return replace(party, utility=replace(party.utility, terms=(*party.utility.terms, *rules)))
