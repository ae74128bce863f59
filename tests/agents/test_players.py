from dataclasses import replace

import numpy as np
import pytest

from socialrl.agents import Scripted, Strategist, load_agent
from socialrl.deal import NamedIssue, Party, Rules, Scenario, Space, Table, Utility
from socialrl.domains import DOMAINS, Split, generate
from socialrl.files import InputError
from socialrl.games import Bargaining, Ending, Move, play
from socialrl.strategy.checkpoint import save_policy
from socialrl.strategy.families import FAMILIES
from socialrl.strategy.policy import HONEST, new_policy
from socialrl.strategy.tactics import Tactic

from support import committee, haggle, offers_by, price


def seller_asking(*prices):
    def seller(view):
        return (
            price(prices[min(view.round // 2, len(prices) - 1)])
            if view.can_offer
            else Move.reject()
        )

    return seller


def bids(agent, *asks, rounds=10, seed=0):
    agent = load_agent(agent) if isinstance(agent, str) else agent
    episode = play(Bargaining(haggle(rounds=rounds), seed), [agent, seller_asking(*asks)])
    return [offer["price"] for offer in offers_by(episode, 0)], episode


def test_linear_concedes_evenly_to_its_limit():
    assert bids("scripted:linear", 150)[0] == pytest.approx([30, 47.5, 65, 82.5, 100], abs=1)


def test_boulware_concedes_late():
    expected = [30 + 70 * (n / 4) ** 4 for n in range(5)]
    assert bids("scripted:boulware", 150)[0] == pytest.approx(expected, abs=1)


def test_the_hardliner_never_moves():
    made, episode = bids("scripted:hardliner", 99)
    assert (len(set(made)), episode.deal) == (1, None)


def test_the_holdout_moves_only_at_the_end():
    made, _ = bids("scripted:holdout", 150)
    assert max(made[:-1]) <= 41 < 78 <= made[-1]


def test_the_pushover_takes_the_first_offer_within_its_limit():
    assert bids("scripted:pushover", 101, 100)[1].deal == {"price": 100}


def test_the_impatient_leave_when_insulted():
    made, episode = bids("scripted:impatient", 1000, rounds=20)
    assert episode.ending is Ending.WALKED_AWAY
    assert len(made) <= 3


def test_tit_for_tat_returns_each_concession():
    agent = Scripted(lambda _: Tactic(floor=1.0, reciprocity=1.0))
    made, _ = bids(agent, 150, 140, 140, 115)
    assert made == pytest.approx([30, 30, 40, 40, 65], abs=1)


def test_micro_makes_one_new_offer_for_each_that_it_gets():
    made, _ = bids("scripted:micro", 150, 150, 149, 149)
    assert [sorted(set(made)).index(bid) for bid in made] == [0, 1, 1, 2, 2]


def test_a_family_draws_its_numbers_once_an_episode():
    openings = [bids("scripted:hardliner", 150, seed=seed)[0][0] for seed in (1, 1, 2)]
    assert openings[0] == openings[1] != openings[2]


@pytest.fixture(scope="module")
def reckless(tmp_path_factory):
    """A strategist with large random weights, which only the mask holds back."""
    rng, path = np.random.default_rng(0), tmp_path_factory.mktemp("wild") / "wild.safetensors"
    weights = {name: rng.normal(size=x.shape).astype("f4") for name, x in new_policy(rng).items()}
    weights[HONEST] = np.float32(1)
    save_policy(path, weights, {})
    return Strategist(path)


@pytest.mark.parametrize("domain", DOMAINS)
def test_no_player_offers_or_accepts_past_its_limit(domain, reckless):
    players = [
        reckless,
        Strategist(),
        *(load_agent(f"scripted:{n}") for n in (*FAMILIES, "random")),
    ]
    for seed, scenario in enumerate(generate(domain, Split.TUNE, 2 * len(players))):
        pair = [players[seed % len(players)], players[seed % 2]]
        for event in play(Bargaining(scenario, seed), pair).events:
            assert not event.refused
            if event.move.outcome is not None and not event.forced:
                party = scenario.parties[event.seat]
                assert party.tolerates(party.utility(scenario.space.encode(event.move.outcome)))


def test_the_mask_holds_to_the_cent_at_a_billion(reckless):
    scenario = haggle(1e9, 1, 2e9, opener=1, rounds=1)
    for agent in (reckless, Strategist(), load_agent("scripted:pushover")):
        assert play(Bargaining(scenario), [agent, seller_asking(1e9 + 0.01)]).deal is None


def test_the_strategist_plays_the_same_in_any_unit():
    def gains(scale):
        (scenario,) = generate("multi-issue", Split.TUNE, 1, seed=3)
        parties = tuple(
            replace(
                p, utility=Utility((Scaled(p.utility, scale),)), reservation=p.reservation * scale
            )
            for p in scenario.parties
        )
        agents = [Strategist(), load_agent("scripted:boulware")]
        return offers_by(play(Bargaining(replace(scenario, parties=parties)), agents), 0)

    assert gains(1) == gains(2**20) != []


class Scaled:
    def __init__(self, utility, scale):
        self.utility, self.scale = utility, scale

    def __call__(self, points):
        return self.utility(points) * self.scale


def test_the_strategist_plays_ten_billion_outcomes():
    rng = np.random.default_rng(0)
    space = Space(tuple(NamedIssue(str(n), tuple("abcdefghij")) for n in range(10)))
    worths = rng.random((2, 10, 10))
    parties = tuple(
        Party("p", Utility(tuple(Table((n,), row) for n, row in enumerate(table))), 4.0)
        for table in worths
    )
    scenario = Scenario("big", "test", space, parties, Rules(rounds=20))
    episode = play(Bargaining(scenario), [Strategist(), load_agent("scripted:linear")])
    assert parties[0].utility(space.encode(episode.deal)) > 0.8 * worths[0].max(axis=1).sum()


@pytest.mark.parametrize("seats", [3, 10])
def test_players_can_sit_on_a_committee(seats):
    agents = [Strategist(), *[load_agent("scripted:linear")] * (seats - 1)]
    episode = play(Bargaining(committee(seats, rounds=4 * seats)), agents)
    assert episode.deal is not None
    assert not any(event.refused or event.forced for event in episode.events)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [("wizard", "names no agent"), ("scripted:x", "pushover"), ("strategist:nowhere", "no such")],
)
def test_a_wrong_spec_is_explained(spec, cause):
    with pytest.raises(InputError, match=cause):
        load_agent(spec)
