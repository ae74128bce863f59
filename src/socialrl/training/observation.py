"""What only training sees: the critic's privileged observation, and the predictions' labels."""

from typing import NamedTuple

import jax
import jax.numpy as jnp

from socialrl.arena import engine
from socialrl.arena.ppo import log_probability_of
from socialrl.arena.sides import Sides
from socialrl.strategy import theory_of_mind as mind
from socialrl.strategy.arrays import Array, max_of_places
from socialrl.strategy.fitted import AGENTS
from socialrl.strategy.network import Weights
from socialrl.strategy.people import Person
from socialrl.strategy.policy import BANDS, Candidates
from socialrl.strategy.tactics import Tactic, aspiration, threshold
from socialrl.training.recipe import Seating

PRIVILEGED_SIZE = 42


class Counterpart(NamedTuple):
    """Who would sit opposite, for each kind that the seating might choose."""

    tactic: Tactic
    member: Array
    person: Person


class Labels(NamedTuple):
    gains: Array  # [band]
    threshold: Array
    """The least gain that a scripted counterpart would have accepted next; else -1."""
    priorities: Array  # [issue]
    ceiling: Array
    band: Array
    """The band that the learner offered from; out of range if it offered none."""
    reply: Array
    """The counterpart's reply to that offer, or -1 if it had no choice."""


class Observation(NamedTuple):
    candidates: Candidates
    privileged_observation: Array
    """Only the critic sees this, and the critic is not part of the strategist."""
    meetings_left: Array
    labels: Labels


class Predictions(NamedTuple):
    """The theory of mind's estimates of the `Labels`."""

    gains: Array
    acceptance_logits: Array
    log_priorities: Array
    log_ceiling: Array
    log_reply: Array


def predict(weights: Weights, observation: Observation) -> Predictions:
    candidates, labels = observation.candidates, observation.labels
    belief = mind.believe(weights, candidates.context)
    evidence = list(candidates.evidence.swapaxes(0, 1))
    priorities = mind.priority_logits(weights, candidates.issue_features, labels.priorities >= 0)
    offered = jax.nn.one_hot(labels.band, BANDS)
    acceptance_logits = belief.acceptance_logits(evidence)
    accepts = jnp.sum(acceptance_logits * offered, axis=-1, keepdims=True)
    others = jax.nn.log_softmax(belief.reply_logits) + jax.nn.log_sigmoid(-accepts)
    return Predictions(
        belief.gains(evidence),
        acceptance_logits,
        jax.nn.log_softmax(priorities),
        jax.nn.log_softmax(belief.ceiling_logits),
        jnp.concatenate([others, jax.nn.log_sigmoid(accepts)], axis=-1),
    )


def prediction_loss(weights: Weights, observation: Observation) -> Array:
    # Every sample is labelled, so a quarter of them is enough.
    observation = jax.tree.map(lambda x: x[::4], observation)
    predicted, labels = predict(weights, observation), observation.labels
    listed = observation.candidates.moves.allowed[:, :BANDS]
    # A script's answer to every band is known, which teaches far more than its answer to one.
    acceptable = labels.gains >= labels.threshold[:, None]
    brier = (jax.nn.sigmoid(predicted.acceptance_logits) - acceptable) ** 2
    errors = (predicted.gains - labels.gains) ** 2 + brier * (labels.threshold >= 0)[:, None]
    return jnp.mean(
        4 * jnp.mean(listed * errors, axis=-1)
        - jnp.sum(jnp.maximum(labels.priorities, 0) * predicted.log_priorities, axis=-1)
        - 0.2 * log_probability_of(predicted.log_ceiling, mind.ceiling_bin(labels.ceiling))
        - log_probability_of(predicted.log_reply, labels.reply)
    )


def privileged_observation(
    state: engine.State, sides: Sides, counterpart: Counterpart, fitted: Weights, seating: Seating
) -> Array:
    (side, other), memory, (tactic, member, person) = sides, state.seats[1].memory, counterpart
    self_play, is_fitted, is_person = seating.masks(len(member))
    clock = engine.clock(state, other)
    closes = 1 - clock.they_close
    last_clock = clock._replace(made=clock.made + clock.left - closes, left=closes)
    now, at_last = (
        threshold(tactic, aspiration(tactic, other.shortlist, memory, c), c)
        for c in (clock, last_clock)
    )

    def optimality(gain: Array) -> Array:
        return jnp.clip((gain - side.shortlist.limit) / jnp.maximum(side.ceiling, 1e-3), -1, 1)

    def best_leaving_them(gain: Array) -> Array:
        enough = side.their_gains >= gain[:, None]
        return optimality(max_of_places(jnp.where(enough, side.shortlist.gains, -1)))

    script: list[Array] = [
        jnp.log(jnp.minimum(tactic.exponent, 30)) / 2,
        tactic.reciprocity,
        tactic.optimism,
        tactic.micro,
        tactic.leave_below / 2 + 1,
        tactic.randomness,
        tactic.empathy,
        tactic.credulity,
        tactic.splitting,
        tactic.floor,
        now,
        at_last,
        best_leaving_them(now),
        best_leaving_them(at_last),
    ]
    scenario = [
        self_play,
        side.ceiling > 0,
        side.ceiling,
        other.ceiling,
        optimality(state.seats[0].memory.theirs.best.gain),
        optimality(state.seats[0].memory.mine.lowest),
        memory.theirs.best.gain,
        memory.mine.lowest,
        memory.words.exposed,
        engine.to_move(state, side),
    ]
    human = [1, person.traits.softness, person.traits.generosity, person.traits.ambition]
    others = [side.shortlist.limit, is_fitted, *(is_fitted * fitted[AGENTS][member].T)]
    script = [~(self_play | is_fitted | is_person) * x for x in script]
    return jnp.stack(script + scenario + others + [is_person * x for x in human], axis=-1)
