"""The front is found part by part; listing every outcome must give the same answers."""

import numpy as np
import pytest

from socialrl.deal import (
    RULED_OUT,
    Linear,
    NamedIssue,
    NumericIssue,
    Party,
    Scenario,
    Space,
    Table,
    Utility,
    analyze,
    pareto_front,
)

SEEDS = range(40)


def random_scenario(seed, parties):
    """Worths are tenths, so that ties are common and their sums carry rounding errors."""
    rng = np.random.default_rng([seed, parties])
    sizes = rng.integers(1, 5, size=rng.integers(2, 5))
    named = [NamedIssue(f"issue {i}", tuple("abcd"[:size])) for i, size in enumerate(sizes)]

    def table(columns):
        worths = rng.integers(-2, 7, size=sizes[list(columns)]) / 10
        return Table(columns, np.where(rng.random(worths.shape) < 0.04, RULED_OUT, worths))

    def party(name):
        terms = [table((column,)) for column in range(len(sizes))]
        terms.append(Linear(len(sizes), rng.integers(-2, 3) / 10))
        if rng.random() < 0.5:
            terms.append(table(tuple(rng.choice(len(sizes), 2, replace=False).tolist())))
        return Party(name, Utility(tuple(terms), rng.integers(3) / 10), rng.integers(10) / 10)

    space = Space((*named, NumericIssue("days", 1, 3, whole=True)))
    return Scenario(str(seed), "test", space, tuple(party(str(seat)) for seat in range(parties)))


def tenths(utilities):
    return np.round(np.asarray(utilities) * 10)


def dominated(vector, others):
    return ((others >= vector).all(axis=1) & (others > vector).any(axis=1)).any()


def possible_utilities(scenario):
    utilities = scenario.utilities(scenario.space.grid())
    return utilities[np.isfinite(utilities).all(axis=1)]


@pytest.mark.parametrize("parties", [2, 3, 4])
def test_the_front_is_every_undominated_vector_once(parties):
    for seed in SEEDS:
        scenario = random_scenario(seed, parties)
        utilities = possible_utilities(scenario)
        exact = tenths(utilities)
        beaten = np.array([dominated(vector, exact) for vector in exact], dtype=bool)
        front = pareto_front(scenario)
        expected = sorted(set(map(tuple, exact[~beaten])))
        assert sorted(map(tuple, tenths(front.utilities))) == expected, seed
        assert [front.beats(vector) for vector in utilities] == beaten.tolist(), seed


@pytest.mark.parametrize("parties", [2, 3, 4])
def test_the_zone_the_best_gains_and_the_nash_product(parties):
    zones = []
    for seed in SEEDS:
        scenario = random_scenario(seed, parties)
        limits = tenths(scenario.reservations)
        gains = tenths(possible_utilities(scenario)) - limits
        zone = gains[(gains >= 0).all(axis=1)]
        found = analyze(scenario)
        zones.append(found.has_zone)
        assert (found.zone, found.has_zone) == (len(zone), len(zone) > 0), seed
        if found.has_zone:
            best = [pareto_front(scenario).best(seat) for seat in range(parties)]
            assert (tenths(best) - limits).tolist() == zone.max(axis=0).tolist(), seed
            assert (tenths(found.nash) - limits).prod() == zone.prod(axis=1).max(), seed
            at_nash = scenario.utilities(scenario.space.encode(found.nash_outcome))
            assert at_nash.tolist() == found.nash, seed
    assert set(zones) == {True, False}
