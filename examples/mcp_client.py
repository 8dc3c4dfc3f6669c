"""What a coding agent does through `housewright mcp`, here with the task's own script."""

import asyncio
import sys

from housewright import api
from mcp import Client, StdioServerParameters, stdio_client

task = api.generate_task(1, split="train")
arguments = ["-m", "housewright", "mcp", "--task", task.id, "--agent", "example"]


async def main() -> None:
    server = StdioServerParameters(command=sys.executable, args=arguments)
    async with Client(stdio_client(server)) as client:
        await client.call_tool("get_task")
        await client.call_tool("run_script", {"script": task.script})
        await client.call_tool("look", {"side": "front", "section": 0})
        for tool in ("verdict", "submit"):
            print((await client.call_tool(tool)).content[0].text)


asyncio.run(main())
