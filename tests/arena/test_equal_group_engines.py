"""The group arena and the game are one set of rules: the same players make the same moves."""

from dataclasses import replace
from random import Random

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from socialrl.agents.group_seat_state import GroupSeatState
from socialrl.arena import group_engine
from socialrl.arena.group_scenarios import stack_scenarios
from socialrl.deal import ABSTAIN
from socialrl.domains import GROUP_DOMAINS, Split, generate
from socialrl.games import Bargaining, play, roll_calls
from socialrl.games.bargaining import rounds_survived
from socialrl.scoring import score_episode
from socialrl.strategy.checkpoint import load_group_policy
from socialrl.strategy.families import FAMILIES, stack
from socialrl.strategy.groups.policy import policy_player
from socialrl.strategy.groups.state import Player
from socialrl.strategy.groups.tactics import RANDOM_PLAYER, tactic_player
from socialrl.strategy.shortlist import SHORTLIST_SIZE, value_space

ROUNDS, SEATS, EACH = 8, 10, 20
EPISODES = EACH * len(GROUP_DOMAINS)


@pytest.fixture(scope="module")
def scenarios():
    chance = Random(0)
    drawn = [s for domain in GROUP_DOMAINS for s in generate(domain, Split.TUNE, EACH)]
    changes = (
        {"rounds": chance.randint(1, ROUNDS), "breakdown": chance.choice([0, 0.15])} for _ in drawn
    )
    return [replace(s, rules=replace(s.rules, **c)) for s, c in zip(drawn, changes, strict=True)]


def seated(kinds, tactics, noise, weights):
    """One player for a whole table: at each seat the policy, a tactic or chance, with set noise."""

    def decide(step):
        def decision(public, seat, subject, _=None):
            tactic = jax.tree.map(lambda numbers: numbers[seat.number], tactics)
            players = policy_player(weights), tactic_player(tactic), RANDOM_PLAYER
            moves = [
                p[step](public, seat, subject, noise[public.round, seat.number]) for p in players
            ]
            return sum((kinds[seat.number] == kind) * move for kind, move in enumerate(moves))

        return decision

    return Player(decide(0), decide(1))


def test_every_proposal_ballot_and_score_is_the_same(scenarios):
    rng, chance, weights = np.random.default_rng(0), Random(0), load_group_policy()
    kinds = rng.choice(3, (EPISODES, SEATS), p=[0.4, 0.4, 0.2])
    drawn = [chance.choice([*FAMILIES.values()])(chance) for _ in range(kinds.size)]
    tactics = jax.tree.map(lambda x: x.reshape(kinds.shape), stack(drawn))
    noise = rng.random((EPISODES, ROUNDS, SEATS), dtype=np.float32)
    last_rounds = np.array([rounds_survived(s.rules, n) for n, s in enumerate(scenarios)])
    tables = stack_scenarios(scenarios)

    def in_the_arena(number, last_round, *table):
        propose, vote = seated(*table, weights)

        def one_round(state, _):
            steps = (lambda *seen: (propose(*seen), 0)), (lambda *seen: (vote(*seen), 0))
            return group_engine.play_round(tables, state, *steps)[:2]

        start = group_engine.begin(tables, number, last_round)
        return jax.lax.scan(one_round, start, length=ROUNDS)[1]

    batch = jnp.arange(EPISODES), last_rounds, kinds, tactics, noise
    arena = jax.device_get(jax.jit(jax.vmap(in_the_arena))(*batch))

    endings, ballots = set(), set()
    for n, scenario in enumerate(scenarios):
        player, parties = (
            seated(*jax.tree.map(lambda x, n=n: x[n], batch[2:]), weights),
            len(scenario.parties),
        )

        def agent(view, player=player):
            return GroupSeatState.of(view, SHORTLIST_SIZE).move(view, player)

        episode = play(Bargaining(scenario, n), [agent] * parties)
        calls, last = roll_calls(episode.events, parties), arena.ended[n].argmax()
        assert (len(calls), episode.deal is not None) == (last + 1, arena.deal[n, last])
        for call, place, cast in zip(calls, arena.place[n], arena.ballots[n], strict=False):
            listed = value_space(scenario.space, scenario.parties[call.proposer]).points
            assert call.outcome == scenario.space.decode(listed[place])
            assert call.ballots == dict(enumerate(cast[:parties]))
            ballots |= set(call.ballots.values())
        score = score_episode(scenario, episode, n % parties)
        expected = arena.optimality[n, last, n % parties]
        assert (score.outcome_optimality or 0) == pytest.approx(expected, abs=1e-5)
        expected = arena.deal[n, last] * arena.gains[n, last, :parties]
        assert score.vote.net_gains == pytest.approx(expected, abs=1e-5)
        endings.add(episode.ending)
    assert endings == {"deal", "deadline", "breakdown"}
    assert ABSTAIN in ballots
