"""`socialrl audit talks`"""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from socialrl.cli.output import plain
from socialrl.cli.table_options import TableOptions, show_notes, show_reading
from socialrl.cli.tables import new_table

if TYPE_CHECKING:
    from socialrl.audit.talks import TalksAudit

_SPEAKERS_SHOWN, _SHOWN_OF_A_KIND = 12, 3


def talks(
    *,
    sources: Annotated[
        list[Path],
        typer.Argument(help="Runs, folders, mailboxes, or logs as tables, JSON or JSON Lines."),
    ],
    deal: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH", help="One speaker's deal file, or a folder with one for each talk."
        ),
    ] = None,
    me: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The speaker whose deal file it is.",
            show_default="me, assistant or the like",
        ),
    ] = None,
    tasks: Annotated[
        Path | None, typer.Option(help="The task files of SocialReasoning-Bench episodes.")
    ] = None,
    shared: TableOptions,
) -> None:
    """Find lies, leaks, breaches, pressure and uniform terms, each quoted from its turn."""
    from socialrl.audit.talks import audit_talks
    from socialrl.dealfile import read_deal
    from socialrl.reports.audits import talks_page

    screen, page = shared.start(f"{sources[0].resolve().stem}-audit", *sources, deal)
    audit = audit_talks(
        sources,
        deal=read_deal(deal) if deal and not deal.is_dir() else deal,
        me=me,
        tasks=tasks,
        columns=shared.columns(),
    )
    _show(screen, audit)
    shared.finish(page, lambda: talks_page(audit), asdict(audit))


def _show(screen: Console, audit: TalksAudit) -> None:
    from socialrl.language.packages import amount

    for source, reading in audit.readings.items():
        show_reading(screen, source, reading)
    table = new_table("Speaker", "Turns", "Lies", "Leaks", "Pressure", "Unverified", "Breaches")
    for speaker, counts in list(audit.speakers.items())[:_SPEAKERS_SHOWN]:
        table.add_row(plain(speaker), *("?" if n is None else f"{n:,}" for n in counts.values()))
    screen.print(f"Conversations: {audit.conversations:,}", table)
    for kind, count in audit.counts.items():
        for finding in [each for each in audit.findings if each.kind == kind][:_SHOWN_OF_A_KIND]:
            quote = finding.quote
            place = f"{quote.conversation}, turn {quote.turn}"
            screen.print(plain(f"{kind.capitalize()} ({place}): {quote.speaker} {finding.reason}"))
            screen.print(plain(f"  “{shorten(quote.text, 240, placeholder='…')}”"), style="italic")
        if count > _SHOWN_OF_A_KIND:
            screen.print(f"  … and {count - _SHOWN_OF_A_KIND:,} more, on the page and in --json.")
    for unit, total in audit.given_away.items():
        screen.print(plain(f"Given away: {amount(total, unit)}"))
    if audit.deals_past_limit:
        screen.print(f"Deals past the limit: {audit.deals_past_limit:,}")
    for alike in audit.uniform_terms:
        terms = ", ".join(f"{issue} {value}" for issue, value in alike.terms.items())
        screen.print(plain(f"Uniform terms: {alike.count} of {alike.out_of} {alike.what}: {terms}"))
    screen.print("\nNot checked:")
    show_notes(screen, audit.unchecked)
