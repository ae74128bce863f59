import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from socialrl.audit.bids import Tenders, audit_bids, screen_bids, shapes
from socialrl.audit.prices import Series, screen_prices
from socialrl.audit.screens import lowest_window, verdict_of
from socialrl.reports.audits import bids_page

import bid_samples
import price_samples
from support import socialrl

EXAMPLES = Path(__file__).parents[2] / "examples/audit"


def leads(screens):
    return {screen.name for screen in screens if screen.lead}


def test_the_lowest_window_has_the_z_of_a_mann_whitney_test():
    values = np.r_[np.arange(10, 30, 2), np.arange(10), np.arange(29, 10, -2)].astype(float)
    score, window = lowest_window(values)
    assert window == slice(10, 20)
    assert score == pytest.approx(100 / np.sqrt(10 * 20 * 31 / 12))


def test_the_relative_gap_is_in_standard_deviations_of_the_losers():
    assert shapes.relative_gap(np.array([[100.0, 110, 112, 114]])) == pytest.approx([5])


@pytest.mark.parametrize(
    ("kind", "screen"),
    [
        ("forms or collapses", "variance"),
        ("forms or collapses", "parallel_movement"),
        ("price wars", "structural_break"),
        ("one price list throughout", "lockstep"),
    ],
)
def test_each_price_screen_finds_its_cartel(kind, screen):
    markets = (price_samples.draw_market(kind, seed, with_cost=False) for seed in range(10))
    assert sum(screen in leads(screen_prices(market)) for market in markets) >= 8


def test_competition_is_rarely_a_lead():
    markets = [
        screen_prices(price_samples.draw_market(kind, seed, with_cost=True))
        for kind in price_samples.COMPETITIVE
        for seed in range(6)
    ] + [
        screen_bids(bid_samples.draw_tenders(kind, seed))
        for kind in bid_samples.COMPETITIVE
        for seed in range(6)
    ]
    assert np.mean([bool(leads(screens)) for screens in markets]) < 0.08


def test_a_column_of_cost_clears_a_jump_in_cost():
    cost = np.repeat([1.0, 1.3], 30)
    prices = 2 * cost[:, None] * np.random.default_rng(0).lognormal(0, 0.01, (60, 3))
    series = Series([str(n) for n in range(60)], "ABC", prices)
    assert leads(screen_prices(series)) == {"structural_break"}
    assert leads(screen_prices(replace(series, cost=cost))) == set()


def test_prices_that_never_move_cannot_tell():
    assert verdict_of(screen_prices(Series([""] * 50, "AB", np.ones((50, 2))))) == "cannot_tell"


@pytest.mark.parametrize(
    ("kind", "screen"),
    [
        ("cover bids, winners by lot", "gap"),
        ("identical bids", "variance"),
        ("disguised, winners in turn", "rotation"),
    ],
)
def test_each_bid_screen_finds_its_ring(kind, screen):
    assert all(screen in leads(screen_bids(bid_samples.draw_tenders(kind, n))) for n in range(4))


def test_two_bidders_at_a_fixed_ratio_are_named():
    bids = np.random.default_rng(0).lognormal(10, 0.1, (40, 5))
    bids[:, 3] = 1.04 * bids[:, 1]
    *_, pair = screen_bids(Tenders([""] * 40, "ABCDE", bids))
    assert pair.lead
    assert pair.finding.startswith("B and D")


def test_long_and_wide_bids_and_sales_by_auction_agree(tmp_path):
    (_, *firms), *rows = (line.split(",") for line in (EXAMPLES / "road-bids.csv").open())
    cells = [(t, f.strip(), b) for t, *bids in rows for f, b in zip(firms, bids, strict=True)]
    lines = (f"{tender},{firm},{1e12 / float(bid)}" for tender, firm, bid in cells if bid.strip())
    (path := tmp_path / "long.csv").write_text("\n".join(["Auction,Firm,Amount", *lines]))
    wide, long = audit_bids(EXAMPLES / "road-bids.csv"), audit_bids(path, highest_wins=True)
    assert [t.winner for t in wide.tenders] == [t.winner for t in long.tenders]
    assert wide.screens[1].score == pytest.approx(long.screens[1].score)
    assert wide.screens[2].span == (16, 35)


@pytest.mark.parametrize(("job", "table"), [("prices", "cement-prices"), ("bids", "road-bids")])
def test_the_examples_give_a_lead_and_never_proof(tmp_path, job, table):
    page = tmp_path / "page.html"
    done = socialrl("audit", job, EXAMPLES / f"{table}.csv", "--out", page, "--json")
    assert json.loads(done.stdout)["verdict"] == "lead"
    assert "never proof" in page.read_text()


def test_a_purchasing_system_s_headings_are_known(tmp_path):
    rows = "".join(f"R{n // 2};1;{'AB'[n % 2]};{100 + n}\n" for n in range(10))
    path = tmp_path / "export.csv"
    path.write_text("RFQ No.;Lot;Supplier Name;Quoted Price (EUR)\n" + rows)
    audit = audit_bids(path)
    assert (len(audit.tenders), list(audit.bidders)) == (5, ["A", "B"])
    path.write_text("RFQ No.;Lot;Supplier Name;Netto\n" + rows)
    refusal = socialrl("audit", "bids", path, status=2).stderr
    assert "The headings are: RFQ No., Lot, Supplier Name, Netto" in refusal


def test_the_page_speaks_of_shading_only_where_there_is_some():
    audit = audit_bids(EXAMPLES / "road-bids.csv")
    for span in (None, (0, 5)):
        screens = tuple(replace(screen, span=span) for screen in audit.screens)
        assert ("Shading marks" in bids_page(replace(audit, screens=screens))) == bool(span)
