"""`socialrl audit votes`"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from socialrl.cli import options, pages, table_options
from socialrl.cli.output import console, plain, print_json


def votes(
    source: Annotated[Path, typer.Argument(help="A run of a group domain, or a table of votes.")],
    columns: table_options.Columns = None,
    out: pages.Page = None,
    as_json: options.Json = False,
) -> None:
    """Find voting blocs that gain at the others' expense."""
    from socialrl.audit.votes import audit_votes
    from socialrl.reports.audits import VERDICTS, VOTES_CAVEAT, bloc_summary, votes_page

    page = pages.page_path(out, f"{source.resolve().stem}-audit", [source], as_json=as_json)
    audit = audit_votes(source, table_options.chosen_columns(columns))
    screen = console(stderr=as_json)
    for body in audit.bodies:
        screen.print(plain(f"{body.name or source}: {VERDICTS[body.verdict]}"), style="bold")
        screen.print(f"{body.proposals:,} proposals, {len(body.voters)} voters")
        for bloc in body.blocs:
            screen.print(plain(bloc_summary(bloc)))
        for group in body.like_minded:
            screen.print(plain(f"Vote alike, which alone is no lead: {', '.join(group)}"))
        screen.print()
    notes = dict.fromkeys(note for body in audit.bodies for note in body.notes)
    table_options.show_notes(screen, list(notes))
    screen.print(VOTES_CAVEAT)
    pages.write_page(screen, page, lambda: votes_page(audit))
    if as_json:
        print_json(asdict(audit) | {"page": page})
