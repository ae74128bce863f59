"""Our agents, with NegMAS as referee."""

from types import SimpleNamespace

import pytest

from support import skip_without_extra

skip_without_extra("negmas")

from negmas import SAOMechanism, make_issue, make_os
from negmas.preferences import (
    ExpDiscountedUFun,
    LinDiscountedUFun,
    LinearAdditiveUtilityFunction,
    MappingUtilityFunction,
)
from negmas.sao import BoulwareTBNegotiator, NiceNegotiator, ToughNegotiator

from socialrl import Move
from socialrl.agents import load_agent
from socialrl.deal.scenario import MOST_ROUNDS
from socialrl.integrations.negmas import AgentNegotiator, StrategistNegotiator
from socialrl.integrations.negmas.deadline import read_deadline

PRICES = make_os([make_issue(11, "price")])


def ours(name):
    return AgentNegotiator(load_agent(f"scripted:{name}"))


def valuing(worth, reservation=0.0, space=PRICES):
    return LinearAdditiveUtilityFunction([worth], outcome_space=space, reserved_value=reservation)


def seller(reservation=0.0):
    return valuing(lambda price: price / 10, reservation)


def buyer(reservation=0.0):
    return valuing(lambda price: 1 - price / 10, reservation)


def run(*seats, space=PRICES, **rules):
    mechanism = SAOMechanism(outcome_space=space, **{"n_steps": 6, **rules})
    for negotiator, ufun in seats:
        assert mechanism.add(negotiator, ufun=ufun)
    mechanism.run()
    return mechanism


def watcher(views):
    def watch(view):
        views.append(view)
        return Move.offer({"price": "5"}) if view.can_offer else Move.reject()

    return AgentNegotiator(watch)


def test_linear_concedes_to_its_limit_at_its_last_proposal():
    talks = run((ours("linear"), seller(0.5)), (ToughNegotiator(), buyer()))
    assert [offer for (offer,) in talks.offers[::2]] == [10, 9, 8, 7, 6, 5]


@pytest.mark.parametrize(
    ("one_offer_per_step", "seat", "rounds", "opened"),
    [
        (False, 0, 7, [0, 2, 4, 6]),
        (False, 1, 7, [1, 3, 5, 7]),
        (True, 0, 3, [0, 2]),
        (True, 1, 3, [1, 3]),
    ],
)
def test_the_last_offer_that_can_be_answered_is_the_deadline(
    one_offer_per_step, seat, rounds, opened
):
    views = []
    seats = [(watcher(views), seller()), (ToughNegotiator(), buyer())]
    run(*(seats[::-1] if seat else seats), n_steps=4, one_offer_per_step=one_offer_per_step)
    assert [(view.round, view.rules.rounds) for view in views] == [(n, rounds) for n in opened]
    assert [view.can_offer for view in views] == [n < rounds for n in opened]


@pytest.mark.parametrize(
    ("values", "worth", "best"),
    [
        ((3, 500), lambda x: x / 500, 500),
        ((0.1, 0.7), lambda x: 1 - x, 0.1),
        ((-2.5, 1e6), lambda x: x / 1e6, pytest.approx(1e6, rel=1e-3)),
        (["red", "green", "blue"], {"red": 0.2, "green": 1.0, "blue": 0.4}, "green"),
        ([f"town {n}" for n in range(30)], lambda town: float(town == "town 17"), "town 17"),
        ([0.5, 2.5, 40.0], lambda x: x / 40, 40.0),
    ],
)
def test_every_kind_of_issue_opens_with_its_best_value(values, worth, best):
    space = make_os([make_issue(values, "x")])
    seats = [(n, valuing(worth, space=space)) for n in (ours("linear"), NiceNegotiator())]
    agreement = run(*seats, space=space).agreement
    assert agreement == (best,)
    assert space.is_valid(agreement)


def test_a_constrained_space_keeps_offers_to_its_outcomes():
    space = make_os([make_issue(3, "a"), make_issue(3, "b")])
    space.add_constraint(lambda outcome: outcome[0] + 2 * outcome[1] <= 4)
    seats = [
        (negotiator, MappingUtilityFunction(sum, outcome_space=space, reserved_value=0.0))
        for negotiator in (ours("linear"), ours("pushover"))
    ]
    assert run(*seats, space=space).agreement == (2, 1)


def test_one_exception_to_an_additive_utility_is_seen():
    space = make_os([make_issue(8, name) for name in "abc"])

    def worth(outcome):
        return -1.0 if outcome == (7, 7, 7) else sum(outcome) / 21

    mine = MappingUtilityFunction(worth, outcome_space=space, reserved_value=0.5)
    theirs = MappingUtilityFunction(sum, outcome_space=space, reserved_value=0.0)
    assert sum(run((ours("linear"), mine), (NiceNegotiator(), theirs), space=space).agreement) == 20


@pytest.mark.parametrize(
    ("discounted", "lowest"),
    [
        (lambda ufun: ExpDiscountedUFun(ufun, discount=0.9, factor="step"), lambda n: 5 / 0.9**n),
        (lambda ufun: LinDiscountedUFun(ufun, cost=0.1, factor="step"), lambda n: 5 + n),
    ],
)
def test_a_discount_raises_the_limit_as_time_passes(discounted, lowest):
    ufun = discounted(seller(0.5))
    ufun.reserved_value = 0.5
    talks = run((ours("linear"), ufun), (ToughNegotiator(), buyer()), n_steps=5)
    offers = [offer for (offer,) in talks.offers[::2]]
    assert len(offers) == 5
    assert all(offer >= lowest(step) for step, offer in enumerate(offers))
    assert offers[-1] < lowest(4) + 1


@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize("rival", [ToughNegotiator, BoulwareTBNegotiator])
@pytest.mark.parametrize("steps", [1, 2, 8])
def test_the_strategist_stays_within_its_reservation_value(first, rival, steps):
    strategist = StrategistNegotiator()
    seats = [(strategist, seller(0.65)), (rival(), buyer(0.5))]
    talks = run(*(seats if first else seats[::-1]), n_steps=steps)
    assert talks.agreement is None
    assert all(price >= 7 for (price,) in talks.negotiator_offers(strategist.id))


def test_with_no_reservation_value_anything_will_do():
    talks = run((ours("pushover"), seller(float("-inf"))), (ToughNegotiator(), buyer()))
    assert talks.agreement == (0,)


@pytest.mark.parametrize("rules", [{}, {"one_offer_per_step": True, "n_steps": 18}])
def test_three_parties_find_the_one_outcome_that_suits_all(rules):
    middling = valuing(lambda price: 1 - abs(price - 4) / 10, 0.85)
    seats = (ours("linear"), seller(0.5)), (ours("linear"), buyer(0.4)), (ours("linear"), middling)
    assert run(*seats, **rules).agreement == (5,)


def test_it_stands_by_its_offer_where_offering_is_not_accepting():
    seats = (ours("hardliner"), seller(0.95)), (NiceNegotiator(), buyer())
    assert run(*seats, offering_is_accepting=False).agreement == (10,)


def test_a_negotiator_can_be_used_again_with_other_preferences():
    negotiator = ours("linear")
    assert run((negotiator, seller()), (NiceNegotiator(), buyer())).agreement == (10,)
    assert run((negotiator, buyer()), (NiceNegotiator(), seller())).agreement == (0,)


def test_an_agent_may_look_up_talk_err_and_reject_before_it_offers():
    moves = [Move.look_up(), Move.say("Hello."), Move.offer({"price": "99"}), Move.reject()]
    views = []

    def chatty(view):
        views.append(view)
        return moves.pop(0) if moves else Move.offer({"price": "4"})

    talks = run((ours("pushover"), buyer()), (AgentNegotiator(chatty), seller()))
    assert talks.agreement == (4,)
    assert [event.refused for event in views[-1].events] == [False, False, False, True, False]
    assert views[-1].offer is None


def deadline(step, seat=0, time=0.0, **limits):
    given = {"n_steps": None, "time_limit": float("inf"), "pend": 0.0, "one_offer_per_step": False}
    nmi = SimpleNamespace(n_negotiators=2, **given | limits)
    return read_deadline(nmi, SimpleNamespace(step=step, time=time), seat)


def test_a_time_limit_becomes_rounds_at_the_pace_so_far():
    opened, rules = deadline(10, time=1.0, time_limit=10.0)
    assert (opened, rules.rounds) == (20, 2 * 97 - 1)
    assert deadline(10, time=1.0, time_limit=10.0, n_steps=20)[1].rounds == 39
    assert deadline(10, time=1.0, time_limit=10.0, one_offer_per_step=True)[1].rounds == 96


def test_talks_under_a_time_limit_alone_reach_a_deal():
    seats = (StrategistNegotiator(), seller()), (NiceNegotiator(), buyer())
    assert run(*seats, n_steps=None, time_limit=600).agreement is not None


def test_very_long_talks_are_scaled_down_and_keep_their_last_proposal():
    opened, rules = deadline(10**6 - 1, n_steps=10**6)
    assert opened + 1 == rules.rounds <= MOST_ROUNDS


def test_the_chance_of_ending_a_step_is_spread_over_its_rounds():
    assert deadline(0, n_steps=5, pend=0.19)[1].breakdown == pytest.approx(0.1)


@pytest.mark.parametrize("dynamic", [True, False])
def test_a_discounted_profile_keeps_its_reservation_value_on_the_inner_function(dynamic):
    talks = SAOMechanism(outcome_space=PRICES, n_steps=10)
    discounted = ExpDiscountedUFun(seller(0.6), 0.99, dynamic_reservation=dynamic)
    talks.add(ours("pushover"), ufun=discounted)
    talks.add(NiceNegotiator(), ufun=valuing(lambda price: 1 - price / 10))
    assert talks.run().agreement[0] >= 6


def test_another_protocol_is_refused():
    from negmas.gb import TAUMechanism

    with pytest.raises(ValueError, match="only alternating offers"):
        TAUMechanism(outcome_space=PRICES).add(StrategistNegotiator(), ufun=seller())
