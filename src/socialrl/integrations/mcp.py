"""The planner, the adviser, the guard, the reader and the delegate as MCP tools."""

from socialrl.extras import require

require("mcp")

import asyncio
import json
from importlib.metadata import version
from typing import Any, cast

from mcp import MCPError, stdio_server, types
from mcp.server import Server
from pydantic import TypeAdapter

from socialrl.dealfile import Deal
from socialrl.files import InputError
from socialrl.service.confidential import ConfidentialDeal
from socialrl.service.encoding import request_schema
from socialrl.service.operations import OPERATIONS, Operation

_IN_TURN = (
    "Pass every turn so far as `talks`, since nothing is remembered between calls. Use `read` "
    "on each of their messages. Ask `advise` for each move, and check it with `guard` before it "
    'is sent. Record an ending as a turn too: "accept", "walk away" or "withdraw".'
)
_OPEN = (
    f"Tools for negotiating on someone's behalf. {_IN_TURN} A deal lists its `issues`: a number "
    "has `min`, `max`, `step` and its worth per unit to `me` and to `them`; a choice has "
    "`options`, each with its worth to `me` and to `them`. `walk_away` gives each side a package "
    "that is exactly as good as no deal. Write a guess as [low, high]. A group of 3 to 10 also "
    "lists its `parties`, `me` among them, and `voting: majority` or `unanimity`; a party's name "
    "may then stand wherever `them` does, and `talks` go inside the deal. Results reveal the "
    "limit, so never quote them to the other side."
)
_PINNED = (
    "Tools for negotiating one deal for your principal, whose limit they know and you are not "
    f"told. Start with `describe`. {_IN_TURN}"
)


def create_server(deal: Deal | None = None) -> Server[Any]:
    """Given a deal, the tools work on it alone, and their answers never state its limit."""
    operations = {o.name: o for o in (ConfidentialDeal(deal).operations() if deal else OPERATIONS)}
    tools = [_tool(operation) for operation in operations.values()]

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        if call.name not in operations:
            raise MCPError(types.INVALID_PARAMS, f"The tools are: {', '.join(operations)}")
        return await asyncio.to_thread(_answer, operations[call.name], call.arguments or {})

    return Server(
        "socialrl",
        version=version("socialrl"),
        instructions=_PINNED if deal else _OPEN,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def serve_stdio(deal: Deal | None = None) -> None:
    server = create_server(deal)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _tool(operation: Operation[Any]) -> types.Tool:
    example = f" For example: {json.dumps(operation.example)}" if operation.example else ""
    result = TypeAdapter[Any](cast(Any, operation.result)).json_schema(mode="serialization")
    return types.Tool(
        name=operation.name,
        title=operation.summary,
        description=operation.description + example,
        input_schema=request_schema(operation.request),
        output_schema={"type": "object"} | result,  # which MCP wants said, even of a union
        annotations=types.ToolAnnotations(read_only_hint=True, open_world_hint=False),
    )


def _answer(operation: Operation[Any], arguments: object) -> types.CallToolResult:
    try:
        text = json.dumps(operation.answer(arguments), ensure_ascii=False, allow_nan=False)
    except InputError as error:
        return _failure(str(error))
    except Exception as error:  # its message could quote the limit
        return _failure(f"This is a fault in socialrl: {type(error).__name__}.")
    content = types.TextContent(type="text", text=text)
    return types.CallToolResult(content=[content], structured_content=json.loads(text))


def _failure(text: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=True)
