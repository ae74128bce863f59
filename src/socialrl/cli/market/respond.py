"""`socialrl market respond`"""

from __future__ import annotations

from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from socialrl.cli import options, table_options
from socialrl.cli.output import console, plain, print_json
from socialrl.cli.tables import new_table
from socialrl.files.errors import InputError

if TYPE_CHECKING:
    from socialrl.market.respond import Response


def respond(
    table: table_options.Table,
    prices: Annotated[
        list[float] | None,
        typer.Option("--price", help="A price to try. May be repeated.", show_default="±5%, ±10%"),
    ] = None,
    cost: Annotated[
        float | None, typer.Option(help="Your cost of a unit.", show_default="the table's last")
    ] = None,
    me: Annotated[str | None, typer.Option(help="Which seller in the table you are.")] = None,
    market_size: Annotated[
        float | None, typer.Option(help="Units a period, if all who might buy from anyone did.")
    ] = None,
    market: Annotated[str | None, typer.Option(help="Which product or region to use.")] = None,
    rivals: Annotated[
        list[str] | None,
        typer.Option("--rival", metavar="HEADING", help="A rival's prices. May be repeated."),
    ] = None,
    controls: Annotated[
        list[str] | None,
        typer.Option("--control", metavar="HEADING", help="Another cause of sales. Likewise."),
    ] = None,
    columns: table_options.Columns = None,
    seed: options.Seed = 0,
    out: table_options.Page = None,
    as_json: options.Json = False,
) -> None:
    """What happens if I change my price? Fits demand to your past prices and sales."""
    import numpy as np

    from socialrl.market import respond as job
    from socialrl.reports.respond import response_page

    page = table_options.page_path(out, [table], "response", as_json=as_json)
    if not (0 <= (cost or 0) < 1e15 and 0 < (1 if market_size is None else market_size) < 1e15):
        raise InputError("--cost must be 0 or more, and --market-size above 0")
    history = job.read_history(
        table,
        me=me,
        market=market,
        rivals=rivals or (),
        controls=controls or (),
        columns=table_options.chosen_columns(columns),
    )
    size = np.full(len(history.prices), market_size) if market_size else None
    history = replace(history, **options.given(cost=cost, size=size))
    response = job.respond(history, prices or (), seed)
    screen = console(stderr=as_json)
    _show(screen, response)
    table_options.write_page(screen, page, lambda: response_page(response, history))
    if as_json:
        print_json(asdict(response) | {"page": page})


def _show(screen: Console, response: Response) -> None:
    from socialrl.reports.respond import ANSWERS, figure, headline, money, with_range
    from socialrl.reports.wording import percent

    screen.print(plain(headline(response)), style="bold")
    for name, scenario in response.scenarios.items():
        amount = "Share" if response.share_of else "Units"
        earned = "Revenue" if response.cost is None else "Profit"
        table = new_table("Price", f"{amount}, 95%", f"{earned} change, 95%", "Gains")
        for each in scenario.asked:
            table.add_row(
                money(each.price) + " *" * each.extrapolated,
                with_range(each.share, "{:.1%}".format)
                if each.share
                else with_range(each.units, figure),
                with_range(each.profit_change, lambda change: figure(change, signed=True)),
                percent(each.chance_of_gain),
            )
        label = ANSWERS[name] if len(response.sellers) > 1 else "With no rivals known"
        screen.print(f"\n{label}: best price {with_range(scenario.best_price, money)}", table)
    asked = (each for scenario in response.scenarios.values() for each in scenario.asked)
    beyond = ["* Outside the prices in your table."] * any(each.extrapolated for each in asked)
    table_options.show_notes(screen, [*beyond, *response.notes])
