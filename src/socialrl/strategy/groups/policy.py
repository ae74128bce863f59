"""The strategist's policy for groups: three small networks.

1. The *vote predictor* estimates who would back each shortlisted outcome, and its chance to carry.
2. The gains are cut into bands, and the likeliest outcome of each becomes a *candidate*. The
   *proposer* picks one.
3. The *voter* casts ballots. It cannot back a proposal that is past the limit.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from socialrl.strategy.arrays import MASKED, Array, namespace
from socialrl.strategy.choices import best_place
from socialrl.strategy.groups import features
from socialrl.strategy.groups.canvass import CLUES, evidence, log_chance_to_carry
from socialrl.strategy.groups.floor import CHOICES, Floor, Motion, Player, Seat, allowed_ballots
from socialrl.strategy.network import Weights, new_network, run_network
from socialrl.strategy.shortlist import Shortlist

BANDS = 10
_TRAITS = 6
_WIDTH = 48


class Agenda(NamedTuple):
    context: Array  # [feature]
    places: Array
    """[band]: -1 for an empty band."""
    gains: Array  # [band]
    log_chances: Array  # [band]
    profiles: Array  # [seat, feature]


class Question(NamedTuple):
    """What the voter network sees when it casts a ballot."""

    context: Array  # [feature]
    motion: Array  # [feature]
    allowed: Array  # [choice]


def new_group_policy(rng: np.random.Generator) -> Weights:
    """Initialise weights whose predictions and choices are almost uniform."""
    sizes = {
        "whip": (features.PROFILE_SIZE, 32, 1 + CLUES),
        "proposer": (features.CONTEXT_SIZE + BANDS, _WIDTH, _WIDTH, _TRAITS),
        "voter": (features.CONTEXT_SIZE + features.MOTION_SIZE, _WIDTH, _WIDTH, len(CHOICES) + 1),
    }
    networks = (new_network(rng, name, layers, last_scale=0.01) for name, layers in sizes.items())
    return {name: array for network in networks for name, array in network.items()}


def policy_player(weights: Weights) -> Player:
    """Return a player that makes the policy's likeliest moves."""
    return Player(partial(_propose, weights), partial(_vote, weights))


def backing_logits(weights: Weights, profiles: Array, clues: list[Array]) -> Array:
    """Return the log-odds of a vote in favour. Each feature and the result are [..., seat, place]."""
    trust = run_network(weights, "whip", profiles)[..., None]
    return trust[..., -1, :] + sum(2 * trust[..., n, :] * clue for n, clue in enumerate(clues))


def draw_up_agenda(weights: Weights, floor: Floor, seat: Seat, shortlist: Shortlist) -> Agenda:
    xp, gains = namespace(seat.gains), shortlist.gains
    profiles = features.profiles(floor, seat, shortlist.numeric_share)
    clues = evidence(floor, shortlist)
    log_chances = log_chance_to_carry(floor, backing_logits(weights, profiles, clues))
    bands = xp.minimum(xp.floor(gains * BANDS + 1e-4), BANDS - 1)
    in_band = (gains >= 0) & (bands == xp.arange(BANDS)[:, None])
    places = best_place((log_chances / 4 + gains / 4)[None], in_band)
    listed = places >= 0
    return Agenda(
        context=features.context(floor, seat),
        places=places,
        gains=xp.where(listed, gains[places], 0),
        log_chances=xp.where(listed, xp.maximum(log_chances[places], -10), -10),
        profiles=profiles,
    )


def band_logits(weights: Weights, agenda: Agenda) -> Array:
    xp, gain = namespace(agenda.gains), agenda.gains
    chance = xp.exp(agenda.log_chances)
    tastes = run_network(weights, "proposer", xp.concatenate([agenda.context, 2 * chance], axis=-1))
    promise = gain * chance
    traits = [
        4 * gain,
        4 * gain**2,
        4 * chance,
        agenda.log_chances,
        16 * promise,
        4 * promise / (xp.max(promise, axis=-1, keepdims=True) + 1e-4),
    ]
    appeal = sum(tastes[..., n, None] * trait for n, trait in enumerate(traits))
    return xp.where(agenda.places >= 0, appeal, MASKED)


def put_question(floor: Floor, seat: Seat, motion: Motion) -> Question:
    return Question(
        features.context(floor, seat),
        features.motion_features(floor, seat, motion),
        allowed_ballots(floor, motion),
    )


def ballot_logits(weights: Weights, question: Question) -> Array:
    xp = namespace(question.context)
    inputs = xp.concatenate([question.context, question.motion], axis=-1)
    outputs = run_network(weights, "voter", inputs)
    keenness = outputs[..., -1:] * question.motion[..., :1] * CHOICES.astype(np.float32)
    return xp.where(question.allowed, outputs[..., :-1] + keenness, MASKED)


def _propose(weights: Weights, floor: Floor, seat: Seat, shortlist: Shortlist, _: Array) -> Array:
    agenda = draw_up_agenda(weights, floor, seat, shortlist)
    return agenda.places[band_logits(weights, agenda).argmax()]


def _vote(weights: Weights, floor: Floor, seat: Seat, motion: Motion, _: Array) -> Array:
    logits = ballot_logits(weights, put_question(floor, seat, motion))
    return namespace(logits).asarray(CHOICES)[logits.argmax()]
