"""The strategist beside the planner's search, on generated deal files.

    python benchmarks/own_deals.py [--deals N] [--draws N] [--checkpoint PATH] [--jobs N]

Both play the same fresh draws of the other side, who answers as the planner's model of people
says, under a deadline that all know. The search aims at the highest mean gain, and hides nothing.
"""

import argparse
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from socialrl.agents import Strategist
from socialrl.agents.players import ShortlistPlayer
from socialrl.dealfile import ME, THEM, Deal, Talk, draw_scenario
from socialrl.games import Action, Agent, Bargaining, Move, play
from socialrl.planner import advise
from socialrl.planner.situation import Situation
from socialrl.strategy.checkpoint import SHIPPED
from socialrl.strategy.counterpart import draw_people
from socialrl.strategy.people import Person, person_decision

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from plan_samples import described


class PersonPlayer(ShortlistPlayer):
    def __init__(self, situation: Situation) -> None:
        self._habits, self._room = situation.habits, situation.stakes.room

    def choose(self, view, seat_state):
        traits = draw_people(self._habits, np.random.default_rng(view.seed), ())
        room, patience = self._room / seat_state.valuation.span, np.array(2 * view.rules.rounds)
        seen = (*seat_state.observe(view), np.float32(seat_state.rng.random()))
        return person_decision(self._habits, Person(traits, room, patience), *seen)

    def in_group(self, view):
        raise NotImplementedError


def adviser(deal: Deal) -> Agent:
    known = {}

    def move(view):
        offers = [e for e in view.events if e.move.action is Action.OFFER]
        talks = tuple(Talk(e.seat, dict(e.move.outcome), e.move.claim) for e in offers)
        if talks and talks[-1].claim:  # they have tired, and will hear no more
            return Move.accept() if view.within_limit(view.offer) else Move.walk_away()
        if (key := repr(talks)) not in known:
            known[key] = advise(replace(deal, talks=talks))
        if known[key].action in ("open", "counter") and view.can_offer:
            return Move.offer(known[key].package.terms)
        return Move.accept() if view.offer and view.within_limit(view.offer) else Move.walk_away()

    return move


@cache
def deal_and_people(number: int) -> tuple[Deal, Agent]:
    deal = replace(described(number), has_deadline=True, need="low")
    return deal, PersonPlayer(Situation(deal, (), 0))


def gain_of(agent: Agent, number: int, draws: int) -> tuple[float, float]:
    """Return the mean gain on one deal, and the seconds for each of the agent's moves."""
    (deal, people), gains, seconds = deal_and_people(number), [], []

    def timed(view):
        start = time.perf_counter()
        move = agent(view)
        seconds.append(time.perf_counter() - start)
        return move

    for draw in range(draws):
        scenario = draw_scenario(deal, 1000 * number + draw)
        terms = play(Bargaining(scenario, 1000 * number + draw), {ME: timed, THEM: people}).deal
        gains.append(float(deal.my_gains(deal.space.encode(terms))) if terms else 0.0)
    return float(np.mean(gains)), float(np.mean(seconds))


def both(number: int, draws: int, checkpoint: Path) -> list[tuple[float, float]]:
    agents = Strategist(checkpoint), adviser(deal_and_people(number)[0])
    return [gain_of(agent, number, draws) for agent in agents]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--deals", type=int, default=40)
    parser.add_argument("--first", type=int, default=1000, help="the seed of the first deal")
    parser.add_argument("--draws", type=int, default=25)
    parser.add_argument("--checkpoint", type=Path, default=SHIPPED)
    parser.add_argument("--jobs", type=int, default=1, help="processes")
    given = parser.parse_args()
    with ProcessPoolExecutor(given.jobs) as pool:
        job = partial(both, draws=given.draws, checkpoint=given.checkpoint)
        played = np.array(list(pool.map(job, range(given.first, given.first + given.deals))))
    gains = played[..., 0]
    resampled = gains[np.random.default_rng(0).integers(len(gains), size=(2000, len(gains)))]
    low, high = np.percentile(np.divide(*resampled.sum(axis=1).T), [2.5, 97.5])
    print("Mean gain: the strategist {:.0f}, the search {:.0f}".format(*gains.mean(axis=0)))
    print(
        f"Share of the search's gain: {np.divide(*gains.sum(axis=0)):.0%} ({low:.0%} to {high:.0%})"
    )
    print(f"A move of the strategist takes {1000 * played[:, 0, 1].mean():.1f} ms")


if __name__ == "__main__":
    main()
