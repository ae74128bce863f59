"""`socialrl market collude`"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from socialrl.cli import market_options, options, pages
from socialrl.cli.output import Terminal, progress_bars, say
from socialrl.cli.tables import interval, new_table

if TYPE_CHECKING:
    from socialrl.market.collusion import CollusionResult


def collude(
    screen: Terminal,
    runs: Annotated[int, typer.Option(min=1, max=100_000, help="Independent learning runs.")] = 200,
    variant_runs: Annotated[
        int, typer.Option(min=0, help="Runs of each variant: a shared policy, a fine, an entrant.")
    ] = 16,
    penalty: Annotated[
        float, typer.Option(help="The fine, as a multiple of a price's excess over the mean price.")
    ] = 1.0,
    sellers: market_options.Sellers = 2,
    demand: market_options.Demand = "logit",
    workers: Annotated[
        int | None,
        typer.Option(min=1, max=256, help="Processes on this machine.", show_default="one a core"),
    ] = None,
    cluster: options.Cluster = None,
    seed: options.Seed = 0,
    out: pages.Page = None,
) -> None:
    """See whether Q-learners learn to collude (Calvano et al. 2020), and what stops them."""
    from socialrl.market.collusion import Experiment, run_collusion
    from socialrl.parallel import cores
    from socialrl.reports.markets import collusion_page

    page = pages.page_path(out, "collusion", as_json=screen.as_json)
    experiment = Experiment(
        runs=runs,
        variant_runs=variant_runs,
        sellers=sellers,
        demand=demand,
        penalty=penalty,
        seed=seed,
    )
    with progress_bars(None) as move:
        on_progress = partial(move, "Learning")
        result = run_collusion(
            experiment, workers=workers or cores(), cluster=cluster, on_progress=on_progress
        )
    baseline = result.baseline
    _show(screen, result)
    share = baseline.cut_unprofitable.mean if baseline.cut_unprofitable else None
    summary = {"profit_gain": baseline.profit_gain, "cut_unprofitable": share}
    screen.json(summary | vars(result) | {"page": page})
    pages.write_page(screen, page, lambda: collusion_page(result))


def _show(screen: Terminal, result: CollusionResult) -> None:
    from socialrl.reports.markets import TREATMENTS

    baseline = result.baseline
    table = new_table("Sellers", "Runs", "Price", "Change", "Profit gain", "Cut loses")
    for name, row in {"baseline": baseline, **result.variants}.items():
        table.add_row(
            TREATMENTS[name][0],
            f"{row.runs:,}",
            interval(row.price),
            interval(row.price_change, signed=True),
            interval(row.profit_gain),
            f"{row.cut_unprofitable.mean:.0%}" if row.cut_unprofitable else "–",
        )
    screen.print(table)
    nash, monopoly = baseline.nash.prices[0], baseline.monopoly.prices[0]
    say(screen, f"The profit gain is 0 at Nash ({nash:.2f}) and 1 at monopoly ({monopoly:.2f}).")
    if baseline.cutter_prices:
        before, cut = baseline.cutter_prices[:2]
        answers = ", ".join(f"{price:.2f}" for price in baseline.rival_prices[2:8])
        say(screen, f"A forced cut from {before:.2f} to {cut:.2f} is answered with {answers}.")
    if result.unsettled:
        say(screen, f"{result.unsettled:,} runs were still learning at the end, and are counted.")
