import numpy as np
import pytest

from socialrl.files import InputError
from socialrl.files.columns import read_columns
from socialrl.files.panel import PANEL_ROLES, panel_of


def panel(tmp_path, text, **chosen):
    (path := tmp_path / "prices.csv").write_text(text, encoding="utf-8")
    return panel_of(read_columns(path, PANEL_ROLES, chosen), PANEL_ROLES)


@pytest.mark.parametrize(
    "text",
    [
        "Date,Firm,Price\n2025-02-01,A,3\n2025-01-01,a,1.5\n2025-01-01,B,2\n2025-02-01,B,4",
        "Month;A;B\n13.01.2025;1,50;2\n01.02.2025;3;4",
        "week,price_A,price_B,units\nWeek 10,3,4,7\nWeek 9,1.5,2,8",
        "Quarter,A price (EUR),B price (EUR)\nQ1 2025,€3,€4\nQ4 2024,€1.50,€2",
        "Month,A,B\nJan-25,3,4\nDec-24,1.5,2",
        "A,B\n1.500,2.000\n3.000,4.000",
    ],
)
def test_every_layout_gives_the_same_prices_in_order_of_time(tmp_path, text):
    read = panel(tmp_path, text)
    assert read.sellers == ["A", "B"]
    assert read.prices().tolist() == [[1.5, 2], [3, 4]]


def test_columns_can_be_named_and_ignored(tmp_path):
    text = "When,Who,Price,Shelf,Region\n1,A,9,1,x\n1,B,9,,y"
    read = panel(tmp_path, text, period="when", seller="Who", price="Shelf", market="none")
    np.testing.assert_array_equal(read.prices(), [[1, np.nan]])
    assert "market" not in read.sheet.columns


def test_a_seller_called_total_is_no_total(tmp_path):
    rows = "".join(f"{name},{day},1.5\n" for day in range(3) for name in ("Total", "Esso"))
    read = panel(tmp_path, f"Station,Day,Price\n{rows}Total,,9")
    assert (read.sellers, read.prices().shape) == (["Total", "Esso"], (3, 2))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("date,A\n03/02/2025,1\n01/01/2025,1\n02/03/2025,1\n04/01/2025,1", "day or the month"),
        ("date,A\n2025-01-01,1\n2025-01-02,1\nsoon,1", r":4: period: should be a date"),
        ("week,firm,price\n1,A,1\n1,A,2", r":3: period: 1 for A is also on line 2"),
        ("week,firm,tariff\n1,A,1", "--column price=HEADING"),
        ("week,A\n1,0", r":2: A: should be above 0"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        panel(tmp_path, text).prices()


@pytest.mark.parametrize(("price", "cause"), [("1e160", "beyond"), ("1e-160", "under")])
def test_an_amount_that_would_overflow_is_refused(tmp_path, price, cause):
    with pytest.raises(InputError, match=f"prices.csv:3: B: .* is {cause} the limit"):
        panel(tmp_path, f"week,A,B\n1,2,1e24\n2,3,{price}").prices()


def test_very_long_period_labels_keep_their_order(tmp_path):
    periods = [f"week {'9' * 5000}", "week 1"]
    assert panel(tmp_path, f"week,A,B\n{periods[0]},1,2\n{periods[1]},3,4").periods == periods
