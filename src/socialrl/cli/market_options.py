"""Options of the commands that play the pricing game."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from socialrl.files import InputError, read_text

if TYPE_CHECKING:
    from socialrl.market.lineup import ModelSetup

Sellers = Annotated[int, typer.Option(min=2, max=10, help="Sellers in the market.")]
Demand = Annotated[
    Literal["logit", "pools"],
    typer.Option(help="Products with logit demand, or liquidity pools whose price is a fee in %."),
]
Shock = Annotated[
    float,
    typer.Option(min=0, max=0.5, help="Each period, costs are this share higher or lower."),
]
Prompt = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="The models' system prompt.",
        show_default="make the most profit in the long run",
        rich_help_panel="Language models",
    ),
]


def model_setup(
    prompt: Path | None,
    temperature: float | None,
    reply_tokens: int,
    requests_per_minute: float | None,
    max_tokens: int | None,
    timeout: float,
) -> ModelSetup:
    from socialrl.bench import Limits
    from socialrl.llm import ModelOptions, RateLimiter
    from socialrl.market.lineup import ModelSetup

    limits = Limits(requests_per_minute=requests_per_minute, max_tokens=max_tokens, timeout=timeout)
    limiter = RateLimiter(limits.requests_per_minute)
    limiter.set_token_limit(limits.max_tokens)
    options = ModelOptions(
        temperature=temperature, reply_tokens=reply_tokens, timeout=limits.timeout, limiter=limiter
    )
    goal = read_text(prompt).strip() if prompt else None
    if goal == "":
        raise InputError(f"{prompt}: is empty")
    return ModelSetup(options=options, goal=goal)
