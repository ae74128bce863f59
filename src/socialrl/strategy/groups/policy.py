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
from socialrl.strategy.groups.state import (
    CHOICES,
    Motion,
    Player,
    PublicState,
    Seat,
    allowed_ballots,
)
from socialrl.strategy.groups.vote_prediction import EVIDENCE_SIZE, evidence, log_chance_to_carry
from socialrl.strategy.network import Weights, new_network, run_network
from socialrl.strategy.shortlist import Shortlist

BANDS = 10
_BAND_FEATURES = 6
_WIDTH = 48
_VOTE_PREDICTOR = "whip"  # its name in checkpoints


class Candidates(NamedTuple):
    context: Array  # [feature]
    places: Array
    """[band]: -1 for an empty band."""
    gains: Array  # [band]
    log_chances: Array  # [band]
    profiles: Array  # [seat, feature]


class BallotInput(NamedTuple):
    context: Array  # [feature]
    motion: Array  # [feature]
    allowed: Array  # [choice]


def new_group_policy(rng: np.random.Generator) -> Weights:
    """Initialise weights whose predictions and choices are almost uniform."""
    sizes = {
        _VOTE_PREDICTOR: (features.PROFILE_SIZE, 32, 1 + EVIDENCE_SIZE),
        "proposer": (features.CONTEXT_SIZE + BANDS, _WIDTH, _WIDTH, _BAND_FEATURES),
        "voter": (features.CONTEXT_SIZE + features.MOTION_SIZE, _WIDTH, _WIDTH, len(CHOICES) + 1),
    }
    networks = (new_network(rng, name, layers, last_scale=0.01) for name, layers in sizes.items())
    return {name: array for network in networks for name, array in network.items()}


def policy_player(weights: Weights) -> Player:
    """Return a player that makes the policy's likeliest moves."""
    return Player(partial(_propose, weights), partial(_vote, weights))


def backing_logits(weights: Weights, profiles: Array, columns: list[Array]) -> Array:
    """Return the log-odds of a vote in favour. Columns and the result are [..., seat, place]."""
    coefs = run_network(weights, _VOTE_PREDICTOR, profiles)[..., None]
    return coefs[..., -1, :] + sum(2 * coefs[..., n, :] * x for n, x in enumerate(columns))


def build_candidates(
    weights: Weights, public: PublicState, seat: Seat, shortlist: Shortlist
) -> Candidates:
    xp, gains = namespace(seat.gains), shortlist.gains
    profiles = features.profiles(public, seat, shortlist.numeric_share)
    logits = backing_logits(weights, profiles, evidence(public, shortlist))
    log_chances = log_chance_to_carry(public, logits)
    bands = xp.minimum(xp.floor(gains * BANDS + 1e-4), BANDS - 1)
    in_band = (gains >= 0) & (bands == xp.arange(BANDS)[:, None])
    places = best_place((log_chances / 4 + gains / 4)[None], in_band)
    listed = places >= 0
    return Candidates(
        context=features.context(public, seat),
        places=places,
        gains=xp.where(listed, gains[places], 0),
        log_chances=xp.where(listed, xp.maximum(log_chances[places], -10), -10),
        profiles=profiles,
    )


def band_logits(weights: Weights, candidates: Candidates) -> Array:
    xp, gain = namespace(candidates.gains), candidates.gains
    chance = xp.exp(candidates.log_chances)
    inputs = xp.concatenate([candidates.context, 2 * chance], axis=-1)
    coefs, expected = run_network(weights, "proposer", inputs), gain * chance
    band_features = [
        4 * gain,
        4 * gain**2,
        4 * chance,
        candidates.log_chances,
        16 * expected,
        4 * expected / (xp.max(expected, axis=-1, keepdims=True) + 1e-4),
    ]
    scores = sum(coefs[..., n, None] * x for n, x in enumerate(band_features))
    return xp.where(candidates.places >= 0, scores, MASKED)


def ballot_input(public: PublicState, seat: Seat, motion: Motion) -> BallotInput:
    return BallotInput(
        features.context(public, seat),
        features.motion_features(public, seat, motion),
        allowed_ballots(public, motion),
    )


def ballot_logits(weights: Weights, ballot: BallotInput) -> Array:
    xp = namespace(ballot.context)
    inputs = xp.concatenate([ballot.context, ballot.motion], axis=-1)
    outputs = run_network(weights, "voter", inputs)
    gain_term = outputs[..., -1:] * ballot.motion[..., :1] * CHOICES.astype(np.float32)
    return xp.where(ballot.allowed, outputs[..., :-1] + gain_term, MASKED)


def _propose(
    weights: Weights, public: PublicState, seat: Seat, shortlist: Shortlist, _: Array
) -> Array:
    candidates = build_candidates(weights, public, seat, shortlist)
    return candidates.places[band_logits(weights, candidates).argmax()]


def _vote(weights: Weights, public: PublicState, seat: Seat, motion: Motion, _: Array) -> Array:
    logits = ballot_logits(weights, ballot_input(public, seat, motion))
    return namespace(logits).asarray(CHOICES)[logits.argmax()]
