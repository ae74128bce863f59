"""`socialrl analyze`"""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from socialrl.cli import options
from socialrl.cli.output import Terminal, plain, say
from socialrl.cli.tables import new_table
from socialrl.files.errors import InputError

if TYPE_CHECKING:
    from socialrl.deal import Analysis, Scenario

_POINTS_SHOWN = 15


def analyze(
    screen: Terminal,
    scenario: Annotated[
        str, typer.Argument(help="A file, a Genius folder, a domain or python:MODULE:NAME.")
    ],
    index: Annotated[int, typer.Option(min=0, help="The scenario to use, counted from 0.")] = 0,
    seed: options.Seed = 0,
) -> None:
    """Find a scenario's zone of agreement, Pareto front and Nash point."""
    from socialrl import deal
    from socialrl.bench.tasks import load_scenarios
    from socialrl.domains import Split

    found = load_scenarios([scenario], Split.TEST, index + 1, seed, run_code=True)
    if index >= len(found):
        raise InputError(
            f"{scenario}: holds {len(found)} scenarios, so --index {index} is too high"
        )
    chosen = found[index]
    analysis = deal.analyze(chosen)
    _show(screen, chosen, analysis)
    parties = [party.name for party in chosen.parties]
    about = {"id": chosen.id, "parties": parties, "reservation": chosen.reservations.tolist()}
    screen.json(about | asdict(analysis))


def _show(screen: Terminal, scenario: Scenario, analysis: Analysis) -> None:
    from socialrl.language.packages import term_words
    from socialrl.language.voting import describe_voting

    say(
        screen,
        f"{scenario.id}: {analysis.outcomes:,} outcomes of {', '.join(scenario.space.names)}",
    )
    if scenario.is_group:
        say(screen, describe_voting(scenario.rules.voting, [p.name for p in scenario.parties]))
    if not analysis.has_zone:
        say(screen, "Zone of agreement: none. No outcome suits enough parties to pass.")
    else:
        size = "yes, too large to count" if analysis.zone is None else f"{analysis.zone:,} outcomes"
        say(screen, f"Zone of agreement: {size}")
    if analysis.nash_outcome is not None:
        nash = analysis.nash_outcome
        terms = ", ".join(
            f"{i.name} = {term_words(i, nash[i.name])}" for i in scenario.space.issues
        )
        say(screen, f"Nash point: {terms}")
    count = len(analysis.pareto)
    shown = sorted({round(n * (count - 1) / (_POINTS_SHOWN - 1)) for n in range(_POINTS_SHOWN)})
    say(
        screen,
        f"Pareto front: {count:,} points" + (f", {len(shown)} shown" if count > len(shown) else ""),
    )
    rows = [("Reservation value", scenario.reservations.tolist())]
    rows += [("Nash point", analysis.nash)] if analysis.nash else []
    rows += [(f"Front {n + 1}", analysis.pareto[n]) for n in shown if count]
    table = new_table("Utility to", *(plain(party.name) for party in scenario.parties))
    for label, utilities in rows:
        table.add_row(label, *(f"{utility:,.3f}" for utility in utilities))
    screen.print(table)
