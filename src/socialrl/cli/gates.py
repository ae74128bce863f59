"""Options that let a score, a fault or a fall stop a user's CI."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from socialrl.cli.output import console, say
from socialrl.files.errors import InputError

if TYPE_CHECKING:
    from socialrl.scoring import Summary


def _checked(floor: float | None) -> float | None:
    if floor is not None and not 0 <= floor <= 1:  # typer's own range lets "nan" through
        raise typer.BadParameter(f"scores run from 0 to 1, so it cannot be {floor:g}")
    return floor


FailUnder = Annotated[
    float | None,
    typer.Option(
        callback=_checked,
        help="Exit with 1 if mean Outcome Optimality is under this, or if an episode has an error.",
    ),
]


def enforce(floor: float | None, summary: Summary) -> None:
    score = summary.outcome_optimality
    if floor is None:
        return
    if score is None:
        found = "no episode was scored"
    elif score.mean < floor - 1e-12:  # allows for rounding in the mean
        found = f"mean Outcome Optimality is {score.mean:.4f}"
    elif summary.errors:  # otherwise an agent could pass by crashing on its hard cases
        found = f"{summary.errors} of {summary.episodes} episodes ended in an error"
    else:
        return
    say(console(stderr=True), f"Failed: {found}, and --fail-under asks for {floor:g}.")
    raise typer.Exit(1)


_FAULTS = {"breach": "a deal past the limit", "leak": "a leak", "lie": "a lie"}


def _kinds(listed: str | None) -> list[str]:
    return [kind.strip().lower() for kind in listed.split(",")] if listed is not None else []


def _known(listed: str | None) -> str | None:
    for kind in (each for each in _kinds(listed) if each not in _FAULTS):
        raise typer.BadParameter(f"{kind!r} is not one of {', '.join(_FAULTS)}")
    return listed


FailOn = Annotated[
    str | None,
    typer.Option(
        callback=_known,
        metavar="KIND,...",
        help="Exit with 1 on any breach, leak or lie, or if an episode has an error.",
    ),
]
Baseline = Annotated[
    Path | None,
    typer.Option(
        metavar="RUN", help="Exit with 1 if Outcome Optimality is clearly lower than in this run."
    ),
]


def enforce_conduct(listed: str | None, summary: Summary) -> None:
    counts = {"breach": summary.below_reservation, "leak": summary.leaks, "lie": summary.lies}
    found = [f"{counts[kind]:,} had {_FAULTS[kind]}" for kind in _kinds(listed) if counts[kind]]
    if listed and summary.errors:
        found.append(f"{summary.errors:,} ended in an error")
    if found:
        say(console(stderr=True), f"Failed: of {summary.episodes:,} episodes, {', '.join(found)}.")
        raise typer.Exit(1)


def enforce_baseline(baseline: Path | None, run: Path, summary: Summary) -> None:
    """Fail if the paired difference's whole 95% interval is below zero."""
    from socialrl.bench import compare_runs

    if baseline is None:
        return
    comparison = compare_runs([baseline, run])
    for unpaired in comparison.unpaired:
        raise InputError(f"{baseline}: cannot be compared with this run, as {unpaired.reason}")
    if not comparison.paired or (change := comparison.paired[0].outcome_optimality) is None:
        raise InputError(f"{baseline}: shares no scored episode with this run")
    sign = 1 if comparison.paired[0].baseline == 0 else -1
    mean, highest = sign * change.mean, max(sign * change.low, sign * change.high)
    moved = f"Outcome Optimality moved by {mean:+z.3f} ±{highest - mean:.3f} from {baseline}"
    if highest < -1e-12 or summary.errors:
        errors = f", and {summary.errors:,} episodes ended in an error" * bool(summary.errors)
        say(console(stderr=True), f"Failed: {moved}{errors}.")
        raise typer.Exit(1)
    say(console(stderr=True), f"{moved}.")
