"""What must hold of any plan, on seeded random deals."""

from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from socialrl.dealfile import ME, THEM, Talk, parse_deal
from socialrl.games import Claim, ClaimKind
from socialrl.planner import advise, plan

from plan_samples import CHANGES, described, prospects
from support import QUICK

seeds = pytest.mark.parametrize("seed", range(4 if QUICK else 24))


@cache
def planned(seed):
    return described(seed), plan(described(seed))


def then(deal, *talks):
    return replace(deal, talks=(*deal.talks, *talks))


def gain_of(deal, terms):
    return float(deal.my_gains(deal.space.encode(terms)))


def branches(deal, step):
    """Yield each step of the tree, with the deal as it stands there."""
    yield deal, step
    offered = then(deal, Talk(ME, step.package.terms)) if step.action == "offer" else deal
    for answer in step.answers:
        if answer.next:
            yield from branches(then(offered, Talk(THEM, answer.package.terms)), answer.next)


@seeds
@pytest.mark.parametrize("change", CHANGES, ids=str)
def test_what_should_not_matter_hardly_does(seed, change):
    before, (chance, gain) = planned(seed)[1], prospects(described(seed, **change))
    assert chance == pytest.approx(before.deal_probability, abs=0.07)
    assert gain / change.get("scale", 1) == pytest.approx(before.expected_gain, rel=0.15)


@seeds
def test_no_offer_is_worse_than_theirs_and_concessions_shrink(seed):
    deal, found = planned(seed)
    for now, step in branches(deal, found.tree):
        if step.action == "offer":
            theirs = now.transcript.position(THEM)
            assert step.package.gain >= max(gain_of(now, theirs) if theirs else 0, 0)
    for ladder in (found.ladder, *(each.ladder for each in found.strategies)):
        steps = -np.diff([rung.gain for rung in ladder])
        assert all(0 < later <= earlier + 1e-6 for earlier, later in pairwise(steps))


@seeds
def test_a_rerun_of_any_branch_gives_the_same_answer(seed):
    deal, found = planned(seed)
    assert advise(deal) == found.advice
    for now, step in list(branches(deal, found.tree))[1:5]:
        advice = advise(now)
        assert advice.action == {"offer": "counter"}.get(step.action, step.action)
        assert advice.package == step.package


@seeds
def test_the_threshold_divides_the_offers_to_accept_from_the_rest(seed):
    deal, found = planned(seed)
    now, step = next((n, s) for n, s in branches(deal, found.tree) if s.package and s.threshold)
    offered, least = then(now, Talk(ME, step.package.terms)), step.threshold.terms
    better = int(
        np.sign(gain_of(deal, least | {"price": least["price"] + 10}) - gain_of(deal, least))
    )
    for by, is_taken in ((0, True), (10, True), (-150, False)):
        answer = Talk(THEM, least | {"price": least["price"] + better * by})
        assert (advise(then(offered, answer)).action == "accept") is is_taken


@seeds
@pytest.mark.parametrize("claim", [None, Claim(ClaimKind.FINAL_OFFER)], ids=["silent", "final"])
def test_against_someone_who_never_moves_it_concedes_once_at_most(seed, claim):
    deal = replace(described(seed), talks=(), opener=THEM)
    limit = planned(seed)[1].walk_away[0].terms
    worse = (limit | {"price": limit["price"] + by} for by in (-500, 500))
    stuck, offers = Talk(THEM, min(worse, key=lambda terms: gain_of(deal, terms)), claim), []
    while (advice := advise(deal := then(deal, stuck))).action == "counter":
        offers.append(advice.package.gain)
        deal = then(deal, Talk(ME, advice.package.terms))
        assert len(offers) <= 2
    assert advice.action == "walk away"


def test_the_opening_follows_their_limit_more_than_mine():
    first, second = (advise(described(4, limit_by=by)).package.terms for by in (0, -1500))
    assert abs(first["price"] - second["price"]) < 750


@seeds
def test_needing_the_deal_trades_gain_for_safety(seed):
    _, firm, balanced, quick = planned(seed)[1].strategies
    assert firm.no_deal + 0.01 >= balanced.no_deal >= quick.no_deal - 0.01
    assert balanced.expected_gain.mean > 0.75 * firm.expected_gain.mean
    assert advise(replace(described(seed), need="high")).package.terms == quick.first_offer.terms


@pytest.mark.parametrize("seed", range(2 if QUICK else 12))
def test_an_acceptable_job_offer_is_almost_never_lost(seed):
    rng = np.random.default_rng(seed)
    offer, style = 1000 * int(rng.integers(50, 250)), rng.choice(["human", "tough", "soft"])
    deal = parse_deal(f"""
title: A job
kind: job
style: {style}
rounds: {rng.integers(3, 9)}
issues:
  salary: {{min: {offer // 4}, max: {2 * offer}, step: 500, me: 1, them: -1}}
walk_away:
  me: {{salary: {round(offer * rng.uniform(0.5, 1))}}}
  them: {{salary: [{offer}, {round(offer * rng.uniform(1.05, 1.4))}]}}
talks: [them: {offer}]
""")
    chance, gain = prospects(deal)
    assert chance > 0.9
    assert gain >= gain_of(deal, {"salary": offer})
