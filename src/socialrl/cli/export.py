"""`socialrl export`"""

from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from socialrl.cli import options
from socialrl.cli.output import Terminal, progress_bars, say
from socialrl.files import Document


def export(
    screen: Terminal,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The JSON Lines file to write.")],
    tasks: options.Tasks = None,
    agent: options.Agent = "strategist",
    counterpart: options.Counterpart = "scripted:mix",
    episodes: Annotated[int, typer.Option(min=1, max=1_000_000, help="The total to play.")] = 1000,
    traces: Annotated[
        bool, typer.Option("--traces", help="Add private Infer and Anticipate lines.")
    ] = False,
    words: Annotated[bool, typer.Option("--words", help="Add messages and claims.")] = False,
    alpha: options.Alpha = 1.0,
    beta: options.Beta = 0.0,
    gamma: Annotated[float, typer.Option(min=0, help="The penalty for a lie or a leak.")] = 1.0,
    seed: options.Seed = 0,
) -> None:
    """Write episodes and their rewards as chat-format JSON Lines, for your own trainer."""
    from socialrl.agents.terse import TextProtocol
    from socialrl.domains import PAPER_DOMAINS
    from socialrl.finetune.export import Export, export_episodes
    from socialrl.finetune.settings import Reward

    weights = Document(Path("the reward"), {"alpha": alpha, "beta": beta, "gamma": gamma})
    settings = Export(
        domains=tasks or PAPER_DOMAINS,
        agent=agent,
        counterpart=counterpart,
        episodes=episodes,
        protocol=TextProtocol(traces=traces, words=words),
        reward=weights.validate(Reward),
        seed=seed,
    )
    with progress_bars(None) as move:
        rewards = export_episodes(settings, out, partial(move, "Playing"))
    mean = fmean(rewards or [0.0])
    say(screen, f"{out}: {len(rewards):,} episodes, with mean reward {mean:.2f}")
    screen.json({"file": out.resolve(), "episodes": len(rewards), "mean_reward": mean})
