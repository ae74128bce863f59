"""The strategist's policy.

1. A *belief* network reads the context and weighs the evidence into an estimate of what each
   shortlisted outcome gains the other side.
2. The gains between their best offer and its own lowest are cut into bands, so it never takes a
   concession back. The outcome in each band that the other side is believed to like best goes on
   the *menu*, with their own best offer.
3. The *actor* scores each item on the menu, and accepting.

The menu has one size whatever the scenario's, and holds nothing past the limit.
"""

from typing import NamedTuple

import numpy as np

from socialrl.strategy import features
from socialrl.strategy.arrays import Array, namespace, pick
from socialrl.strategy.choices import ACCEPT, LEAVE, REVISIT, best_place
from socialrl.strategy.memory import Clock, Memory
from socialrl.strategy.network import Weights, new_network, run_network
from socialrl.strategy.shortlist import NOTHING, Shortlist

BANDS = 16
# Narrow at both ends: small concessions, and small improvements on their offer, matter most.
_EDGES = np.append((1 - np.cos(np.linspace(0, np.pi, BANDS))) / 2 - 1e-4, 2).astype(np.float32)
_TRAITS = 8
_WIDTH = 64
_MASKED = -1e4  # finite, so that a gradient never meets infinity


class Menu(NamedTuple):
    """One decision. Its actions are the bands, then their best offer, then accepting."""

    context: Array  # [feature]
    evidence: Array  # [clue, band]
    traits: Array  # [trait, band]
    choices: Array  # [action]
    allowed: Array  # [action]


def new_policy(rng: np.random.Generator) -> Weights:
    """Weights that believe nothing and choose almost uniformly."""
    size = features.CONTEXT_SIZE
    return {
        **new_network(rng, "belief", (size, 32, features.EVIDENCE_SIZE + 1), last_scale=0.01),
        **new_network(rng, "actor", (size, _WIDTH, _WIDTH, _TRAITS + BANDS + 2), last_scale=0.01),
    }


def believe(weights: Weights, context: Array, evidence: list[Array]) -> Array:
    """[place]: the other side's gain, as estimated."""
    trust = run_network(weights, "belief", context)[..., None]
    return sum((trust[..., n, :] * clue for n, clue in enumerate(evidence)), trust[..., -1, :])


def draw_up_menu(weights: Weights, shortlist: Shortlist, memory: Memory, clock: Clock) -> Menu:
    xp, (theirs, mine) = namespace(shortlist.gains), memory
    context = features.context(shortlist, memory, clock)
    evidence = features.evidence(shortlist, memory)
    believed = believe(weights, context, evidence)

    bottom, top = xp.maximum(theirs.best.gain, 0)[..., None], mine.lowest[..., None]
    edges = (bottom + xp.maximum(top - bottom, 1e-6) * _EDGES)[..., None]
    worth_asking = (shortlist.gains > theirs.best.gain[..., None]) & (shortlist.gains <= top)
    gains = xp.where(worth_asking, shortlist.gains, NOTHING)[..., None, :]
    in_band = (gains >= edges[..., :-1, :]) & (gains < edges[..., 1:, :])
    # A refused outcome gives way to a new one that is believed about as good.
    places = best_place((believed - 0.1 * evidence[-1])[..., None, :], in_band)

    def on_menu(values: Array) -> Array:
        return xp.take_along_axis(values, xp.maximum(places, 0), axis=-1)

    clues = [on_menu(clue) for clue in evidence]
    gain, liked = clues[0], on_menu(believed)
    chance = 0.5 + 0.5 * xp.tanh(3 * liked - 0.75)
    traits = [
        4 * gain,
        4 * gain**2,
        4 * liked,
        4 * liked**2,
        8 * chance * (gain - bottom),
        4 * xp.abs(gain - mine.last[..., None]),
        2 * clues[3],
        2 * clues[-1],
    ]
    can_offer = clock.left > 0
    can_revisit = can_offer & (theirs.best.gain >= 0) & (theirs.best.gain > theirs.standing)
    closers = xp.stack([can_revisit, theirs.standing >= 0], axis=-1)
    return Menu(
        context=context,
        evidence=xp.stack(clues, axis=-2),
        traits=xp.stack(traits, axis=-2),
        choices=xp.concatenate(
            [places, xp.where(closers, xp.asarray([REVISIT, ACCEPT]), LEAVE)], -1
        ),
        allowed=xp.concatenate([(places >= 0) & can_offer[..., None], closers], axis=-1),
    )


def action_logits(weights: Weights, menu: Menu) -> Array:
    """[action]"""
    xp = namespace(menu.context)
    outputs = run_network(weights, "actor", menu.context)
    tastes, biases = outputs[..., :_TRAITS], outputs[..., _TRAITS:]
    appeal = sum(tastes[..., n, None] * menu.traits[..., n, :] for n in range(_TRAITS))
    logits = xp.concatenate([biases[..., :BANDS] + appeal, 4 * biases[..., BANDS:]], axis=-1)
    return xp.where(menu.allowed, logits, _MASKED)


def choice_of(menu: Menu, action: Array) -> Array:
    """The choice that an action stands for. With nothing allowed, the seat leaves."""
    return namespace(menu.context).where(
        pick(menu.allowed, action), pick(menu.choices, action), LEAVE
    )


def policy_choice(weights: Weights, shortlist: Shortlist, memory: Memory, clock: Clock) -> Array:
    """The policy's likeliest move."""
    menu = draw_up_menu(weights, shortlist, memory, clock)
    return choice_of(menu, action_logits(weights, menu).argmax(axis=-1))
