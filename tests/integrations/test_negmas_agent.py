"""NegMAS's negotiators, with our game as referee."""

import random

import numpy as np
import pytest

from support import SAMPLES, committee, haggle, offers_by, skip_without_extra, socialrl

skip_without_extra("negmas")

from negmas.sao import ConcederTBNegotiator, LinearTBNegotiator, SAOMechanism, SAONegotiator

from socialrl.agents import load_agent
from socialrl.bench import Benchmark, run_benchmark
from socialrl.bench.tasks import with_rules
from socialrl.domains import DOMAINS, Split, generate
from socialrl.domains.readers import read_scenarios
from socialrl.files import InputError
from socialrl.games import Action, Bargaining, Move, play
from socialrl.integrations.negmas import NegmasAgent
from socialrl.integrations.negmas.to_negmas import ToNegmas
from socialrl.llm import EpisodeError

[PICNIC] = read_scenarios(SAMPLES / "tasks" / "picnic")


@pytest.mark.parametrize("domain", DOMAINS)
def test_a_translated_utility_keeps_every_gain_and_the_limit(domain):
    [scenario] = generate(domain, Split.TUNE, 1)
    translation, points = (
        ToNegmas(scenario.space),
        scenario.space.sample(np.random.default_rng(0), 50),
    )
    for party in scenario.parties:
        ufun, gains = translation.ufun(party), party.utility(points) - party.reservation
        worths = np.array([ufun(translation.theirs(scenario.space.decode(p))) for p in points])
        theirs, possible = worths - ufun.reserved_value, np.isfinite(gains)
        scale = np.ptp(gains[possible]) / np.ptp(theirs[possible])
        assert theirs[possible] * scale == pytest.approx(gains[possible], abs=1e-6)
        assert (theirs[~possible] < 0).all()
        assert -1e-9 <= worths.min() <= worths.max() <= 1 + 1e-9


def test_a_genius_utility_is_not_rescaled():
    translation, party = ToNegmas(PICNIC.space), PICNIC.parties[0]
    ufun, points = translation.ufun(party), PICNIC.space.grid()
    worths = [ufun(translation.theirs(PICNIC.space.decode(point))) for point in points]
    assert worths == pytest.approx(party.utility(points).tolist())
    assert ufun.reserved_value == party.reservation


def test_two_negotiators_play_as_they_do_under_negmas():
    scenario, kinds = haggle(rounds=15), (LinearTBNegotiator, ConcederTBNegotiator)
    translation = ToNegmas(scenario.space)

    def deterministic(kind):
        return lambda: kind(stochastic=False)

    mechanism = SAOMechanism(
        outcome_space=translation.outcome_space, n_steps=16, one_offer_per_step=True
    )
    for kind, party in zip(kinds, scenario.parties, strict=True):
        mechanism.add(deterministic(kind)(), ufun=translation.ufun(party))
    mechanism.run()
    episode = play(Bargaining(scenario), [NegmasAgent(deterministic(kind)) for kind in kinds])
    offers = [e.move.outcome for e in episode.events if e.move.action is Action.OFFER]
    assert offers == [translation.ours(offer) for offer in mechanism.offers]
    assert episode.deal == translation.ours(mechanism.agreement)


def test_it_plays_every_kind_of_task_within_its_limit(tmp_path):
    files = [str(SAMPLES / "tasks" / name) for name in ("market.yaml", "calendar.yaml")]
    benchmark = Benchmark(
        tasks=[*DOMAINS, *files],
        agent="negmas:LinearTBNegotiator",
        counterpart="scripted:linear",
        limit=1,
    )
    summary = run_benchmark(benchmark, tmp_path).summary
    assert (summary.errors, summary.below_reservation, summary.invalid_move_rate.mean) == (0, 0, 0)
    assert summary.deals >= 6


def test_it_goes_on_after_a_forced_opening_and_a_forfeited_turn():
    scenario = haggle(rounds=9, opener=1, opening={"price": 150})
    agents = [lambda view: Move.say("Hm."), load_agent("negmas:LinearTBNegotiator")]
    episode = play(Bargaining(scenario), agents)
    prices = [offer["price"] for offer in offers_by(episode, 1)]
    assert prices[0] == 150
    assert len(prices) > 2
    assert not any(event.refused for event in episode.events)


def test_the_seed_decides_its_play_and_global_chance_is_left_alone():
    agents = [load_agent("negmas:negmas.sao.RandomNegotiator"), load_agent("scripted:hardliner")]
    before = random.getstate()
    episodes = [play(Bargaining(with_rules(PICNIC, 8, None), seed), agents) for seed in (1, 1, 2)]
    assert episodes[0] == episodes[1] != episodes[2]
    assert random.getstate() == before


def test_competition_agents_are_found_by_name():
    pytest.importorskip("negmas_genius_agents")
    agents = [load_agent("negmas:AgentK"), load_agent("scripted:pushover")]
    assert play(Bargaining(PICNIC), agents).deal is not None


def test_a_crash_ends_only_the_episode():
    class Broken(SAONegotiator):
        def propose(self, state, dest=None):
            raise ValueError("no idea")

    with pytest.raises(EpisodeError, match="negmas:Broken raised ValueError: no idea"):
        NegmasAgent(Broken)(Bargaining(haggle()).view())


def test_a_group_is_refused():
    with pytest.raises(InputError, match="two parties, not 3"):
        load_agent("negmas:LinearTBNegotiator")(Bargaining(committee(3)).view())


@pytest.mark.parametrize("name", ["", "Nobody", "SAOMechanism", "no.such.Class"])
def test_a_wrong_name_is_bad_input(name, tmp_path):
    done = socialrl("bench", "--agent", f"negmas:{name}", "--out", tmp_path, status=2)
    assert f"error: negmas:{name}: " in done.stderr
