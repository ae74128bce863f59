"""`--fail-under`, which lets a score stop a user's CI."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from socialrl.cli.output import console, say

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
