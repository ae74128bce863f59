"""`socialrl finetune`"""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table

from socialrl.cli import options
from socialrl.cli.output import Terminal, plain, progress_bars, say
from socialrl.cli.tables import interval, new_table
from socialrl.extras import require
from socialrl.files import InputError

if TYPE_CHECKING:
    from socialrl.finetune.cost import ResourceUsage
    from socialrl.finetune.results import FinetuneResult
    from socialrl.scoring import Estimate


def finetune(
    *,
    screen: Terminal,
    recipe: Annotated[
        str, typer.Argument(help="A settings file, or a bundled one: laptop or paper.")
    ] = "laptop",
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|DIR",
            help="A Hugging Face model or an adapter.",
            show_default="the recipe's",
        ),
    ] = None,
    stages: Annotated[
        str | None, typer.Option(metavar="A,B", help="The stages to run.", show_default="all")
    ] = None,
    merge: Annotated[
        bool, typer.Option("--merge", help="Save a merged model in place of an adapter.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Estimate the cost and the peak memory.")
    ] = False,
    seed: Annotated[
        int | None, typer.Option(min=0, help="The random seed.", show_default="the recipe's")
    ] = None,
    run: options.Run,
    gpu_watts: Annotated[
        float, typer.Option(min=0, max=10_000, help="The power of a GPU.")
    ] = 350.0,
) -> None:
    """Teach a language model to negotiate: SFT, PPO, cascade RL and distillation."""
    from socialrl.finetune.cost import Power
    from socialrl.finetune.settings import read_recipe

    settings = read_recipe(recipe).model_copy(update=options.given(model=model, seed=seed))
    require("finetune", "torch", "transformers", "peft", "accelerate", "tensorboard")
    from socialrl.finetune import job
    from socialrl.finetune.dry_run import forecast
    from socialrl.finetune.process_group import ProcessGroup

    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    group, power, names = ProcessGroup(), Power(run.watts, gpu_watts), options.listed_names(stages)
    screen.quiet = not group.is_main
    if dry_run:
        estimate = forecast(settings, stages=names, power=power, on_warning=partial(say, screen))
        say(screen, f"Estimated cost on {estimate.device}:")
        screen.print(_cost_table({**estimate.parts, "all": estimate.cost}))
        say(screen, f"Peak memory: up to about {estimate.peak_memory_bytes / 2**30:,.1f} GiB.")
        screen.json(estimate)
        return
    if run.out is None and group.size > 1:
        raise InputError("several processes need one --out to share")
    out = run.folder("finetune").resolve()
    with progress_bars(out, shown=group.is_main) as move:
        result = job.finetune(
            settings, out, stages=names, merge=merge, power=power, on_progress=move
        )
    _show(screen, result, settings.scorecard.counterpart if settings.scorecard else "")
    screen.json(result)


def _show(screen: Terminal, result: FinetuneResult, counterpart: str) -> None:
    from socialrl.llm import redact_urls

    if result.scorecard:
        episodes = next(iter(result.scorecard.values())).episodes
        screen.print(
            f"\nOn {episodes:,} unseen scenarios, against {plain(redact_urls(counterpart))}, "
            "with no guard and 95% intervals:"
        )
        table = new_table("", "Valid moves", "Optimality", "Diligence", "Past limit", "Leaks")
        for name, card in result.scorecard.items():
            scores = map(interval, (card.outcome_optimality, card.due_diligence))
            faults = map(_percent, (card.past_limit, card.leaks))
            table.add_row(name, _percent(card.valid_moves), *scores, *faults)
        screen.print(table)
        for name, stage in result.stages.items():
            added = interval(result.scorecard[name].added, signed=True)
            say(screen, f"{name} adds {added} of Outcome Optimality to {stage.start}.")
    say(screen, f"\nCost on {result.device}:")
    costs = {name: stage.cost for name, stage in result.stages.items()}
    screen.print(_cost_table({**costs, "all": result.cost}))
    say(screen, f"Metrics: tensorboard --host 127.0.0.1 --logdir {result.model.parent / 'logs'}")
    say(screen, f"Next: socialrl bench --agent hf:{result.model}")


def _percent(share: Estimate | None) -> str:
    if share is None:
        return "–"
    return f"{share.mean:.0%} ({100 * share.low:.0f}–{100 * share.high:.0f})"


def _cost_table(costs: Mapping[str, ResourceUsage]) -> Table:
    on_gpu = any(cost.gpu_seconds for cost in costs.values())
    device = "GPU-minutes" if on_gpu else "CPU-minutes"
    table = new_table("", "Minutes", device, "Wh", "Tokens read", "sampled", "trained")
    for name, cost in costs.items():
        seconds = cost.wall_seconds, cost.gpu_seconds if on_gpu else cost.cpu_seconds
        tokens = cost.tokens_read, cost.tokens_sampled, cost.tokens_trained
        table.add_row(
            name,
            *(f"{each / 60:,.1f}" for each in seconds),
            f"{cost.watt_hours:,.1f}",
            *(f"{count:,.0f}" for count in tokens),
        )
    return table
