import numpy as np
import pytest

from socialrl.deal import VotingKind, pareto_front
from socialrl.domains import GROUP_DOMAINS, Group, Split, generate
from socialrl.files import InputError


def preferences(scenario):
    return scenario.utilities(scenario.space.grid()).tobytes()


@pytest.mark.parametrize("domain", GROUP_DOMAINS)
def test_sizes_and_rules_vary_and_every_party_has_something_to_gain(domain):
    scenarios = generate(domain, Split.TUNE, 60)
    assert {len(s.parties) for s in scenarios} == set(range(3, 11))
    assert {s.rules.voting.kind for s in scenarios} == set(VotingKind)
    assert any(s.rules.voting.vetoes for s in scenarios)
    assert np.mean([pareto_front(s).has_zone for s in scenarios]) > 0.9
    assert all((pareto_front(s).utilities.max(axis=0) > s.reservations).all() for s in scenarios)


@pytest.mark.parametrize("domain", GROUP_DOMAINS)
def test_rules_can_be_compared_on_the_same_preferences(domain):
    drawn = {kind: generate(domain, Split.TEST, 5, group=Group(7, kind)) for kind in VotingKind}
    assert len({tuple(map(preferences, scenarios)) for scenarios in drawn.values()}) == 1
    for kind, scenarios in drawn.items():
        assert {(len(s.parties), s.rules.voting.kind) for s in scenarios} == {(7, kind)}


@pytest.mark.parametrize("domain", GROUP_DOMAINS)
def test_splits_share_no_preferences(domain):
    splits = [set(map(preferences, generate(domain, s, 40, group=Group(3)))) for s in Split]
    assert len(set.union(*splits)) == 120


def test_a_treasury_cannot_be_overspent():
    (scenario,) = generate("treasury", Split.TEST, 1)
    points, budget = scenario.space.grid(), scenario.space.issues[0].high
    assert ((points.sum(axis=1) <= budget) == np.isfinite(scenario.utilities(points)).T).all()


def test_a_group_has_three_to_ten_parties():
    with pytest.raises(InputError, match="3 to 10 parties, not 11"):
        Group(11)
