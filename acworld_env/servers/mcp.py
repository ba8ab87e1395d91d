"""A seat's tools over the Model Context Protocol."""

import asyncio
from typing import Any

from acworld_env.servers.seat import Seat
from acworld_tasks.advice import needing_extra

with needing_extra("mcp"):
    from mcp import types
    from mcp.server import Server
    from mcp.server.stdio import stdio_server

_BRIEF = types.Tool(
    name="read_brief",
    description="Read your goal, your mandate and how things stood at the start. Call it first.",
    input_schema={"type": "object", "properties": {}},
)


def mcp_server(seat: Seat) -> Server[Any]:
    """The brief is both the server's instructions and a tool, since some clients show only one."""
    tools = [
        types.Tool(name=f["name"], description=f["description"], input_schema=f["parameters"])
        for f in (tool["function"] for tool in seat.tools)
    ]

    async def list_tools(context: Any, request: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_BRIEF, *tools])

    async def call_tool(context: Any, request: types.CallToolRequestParams) -> types.CallToolResult:
        text, ok = seat.brief, True
        if request.name != _BRIEF.name:
            (reply,) = seat.act([(request.name, request.arguments)])
            text, ok = reply.text, reply.ok
        content = types.TextContent(type="text", text=text)
        return types.CallToolResult(content=[content], is_error=not ok)

    return Server(
        "acworld", instructions=seat.brief, on_list_tools=list_tools, on_call_tool=call_tool
    )


def serve_stdio(seat: Seat) -> None:
    async def run() -> None:
        server = mcp_server(seat)
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    asyncio.run(run())
