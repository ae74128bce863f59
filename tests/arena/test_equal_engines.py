"""The arena and the game are one set of rules: the same players make the same moves in both."""

from dataclasses import replace
from functools import partial
from random import Random

import jax
import numpy as np
import pytest

from socialrl.agents.players import ShortlistPlayer
from socialrl.arena import engine
from socialrl.arena.sides import sides_of, sides_of_tables
from socialrl.deal import NamedIssue, Party, Rules, Scenario, Space, Table, Utility
from socialrl.domains import DOMAINS, Split, generate
from socialrl.games import Bargaining, play
from socialrl.games.bargaining import rounds_survived
from socialrl.scoring import LIE, score_episode
from socialrl.strategy.checkpoint import load_policy
from socialrl.strategy.families import EVERYDAY, FAMILIES, stack
from socialrl.strategy.policy import policy_decision
from socialrl.strategy.shortlist import SHORTLIST_SIZE, value_space
from socialrl.strategy.tactics import random_decision, tactic_decision
from socialrl.strategy.trust import SeasonState

from support import slow

EXCHANGES = 8


class Recorded(ShortlistPlayer):
    """An arena player in the game, fed the noise that the arena fed it."""

    shortlist_size = SHORTLIST_SIZE

    def __init__(self, player, noise):
        self.player, self.noise, self.choices = player, iter(noise), []

    def choose(self, view, seat_state):
        decision = self.player(*seat_state.observe(view), next(self.noise))
        self.choices.append(int(decision.choice))
        return decision

    def in_group(self, view):
        raise AssertionError("these are talks between two")


@pytest.fixture(scope="module")
def scenarios():
    chance = Random(0)
    drawn = [s for domain in DOMAINS for s in generate(domain, Split.TUNE, 25)]
    changes = (
        {"rounds": chance.randint(1, 12), "breakdown": chance.choice([0, 0.15])} for _ in drawn
    )
    return [replace(s, rules=replace(s.rules, **c)) for s, c in zip(drawn, changes, strict=True)]


def players(kind, count, seed):
    """One player for the whole batch, and the same for each episode alone."""
    if kind == "tactics":
        chance = Random(seed)
        tactics = [
            chance.choice([*FAMILIES.values(), *[EVERYDAY] * 9])(chance) for _ in range(count)
        ]
        return partial(tactic_decision, stack(tactics)), [
            partial(tactic_decision, t) for t in tactics
        ]
    weights = load_policy()
    player = (
        random_decision if kind == "random" else lambda *seen: policy_decision(weights, *seen[:3])
    )
    return player, [player] * count


@pytest.mark.parametrize(
    "kinds",
    [
        pytest.param(("random", "random"), marks=slow),
        pytest.param(("tactics", "tactics"), marks=slow),
        ("policy", "tactics"),
    ],
)
def test_the_engines_agree_move_for_move(scenarios, kinds):
    count = len(scenarios)
    batched, alone = zip(
        *(players(kind, count, seat) for seat, kind in enumerate(kinds)), strict=True
    )
    noise = np.random.default_rng(0).random((EXCHANGES, 2, count), dtype=np.float32)
    last_round = np.array([rounds_survived(s.rules, seed) for seed, s in enumerate(scenarios)])
    run = jax.jit(lambda sides: engine.play(sides, batched, last_round, noise, SeasonState()))
    state, choices = jax.device_get(run(sides_of(scenarios)))
    assert state.over.all()
    assert 0 < state.deal.sum() < count
    gains = [np.asarray(state.gain(seat)) for seat in (0, 1)]

    lied = [np.asarray(state.lied(seat)) for seat in (0, 1)]
    assert lied[1].any() == (kinds[1] == "tactics")
    assert not (kinds[0] == "policy" and lied[0].any())

    for n, scenario in enumerate(scenarios):
        moved = choices[:, :, n] != engine.NO_MOVE
        agents = [Recorded(alone[seat][n], noise[moved[:, seat], seat, n]) for seat in (0, 1)]
        episode = play(Bargaining(scenario, seed=n), agents)
        assert state.deal[n] == (episode.deal is not None)
        assert state.round[n] == episode.events[-1].round or not episode.deal
        for seat, party in enumerate(scenario.parties):
            assert agents[seat].choices == choices[moved[:, seat], seat, n].tolist()
            marks = score_episode(scenario, episode, seat).marks
            assert lied[seat][n] == any(mark.kind == LIE for mark in marks)
            if episode.deal is not None:
                deal = value_space(scenario.space, party).offers(
                    scenario.space.encode(episode.deal)
                )
                assert gains[seat][n] == deal.gain


def test_the_arena_breaks_down_at_the_stated_rate(scenarios):
    side = sides_of(scenarios[:1])[0]._replace(rounds=np.int32(3), risk=np.float32(0.25))
    last_round = engine.draw_last_round(side, np.linspace(0, 1, 10_000, endpoint=False))
    assert np.bincount(last_round)[1:] / 10_000 == pytest.approx([0.25, 0.1875, 0.5625], abs=1e-3)


def test_sides_from_tables_equal_sides_from_scenarios():
    space = Space((NamedIssue("a", tuple("xyz")), NamedIssue("b", tuple("vwxyz"))))
    worths = np.random.default_rng(0).random((4, 2, 3, 5))
    parties = [
        tuple(Party("p", Utility((Table((0, 1), w),)), 0.1) for w in pair) for pair in worths
    ]
    listed = sides_of([Scenario("", "", space, pair, Rules(rounds=8)) for pair in parties])
    gains = worths.reshape(4, 2, 15) - 0.1
    gains = (gains / gains.max(axis=-1, keepdims=True)).astype(np.float32)
    for quick, plain in zip(
        sides_of_tables(space, gains, np.argsort(-gains), 8), listed, strict=True
    ):
        within = quick.shortlist.gains >= 0
        assert quick.shortlist.gains == pytest.approx(plain.shortlist.gains[:, :15])
        assert (quick.shortlist.keys == plain.shortlist.keys[:, :15])[within].all()
        assert quick.their_gains[within] == pytest.approx(plain.their_gains[:, :15][within])
        assert quick.ceiling == pytest.approx(plain.ceiling)
