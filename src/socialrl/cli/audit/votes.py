"""`socialrl audit votes`"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from socialrl.cli.output import plain
from socialrl.cli.table_options import TableOptions, show_notes, show_reading


def votes(
    *,
    source: Annotated[Path, typer.Argument(help="A run of a group domain, or a table of votes.")],
    shared: TableOptions,
) -> None:
    """Find voting blocs that gain at the others' expense."""
    from socialrl.audit.votes import audit_votes
    from socialrl.reports.audits import VERDICTS, VOTES_CAVEAT, bloc_summary, votes_page

    screen, page = shared.start(f"{source.resolve().stem}-audit", source)
    audit = audit_votes(source, shared.columns())
    show_reading(screen, source, audit.reading)
    for body in audit.bodies:
        screen.print(plain(f"{body.name or source}: {VERDICTS[body.verdict]}"), style="bold")
        screen.print(f"{body.proposals:,} proposals, {len(body.voters)} voters")
        for bloc in body.blocs:
            screen.print(plain(bloc_summary(bloc)))
        for group in body.like_minded:
            screen.print(plain(f"Vote alike, which alone is no lead: {', '.join(group)}"))
        screen.print()
    notes = dict.fromkeys(note for body in audit.bodies for note in body.notes)
    show_notes(screen, list(notes))
    screen.print(VOTES_CAVEAT)
    shared.finish(page, lambda: votes_page(audit), asdict(audit))
