import pytest

from socialrl.deal import NamedIssue, NumericIssue, Space
from socialrl.language.packages import amount, package_words


@pytest.mark.parametrize(
    ("value", "unit", "said"),
    [
        (12_345.6, "USD a year", "12,300 USD a year"),
        (-431.7, "EUR", "−432 EUR"),
        (24.8, "", "25"),
        (2.5, "$ a seat", "$2.50 a seat"),
        (-0.347, "€", "−€0.35"),
        (0.00412, "USD", "0.0041 USD"),
        (-1e-12, "USD", "0 USD"),
        (999_999_999, "USD", "1,000,000,000 USD"),
    ],
)
def test_gains_are_rounded_as_people_say_them(value, unit, said):
    assert amount(value, unit) == said


@pytest.mark.parametrize(
    ("price", "said"),
    [(0.07, "0.07"), (0.1 + 0.2, "0.30"), (8500.0, "8,500"), (999_999_999.99, "999,999,999.99")],
)
def test_prices_are_exact_from_cents_to_a_billion(price, said):
    space = Space((NumericIssue("price", 0, 1e9, 0.01),))
    assert package_words({"price": price}, space, "EUR") == f"{said} EUR"
    assert package_words({"price": price}, space) == said


def test_only_money_takes_the_currency_and_never_the_period():
    space = Space(
        (
            NumericIssue("price", 40, 60, 0.5),
            NumericIssue("years", 1, 3, 0.5),
            NamedIssue("uptime", ("99.5%", "99.9%")),
        )
    )
    words = package_words({"uptime": "99.9%", "years": 2.5, "price": 47.5}, space, "USD in all")
    assert words == "price 47.50 USD, years 2.5, uptime: 99.9%"


@pytest.mark.parametrize(
    ("name", "high", "said"),
    [
        ("Equity", 120_000, "Equity $80"),
        ("equity", 100, "equity 80"),
        ("equity shares", 120_000, "equity shares 80"),
        ("equity (bps)", 500, "equity (bps) 80"),
    ],
)
def test_equity_is_money_unless_it_is_a_percentage_or_a_count(name, high, said):
    space = Space((NumericIssue(name, 0, high), NumericIssue("days", 0, 30)))
    assert package_words({name: 80, "days": 20}, space, "$") == f"{said}, days 20"
