"""`socialrl mcp`"""

from pathlib import Path
from typing import Annotated

import typer


def mcp(
    deal: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Work on this deal alone, and never show its limit to the model.",
            show_default="each call brings its own",
        ),
    ] = None,
) -> None:
    """Serve the planner, the adviser and the guard to an MCP client, on stdin and stdout."""
    import asyncio

    from socialrl.dealfile import read_deal
    from socialrl.integrations.mcp import serve_stdio

    asyncio.run(serve_stdio(read_deal(deal) if deal else None))
