"""`socialrl score`"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from socialrl.cli import options
from socialrl.cli.output import console, print_json
from socialrl.cli.tables import summary_table


def score(
    episodes: Annotated[Path, typer.Argument(help="A JSON Lines file of episodes.")],
    tasks: Annotated[Path, typer.Option(metavar="DIR", help="The folder of the task files.")],
    as_json: options.Json = False,
) -> None:
    """Rescore recorded SocialReasoning-Bench episodes, by its formulas and by ours."""
    from socialrl.bench.rescore import rescore

    result = rescore(episodes, tasks)
    console(stderr=as_json).print(summary_table(result.summary))
    if as_json:
        rows = [{"id": id, **asdict(score)} for id, score in result.episodes]
        print_json({"episodes": rows, "summary": result.summary})
