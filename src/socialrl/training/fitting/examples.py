"""Recorded games as examples: what a seat knew at each decision, and what it did."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import jax
import numpy as np

from socialrl.agents.seat_state import SeatState
from socialrl.deal import Party, Rules, Space
from socialrl.games import Action, Event, View
from socialrl.strategy.arrays import Array
from socialrl.strategy.fitted import ACCEPTS, LEAVES, OFFERS, Situation, situation
from socialrl.strategy.shortlist import NOTHING, SHORTLIST_SIZE

_MOVES = {Action.OFFER: OFFERS, Action.ACCEPT: ACCEPTS, Action.WALK_AWAY: LEAVES}


class Game(NamedTuple):
    """One seat of a two-party game."""

    space: Space
    party: Party
    rules: Rules
    events: Sequence[Event]
    seat: int
    scenario: str
    """Games that share it are held out together."""
    agent: int = 0
    """Its index in the population."""


class Examples(NamedTuple):
    seen: Situation
    move: Array
    place: Array
    """That of the offer, or of the listed outcome that is nearest to it in gain."""
    agent: Array
    game: Array

    def take(self, rows: Array) -> "Examples":
        taken: Examples = jax.tree.map(lambda x: x[rows], self)
        return taken


def examples_of(games: Iterable[Game]) -> Examples | None:
    rows = [Examples(*made, game.agent, n) for n, game in enumerate(games) for made in _of(game)]
    return jax.tree.map(lambda *column: np.stack(column), *rows) if rows else None


def _of(game: Game) -> Iterator[tuple[Situation, int, int]]:
    """Yield each decision that a fitted counterpart could have made."""
    view = View(
        game.seat, ("", ""), game.party, game.space, game.rules, "", (), 0, None, True, False, 0
    )
    state = SeatState(view, SHORTLIST_SIZE)
    valuation = state.valuation
    heard: list[Event] = []
    for event in game.events:
        move, outcome = _MOVES.get(event.move.action), event.move.outcome
        if event.move.action is Action.REJECT and len(heard) >= game.rules.rounds:
            move = LEAVES
        if event.refused or move is None:
            continue
        if event.seat == game.seat and not event.forced and len(valuation.points):
            standing = heard[-1].move.outcome if heard and heard[-1].seat != game.seat else None
            opener = (game.seat + len(heard)) % 2  # real talks may not have alternated
            now = replace(view, rules=replace(game.rules, opener=opener), round=len(heard))
            now = replace(now, events=tuple(heard), offer=standing)
            shortlist, memory, clock = state.observe(now)
            seen = situation(shortlist, memory, clock)
            place = 0
            if move == OFFERS and outcome is not None:
                offer = valuation.offers(game.space.encode(outcome))
                other = shortlist.keys != offer.key
                place = int((np.abs(seen.gains - offer.gain) + 1e-4 * other).argmin())
            if {OFFERS: seen.can_offer, ACCEPTS: seen.standing >= 0}.get(move, True):
                yield _padded(seen), move, place
        if move == OFFERS:
            heard.append(event)


def _padded(seen: Situation) -> Situation:
    """Give every example the same number of places."""
    empty = SHORTLIST_SIZE - len(seen.gains)
    return seen._replace(
        gains=np.append(seen.gains, np.full(empty, NOTHING, np.float32)),
        liked=np.append(seen.liked, np.zeros(empty)).astype(np.float16),
        offered=np.append(seen.offered, np.zeros(empty, bool)),
    )
