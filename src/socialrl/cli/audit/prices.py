"""`socialrl audit prices`"""

from socialrl.cli.audit.screens import show_screens
from socialrl.cli.output import plain
from socialrl.cli.table_options import Table, TableOptions, show_notes


def prices(table: Table, shared: TableOptions) -> None:
    """Screen sellers' prices over time for leads on collusion."""
    from socialrl.audit.prices import audit_prices
    from socialrl.audit.screens import CAVEAT
    from socialrl.reports.audits import VERDICTS, prices_json, prices_page

    screen, page = shared.start(f"{table.stem}-audit", table)
    audit = audit_prices(table, shared.columns())
    for market in audit.markets:
        sellers, periods = market.series.sellers, market.series.periods
        screen.print(plain(f"{market.name or table}: {VERDICTS[market.verdict]}"), style="bold")
        screen.print(plain(f"{len(periods):,} periods. Sellers: {', '.join(sellers)}"))
        show_screens(screen, market.screens)
        show_notes(screen, market.notes)
    screen.print(CAVEAT)
    shared.finish(page, lambda: prices_page(audit), prices_json(audit))
