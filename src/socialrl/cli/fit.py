"""`socialrl fit`"""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from socialrl.cli import options
from socialrl.cli.output import Terminal, say
from socialrl.cli.tables import interval, new_table
from socialrl.files import InputError


def fit(
    *,
    screen: Terminal,
    sources: Annotated[
        list[Path], typer.Argument(help="Runs of `bench`, or transcripts as `audit talks` reads.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to save it.")] = Path(
        "counterpart.safetensors"
    ),
    whom: Annotated[
        Literal["agent", "counterpart"],
        typer.Option(help="Whom to copy. In transcripts, the agent is the deal file's owner."),
    ] = "agent",
    deal: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="For transcripts: a deal file, or a folder of them."),
    ] = None,
    me: Annotated[
        str | None, typer.Option(metavar="NAME", help="The speaker whose deal file it is.")
    ] = None,
    seed: options.Seed = 0,
) -> None:
    """Copy an agent from its recorded games, as a counterpart for bench, train and spar."""
    from socialrl.training.fitting.job import fit_counterpart

    if out.exists():
        raise InputError(f"{out}: exists, and is never replaced. Give another --out.")
    result = fit_counterpart(sources, out, whom=whom, deal=deal, me=me, seed=seed)
    accuracy, table = result.accuracy, new_table("Error, 95%", "The copy", "A naive guess")
    rows = {"Accepting (Brier score)": accuracy.acceptance, "Next offer (in gain)": accuracy.offers}
    for label, each in rows.items():
        table.add_row(label, *(interval(x, digits=3) for x in (each.fitted, each.naive)))
    say(screen, f"Copied the {whom} of {result.games:,} games. On {result.held_out:,} held out:")
    screen.print(table)
    say(screen, "The naive guess is that it accepts at its usual rate, and repeats its last offer.")
    if any(p.fitted and p.naive and p.fitted.mean > p.naive.mean for p in rows.values()):
        say(screen, "The copy does worse than that, so do not rely on it. More games may help.")
    for note in result.notes:
        say(screen, note)
    say(screen, f"Next: socialrl bench --counterpart {result.spec}")
    screen.json(asdict(result))
