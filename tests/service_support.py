"""What the tests of the Python API, the JSON API and the MCP server share."""

import asyncio
import subprocess
import sys
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CAR = (ROOT / "examples/deals/used-car.yaml").read_text()
JOB = (ROOT / "examples/deals/job-offer.yaml").read_text()
HAGGLING = [{"me": {"price": 7200}}, {"them": {"price": 9200}}]


def over_mcp(conversation, deal=None):
    """Runs `async conversation(client)` with the SDK's client, against a server in this process."""
    from mcp import Client

    from socialrl.integrations.mcp import create_server

    async def connected():
        async with Client(create_server(deal)) as client:
            return await conversation(client)

    return asyncio.run(connected())


def call_tool(name, arguments, deal=None):
    return over_mcp(lambda client: client.call_tool(name, arguments), deal)


@cache
def example_output(name, *arguments):
    command = [sys.executable, f"examples/api/{name}.py", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
