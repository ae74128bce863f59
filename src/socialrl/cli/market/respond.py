"""`socialrl market respond`"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from socialrl.cli import options
from socialrl.cli.output import plain
from socialrl.cli.table_options import Table, TableOptions, show_notes, show_reading
from socialrl.cli.tables import new_table
from socialrl.files.errors import InputError
from socialrl.files.numbers import typed_number

if TYPE_CHECKING:
    from socialrl.market.respond import Response

_LARGEST = 1e15


def respond(
    *,
    table: Table,
    prices: Annotated[
        list[str] | None,
        typer.Option(
            "--price",
            metavar="PRICE",
            help="A price to try, or a change such as +5%. May be repeated.",
            show_default="±5%, ±10%",
        ),
    ] = None,
    cost: Annotated[
        str | None,
        typer.Option(metavar="PRICE", help="Your unit cost.", show_default="the table's last"),
    ] = None,
    me: Annotated[str | None, typer.Option(metavar="NAME", help="Your name in the table.")] = None,
    market_size: Annotated[
        str | None,
        typer.Option(metavar="UNITS", help="Units a period if every possible customer bought."),
    ] = None,
    market: Annotated[
        str | None, typer.Option(metavar="NAME", help="The product or region.")
    ] = None,
    rivals: Annotated[
        list[str] | None,
        typer.Option("--rival", metavar="HEADING", help="A rival's price column. May be repeated."),
    ] = None,
    controls: Annotated[
        list[str] | None,
        typer.Option(
            "--control",
            metavar="HEADING",
            help="A column of another cause of sales. May be repeated.",
        ),
    ] = None,
    seed: options.Seed = 0,
    shared: TableOptions,
) -> None:
    """Predict what a change of price would do, by fitting demand to your past sales."""
    import numpy as np

    from socialrl.market import respond as job
    from socialrl.reports.respond import response_page

    screen, page = shared.start(f"{table.stem}-response", table)
    history = job.read_history(
        table,
        me=me,
        market=market,
        rivals=rivals or (),
        controls=controls or (),
        columns=shared.columns(),
    )
    today = float(history.prices[-1, 0])
    if cost is not None:
        if not 0 <= (unit_cost := _money("--cost", cost, today)) < _LARGEST:
            raise InputError(f"--cost: should be from 0 to {_LARGEST:g}, not {cost}")
        history = replace(history, cost=unit_cost)
    if market_size is not None:
        if not 0 < (size := typed_number("--market-size", market_size)) < _LARGEST:
            raise InputError(f"--market-size: should be above 0 and under {_LARGEST:g}")
        history = replace(history, size=np.full(len(history.prices), size))
    response = job.respond(history, [_price(typed, today) for typed in prices or ()], seed)
    show_reading(screen, table, history.reading)
    _show(screen, response)
    result = asdict(response) | {"reading": history.reading}
    shared.finish(page, lambda: response_page(response, history), result)


def _price(typed: str, today: float) -> float:
    if not typed.endswith("%"):
        return _money("--price", typed, today)
    if not typed.startswith(("+", "-", "−")):
        raise InputError(f"--price: write +{typed} for a rise, or -{typed} for a cut")
    return float(f"{today * (1 + typed_number('--price', typed[:-1]) / 100):.12g}")


def _money(option: str, typed: str, today: float) -> float:
    """Where today's price is small, read the point in 1.459 as a decimal point."""
    if today < 100:
        with suppress(ValueError):
            return float(typed)
    return typed_number(option, typed)


def _show(screen: Console, response: Response) -> None:
    from socialrl.reports.respond import (
        ANSWERS,
        best_price,
        checked,
        figure,
        headline,
        money,
        with_range,
    )
    from socialrl.reports.wording import percent

    screen.print(plain(headline(response)), style="bold")
    for sentence in checked(response):
        screen.print(plain(sentence))
    for name, scenario in response.scenarios.items():
        amount = "Share" if response.share_of else "Units"
        earned = "Revenue" if response.cost is None else "Profit"
        table = new_table("Price", f"{amount}, 95%", f"{earned} change, 95%", "Chance of gain")
        for each in scenario.asked:
            table.add_row(
                money(each.price) + " *" * each.extrapolated,
                with_range(each.share, "{:.1%}".format)
                if each.share
                else with_range(each.units, figure),
                with_range(each.profit_change, lambda change: figure(change, signed=True)),
                "in doubt" if response.warnings else percent(each.chance_of_gain),
            )
        label = ANSWERS[name] if len(response.sellers) > 1 else "With no rivals known"
        screen.print(f"\n{label}: best price {best_price(scenario)}", table)
    asked = (each for scenario in response.scenarios.values() for each in scenario.asked)
    beyond = ["* Outside the prices in your table."] * any(each.extrapolated for each in asked)
    show_notes(screen, [*beyond, *response.notes])
