"""Decide a scorecard's episodes in the arena, a domain at a time.

The game then replays those moves, so each episode is logged and scored just as `bench` would have
played it. The batches run on NumPy, since compiling would take longer than they do.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from random import Random

import numpy as np

from socialrl.agents.players import Scripted, Strategist
from socialrl.agents.seat_state import claims_by_code, valuation_for
from socialrl.arena import engine
from socialrl.arena.sides import Sides, pair, stacked
from socialrl.bench.benchmark import Benchmark, scenarios_of
from socialrl.bench.season import Season
from socialrl.bench.trial import Trial
from socialrl.deal import Scenario
from socialrl.games import Agent, Move, View
from socialrl.games.bargaining import rounds_survived
from socialrl.games.seats import seed_of
from socialrl.strategy.anchors import hides_limit
from socialrl.strategy.choices import ACCEPT, LEAVE, REVISIT
from socialrl.strategy.families import stack
from socialrl.strategy.policy import policy_decision
from socialrl.strategy.shortlist import Valuation
from socialrl.strategy.tactics import random_decision, tactic_decision
from socialrl.strategy.trust import SeasonState

_BATCH = 100
"""Episodes at once. More would not fit in a core's cache."""

Table = tuple[Sides, list[tuple[Valuation, Valuation]]]


class Batches:
    """Keeps what the agents of one scorecard share: its scenarios, and their arrays."""

    def __init__(self) -> None:
        self._scenarios: list[Scenario] = []
        self._tables: dict[tuple[int, bool], Table] = {}

    def scenarios(self, benchmark: Benchmark) -> list[Scenario]:
        self._scenarios = self._scenarios or scenarios_of(benchmark)
        return self._scenarios

    def decide(self, seasons: list[Season]) -> list[Season]:
        decided: list[Season] = []
        for _, alike in groupby(seasons, key=lambda season: season.meetings[0].scenario.domain):
            domain = list(alike)
            if any(season.meetings[0].scenario.is_group for season in domain):
                decided += domain
                continue
            for start in range(0, len(domain), _BATCH):
                decided += self._decided(domain[start : start + _BATCH])
        return decided

    def _decided(self, seasons: list[Season]) -> Iterator[Season]:
        trials, first = [season.meetings[0] for season in seasons], seasons[0]
        hides = getattr(first.agent, "hides_limit", False) and any(
            hides_limit(t.scenario.space, t.scenario.parties[t.seat]) for t in trials
        )
        if (key := (trials[0].number, hides)) not in self._tables:
            self._tables[key] = _table(trials, hides)
        sides, valuations = self._tables[key]
        moves = _play(trials, sides, valuations, (first.agent, first.counterpart))
        for season, each in zip(seasons, moves, strict=True):
            agent = partial(_replay, iter(each))
            yield replace(season, agent=agent, counterpart=agent)


def _table(trials: Sequence[Trial], hides: bool) -> Table:
    valuations = [
        (
            valuation_for(s.space, s.parties[t.seat], seed_of(t.seed, t.seat) if hides else None),
            valuation_for(s.space, s.parties[1 - t.seat], None),
        )
        for t, s in ((trial, trial.scenario) for trial in trials)
    ]
    issues = max(len(trial.scenario.space.issues) for trial in trials)
    places = max(1, *(len(each.points) for both in valuations for each in both))
    seated = zip(trials, valuations, strict=True)
    return stacked(
        [pair(t.scenario, t.seat, *both, issues, places) for t, both in seated]
    ), valuations


def _play(
    trials: Sequence[Trial],
    sides: Sides,
    valuations: list[tuple[Valuation, Valuation]],
    agents: tuple[Agent, Agent],
) -> list[list[Move]]:
    """Return each episode's moves, in order. In the arena, the scored agent is always seat 0."""
    seeds = [[seed_of(trial.seed, trial.seat ^ seat) for trial in trials] for seat in (0, 1)]
    players = [_player(agent, own) for agent, own in zip(agents, seeds, strict=True)]
    chances = [list(map(Random, own)) for own in seeds]
    last_round = np.array([rounds_survived(t.scenario.rules, t.seed) for t in trials])
    state = engine.start(sides, last_round, SeasonState())
    claims = [claims_by_code(trial.scenario.space) for trial in trials]
    offers = [
        {int(key): trial.scenario.rules.opening or {}}
        for trial, key in zip(trials, sides[0].opening.key, strict=True)
    ]
    moves: list[list[Move]] = [[] for _ in trials]
    while not state.over.all():
        for seat, (side, player) in enumerate(zip(sides, players, strict=True)):
            memory, noise = state.seats[seat].memory, np.zeros(len(trials))
            asked = np.flatnonzero(engine.to_move(state, side) & ~engine.is_bound(state, side))
            noise[asked] = [chances[seat][n].random() for n in asked]
            decision = player(side.shortlist, memory, engine.clock(state, side), noise)
            for n, choice, claim in zip(asked, *(x[asked].tolist() for x in decision), strict=True):
                if choice in (ACCEPT, LEAVE):
                    moves[n].append(Move.accept() if choice == ACCEPT else Move.walk_away())
                    continue
                key = (
                    memory.theirs.best.key[n]
                    if choice == REVISIT
                    else side.shortlist.keys[n, choice]
                )
                if key not in offers[n]:
                    own = valuations[n][seat]
                    offers[n][key] = own.space.decode(own.points[choice])
                moves[n].append(Move.offer(offers[n][key], claim=claims[n].get(claim)))
            state = engine.step(state, sides, seat, decision)
    return moves


def _player(agent: Agent, seeds: list[int]) -> engine.Player:
    if isinstance(agent, Strategist):
        return lambda *seen: policy_decision(agent.weights, *seen[:3])
    if isinstance(agent, Scripted):
        tactics = stack([agent.tactic_for(seed) for seed in seeds])
        return lambda shortlist, memory, clock, noise: tactic_decision(
            tactics, shortlist, memory, clock, noise.astype(np.float32)
        )
    return random_decision


def _replay(moves: Iterator[Move], view: View) -> Move:
    return Move.look_up() if view.can_look_up else next(moves)
