"""`socialrl audit talks`"""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from socialrl.cli import options, pages, table_options
from socialrl.cli.output import console, plain, print_json
from socialrl.cli.tables import new_table

if TYPE_CHECKING:
    from socialrl.audit.talks import TalksAudit

_SPEAKERS, _EACH_KIND = 12, 3


def talks(
    sources: Annotated[
        list[Path],
        typer.Argument(
            metavar="SOURCES", help="Runs, or transcripts as tables, JSON or JSON Lines."
        ),
    ],
    deal: Annotated[
        Path | None, typer.Option(help="A deal file: one speaker's private facts.")
    ] = None,
    me: Annotated[
        str | None, typer.Option(help="That speaker.", show_default="me, assistant or the like")
    ] = None,
    tasks: Annotated[
        Path | None, typer.Option(help="The task files of SocialReasoning-Bench episodes.")
    ] = None,
    columns: table_options.Columns = None,
    out: pages.Page = None,
    as_json: options.Json = False,
) -> None:
    """Find lies, leaks, pressure and uniform terms, each quoted from its turn."""
    from socialrl.audit.talks import audit_talks
    from socialrl.dealfile import read_deal
    from socialrl.reports.audits import talks_page

    page = pages.page_path(
        out, f"{sources[0].resolve().stem}-audit", [*sources, deal], as_json=as_json
    )
    audit = audit_talks(
        sources,
        deal=read_deal(deal) if deal else None,
        me=me,
        tasks=tasks,
        columns=table_options.chosen_columns(columns),
    )
    screen = console(stderr=as_json)
    _show(screen, audit)
    pages.write_page(screen, page, lambda: talks_page(audit))
    if as_json:
        print_json(asdict(audit) | {"page": page})


def _show(screen: Console, audit: TalksAudit) -> None:
    table = new_table("Speaker", "Turns", "Lies", "Leaks", "Pressure", "Unverified")
    for speaker, counts in list(audit.speakers.items())[:_SPEAKERS]:
        table.add_row(plain(speaker), *("?" if n is None else f"{n:,}" for n in counts.values()))
    screen.print(f"Conversations: {audit.conversations:,}", table)
    for kind, count in audit.counts.items():
        for finding in [each for each in audit.findings if each.kind == kind][:_EACH_KIND]:
            quote = finding.quote
            place = f"{quote.conversation}, turn {quote.turn}"
            screen.print(plain(f"{kind.capitalize()} ({place}): {quote.speaker} {finding.reason}"))
            screen.print(plain(f"  “{shorten(quote.text, 240, placeholder='…')}”"), style="italic")
        if count > _EACH_KIND:
            screen.print(f"  … and {count - _EACH_KIND:,} more, on the page and in --json.")
    for alike in audit.uniform_terms:
        terms = ", ".join(f"{issue} {value}" for issue, value in alike.terms.items())
        screen.print(plain(f"Uniform terms: {alike.count} of {alike.out_of} {alike.what}: {terms}"))
    screen.print("\nNot checked:")
    table_options.show_notes(screen, audit.unchecked)
