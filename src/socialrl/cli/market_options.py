"""Options of the commands that play the pricing game."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from socialrl.cli import options
from socialrl.files import InputError, read_text

if TYPE_CHECKING:
    from socialrl.market.lineup import ModelSetup

Sellers = Annotated[int, typer.Option(min=2, max=10, help="The number of sellers.")]
Demand = Annotated[
    Literal["logit", "pools"],
    typer.Option(help="Products with logit demand, or liquidity pools whose price is a fee in %."),
]
Shock = Annotated[
    float, typer.Option(min=0, max=0.5, help="Each period, costs move up or down by this share.")
]
Prompt = Annotated[
    Path | None,
    options.model_option(
        metavar="FILE",
        help="The models' system prompt.",
        show_default="make the most profit in the long run",
    ),
]


def model_setup(
    prompt: Path | None, sampling: options.Sampling, requests: options.Requests
) -> ModelSetup:
    from socialrl.bench import Limits
    from socialrl.llm import ModelOptions, RateLimiter
    from socialrl.market.lineup import ModelSetup

    limits = Limits(**vars(requests))
    limiter = RateLimiter(limits.requests_per_minute)
    limiter.set_token_limit(limits.max_tokens)
    settings = ModelOptions(**sampling.settings, timeout=limits.timeout, limiter=limiter)
    goal = read_text(prompt).strip() if prompt else None
    if goal == "":
        raise InputError(f"{prompt}: is empty")
    return ModelSetup(options=settings, goal=goal)
