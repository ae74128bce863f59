"""Rollouts for groups. In each environment the learner holds one seat, some, or all."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import jax
import jax.numpy as jnp

from socialrl.arena import group_engine
from socialrl.arena.group_scenarios import GroupScenarios, stack_scenarios
from socialrl.arena.ppo import sample_action
from socialrl.deal import FOR, Scenario
from socialrl.scoring.reward import Terms
from socialrl.strategy.arrays import Array
from socialrl.strategy.families import FAMILIES, IN_GROUPS, stack
from socialrl.strategy.groups import policy
from socialrl.strategy.groups.state import CHOICES, Motion, PublicState, Seat
from socialrl.strategy.groups.tactics import tactic_player
from socialrl.strategy.groups.vote_prediction import evidence
from socialrl.strategy.network import Weights
from socialrl.strategy.shortlist import Shortlist
from socialrl.strategy.tactics import Tactic

PRIVILEGED_SIZE = 6
_TACTICS = 2048
# The learner always has one seat. These are the chances that it holds each other seat too.
_LEARNER_SHARES = (0.0, 0.0, 0.25, 0.25, 0.5, 1.0)
_ONE_TACTIC = 0.25
"""The share of episodes in which all scripted seats play alike."""
_RISKS = (0.0, 0.0, 0.0, 0.0, 0.02, 0.05)


class League(NamedTuple):
    scenarios: GroupScenarios
    tactics: Tactic


class Env(NamedTuple):
    """An episode in progress."""

    state: group_engine.State
    learns: Array  # [seat]
    tactics: Array  # [seat]


class Observation(NamedTuple):
    candidates: policy.Candidates
    features: Array
    """[seat, feature]: the evidence about the proposal that was made."""
    ballot_inputs: policy.BallotInput  # [seat, ...]
    proposes: Array  # [seat]
    privileged_observation: Array
    """[seat, feature]: only the critic sees this."""
    voters: Array
    """[seat]: whether it answered the proposal."""
    backed: Array  # [seat]


class Step(NamedTuple):
    """One round. Each seat makes one decision in it: the proposal, or a ballot."""

    observation: Observation
    actions: Array
    """[seat]: a ballot's index, or the number of ballots plus a band's index."""
    log_probability: Array  # [seat]
    learns: Array  # [seat]
    terms: Terms  # [seat]
    deal: Array
    ended: Array


def new_league(scenarios: Sequence[Scenario], seed: int) -> League:
    rng = Random(seed)
    families = (
        [IN_GROUPS] * 3 + [FAMILIES["mix"]] * 5 + [FAMILIES["boulware"], FAMILIES["adaptive"]]
    )
    tactics = stack([rng.choice(families)(rng) for _ in range(_TACTICS)])
    return League(stack_scenarios(scenarios), jax.device_put(tactics))


def noise_size(league: League) -> int:
    """Return how many uniform draws a round takes in one environment."""
    return 3 * int(league.scenarios.ceilings.shape[1]) + 8


def reset_env(league: League, noise: Array) -> Env:
    """Start a scenario with a new opener, deadline, risk of breakdown and players."""
    scenario, opener, deadline, risky, survival, share, own_seat, alike = noise[:8]
    joins, tactics, _ = noise[8:].reshape(3, -1)
    state = group_engine.begin(
        league.scenarios, _index(scenario, len(league.scenarios.ceilings)), 0
    )
    parties, seats = state.public.parties, jnp.arange(len(joins))
    rounds = 2 + _index(deadline**0.7, 3 * parties + 2)
    risk = jnp.array(_RISKS)[_index(risky, len(_RISKS))]
    survived = 1 + jnp.log1p(-survival) / jnp.log1p(-jnp.maximum(risk, 1e-7))
    joins = joins < jnp.array(_LEARNER_SHARES)[_index(share, len(_LEARNER_SHARES))]
    return Env(
        state._replace(
            public=state.public._replace(opener=_index(opener, parties), rounds=rounds, risk=risk),
            last_round=jnp.minimum(survived, rounds).astype(jnp.int32),
        ),
        learns=(joins | (seats == _index(own_seat, parties))) & (seats < parties),
        tactics=_index(jnp.where(alike < _ONE_TACTIC, tactics[0], tactics), _TACTICS),
    )


def play_round(league: League, weights: Weights, env: Env, noise: Array) -> tuple[Env, Step]:
    """Play one round in one environment, and start a new episode if it was the last."""
    draws = noise[8:].reshape(3, -1)[-1]
    tactics = jax.tree.map(lambda x: x[env.tactics], league.tactics)

    def script(seat: Seat) -> Tactic:
        return Tactic(*(numbers[seat.number] for numbers in tactics))

    def propose(
        public: PublicState, seat: Seat, shortlist: Shortlist
    ) -> tuple[Array, tuple[Array, ...]]:
        candidates = policy.build_candidates(weights, public, seat, shortlist)
        band, log_probability = sample_action(
            policy.band_logits(weights, candidates), draws[seat.number]
        )
        scripted = tactic_player(script(seat)).propose(public, seat, shortlist, 0)
        place = jnp.where(env.learns[seat.number], candidates.places[band], scripted)
        features = jnp.stack([x[:, place] for x in evidence(public, shortlist)], axis=-1)
        return place, (candidates, features, band, log_probability)

    def vote(public: PublicState, seat: Seat, motion: Motion) -> tuple[Array, tuple[Array, ...]]:
        inputs = policy.ballot_input(public, seat, motion)
        choice, log_probability = sample_action(
            policy.ballot_logits(weights, inputs), draws[seat.number]
        )
        scripted = tactic_player(script(seat)).vote(public, seat, motion, 0)
        ballot = jnp.where(env.learns[seat.number], jnp.asarray(CHOICES)[choice], scripted)
        return ballot, (inputs, choice, log_probability)

    public, seats = env.state.public, jnp.arange(len(draws))
    state, played, proposal, answers = group_engine.play_round(
        league.scenarios, env.state, propose, vote
    )
    (candidates, features, band, of_band), (inputs, choices, of_choices) = proposal, answers
    proposes, seated = seats == public.proposer, seats < public.parties
    privileged = _privileged_observation(league, env, tactics, played.gains)
    observation = Observation(
        candidates,
        features,
        inputs,
        proposes,
        privileged,
        seated & ~proposes,
        played.ballots == FOR,
    )
    # Outcome Optimality stops at 0, but a principal that is outvoted can lose.
    loss = played.deal * jnp.minimum(played.gains, 0)
    others = (played.optimality.sum() - played.optimality) / (public.parties - 1)
    step = Step(
        observation,
        actions=jnp.where(proposes, len(CHOICES) + band, choices),
        log_probability=jnp.where(proposes, of_band, of_choices),
        learns=env.learns,
        terms=Terms(played.optimality + loss, others, jnp.zeros_like(loss)),
        deal=played.deal,
        ended=played.ended,
    )
    fresh, going_on = reset_env(league, noise), env._replace(state=state)
    return jax.tree.map(lambda new, old: jnp.where(played.ended, new, old), fresh, going_on), step


def _privileged_observation(league: League, env: Env, tactics: Tactic, gains: Array) -> Array:
    public, scenario = env.state.public, env.state.scenario
    weights, seats = public.electorate.weights, jnp.arange(len(gains))
    answers = seats != public.proposer  # a proposer's value must not depend on what it chose
    ideals = league.scenarios.gains[scenario, :, 0]
    columns = [
        2 * league.scenarios.ceilings[scenario],
        2 * weights @ ideals,
        2 * weights @ env.learns,
        4 * (weights * ~env.learns) @ tactics.floor,
        answers * 3 * (weights @ (gains >= 0) - public.needed),
        answers * 3 * (weights @ gains),
    ]
    return jnp.stack([jnp.broadcast_to(x, seats.shape) for x in columns], axis=-1)


def _index(noise: Array, count: Array) -> Array:
    return jnp.minimum((noise * count).astype(jnp.int32), count - 1)
