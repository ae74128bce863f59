"""The options that `sweep` and `transfer` share."""

from dataclasses import dataclass
from typing import Annotated, Any

import typer

from socialrl.cli import options
from socialrl.files.errors import InputError


@dataclass(frozen=True)
class StudyOptions:
    domains: Annotated[
        str | None,
        typer.Option(
            metavar="A,B", help="The domains to train on.", show_default="the paper's six"
        ),
    ] = None
    iterations: Annotated[
        int | None, typer.Option(min=1, help="PPO iterations for each policy.", show_default="50")
    ] = None
    scenarios: Annotated[
        int | None,
        typer.Option(min=1, max=100_000, help="Scenarios for each training.", show_default="1200"),
    ] = None
    test_scenarios: Annotated[
        int | None,
        typer.Option(min=1, max=10_000, help="Unseen scenarios for each test.", show_default="600"),
    ] = None
    seed: options.Seed = 0

    def settings(self) -> dict[str, Any]:
        domains = options.listed_names(self.domains)
        for name in domains or ():
            # A study's workers draw their own scenarios, and may lack the user's module.
            if name.startswith("python:"):
                raise InputError(f"{name}: sweep and transfer take only built-in domains")
        return options.given(**vars(self) | {"domains": domains})
