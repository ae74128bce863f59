import gc
from dataclasses import replace
from types import FunctionType, ModuleType

import pytest

from socialrl.domains import DOMAINS, Split, generate
from socialrl.games import Action, Bargaining, Ending, Move, play
from socialrl.games.bargaining import STEPS_PER_TURN

from support import committee, haggle, price, replay


def test_a_counter_offer_stands_for_a_rejection():
    episode = replay(haggle(), price(50), price(120), price(80.005), Move.accept())
    assert (episode.ending, episode.deal) == (Ending.DEAL, {"price": 80.005})
    assert [(e.round, e.seat) for e in episode.events] == [(1, 0), (2, 1), (3, 0), (3, 1)]


def test_the_last_proposal_can_be_answered_but_not_countered():
    episode = replay(haggle(rounds=1), price(50), price(70), Move.reject())
    assert episode.ending is Ending.DEADLINE
    assert [event.refused for event in episode.events] == [False, True, False]


def test_a_bound_opening_is_made_by_the_rules():
    episode = replay(haggle(opener=1, opening={"price": 150}), Move.accept())
    assert episode.deal == {"price": 150}
    assert [event.forced for event in episode.events] == [True, False]


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        (Move.accept(), "no offer awaits"),
        (Move.offer({"cost": 3}), "must settle price"),
        (price("cheap"), "must be a number"),
        (price(float("nan")), "must lie within"),
    ],
)
def test_an_invalid_move_is_explained_and_may_be_retried(move, cause):
    episode = replay(haggle(), move, price(70), Move.accept())
    assert cause in episode.events[0].result
    assert episode.deal == {"price": 70}


def test_a_seat_that_only_talks_forfeits_its_turns():
    episode = play(Bargaining(haggle(rounds=3)), [lambda view: Move.say("hello")] * 2)
    assert episode.ending is Ending.DEADLINE
    assert len(episode.events) == 3 * (STEPS_PER_TURN + 1)


def test_talks_break_down_at_the_stated_rate():
    scenario = haggle(rounds=3, breakdown=0.25)

    def stubborn(view):
        return price(1) if view.can_offer else Move.reject()

    endings = [play(Bargaining(scenario, seed), [stubborn] * 2).ending for seed in range(2000)]
    assert endings.count(Ending.BREAKDOWN) / 2000 == pytest.approx(1 - 0.75**2, abs=0.03)


def test_ten_parties_need_every_vote():
    offer = Move.offer({"site": "site 0"})
    assert replay(committee(10), offer, *[Move.accept()] * 9).deal == {"site": "site 0"}
    episode = replay(committee(10, rounds=1), offer, Move.reject(), *[Move.accept()] * 8)
    assert episode.ending is Ending.DEADLINE
    assert [event.seat for event in episode.events] == [0, *range(2, 10), 1]


def reachable(root):
    seen, waiting = {}, [root]
    while waiting:
        found = waiting.pop()
        if id(found) not in seen and not isinstance(found, type | ModuleType | FunctionType):
            seen[id(found)] = found
            waiting += gc.get_referents(found)
    return seen


@pytest.mark.parametrize("domain", DOMAINS)
def test_nothing_in_a_view_leads_to_the_other_party(domain):
    (scenario,) = generate(domain, Split.TEST, 1)
    game = Bargaining(scenario)
    view = game.view()
    other = scenario.parties[1 - view.seat]
    secrets = [game, scenario, scenario.id, other, other.utility, *other.utility.terms]
    assert id(view.me.utility) in reachable(view)
    assert not any(id(secret) in reachable(view) for secret in secrets)


def test_look_ups_and_refusals_are_private():
    scenario = haggle()
    buyer = replace(scenario.parties[0], context="Shops charge 90.")
    game = Bargaining(replace(scenario, parties=(buyer, scenario.parties[1])))
    assert (game.view().can_look_up, game.view().me.context) == (True, "")
    game.apply(Move.look_up())
    game.apply(Move.accept())
    assert game.view().events[0].result == "Shops charge 90."
    game.apply(price(70))
    assert [event.move.action for event in game.view().events] == [Action.OFFER]


def test_an_agent_cannot_rewrite_an_offer():
    game, outcome = Bargaining(haggle()), {"price": 70}
    game.apply(Move.offer(outcome))
    outcome["price"] = 1
    with pytest.raises(TypeError):
        game.view().offer["price"] = 150
    game.apply(Move.accept())
    assert game.episode.deal == {"price": 70}
