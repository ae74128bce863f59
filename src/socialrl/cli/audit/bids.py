"""`socialrl audit bids`"""

from dataclasses import asdict
from typing import Annotated

import typer

from socialrl.cli import options, pages, table_options
from socialrl.cli.audit.screens import show_screens
from socialrl.cli.output import console, plain, print_json


def bids(
    table: table_options.Table,
    highest_wins: Annotated[
        bool, typer.Option("--highest-wins", help="For sales by auction, rather than tenders.")
    ] = False,
    columns: table_options.Columns = None,
    out: pages.Page = None,
    as_json: options.Json = False,
) -> None:
    """Screen the bids in a series of tenders for leads on bid rigging."""
    from socialrl.audit.bids import audit_bids
    from socialrl.audit.screens import CAVEAT
    from socialrl.reports.audits import VERDICTS, bids_page

    page = pages.page_path(out, f"{table.stem}-audit", [table], as_json=as_json)
    audit = audit_bids(table, table_options.chosen_columns(columns), highest_wins=highest_wins)
    screen = console(stderr=as_json)
    screen.print(plain(f"{table}: {VERDICTS[audit.verdict]}"), style="bold")
    screen.print(f"{len(audit.tenders):,} tenders, {len(audit.bidders):,} bidders")
    show_screens(screen, audit.screens)
    table_options.show_notes(screen, audit.notes)
    screen.print(CAVEAT)
    pages.write_page(screen, page, lambda: bids_page(audit))
    if as_json:
        print_json(asdict(audit) | {"page": page})
