"""A counterpart that is fitted to recorded play.

One network serves a whole population, and each agent in it is a short vector. The network sets a
threshold for accepting, and a gain around which the next offer falls. Like every player here, it
never passes its limit.
"""

from typing import NamedTuple

import numpy as np

from socialrl.strategy import features
from socialrl.strategy.arrays import MASKED, Array, namespace, softmax
from socialrl.strategy.choices import ACCEPT, LEAVE, SILENCE, Decision
from socialrl.strategy.clock import Clock
from socialrl.strategy.memory import Memory, frequency_belief
from socialrl.strategy.network import Weights, new_network, run_network
from socialrl.strategy.shortlist import Shortlist

AGENTS = "agents"
"""The name of the [agent, trait] weights."""
OFFERS, ACCEPTS, LEAVES = range(3)
_TRAITS, _WIDTH = 12, 96
_OUTPUTS = 12


class Situation(NamedTuple):
    """What the model reads at one decision."""

    context: Array  # [feature]
    gains: Array  # [place]
    liked: Array  # [place]: how much of it the other side has asked for
    offered: Array  # [place]
    standing: Array
    last: Array
    best: Array
    can_offer: Array


def new_population(rng: np.random.Generator, agents: int) -> Weights:
    inputs = features.CONTEXT_SIZE + features.HISTORY_SIZE + 2 + _TRAITS
    network = new_network(rng, "fitted", (inputs, _WIDTH, _WIDTH, _OUTPUTS), last_scale=0.05)
    return network | {AGENTS: rng.normal(0, 0.1, (agents, _TRAITS)).astype(np.float32)}


def situation(shortlist: Shortlist, memory: Memory, clock: Clock) -> Situation:
    xp, theirs = namespace(shortlist.gains), memory.theirs
    # Many agents aim at a utility, whatever their reservation value is.
    size = xp.stack(
        [xp.log1p(shortlist.reservation_size), 1 / (1 + shortlist.reservation_size)], -1
    )
    groups = [features.context(shortlist, memory, clock), features.history(memory, clock), 2 * size]
    return Situation(
        context=xp.concatenate(groups, axis=-1),
        gains=shortlist.gains,
        liked=frequency_belief(shortlist, memory, shortlist.issue_shares),
        offered=memory.mine.offered > 0,
        standing=theirs.standing,
        last=memory.mine.last,
        best=theirs.best.gain,
        can_offer=(clock.left > 0) & (shortlist.length > 0),
    )


def predict(weights: Weights, agent: Array, seen: Situation) -> tuple[Array, Array]:
    """Return the logits of offering, accepting and leaving, and those of each place."""
    xp, gains = namespace(seen.gains), seen.gains
    inputs = xp.concatenate([seen.context, weights[AGENTS][agent]], axis=-1)
    outputs = run_network(weights, "fitted", inputs)
    least, firmness, leaves, aim, inertia, below, above, *habits = (
        outputs[..., n, None] for n in range(_OUTPUTS)
    )
    standing, last, best = (x[..., None] for x in (seen.standing, seen.last, seen.best))

    def slope(output: Array) -> Array:
        return 12 * xp.exp(3 * xp.tanh(output / 3))

    accepts = xp.where(standing >= 0, slope(firmness) * (standing - 0.7 - 0.3 * least), MASKED)
    can_offer = seen.can_offer[..., None]
    moves = [xp.where(can_offer, 0.0, MASKED), accepts, xp.where(can_offer, 2 * leaves - 6, 0)]
    above_aim = gains - (0.8 + 0.3 * aim + (0.5 + 0.5 * xp.tanh(inertia)) * (last - 0.8))
    signs = [seen.liked, seen.offered, gains == last, gains == best, gains > last]
    places = 2 * sum(habit * sign for habit, sign in zip(habits, signs, strict=True))
    places = places + xp.where(above_aim < 0, slope(below), -slope(above - 1)) * above_aim
    return xp.concatenate(moves, axis=-1), xp.where(gains >= 0, places, MASKED)


def fitted_decision(
    weights: Weights, agent: Array, shortlist: Shortlist, memory: Memory, clock: Clock, noise: Array
) -> Decision:
    """Sample a move. `noise` is uniform on [0, 1)."""
    xp = namespace(shortlist.gains)
    moves, places = map(softmax, predict(weights, agent, situation(shortlist, memory, clock)))
    noise = xp.clip(noise, 1e-6, 1 - 1e-6)
    offering = moves[..., OFFERS]
    share = (noise / xp.maximum(offering, 1e-6))[..., None]
    place = xp.minimum(xp.sum(xp.cumsum(places, axis=-1) < share, axis=-1), shortlist.length - 1)
    ending = xp.where(noise < offering + moves[..., ACCEPTS], ACCEPT, LEAVE)
    choice = xp.where(noise < offering, place, ending)
    return Decision(choice, xp.full_like(choice, SILENCE))
