"""What the group policy sees. No size depends on the number of parties, or on the scenario.

A checkpoint is tied to these features, so any change to them needs a new `FEATURES_VERSION`.
"""

import numpy as np

from socialrl.deal import ABSTAIN, AGAINST, FOR
from socialrl.strategy.arrays import Array, namespace
from socialrl.strategy.groups.state import REMEMBERED, Motion, PublicState, Seat, would_carry

CONTEXT_SIZE = 27
MOTION_SIZE = 17
PROFILE_SIZE = 19
_RECENCY = (0.7 ** np.arange(REMEMBERED)).astype(np.float32)


def context(public: PublicState, seat: Seat) -> Array:
    """Describe the clock, the seat's power, and how proposals have fared."""
    xp, gains = namespace(seat.gains), seat.gains
    mine = public.proposers == seat.number
    received = (public.proposers >= 0) & ~mine
    shortfall = public.support - public.needed
    return _stacked(
        *_table(public),
        *_power(public, seat.number),
        public.electorate.quorum,
        public.electorate.vetoes.any(),
        xp.minimum(30 * public.risk, 3),
        1 / (received.sum() + 1),
        2 * _mean(gains, received),
        2 * _mean(xp.maximum(gains, 0), received),
        2 * xp.max(received * gains),
        2 * _mean(gains, received * public.support**2),
        3 * _mean(shortfall, received * _RECENCY),
        3 * xp.max(public.support) - 1,
        mine.any(),
        2 * _mean(gains, mine * _RECENCY),
        3 * _mean(shortfall, mine * _RECENCY),
        2 * _mean(public.ballots[:, seat.number] == FOR, received),
    )


def motion_features(public: PublicState, seat: Seat, motion: Motion) -> Array:
    """Describe the proposal's worth, the count so far, and what this ballot could change."""
    xp, weights = namespace(seat.gains), public.electorate.weights
    cast = weights * ~motion.waiting
    habits = (public.ballots[:3] == FOR).mean(axis=0)
    return _stacked(
        4 * motion.gain,
        motion.gain >= 0,
        3 * (cast @ (motion.ballots == FOR) - public.needed),
        3 * (cast @ (motion.ballots == AGAINST) + public.needed - 1),
        3 * cast @ (motion.ballots == ABSTAIN),
        2 * cast.sum() - 1,
        3 * (weights * motion.waiting) @ habits,
        2 * xp.sum(motion.waiting & public.blockers) / public.parties,
        *(x for later in (AGAINST, ABSTAIN, FOR) for x in would_carry(public, seat, motion, later)),
    )


def profiles(public: PublicState, seat: Seat, numeric_share: Array) -> Array:
    """Describe each party as a voter, as the proposer sees it, in a [seat, feature] array."""
    xp, ballots = namespace(seat.gains), public.ballots.T
    seats = xp.arange(len(ballots))
    proposed = public.proposers == seats[:, None]
    answered, backed = (public.proposers >= 0) & ~proposed, ballots == FOR
    rate = _mean(backed, answered)
    features = [
        *_table(public),
        *_power(public, seats),
        numeric_share,
        2 * rate * answered.sum(axis=1) / (answered.sum(axis=1) + 1),
        2 * _mean(backed, answered * _RECENCY),
        2 * _mean(seat.gains, proposed),
        6 * _mean(seat.gains * (backed - rate[:, None]), answered),
        2 / (answered.sum(axis=1) + 1),
    ]
    return _stacked(*(xp.broadcast_to(feature, seats.shape) for feature in features))


def _table(public: PublicState) -> list[Array]:
    xp, left = namespace(public.support), public.rounds_left
    return [
        2 * public.time - 1,
        2 / (left + 1),
        left == 0,
        xp.minimum(left / public.parties, 3) - 1,
        2 * xp.log(public.parties / 6),
        4 * public.needed - 2.5,
        public.electorate.threshold == 1,
    ]


def _power(public: PublicState, seat: Array) -> list[Array]:
    xp, wait, left = namespace(public.support), public.wait(seat), public.rounds_left
    return [
        xp.log(public.electorate.weights[seat] * public.parties + 0.1),
        public.blockers[seat],
        2 / wait,
        wait <= left,
        (left - wait) % public.parties == 0,  # it makes the last proposal
        (wait <= left) * 2 / ((left - wait) % public.parties + 1),
    ]


def _mean(values: Array, weights: Array) -> Array:
    """Return a weighted mean over past proposals, or 0 if there are none."""
    return (values * weights).sum(axis=-1) / (weights.sum(axis=-1) + 1e-6)


def _stacked(*features: Array) -> Array:
    xp = namespace(features[0])
    return xp.stack([xp.asarray(feature, dtype=xp.float32) for feature in features], axis=-1)
