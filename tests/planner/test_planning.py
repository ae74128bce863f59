from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from socialrl.dealfile import ME, THEM, PastOffer, Talk, parse_deal, read_deal
from socialrl.games import Claim, ClaimKind
from socialrl.planner import advise, expected_gain_of, plan

DEALS = Path(__file__).resolve().parents[2] / "examples" / "deals"
NAMES = ["last-offer", "used-car", "job-offer", "supplier-contract"]


def example(name, *talks, **changes):
    said = tuple(Talk(seat, amount and {"price": amount}, *claim) for seat, amount, *claim in talks)
    return replace(read_deal(DEALS / f"{name}.yaml"), talks=said, **changes)


@cache
def plan_of(name):
    return plan(example(name))


def purchase(limit, theirs, low, high, step, extra=""):
    text = f"""
title: A purchase
unit: USD
rounds: 5
opens: me
issues:
  price: {{min: {low}, max: {high}, step: {step}, me: -1, them: 1}}
walk_away:
  me: {{price: {limit}}}
  them: {{price: {theirs}}}
{extra}"""
    return parse_deal(text, Path("purchase.yaml"))


def steps(step):
    yield step
    for answer in step.answers:
        if answer.next:
            yield from steps(answer.next)


@pytest.fixture(scope="module", params=NAMES)
def planned(request):
    return example(request.param), plan_of(request.param)


@pytest.mark.parametrize("seed", range(3))
def test_one_offer_to_a_uniform_limit_has_its_known_answer(seed):
    found = plan(example("last-offer"), seed=seed)
    assert found.openings[0].package.terms == {"price": 50}
    assert (found.deal_probability, found.expected_gain) == pytest.approx((0.5, 25))


def test_the_used_car_has_its_known_chance_of_a_zone():
    assert plan_of("used-car").zone_probability == pytest.approx(0.75, abs=0.002)


def test_the_tree_adds_up(planned):
    _, found = planned
    assert found.tree.expected_gain == pytest.approx(found.expected_gain)
    for step in (step for step in steps(found.tree) if step.answers):
        assert sum(answer.probability for answer in step.answers) == pytest.approx(1)
        weighed = sum(answer.probability * answer.expected_gain for answer in step.answers)
        assert weighed == pytest.approx(step.expected_gain)


def test_no_advice_passes_my_limit_or_takes_a_concession_back(planned):
    deal, found = planned
    for step in steps(found.tree):
        if step.package:
            assert deal.me.tolerates(deal.me.utility(deal.space.encode(step.package.terms)))
    gains = [package.gain for package in found.ladder]
    assert gains == sorted(gains, reverse=True)
    assert found.ladder[0].terms == found.openings[0].package.terms
    assert 0 < found.deal_probability <= found.zone_probability


def test_the_advice_is_the_approach_that_suits_my_need(planned):
    deal, found = planned
    advised, *approaches = found.strategies
    (same,) = (each for each in approaches if each.need == deal.need)
    assert replace(same, name="advised") == advised
    assert advised.ladder == found.ladder


def test_opening_packages_differ_and_are_worth_the_same():
    found = plan_of("job-offer")
    first, *others = (opening.package for opening in found.openings)
    assert len({tuple(p.terms.values()) for p in (first, *others)}) == 3
    assert [p.gain for p in others] == pytest.approx([first.gain] * 2, rel=0.05)
    assert found.assumptions[0].guess == "their walk-away salary"


def test_the_trade_is_the_term_that_is_cheap_for_me_and_dear_to_them():
    trade = plan_of("supplier-contract").trades[0]
    assert (trade.issue, trade.start, trade.end) == ("uptime", "99.99%", "99.9%")
    assert (trade.costs_me, trade.gains_them) == pytest.approx((6000, 36_500), rel=0.02)


def test_with_no_zone_it_gives_the_gap_and_what_would_close_it():
    found = plan(purchase(6500, "[7000, 9000]", 6000, 10_000, 50))
    assert (found.advice.action, found.openings, found.expected_gain) == ("walk away", (), 0)
    assert (found.gap.size, found.gap.closest) == (500, {"price": 7000})
    assert found.gap.changes[1].after == pytest.approx(6500, abs=0.01)


@pytest.mark.parametrize(
    ("talks", "action"),
    [
        ([(ME, 7000)], "wait"),
        ([(ME, 7000), (THEM, None)], "wait"),
        ([(ME, 7000), (THEM, 9400)], "counter"),
        ([(ME, 7000), (THEM, 7020)], "accept"),
        ([(THEM, 9500), (ME, 7000), (THEM, 9000), (ME, 7500), (THEM, 8500)], "accept"),
        ([(THEM, 9500), (ME, 7000), (THEM, 9000), (ME, 7500), (THEM, 8500.01)], "walk away"),
    ],
)
def test_advice_as_talks_go_on_to_a_deadline(talks, action):
    deal = example("used-car", *talks, has_deadline=True)
    for advice in (advise(deal), plan(deal).advice):
        assert advice.action == action
        if action == "wait":
            assert advice.package.terms == {"price": 7000}
        if action == "counter":
            assert 7000 <= advice.package.terms["price"] <= 8500


def test_an_offer_thought_impossible_widens_the_beliefs():
    found = plan(example("used-car", (ME, 6000), (THEM, 6600)))
    assert found.zone_probability == 1
    assert found.their_limit[0] >= 1900
    assert "widened" in found.notes[0]


def test_a_claimed_limit_is_evidence_but_not_proof():
    def zone(*claim):
        return plan(example("used-car", (ME, 7000), (THEM, 8900, *claim))).zone_probability

    assert 0.3 < zone(Claim(ClaimKind.LIMIT)) < zone()


def test_a_long_history_informs_but_leaves_this_counterpart_uncertain():
    history = [PastOffer({"price": price}, price > 7500) for price in range(7000, 8000, 50)] * 100
    low, middle, high = plan(example("used-car"), history=history).their_limit
    assert middle == pytest.approx(1000, abs=150)
    assert 400 < high - low < 1400


def test_a_risk_of_breakdown_and_a_tough_counterpart_cost_something():
    calm = plan_of("used-car").expected_gain
    assert plan(example("used-car", breakdown=0.3)).expected_gain < 0.8 * calm
    assert (
        plan(example("used-car", style="tough")).expected_gain
        < plan(example("used-car", style="soft")).expected_gain
    )


def test_the_gain_of_a_given_offer_has_its_known_answer():
    assert expected_gain_of(example("last-offer"), {"price": 80}) == pytest.approx(16)


@pytest.mark.parametrize(
    ("deal", "limit"),
    [
        (purchase(0.85, "[0.70, 0.90]", 0.6, 1, 0.01), 0.85),
        (
            purchase(999_999_999.99, "[900000000, 1100000000]", 0, 2_000_000_000, 0.01),
            999_999_999.99,
        ),
    ],
)
def test_prices_stay_exact(deal, limit):
    found = plan(deal)
    assert found.walk_away[0].terms == {"price": limit}
    assert all(round(p.terms["price"], 2) == p.terms["price"] <= limit for p in found.ladder)
    assert found.expected_gain > 0


def test_ten_issues_of_ten_options_are_planned_near_the_front():
    mine, theirs = np.random.default_rng(0).integers(0, 1000, (2, 10, 10))
    issues = "".join(
        f"  i{i}:\n    options:\n"
        + "".join(
            f"      o{o}: {{me: {mine[i, o]}, them: [{theirs[i, o]}, {theirs[i, o] + 200}]}}\n"
            for o in range(10)
        )
        for i in range(10)
    )
    text = f"title: Big\nunit: USD\nrounds: 8\nopens: me\nissues:\n{issues}"
    text += "walk_away:\n  me: {worth: 6000}\n  them: {worth: [6500, 8000]}\n"
    found = plan(parse_deal(text, Path("big.yaml")))
    chosen = [int(option[1:]) for option in found.aim.terms.values()]
    blends = (share * mine + (1 - share) * theirs for share in np.linspace(0, 1, 41))
    assert max(b[range(10), chosen].sum() / b.max(axis=1).sum() for b in blends) > 0.99


@pytest.mark.parametrize(("limit", "extra"), [(8500, ""), (9000, "must_have: [price <= 8500]\n")])
def test_my_own_offer_past_my_limit_is_withdrawn_and_never_closes(limit, extra):
    found = plan(purchase(limit, "[7000, 9000]", 6000, 10_000, 50, extra + "talks: [me: 8700]"))
    assert (found.advice.action, found.openings) == ("withdraw", ())
    assert found.deal_gains[0] >= limit - 8500
    assert "withdrawn" in found.notes[0]


def test_no_strategy_takes_back_more_than_my_limit_requires():
    found = plan(example("used-car", (ME, 8700), (THEM, 9000)))
    assert {strategy.first_offer.terms["price"] for strategy in found.strategies} == {8500}


def test_a_must_have_does_not_move_their_red_line():
    found = plan(purchase(8500, "[7000, 9000]", 6000, 10_000, 10, "must_have: [price <= 7600]"))
    assert found.their_limit == pytest.approx((-300, 500, 1300), abs=25)


def test_where_must_haves_rule_out_a_zone_their_red_line_is_negative():
    text = (DEALS / "job-offer.yaml").read_text(encoding="utf-8")
    found = plan(parse_deal(text + "must_have: {salary: {min: 200000}}", Path("job.yaml")))
    assert found.zone_probability < 0.5
    assert found.their_limit[0] < -10_000


def test_the_gap_to_a_must_have_is_measured_from_it():
    gap = plan(purchase(8500, "[7000, 9000]", 6000, 10_000, 50, "must_have: [price <= 6500]")).gap
    assert (gap.size, gap.closest) == (500, {"price": 6500})


def test_the_gap_respects_what_the_talks_have_ruled_out():
    gap = plan(example("used-car", (ME, 8500), (THEM, 9900), style="rational")).gap
    assert (gap.size, gap.closest) == (50, {"price": 8550})


@pytest.mark.parametrize(
    ("limit", "theirs", "extra", "words"),
    [
        (8520, 8510, "", "between two steps"),
        (8500, "[3000, 5000]", "", "outside the range"),
        (8500, 8000, "talks: [{them: 8400, claim: final}]", "They called their offer final"),
    ],
)
def test_notes_say_what_the_figures_cannot(limit, theirs, extra, words):
    (note,) = plan(purchase(limit, theirs, 6000, 10_000, 50, extra)).notes
    assert words in note


def test_no_ladder_follows_an_offer_that_is_sure_to_be_taken():
    found = plan(purchase(8500, 7500, 6000, 10_000, 50, "style: rational"))
    assert [package.terms for package in found.ladder] == [{"price": 7500}]


def test_an_amount_near_zero_does_not_shrink_the_opening():
    near, far = (
        plan(purchase(at + 100, f"[{at - 300}, {at + 200}]", at - 500, at + 500, 10, "style: soft"))
        for at in (0, 10_000)
    )
    assert near.expected_gain >= far.expected_gain


def test_their_answers_reveal_nothing_about_my_own_needs():
    deal, found = example("supplier-contract"), plan_of("supplier-contract")
    named = {opening.reveals.guess for opening in found.openings if opening.reveals}
    named |= {assumption.guess for assumption in found.assumptions}
    assert {guess.name for guess in deal.shared_guesses} == {"need", "renewal"}
    assert "cost" in named
    assert not named & {"need", "renewal"}


def test_one_seed_gives_one_plan():
    assert plan(example("job-offer"), seed=4) == plan(example("job-offer"), seed=4)


def test_they_take_back_no_offer_that_they_have_made():
    first = {"salary": 172000, "vacation days": 20, "remote": "none"}
    deal = replace(example("job-offer"), talks=(Talk(THEM, first),))
    on_the_table = deal.my_gains(deal.space.encode(first))
    answers = [answer for step in steps(plan(deal).tree) for answer in step.answers]
    foreseen = [answer.package.gain for answer in answers if answer.package]
    assert min(foreseen) >= on_the_table
    assert max(foreseen) > on_the_table
