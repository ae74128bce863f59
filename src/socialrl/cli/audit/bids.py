"""`socialrl audit bids`"""

from dataclasses import asdict
from typing import Annotated

import typer

from socialrl.cli.audit.screens import show_screens
from socialrl.cli.output import plain
from socialrl.cli.table_options import Table, TableOptions, show_notes


def bids(
    *,
    table: Table,
    highest_wins: Annotated[
        bool, typer.Option("--highest-wins", help="The highest bid wins, as in an auction.")
    ] = False,
    shared: TableOptions,
) -> None:
    """Screen the bids in a series of tenders for leads on bid rigging."""
    from socialrl.audit.bids import audit_bids
    from socialrl.audit.screens import CAVEAT
    from socialrl.reports.audits import VERDICTS, bids_page

    screen, page = shared.start(f"{table.stem}-audit", table)
    audit = audit_bids(table, shared.columns(), highest_wins=highest_wins)
    screen.print(plain(f"{table}: {VERDICTS[audit.verdict]}"), style="bold")
    screen.print(f"{len(audit.tenders):,} tenders, {len(audit.bidders):,} bidders")
    show_screens(screen, audit.screens)
    show_notes(screen, audit.notes)
    screen.print(CAVEAT)
    shared.finish(page, lambda: bids_page(audit), asdict(audit))
