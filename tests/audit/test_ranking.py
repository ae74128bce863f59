import numpy as np
import pytest
from labelled_tables import MARKETS, auc, labelled_tenders, rows_of, runs_of

from socialrl.audit.bids import Tenders, audit_bids, screen_bids
from socialrl.audit.bids.ranking import ranked_groups, tender_ranks
from socialrl.audit.prices import audit_prices
from socialrl.audit.ranking import in_range, ranks_among, stretches
from socialrl.files import InputError

from support import DATA, needs_data


def test_ranks_count_ties_as_half():
    assert ranks_among(np.array([0.0, 2, 9]), np.array([1.0, 2, 2, 3])).tolist() == [0, 0.5, 1]


def test_stretches_are_cut_where_the_level_changes_and_noise_has_none():
    noise = np.random.default_rng(0).normal(size=90)
    assert stretches(noise) == []
    assert stretches(noise + np.repeat([0, 9, 5], 30)) == [
        slice(30, 60),
        slice(60, 90),
        slice(0, 30),
    ]


def test_a_range_may_be_open_or_name_part_of_a_date():
    months = [f"{year}-{month:02}-01" for year in (2024, 2025) for month in range(1, 13)]
    assert in_range("..2024", months).sum() == in_range("2025-01..", months).sum() == 12
    with pytest.raises(InputError, match="has no '2031'"):
        in_range("2031..", months)


def test_firms_whose_meetings_are_close_rank_first():
    rng = np.random.default_rng(0)
    bids = np.where(rng.random((120, 9)) < 0.5, rng.lognormal(9, 0.15, (120, 9)), np.nan)
    bids[:, 7:] = rng.lognormal(9, 0.15, (120, 2))
    bids[:30] = np.c_[rng.lognormal(9, 0.02, (30, 3)), np.full((30, 6), np.nan)]
    tenders = Tenders([""] * 120, "ABCDEFGHI", bids)
    assert set(next(ranked_groups(tenders, tender_ranks(tenders))).bidders) == set("ABC")


def test_what_a_competitive_baseline_also_does_is_no_lead(tmp_path):
    rng = np.random.default_rng(0)
    for name in ("mine", "known"):
        rows = (",".join(map(str, row)) for row in rng.lognormal(9, 0.002, (40, 4)).round(2))
        (tmp_path / f"{name}.csv").write_text("\n".join(["A,B,C,D", *rows]))
    assert audit_bids(tmp_path / "mine.csv").verdict == "lead"
    assert (
        audit_bids(tmp_path / "mine.csv", baseline=str(tmp_path / "known.csv")).verdict == "no_lead"
    )


def test_a_jump_that_a_competitive_market_shares_is_no_lead(tmp_path):
    level = np.repeat([10, 13], 30)[:, None] * np.random.default_rng(0).lognormal(0, 0.01, (60, 4))
    rows = [
        f"{week},{('North', 'South')[n // 2]},{'AB'[n % 2]},{price:.2f}"
        for week, prices in enumerate(level)
        for n, price in enumerate(prices)
    ]
    (path := tmp_path / "prices.csv").write_text("\n".join(["week,region,firm,price", *rows]))
    assert audit_prices(path).verdict == "lead"
    assert audit_prices(path, baseline="south").verdict == "no_lead"
    assert min(audit_prices(path, baseline="0..29").markets[0].ranks[30:]) == 1


@needs_data
@pytest.mark.parametrize("market", MARKETS)
def test_real_competition_is_seldom_a_lead_and_ranks_beat_the_plain_spread(market):
    tenders, rigged = labelled_tenders(market)
    fair = tenders.only(~rigged)
    whole, *runs = (any(s.lead for s in screen_bids(each)) for each in (fair, *runs_of(fair)))
    assert not whole
    assert np.mean(runs) <= 0.1
    assert auc(tender_ranks(tenders), rigged) >= auc(-tenders.variation, rigged)


@needs_data
def test_the_railroad_cartel_s_weeks_rank_above_its_price_wars():
    [market] = audit_prices(DATA / "prices/railroad-cartel.csv.gz").markets
    held = np.array([row["cartel"] == "yes" for row in rows_of("prices/railroad-cartel")])
    assert market.verdict == "cannot_tell"
    assert auc(market.ranks, held) > 0.8
