"""`socialrl audit prices`"""

from socialrl.cli import options, pages, table_options
from socialrl.cli.audit.screens import show_screens
from socialrl.cli.output import console, plain, print_json


def prices(
    table: table_options.Table,
    columns: table_options.Columns = None,
    out: pages.Page = None,
    as_json: options.Json = False,
) -> None:
    """Screen sellers' prices over time for leads on collusion."""
    from socialrl.audit.prices import audit_prices
    from socialrl.audit.screens import CAVEAT
    from socialrl.reports.audits import VERDICTS, prices_json, prices_page

    page = pages.page_path(out, f"{table.stem}-audit", [table], as_json=as_json)
    audit = audit_prices(table, table_options.chosen_columns(columns))
    screen = console(stderr=as_json)
    for market in audit.markets:
        sellers, periods = market.series.sellers, market.series.periods
        screen.print(plain(f"{market.name or table}: {VERDICTS[market.verdict]}"), style="bold")
        screen.print(plain(f"{len(periods):,} periods. Sellers: {', '.join(sellers)}"))
        show_screens(screen, market.screens)
        table_options.show_notes(screen, market.notes)
    screen.print(CAVEAT)
    pages.write_page(screen, page, lambda: prices_page(audit))
    if as_json:
        print_json(prices_json(audit) | {"page": page})
