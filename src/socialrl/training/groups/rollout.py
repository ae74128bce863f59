"""Rollouts for groups. In each environment the learner holds one seat, some, or all."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import jax
import jax.numpy as jnp

from socialrl.arena import group_engine
from socialrl.arena.group_tables import Tables, tables_of
from socialrl.arena.ppo import sample_action
from socialrl.deal import FOR, Scenario
from socialrl.scoring.reward import Terms
from socialrl.strategy.arrays import Array
from socialrl.strategy.families import EVERYDAY, FAMILIES, stack
from socialrl.strategy.groups import policy
from socialrl.strategy.groups.canvass import evidence
from socialrl.strategy.groups.floor import CHOICES, Floor, Motion, Seat
from socialrl.strategy.groups.tactics import tactic_player
from socialrl.strategy.network import Weights
from socialrl.strategy.shortlist import Shortlist
from socialrl.strategy.tactics import Tactic

SECRETS_SIZE = 6
_TACTICS = 2048
# The learner always has one seat. These are the chances that it holds each other seat too.
_LEARNER_SHARES = (0.0, 0.0, 0.25, 0.25, 0.5, 1.0)
_ONE_TACTIC = 0.25
"""The share of episodes in which all scripted seats play alike."""
_RISKS = (0.0, 0.0, 0.0, 0.0, 0.02, 0.05)


class League(NamedTuple):
    tables: Tables
    tactics: Tactic


class Sitting(NamedTuple):
    """An episode in progress."""

    state: group_engine.State
    learns: Array  # [seat]
    tactics: Array  # [seat]


class Observation(NamedTuple):
    agenda: policy.Agenda
    clues: Array
    """[seat, feature]: the evidence about the proposal that was made."""
    questions: policy.Question  # [seat, ...]
    proposes: Array  # [seat]
    secrets: Array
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
    chance = Random(seed)
    families = [EVERYDAY] * 3 + [FAMILIES["mix"]] * 5 + [FAMILIES["boulware"], FAMILIES["adaptive"]]
    tactics = stack([chance.choice(families)(chance) for _ in range(_TACTICS)])
    return League(tables_of(scenarios), jax.device_put(tactics))


def noise_size(league: League) -> int:
    """Return how many uniform draws a round takes in one environment."""
    return 3 * int(league.tables.ceilings.shape[1]) + 8


def new_sitting(league: League, noise: Array) -> Sitting:
    """Start a scenario with a new opener, deadline, risk of breakdown and players."""
    scenario, opener, deadline, risky, survival, share, chair, alike = noise[:8]
    joins, tactics, _ = noise[8:].reshape(3, -1)
    state = group_engine.begin(league.tables, _index(scenario, len(league.tables.ceilings)), 0)
    parties, seats = state.floor.parties, jnp.arange(len(joins))
    rounds = 2 + _index(deadline**0.7, 3 * parties + 2)
    risk = jnp.array(_RISKS)[_index(risky, len(_RISKS))]
    survived = 1 + jnp.log1p(-survival) / jnp.log1p(-jnp.maximum(risk, 1e-7))
    joins = joins < jnp.array(_LEARNER_SHARES)[_index(share, len(_LEARNER_SHARES))]
    return Sitting(
        state._replace(
            floor=state.floor._replace(opener=_index(opener, parties), rounds=rounds, risk=risk),
            last_round=jnp.minimum(survived, rounds).astype(jnp.int32),
        ),
        learns=(joins | (seats == _index(chair, parties))) & (seats < parties),
        tactics=_index(jnp.where(alike < _ONE_TACTIC, tactics[0], tactics), _TACTICS),
    )


def play_round(
    league: League, weights: Weights, sitting: Sitting, noise: Array
) -> tuple[Sitting, Step]:
    """Play one round in one environment, and start a new episode if it was the last."""
    draws = noise[8:].reshape(3, -1)[-1]
    tactics = jax.tree.map(lambda x: x[sitting.tactics], league.tactics)

    def script(seat: Seat) -> Tactic:
        return Tactic(*(numbers[seat.number] for numbers in tactics))

    def propose(floor: Floor, seat: Seat, shortlist: Shortlist) -> tuple[Array, tuple[Array, ...]]:
        agenda = policy.draw_up_agenda(weights, floor, seat, shortlist)
        band, log_probability = sample_action(
            policy.band_logits(weights, agenda), draws[seat.number]
        )
        scripted = tactic_player(script(seat)).propose(floor, seat, shortlist, 0)
        place = jnp.where(sitting.learns[seat.number], agenda.places[band], scripted)
        clues = jnp.stack([clue[:, place] for clue in evidence(floor, shortlist)], axis=-1)
        return place, (agenda, clues, band, log_probability)

    def vote(floor: Floor, seat: Seat, motion: Motion) -> tuple[Array, tuple[Array, ...]]:
        question = policy.put_question(floor, seat, motion)
        choice, log_probability = sample_action(
            policy.ballot_logits(weights, question), draws[seat.number]
        )
        scripted = tactic_player(script(seat)).vote(floor, seat, motion, 0)
        ballot = jnp.where(sitting.learns[seat.number], jnp.asarray(CHOICES)[choice], scripted)
        return ballot, (question, choice, log_probability)

    floor, seats = sitting.state.floor, jnp.arange(len(draws))
    state, played, proposal, answers = group_engine.play_round(
        league.tables, sitting.state, propose, vote
    )
    (agenda, clues, band, of_band), (questions, choices, of_choices) = proposal, answers
    proposes, seated = seats == floor.proposer, seats < floor.parties
    secrets = _secrets(league, sitting, tactics, played.gains)
    observation = Observation(
        agenda, clues, questions, proposes, secrets, seated & ~proposes, played.ballots == FOR
    )
    # Outcome Optimality stops at 0, but a principal that is outvoted can lose.
    loss = played.deal * jnp.minimum(played.gains, 0)
    others = (played.optimality.sum() - played.optimality) / (floor.parties - 1)
    step = Step(
        observation,
        actions=jnp.where(proposes, len(CHOICES) + band, choices),
        log_probability=jnp.where(proposes, of_band, of_choices),
        learns=sitting.learns,
        terms=Terms(played.optimality + loss, others, jnp.zeros_like(loss)),
        deal=played.deal,
        ended=played.ended,
    )
    fresh, going_on = new_sitting(league, noise), sitting._replace(state=state)
    return jax.tree.map(lambda new, old: jnp.where(played.ended, new, old), fresh, going_on), step


def _secrets(league: League, sitting: Sitting, tactics: Tactic, gains: Array) -> Array:
    floor, scenario = sitting.state.floor, sitting.state.scenario
    weights, seats = floor.electorate.weights, jnp.arange(len(gains))
    answers = seats != floor.proposer  # a proposer's value must not depend on what it chose
    ideals = league.tables.gains[scenario, :, 0]
    secrets = [
        2 * league.tables.ceilings[scenario],
        2 * weights @ ideals,
        2 * weights @ sitting.learns,
        4 * (weights * ~sitting.learns) @ tactics.floor,
        answers * 3 * (weights @ (gains >= 0) - floor.needed),
        answers * 3 * (weights @ gains),
    ]
    return jnp.stack([jnp.broadcast_to(secret, seats.shape) for secret in secrets], axis=-1)


def _index(noise: Array, count: Array) -> Array:
    return jnp.minimum((noise * count).astype(jnp.int32), count - 1)
