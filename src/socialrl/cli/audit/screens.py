"""`socialrl audit prices` and `socialrl audit bids`"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from socialrl.cli.output import plain
from socialrl.cli.table_options import Table, TableOptions, show_notes, show_reading
from socialrl.cli.tables import new_table

if TYPE_CHECKING:
    from socialrl.audit.bids import BidAudit
    from socialrl.audit.ranking import Stretch
    from socialrl.audit.screens import Screen

_SHOWN = 3


def show_screens(terminal: Console, screens: Sequence[Screen]) -> None:
    from socialrl.reports.audits import SCREEN_NAMES

    table = new_table("Screen", "Score", "Lead above", "")
    for screen in screens:
        score = "not run" if screen.score is None else f"{screen.score:.2f}"
        lead = "LEAD" if screen.lead else ""
        table.add_row(SCREEN_NAMES[screen.name], score, f"{screen.threshold:g}", lead)
    terminal.print(table)
    for screen in screens:
        if screen.lead:
            cause = f" It could also be {screen.innocent_cause}."
            terminal.print(plain(f"{SCREEN_NAMES[screen.name]}: {screen.finding}{cause}"))
    skipped = [screen for screen in screens if screen.score is None]
    for why in dict.fromkeys(screen.finding for screen in skipped):
        names = ", ".join(SCREEN_NAMES[screen.name] for screen in skipped if screen.finding == why)
        terminal.print(plain(f"- Not run: {names}. {why}"), style="dim")


def _show_periods(screen: Console, periods: Sequence[Stretch]) -> None:
    if high := [each for each in periods if each.rank > 0.55][:_SHOWN]:
        screen.print("\nPeriods to look at first")
    for each in high:
        screen.print(plain(f"{each.first} to {each.last}, rank {each.rank:.0%}. {each.evidence}"))


def _show_ranked(screen: Console, audit: BidAudit) -> None:
    table = new_table("Tender", "Rank", "Bids", "Spread", "Gap")
    for each in audit.ranked_tenders[: 2 * _SHOWN]:
        shares = f"{each.variation:.1%}", f"{each.gap:.1%}"
        table.add_row(plain(each.tender), f"{each.rank:.0%}", str(each.bids), *shares)
    screen.print("\nTenders to open first", table)
    _show_periods(screen, audit.ranked_periods)
    if audit.ranked_groups:
        screen.print("\nFirms to look at first")
    for group in audit.ranked_groups[:_SHOWN]:
        screen.print(plain(f"{', '.join(group.bidders)}: rank {group.rank:.0%}. {group.evidence}"))


def prices(
    *,
    table: Table,
    baseline: Annotated[
        str | None,
        typer.Option(
            metavar="RANGE|MARKET",
            help="What is known to be competitive: periods as FIRST..LAST, or a market's name.",
        ),
    ] = None,
    shared: TableOptions,
) -> None:
    """Screen sellers' prices over time for leads on collusion."""
    from socialrl.audit.prices import audit_prices
    from socialrl.audit.screens import CAVEAT
    from socialrl.reports.audits import VERDICTS, prices_json, prices_page

    screen, page = shared.start(f"{table.stem}-audit", table)
    audit = audit_prices(table, shared.columns(), baseline=baseline)
    show_reading(screen, table, audit.reading)
    for market in audit.markets:
        sellers, periods = market.series.sellers, market.series.periods
        screen.print(plain(f"{market.name or table}: {VERDICTS[market.verdict]}"), style="bold")
        screen.print(plain(f"{len(periods):,} periods. Sellers: {', '.join(sellers)}"))
        show_screens(screen, market.screens)
        _show_periods(screen, market.ranked_periods)
        show_notes(screen, market.notes)
    screen.print(CAVEAT)
    shared.finish(page, lambda: prices_page(audit), prices_json(audit))


def bids(
    *,
    table: Table,
    highest_wins: Annotated[
        bool, typer.Option("--highest-wins", help="The highest bid wins, as in an auction.")
    ] = False,
    baseline: Annotated[
        str | None,
        typer.Option(
            metavar="RANGE|TABLE",
            help="What is known to be competitive: tenders or dates as FIRST..LAST, or a table.",
        ),
    ] = None,
    shared: TableOptions,
) -> None:
    """Screen the bids in a series of tenders for leads on bid rigging."""
    from socialrl.audit.bids import audit_bids
    from socialrl.audit.screens import CAVEAT
    from socialrl.reports.audits import VERDICTS, bids_page

    screen, page = shared.start(f"{table.stem}-audit", table)
    audit = audit_bids(table, shared.columns(), highest_wins=highest_wins, baseline=baseline)
    show_reading(screen, table, audit.reading)
    screen.print(plain(f"{table}: {VERDICTS[audit.verdict]}"), style="bold")
    screen.print(f"{len(audit.tenders):,} tenders, {len(audit.bidders) or 'no'} named bidders")
    show_screens(screen, audit.screens)
    _show_ranked(screen, audit)
    show_notes(screen, audit.notes)
    screen.print(CAVEAT)
    shared.finish(page, lambda: bids_page(audit), asdict(audit))
