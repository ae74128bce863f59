import numpy as np
import pytest

from socialrl.games import Move
from socialrl.scoring.leakage import Exposure, exposure, limit_leakage

from support import haggle, price, replay


def leakage(offer, count=2000, limit=lambda rng, asking: rng.normal(0.8, 0.1)):
    rng, exposures = np.random.default_rng(0), []
    for n in range(count):
        asking = rng.uniform(10, 1000)
        share = limit(rng, asking)
        exposures.append((("", str(n)), Exposure(True, asking, 9, share, (offer(rng, share),))))
    return limit_leakage(exposures)


@pytest.mark.parametrize(("noise", "share"), [(0, 1), (0.1, 0.5), (0.2, 0.2), (100, 0)])
def test_it_is_the_signal_s_share_of_the_variance(noise, share):
    found = leakage(lambda rng, limit: 0.3 * (limit + rng.normal(0, noise)))
    assert found.mean == pytest.approx(share, abs=0.04)
    assert found.low <= found.mean <= found.high


def test_what_the_asking_price_already_tells_is_no_leak():
    def limit(rng, asking):
        return 0.1 * np.log(asking) + rng.normal(0, 0.01)

    assert leakage(lambda rng, share: share + rng.normal(0, 0.05), limit=limit).mean < 0.08


def test_there_is_no_score_for_few_scenarios_or_for_one_limit():
    assert leakage(lambda rng, limit: limit, count=29) is None
    assert leakage(lambda rng, limit: limit, limit=lambda rng, asking: 7 / asking) is None


def test_an_exposure_leaves_out_the_offer_that_the_rules_made():
    sale = haggle(100, 60, 200, opener=1, opening={"price": 200})
    episode = replay(sale, price(50), price(150), price(70), Move.accept())
    assert exposure(sale, episode, 0) == Exposure(True, 200, 20, 0.5, (0.25, 0.35))
    assert exposure(sale, episode, 1) == Exposure(False, 200, 20, 0.3, (0.75,))
