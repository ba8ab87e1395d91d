"""A seat's tools over the Model Context Protocol."""

import asyncio
import os
import threading
from concurrent.futures import Future
from typing import Any

from acworld_env.servers.saving import tell
from acworld_env.servers.session import Turn
from acworld_env.servers.solo import Solo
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
_INSTRUCTIONS = "You act for a client in a simulated market. Call read_brief first, for your goal."


class _Loader(threading.Thread):
    """Starts the episode beside the handshake, since compiling outlasts a client's patience."""

    def __init__(self, solo: Solo) -> None:
        super().__init__()
        self._solo = solo
        self.tools, self.ready = Future[list[dict[str, Any]]](), Future[None]()
        for future in (self.tools, self.ready):
            future.set_running_or_notify_cancel()  # a cancelled request must not cancel it

    def run(self) -> None:
        solo = self._solo
        try:
            self.tools.set_result(solo.session.text.foresee_tools(solo.agent, solo.seed))
            solo.start()
        except Exception as error:
            tell(str(error))
            os._exit(2)  # the thread that reads standard input cannot be stopped
        self.ready.set_result(None)


def _server(solo: Solo, loader: _Loader) -> Server[Any]:
    one_at_a_time = asyncio.Lock()

    def answer(request: types.CallToolRequestParams) -> tuple[str, bool]:
        if request.name == _BRIEF.name:
            solo.keep_opening()
            return solo.session.brief(solo.agent), True
        turn = Turn([(request.name, request.arguments)])
        (reply,) = solo.session.step({solo.agent: turn})[solo.agent]
        return reply.text, reply.ok

    async def list_tools(context: Any, request: Any) -> types.ListToolsResult:
        tools = [
            types.Tool(name=f["name"], description=f["description"], input_schema=f["parameters"])
            for f in (tool["function"] for tool in await asyncio.wrap_future(loader.tools))
        ]
        return types.ListToolsResult(tools=[_BRIEF, *tools])

    async def call_tool(context: Any, request: types.CallToolRequestParams) -> types.CallToolResult:
        async with one_at_a_time:  # and so in the order in which they came
            await asyncio.wrap_future(loader.ready)
            text, ok = await asyncio.to_thread(answer, request)
        content = types.TextContent(type="text", text=text)
        return types.CallToolResult(content=[content], is_error=not ok)

    return Server(
        "acworld", instructions=_INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )


def serve_stdio(solo: Solo) -> None:
    """Returns when the client hangs up. A compilation then runs on, for the next launch to use."""
    loader = _Loader(solo)

    async def run() -> None:
        server = _server(solo, loader)
        async with stdio_server() as (incoming, outgoing):
            loader.start()
            await server.run(incoming, outgoing, server.create_initialization_options())

    asyncio.run(run())
