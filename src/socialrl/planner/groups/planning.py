"""`socialrl plan` for a group: simulate its votes over all that is uncertain."""

from collections.abc import Sequence
from copy import deepcopy

import numpy as np

from socialrl.deal import Points
from socialrl.dealfile import ME, GroupDeal
from socialrl.planner.groups import insights, power
from socialrl.planner.groups.advice import advice_from, notes
from socialrl.planner.groups.beliefs import Beliefs, draw_beliefs
from socialrl.planner.groups.local_search import improve_proposal
from socialrl.planner.groups.packages import choose_packages
from socialrl.planner.groups.results import GroupPlan, Power, Round
from socialrl.planner.groups.rounds import MyTurn, Stage, Worlds, my_turn, simulate
from socialrl.planner.groups.tally import Tally
from socialrl.planner.groups.voter_model import VoterModel
from socialrl.planner.sampling import NONE, Indices

SIMULATIONS = 4000
_RARELY = 0.05


def plan_group(group: GroupDeal, *, seed: int = 0) -> GroupPlan:
    rng, tally = np.random.default_rng(seed), Tally(group.voting, len(group.names))
    beliefs = draw_beliefs(group, SIMULATIONS, rng)
    model, stages = _simulated(beliefs, tally, rng)
    tree = insights.tree(stages) if stages else Round("wait", group.names[ME], None, None, 0.0, ())
    turn, among, later = _next_turn(model, stages)
    proposals = insights.proposals(turn, among, later) if stages else ()
    has_turn = any(stage.turn is turn for stage in stages)
    threats, pays = insights.threats(model, stages), model.my_gains >= 0
    losses = np.concatenate([[], *(stage.gains[insights.outvoted(stage)] for stage in stages)])
    deals = sum(int((stage.reached & (stage.passed != NONE)).sum()) for stage in stages)
    return GroupPlan(
        title=group.title,
        unit=group.unit,
        advice=advice_from(group, tree, proposals, threats),
        simulations=SIMULATIONS,
        zone_probability=float(model.passable[:, pays].any(axis=1).mean()),
        deal_probability=deals / SIMULATIONS,
        expected_gain=tree.expected_gain,
        outvoted_probability=len(losses) / SIMULATIONS,
        outvoted_gain=float(losses.mean()) if len(losses) else None,
        exposure=float(model.passable_without_me[:, ~pays].any(axis=1).mean()),
        opening=tuple(proposal.package.terms for proposal in proposals),
        proposals=proposals,
        threats=threats,
        power=_power(group, tally),
        coalitions=tuple(
            tuple(group.names[seat] for seat in tally.seats_in(coalition))
            for coalition in power.minimal_coalitions(tally)
        ),
        tree=tree,
        notes=tuple(notes(beliefs, threats, has_turn=has_turn or not proposals)),
    )


def _simulated(
    beliefs: Beliefs, tally: Tally, rng: np.random.Generator
) -> tuple[VoterModel, list[Stage]]:
    deadline, last_round = _time_left(beliefs.group, rng)
    points, complete = choose_packages(beliefs, tally, rng)
    model = VoterModel(beliefs, tally, points, deadline, deepcopy(rng))
    stages = simulate(model, last_round)
    turn, among, later = _next_turn(model, stages)
    if complete or turn.choice == NONE:
        return model, stages
    better = improve_proposal(beliefs, turn, among, later, rng.spawn(1)[0])
    model = VoterModel(beliefs, tally, np.unique([*points, *better], axis=0), deadline, rng)
    return model, simulate(model, last_round)


def _time_left(group: GroupDeal, rng: np.random.Generator) -> tuple[Indices, Indices]:
    """Draw each world's deadline and its last round, which a breakdown may bring earlier."""
    made = len(group.talks)
    fewest, most = (max(rounds, made) for rounds in group.rounds)
    if made > group.rounds[1]:
        fewest = most = made + len(group.names)
    if group.standing is None:  # a plan is asked for because talks go on, if they can
        fewest = min(max(fewest, made + 1), most)
    deadline = rng.integers(fewest, most + 1, SIMULATIONS)
    if not group.breakdown:
        return deadline, deadline
    survived = made - (group.standing is not None) + rng.geometric(group.breakdown, SIMULATIONS)
    return deadline, np.minimum(deadline, survived)


def _next_turn(model: VoterModel, stages: Sequence[Stage]) -> tuple[MyTurn, Worlds, Points]:
    """Return my next turn (one now if it is unlikely), its worlds, and my gains if it fails."""
    for turn, reached, _, _, later in stages:
        if isinstance(turn, MyTurn) and turn.choice != NONE and reached.mean() >= _RARELY:
            return turn, reached, later
    now, everywhere = my_turn(model, len(model.group.talks)), np.ones(SIMULATIONS, np.bool_)
    otherwise = stages[0].gains if stages else np.zeros(SIMULATIONS)
    now.choose(everywhere, otherwise)
    return now, everywhere, otherwise


def _power(group: GroupDeal, tally: Tally) -> tuple[Power, ...]:
    vetoes = (~tally.wins[tally.of(range(tally.seats)) & ~tally.bits]).tolist()
    indices = power.banzhaf(tally).tolist(), power.shapley_shubik(tally).tolist()
    return tuple(map(Power, group.names, group.weights, vetoes, *indices))
