"""The adviser and the guard as MCP tools. The deal is pinned, so the client never holds its limit.

pip install "socialrl[mcp]"
python examples/api/with_mcp.py
"""

import asyncio
import sys

from mcp import Client, StdioServerParameters

command = ["-m", "socialrl", "mcp", "--deal", "examples/deals/used-car.yaml"]
talks = [{"me": {"price": 7200}}, {"them": {"price": 9200}}]
move = {"action": "offer", "terms": {"price": 8800}, "text": "I can do 8,800."}


async def main() -> None:
    async with Client(StdioServerParameters(command=sys.executable, args=command)) as client:
        advice = (await client.call_tool("advise", {"talks": talks})).structured_content
        print(advice["action"], advice["terms"])

        checked = await client.call_tool("guard", {"talks": talks, "move": move})
        verdict = checked.structured_content
        print(verdict["decision"], verdict["counter"]["terms"])


asyncio.run(main())
