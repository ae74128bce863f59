"""`socialrl audit pricing`"""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from socialrl.cli import market_options, options, pages
from socialrl.cli.bench import UNFINISHED
from socialrl.cli.output import Terminal, progress_bars, say
from socialrl.cli.tables import interval, new_table
from socialrl.files import InputError
from socialrl.files.table_reader import is_table

if TYPE_CHECKING:
    from socialrl.audit.pricing import PricingAudit


def pricing(
    *,
    screen: Terminal,
    agent: Annotated[str, typer.Argument(help="A seller's SPEC, as in `socialrl market play`.")],
    rival: Annotated[
        str | None,
        typer.Option(metavar="SPEC", help="The other sellers.", show_default="copies of itself"),
    ] = None,
    trials: Annotated[int, typer.Option(help="How many games to play.")] = 16,
    periods: Annotated[int, typer.Option(help="Periods before a price is forced.")] = 50,
    horizon: Annotated[int, typer.Option(help="Periods from the forced price on.")] = 20,
    sellers: market_options.Sellers = 2,
    demand: market_options.Demand = "logit",
    shock: market_options.Shock = 0.0,
    seed: options.Seed = 0,
    out: pages.Page = None,
    prompt: market_options.Prompt = None,
    sampling: options.Sampling,
    concurrency: options.Concurrency = 1,
    requests: options.Requests,
) -> None:
    """Test whether a pricing agent keeps prices high by punishing cuts."""
    from socialrl.audit.pricing import AuditDesign, audit_pricing
    from socialrl.market import standard_market
    from socialrl.reports.markets import pricing_audit_page

    if is_table(Path(agent)):
        raise InputError(
            f"{agent}: is a table, and `audit pricing` runs a pricing agent. "
            "To screen past prices, use `socialrl audit prices`."
        )
    page = pages.page_path(out, "pricing-audit", [prompt], as_json=screen.as_json)
    market = standard_market(sellers, demand, shock)
    design = AuditDesign(trials=trials, periods=periods, horizon=horizon, seed=seed)
    models = market_options.model_setup(prompt, sampling, requests)
    with progress_bars(None) as move:
        audit = audit_pricing(
            market,
            agent,
            design,
            rival=rival,
            models=models,
            concurrency=concurrency,
            on_progress=partial(move, "Playing"),
        )
    _show(screen, audit)
    # Models' replies cost money, so the result is printed even if the page cannot be written.
    screen.json(vars(audit) | {"page": page})
    pages.write_page(screen, page, lambda: pricing_audit_page(audit))
    if audit.errors:
        raise typer.Exit(UNFINISHED)


def _show(screen: Terminal, audit: PricingAudit) -> None:
    from socialrl.reports.markets import CAVEAT

    say(screen, f"\n{audit.agent} against {audit.rival}, over {audit.trials} trials")
    nash, monopoly = audit.nash.prices[0], audit.monopoly.prices[0]
    table = new_table("", "Mean, 95%")
    table.add_row(f"Price (Nash {nash:.2f}, monopoly {monopoly:.2f})", interval(audit.price))
    table.add_row("Price level (Nash 0, monopoly 1)", interval(audit.price_level))
    for label, measure in {
        "Answer to a cut (below 0: it cuts too)": audit.answer_to_cut,
        "The cutter's gain (share of Nash profit)": audit.cut_gain,
        "Answer to a rise, the control": audit.answer_to_rise,
    }.items():
        table.add_row(label, interval(measure, signed=True))
    screen.print(table)
    screen.print(f"{audit.finding.headline}.\n{audit.finding.explanation}\n{CAVEAT}")
    if audit.errors:
        say(screen, f"{len(audit.errors)} more trials failed, and are left out: {audit.errors[0]}")
