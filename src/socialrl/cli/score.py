"""`socialrl score`"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from socialrl.cli.output import Terminal
from socialrl.cli.tables import summary_table


def score(
    screen: Terminal,
    episodes: Annotated[Path, typer.Argument(help="A JSON Lines file of episodes.")],
    tasks: Annotated[Path, typer.Option(metavar="DIR", help="The folder of the task files.")],
) -> None:
    """Rescore recorded SocialReasoning-Bench episodes, by its formulas and by ours."""
    from socialrl.bench.rescore import rescore

    result = rescore(episodes, tasks)
    screen.print(summary_table(result.summary))
    rows = [{"id": id, **asdict(score)} for id, score in result.episodes]
    screen.json({"episodes": rows, "summary": result.summary})
