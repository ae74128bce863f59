from itertools import combinations

import numpy as np
import pytest

from socialrl.deal import pareto_front
from socialrl.domains import DOMAINS, Split, generate


def preferences(scenario):
    points = scenario.space.sample(np.random.default_rng(0), 200)
    return scenario.space, scenario.utilities(points).tobytes(), scenario.reservations.tobytes()


@pytest.mark.parametrize("domain", DOMAINS)
def test_splits_share_no_preferences_under_any_seed(domain):
    drawn = [
        {preferences(s) for seed in range(2) for s in generate(domain, split, 60, seed)}
        for split in Split
    ]
    assert all(a.isdisjoint(b) for a, b in combinations(drawn, 2))


@pytest.mark.parametrize("domain", DOMAINS)
def test_a_seed_names_one_sequence(domain):
    def draw(count, seed):
        return [preferences(s) for s in generate(domain, Split.TEST, count, seed)]

    assert draw(8, seed=1)[:4] == draw(4, seed=1)
    assert draw(8, seed=1) != draw(8, seed=2)


@pytest.mark.parametrize("domain", ["marketplace", "calendar", "craigslist", "multi-issue"])
def test_some_scenarios_have_no_zone(domain):
    share = np.mean([pareto_front(s).has_zone for s in generate(domain, Split.TEST, 200)])
    assert 0.7 < share < 0.99


def test_deal_or_no_deal_keeps_the_games_rules():
    for scenario in generate("dealornodeal", Split.TRAIN, 100):
        assert 5 <= sum(issue.high for issue in scenario.space.issues) <= 7
        assert scenario.utilities(scenario.space.grid()).max(axis=0).tolist() == [10, 10]
        values = np.abs([[term.slope for term in p.utility.terms] for p in scenario.parties])
        assert values.max(axis=0).all()
        assert values.min(axis=0).any()


def test_casino_keeps_the_games_rules():
    for scenario in generate("casino", Split.TEST, 20):
        assert scenario.utilities(scenario.space.grid()).max(axis=0).tolist() == [36, 36]
        assert scenario.reservations.tolist() == [5, 5]


def test_jobs_have_9920_deals_worth_at_most_one():
    for scenario in generate("job", Split.TEST, 10):
        utilities = scenario.utilities(scenario.space.grid())
        assert len(utilities) == 9920
        assert utilities.max(axis=0) == pytest.approx([1, 1])
        assert utilities.min(axis=0) == pytest.approx([0, 0])


def test_calendars_vary_in_length_busyness_and_conflict():
    tables = [s.utilities(s.space.grid()) for s in generate("calendar", Split.TRAIN, 200)]
    free = [table[np.isfinite(table).all(axis=1)] for table in tables]
    busyness = [np.isinf(table).mean() for table in tables]
    conflict = [np.corrcoef(f.T)[0, 1] for f in free if len(f) > 5 and np.ptp(f, axis=0).all()]
    assert {len(table) for table in tables} == set(range(6, 25))
    assert min(busyness) < 0.15 < 0.6 < max(busyness)
    assert min(conflict) < -0.8 < 0.4 < max(conflict)
