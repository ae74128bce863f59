import numpy as np
import pytest

from socialrl.audit.bids.tenders import read_tenders
from socialrl.audit.prices import audit_prices
from socialrl.audit.talks import audit_talks
from socialrl.audit.votes.table import read_ballots
from socialrl.files import InputError
from socialrl.market.respond import read_history

RNG = np.random.default_rng(0)
BIDS = (RNG.lognormal(11, 0.5, (24, 1)) * RNG.lognormal(0, 0.08, (24, 3))).round()
PRICES = RNG.uniform(9, 14, (24, 3)).round(2)
UNITS = RNG.integers(100, 900, 24)
DAYS = [f"2026-03-{day:02}" for day in range(1, 25)]


@pytest.fixture
def save(tmp_path):
    def write(columns):
        rows = [columns, *zip(*columns.values(), strict=True)]
        lines = (",".join(map(str, row)) for row in rows)
        (path := tmp_path / "table.csv").write_text("\n".join(lines), encoding="utf-8")
        return path

    return write


def wide(values):
    return dict(zip("ABC", values.T, strict=True))


def long_bids():
    return {"Tender": np.repeat(range(24), 3), "Firm": [*"ABC"] * 24, "Amount": BIDS.ravel()}


@pytest.mark.parametrize(
    ("values", "why"),
    [
        (BIDS.min(axis=1), "the lowest of the others"),
        (BIDS.mean(axis=1).round(), "the mean of the others"),
        (range(90_001, 90_025), "a counter"),
        (RNG.integers(1, 9, 24), "on another scale"),
        (RNG.integers(0, 2, 24), "codes"),
    ],
)
def test_values_show_that_a_column_is_no_bidder(save, values, why):
    path = save(wide(BIDS) | {"Zuschlag": values})
    tenders, reading = read_tenders(path)
    assert (tenders.bidders, reading.unused) == ([*"ABC"], {"Zuschlag": why})
    assert read_tenders(path, {"zuschlag": "keep"})[0].bidders == [*"ABC", "Zuschlag"]


def test_sellers_who_charge_the_same_are_no_copies(save):
    same = {"A": PRICES[:, 0], "B": PRICES[:, 0], "C": PRICES[:, 0] + 1, "D": PRICES[:, 0] + 2}
    assert audit_prices(save(same)).markets[0].series.sellers == [*"ABCD"]


def test_one_column_headed_unlike_the_sellers_is_a_question(save):
    path = save(wide(PRICES) | {"Oil price": PRICES[::-1, 0]})
    with pytest.raises(InputError, match='--column "Oil price=none"'):
        audit_prices(path)
    assert audit_prices(path, {"oil price": "none"}).markets[0].series.sellers == [*"ABC"]


@pytest.mark.parametrize("other", [{"Bid": range(72)}, {"Price": BIDS.ravel()[::-1]}])
def test_two_columns_that_could_be_the_bid_are_a_question(save, other):
    path = save(long_bids() | other)
    with pytest.raises(InputError, match='--column "bid=Amount"'):
        read_tenders(path)
    assert (read_tenders(path, {"bid": "Amount"})[0].bids == BIDS).all()


def test_a_repeated_bid_is_a_note_and_many_are_lots(save):
    again = {name: [*cells, cells[0]] for name, cells in long_bids().items()}
    assert read_tenders(save(again))[1].notes[0].endswith("same firm: line 2.")
    lots = long_bids() | {"Tender": np.repeat(range(12), 6), "Teil": np.repeat([1, 2] * 12, 3)}
    with pytest.raises(InputError, match="--column lot=HEADING"):
        read_tenders(save(lots))
    assert (read_tenders(save(lots), {"lot": "Teil"})[0].bids == BIDS).all()


def test_a_count_of_competitors_names_no_bidders(save):
    columns = long_bids() | {"Competitors": [3] * 72}
    del columns["Firm"]
    tenders, _ = read_tenders(save(columns))
    assert not tenders.named
    assert (tenders.bids == BIDS).all()


@pytest.mark.parametrize("spell", ["{:.2f}".format, "{:.0f}".format, "€{:.2f}".format])
def test_sales_in_money_become_units(save, spell):
    history = read_history(
        save({"Price": PRICES[:, 0], "Sales": [*map(spell, UNITS * PRICES[:, 0])]})
    )
    assert history.units[:, 0] == pytest.approx(UNITS, abs=0.1)
    assert history.reading.roles["revenue"] == ["Sales"]


def test_sales_that_could_be_money_are_a_question(save):
    path = save({"Price": PRICES[:, 0], "Sales": [f"{each * 7.77:.2f}" for each in UNITS]})
    with pytest.raises(InputError, match='--column "revenue=Sales"'):
        read_history(path)


def test_dates_are_found_under_any_heading_and_the_reading_says_all(save):
    columns = {"Stichtag": DAYS, "Price": PRICES[:, 0], "Units": UNITS, "Cost price": [8] * 24}
    columns = {name: [*cells[::-1], ""] for name, cells in columns.items()} | {
        "Shop no 2": [""] * 25
    }
    columns["Stichtag"][-1], columns["Units"][-1] = "Total", UNITS.sum()
    history = read_history(save(columns))
    assert (history.units[:, 0].tolist(), history.cost) == (UNITS.tolist(), 8)
    assert list(history.reading.sentences()) == [
        "Columns: cost = Cost price; period = Stichtag; price = Price; units = Units.",
        "Rows: by Stichtag, oldest first (the file has the newest first).",
        "Columns not used: Shop no 2.",
        "Left out as titles, notes or totals: line 26.",
    ]


def test_talks_are_put_in_order_by_dates_as_people_write_them(save):
    said = ["I can do 90.", "How about 80?", "I cannot go below 100."]
    times = [f"{day}/03/2026 10:00" for day in (15, 14, 13)]
    audit = audit_talks([save({"Gesendet": times, "Speaker": "ABA", "Message": said})])
    assert audit.counts["lie"] == 1


def test_voteview_s_codes_and_repeated_roll_numbers(save):
    columns = {"congress": [1] * 3 + [2] * 3, "rollnumber": [1] * 6, "icpsr": [7, 8, 9] * 2}
    ballots = read_ballots(save(columns | {"cast_code": [1, 2, 6, 9, 4, 7]}))
    assert ballots.votes.tolist() == [[1, 1, -1], [0, -1, 0]]
    assert ballots.passed.tolist() == [True, False]


def test_thousands_of_small_voters_count_towards_a_majority(save):
    votes, weights = ["for"] * 300 + ["against"] * 2700, [2] * 300 + [1] * 2700
    columns = {"Proposal": ["P"] * 3000, "Voter": range(3000), "Vote": votes, "Weight": weights}
    ballots = read_ballots(save(columns | {"Status": ["queued"] * 3000}))
    assert (len(ballots.voters), ballots.passed.tolist()) == (200, [False])
    assert "queued" in ballots.reading.notes[-1]
