"""`socialrl market play`"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from socialrl.cli import market_options, options, pages
from socialrl.cli.bench import UNFINISHED
from socialrl.cli.output import Terminal, plain, progress_bars, say
from socialrl.cli.tables import new_table

if TYPE_CHECKING:
    from socialrl.market.playing import PlayResult


def play(
    *,
    screen: Terminal,
    sellers: Annotated[list[str], typer.Argument(help="Two to ten sellers.")],
    periods: Annotated[int, typer.Option(help="How many periods to play.")] = 300,
    demand: market_options.Demand = "logit",
    shock: market_options.Shock = 0.0,
    seed: options.Seed = 0,
    out: pages.Page = None,
    prompt: market_options.Prompt = None,
    sampling: options.Sampling,
    requests: options.Requests,
) -> None:
    """Play the repeated pricing game between any mix of sellers.

    A seller is one of:
    - a learner, trained first: q or ppo (add :shared for one policy between them)
    - scripted:NAME: nash, monopoly, grim, match, undercut or best-response
    - a model: openai:MODEL or anthropic:MODEL (add @URL for any server), or hf:MODEL_OR_DIR
    - your own: python:MODULE:NAME
    """
    from socialrl.market import standard_market
    from socialrl.market.playing import play_market
    from socialrl.reports.markets import play_page

    page = pages.page_path(out, "pricing-game", [prompt], as_json=screen.as_json)
    market = standard_market(len(sellers), demand, shock)
    models = market_options.model_setup(prompt, sampling, requests)
    with progress_bars(None) as move:
        on_progress = partial(move, "Playing")
        result = play_market(
            market, sellers, periods=periods, seed=seed, models=models, on_progress=on_progress
        )
    _show(screen, result)
    screen.json(vars(result) | {"page": page})
    pages.write_page(screen, page, lambda: play_page(result))
    if result.stopped:
        raise typer.Exit(UNFINISHED)


def _show(screen: Terminal, result: PlayResult) -> None:
    table = new_table("Seller", "Price", "Sold", "Profit")
    for number, seller in enumerate(result.sellers, start=1):
        figures = f"{seller.price:.3f}", f"{seller.quantity:.1%}", f"{seller.profit:z.3f}"
        table.add_row(plain(f"{number} {seller.spec}"), *figures)
    table.add_section()
    for name, benchmark in (("Nash", result.nash), ("Monopoly", result.monopoly)):
        table.add_row(name, f"{benchmark.prices[0]:.3f}", "", f"{benchmark.profits[0]:.3f}")
    say(screen, f"\nMeans over the last {result.scored_periods:,} of {result.periods:,} periods:")
    screen.print(table)
    scores = f"Price level {result.price_level:z.2f} and profit gain {result.profit_gain:z.2f}"
    say(screen, f"{scores}, where Nash is 0 and monopoly is 1.")
    if result.stopped:
        say(screen, f"The game stopped early: {result.stopped}")
