"""Publishes one article through the official MCP client, and prints the last answer.

Usage: mcp_client.py PROGRAM ARTICLE_AS_JSON
"""

import asyncio
import json
import os
import sys

import jsonschema
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client


async def main(program, article):
    server = StdioServerParameters(command=program, args=["mcp"], env=dict(os.environ))
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        tools = [tool.model_dump(by_alias=True) for tool in (await session.list_tools()).tools]
        schemas = {tool["name"]: tool["inputSchema"] for tool in tools}

        async def call(name, arguments):
            jsonschema.validate(arguments, schemas[name])
            result = (await session.call_tool(name, arguments)).model_dump(by_alias=True)
            assert not result["isError"], result
            return result["structuredContent"]

        genre = (await call("list_genres", {}))["genres"][0]["name"]
        article["manifest"]["genre"] = genre
        assert (await call("check", article))["problems"] == []
        answer = await call("submit", article)
        # Each wait is shorter than the work, which has to go on between them.
        while answer["moving"]:
            answer = await call("wait", {"id": answer["id"], "timeout_seconds": 1})
        print(json.dumps(await call("status", {"id": answer["id"]})))


asyncio.run(main(sys.argv[1], json.loads(sys.argv[2])))
