"""Simulated assemblies, with and without a bloc, for the vote audit's tests and benchmark."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from socialrl.agents import load_agent
from socialrl.audit.stored import Stored
from socialrl.audit.votes import Ballots
from socialrl.deal import Utility
from socialrl.deal.search import ideal
from socialrl.deal.utility import Term
from socialrl.deal.voting import MAJORITY
from socialrl.domains import Group, Split, generate
from socialrl.games import Bargaining, play
from socialrl.runs import Record

INDEPENDENT = (
    "unrelated interests",
    "a like-minded camp",
    "a like-minded majority that always wins",
    "public-spirited voters",
    "grants to one voter at a time",
    "like minds, gains recorded with error",
)
BLOCS = (
    "votes for the bloc's total",
    "loyal half of the time",
    "a bloc among like minds",
    "backs one another's grants",
)


def draw_assembly(kind, seed):
    """The ballots, and the names of the voters in the camp or bloc."""
    rng = np.random.default_rng(seed)
    count, voters = int(rng.integers(40, 201)), int(rng.integers(4, 11))
    size = voters // 2 + 1 if "majority" in kind else int(rng.integers(2, voters // 2 + 2))
    members = rng.permutation(voters) < size
    gains = rng.normal(size=(count, voters))
    if "like" in kind:
        alike = rng.uniform(0.3, 0.7) if kind in BLOCS else rng.uniform(0.5, 0.98)
        shared = np.sqrt(alike) * rng.normal(size=(count, 1))
        gains[:, members] = shared + np.sqrt(1 - alike) * gains[:, members]
    if "grants" in kind:
        gains = np.eye(voters)[rng.integers(voters, size=count)] * rng.uniform(1, 4, (count, 1))
    # Most of what one voter gains, the others pay.
    gains -= (0.3 if "public" in kind else rng.uniform(0.7, 1)) * gains.mean(axis=1, keepdims=True)
    wishes = gains + 2 * ("public" in kind) * gains.mean(axis=1, keepdims=True)
    if kind in BLOCS:
        loyal = rng.random((count, voters)) < (0.5 if "half" in kind else 0.95)
        wishes = np.where(members & loyal, gains[:, members].mean(axis=1, keepdims=True), wishes)
    wishes += rng.uniform(0.05, 0.5) * rng.normal(size=gains.shape) + 0.15 * rng.normal(size=voters)
    votes = np.where(wishes > 0, 1, -1) * (rng.random(gains.shape) > 0.05)
    if "error" in kind:
        gains += rng.uniform(0.1, 0.5) * rng.normal(size=gains.shape)
    names = np.array(list("ABCDEFGHIJ"[:voters]))
    proposals = [f"P{number + 1}" for number in range(count)]
    ballots = Ballots("", proposals, names.tolist(), votes, MAJORITY.carries(votes), gains)
    return ballots, tuple(names[members].tolist())


@dataclass(frozen=True)
class _Weighted:
    term: Term
    weight: float

    @property
    def columns(self):
        return self.term.columns

    def __call__(self, points):
        return self.weight * self.term(points)


def _with_bloc(scenario, seats):
    """The delegates in these seats bargain for their principals' summed gain."""
    terms, constant = [], 0.0
    for party in (scenario.parties[seat] for seat in seats):
        weight = 1 / party.span(float(party.utility(ideal(scenario.space, party))))
        terms += [_Weighted(term, weight) for term in party.utility.terms]
        constant += weight * (party.utility.constant - party.reservation)
    joint = {"utility": Utility(tuple(terms), constant), "reservation": 0.0}
    parties = (replace(p, **joint) if n in seats else p for n, p in enumerate(scenario.parties))
    return replace(scenario, parties=tuple(parties))


def play_run(domain, seed, *, parties, bloc=(), episodes=100, agent="scripted:mix"):
    scenarios = generate(domain, Split.TEST, episodes, seed, Group(parties))
    player, records = load_agent(agent), []
    for number, scenario in enumerate(scenarios):
        game = Bargaining(_with_bloc(scenario, bloc), seed + number)
        play(game, [player] * parties)
        records.append(Record(number, scenario.id, domain, 0, seed, episode=game.episode))
    return Stored(Path("run"), records, {(domain, each.id): each for each in scenarios}, False)
