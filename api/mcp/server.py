"""The MCP server, on standard input and output."""

import asyncio
from importlib.metadata import version

from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from citewalk.api.library import Citewalk
from citewalk.api.mcp.descriptions import INSTRUCTIONS
from citewalk.api.mcp.tools import TOOLS


def create_server(graph: Citewalk) -> Server[object]:
    async def list_tools(_context: object, _page: object) -> types.ListToolsResult:
        hints = types.ToolAnnotations(read_only_hint=True)
        tools = [
            types.Tool(
                name=t.name, description=t.description, input_schema=t.schema, annotations=hints
            )
            for t in TOOLS.values()
        ]
        return types.ListToolsResult(tools=tools)

    async def call_tool(_: object, asked: types.CallToolRequestParams) -> types.CallToolResult:
        text, is_error = f"There is no such tool. There are {', '.join(TOOLS)}.", True
        if tool := TOOLS.get(asked.name.replace("-", "_")):
            text, is_error = await asyncio.to_thread(tool.run, graph, asked.arguments or {})
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=is_error)

    return Server(
        "citewalk",
        version=version("citewalk"),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def run(graph: Citewalk) -> None:
    async def serve() -> None:
        server = create_server(graph)
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    asyncio.run(serve())
