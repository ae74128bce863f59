"""With a secret seed, the first offers do not point at the limit."""

from dataclasses import replace

import pytest

from socialrl.dealfile import ME, THEM, Talk, parse_deal
from socialrl.delegate import Delegate
from socialrl.files import InputError
from socialrl.planner import advise, plan

SALE = """
rounds: 8
issues: {{price: {{min: 100, max: 1000, step: 5, me: -1, them: 1}}}}
walk_away: {{me: {{price: {}}}, them: {{price: [450, 950]}}}}
talks: [them: 1000]
"""


def opening(limit, seed):
    return advise(parse_deal(SALE.format(limit)), seed=seed).package.terms["price"]


def test_high_limits_open_alike_under_one_seed_and_apart_under_none():
    assert opening(980, 0) - opening(880, 0) > 40
    assert all(abs(opening(980, seed) - opening(880, seed)) <= 30 for seed in (1, 2, 3))
    assert len({opening(980, seed) for seed in range(1, 7)}) > 3


def test_a_seed_in_the_file_is_used_and_noted():
    deal = parse_deal(SALE.format(980) + "seed: 5")
    found = plan(deal)
    assert found.advice.package.terms == {"price": opening(980, 5)}
    assert any("Keep it secret" in note for note in found.notes)
    with pytest.raises(InputError, match=r"seed.*whole number"):
        parse_deal(SALE.format(980) + "seed: 0.5")


@pytest.mark.parametrize("seed", range(1, 4))
def test_it_accepts_by_the_true_limit(seed):
    deal = parse_deal(SALE.format(980))
    for bid in (500, 520):
        deal = replace(
            deal, talks=(*deal.talks, Talk(ME, {"price": bid}), Talk(THEM, {"price": 970}))
        )
    deal = replace(deal, talks=(*deal.talks, Talk(ME, {"price": 530}), Talk(THEM, {"price": 970})))
    assert advise(deal, seed=seed).action == "accept"


def test_each_delegate_draws_a_secret_unless_given_one(tmp_path):
    (tmp_path / "deal.yaml").write_text(SALE.format(980))
    delegates = [Delegate(tmp_path / name) for name in "abc"]
    turns = [
        d.start(tmp_path / "deal.yaml", seed=s)
        for d, s in zip(delegates, (None, None, 5), strict=True)
    ]
    assert len({delegate.state().seed for delegate in delegates} - {0}) == 3
    assert turns[2].terms == {"price": opening(980, 5)}
