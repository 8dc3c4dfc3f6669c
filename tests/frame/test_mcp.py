import asyncio
import json
import os
import sys

from housewright import api
from mcp import Client, StdioServerParameters, stdio_client
from places import ROOT

FIRST, SECOND = (api.get_task(f"starter-shed-{n}") for n in (1, 2))
LIFT = "bpy.data.objects['Rafter_03'].location.z += 1\n"


def test_a_coding_agent_mends_one_house_and_cannot_drop_another(tmp_path):
    options = ["--tasks", "starter-shed-[12]", "--agent", "coder", "--max-calls", "7"]
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "housewright", "mcp", *options], cwd=tmp_path, env=dict(os.environ)
    )  # fmt: skip

    async def work():
        async with Client(stdio_client(server)) as client:

            async def call(tool, fails=False, **arguments):
                result = await client.call_tool(tool, arguments)
                assert result.is_error == fails, result.content
                return [getattr(part, "text", None) or part.data for part in result.content]

            assert "get_task" in (await call("verdict", fails=True))[0]
            assert len(await call("get_task")) == 6
            peek = f"print(open({str(ROOT / 'builder/styles.py')!r}).read())"
            assert "Design(" not in (await call("run_script", fails=True, script=peek))[0]
            await call("run_script", script=FIRST.script + LIFT)
            assert "load_path failed" in (await call("verdict"))[0]
            assert "rests on nothing" in (await call("member", name="Rafter_03"))[0]
            assert (await call("look", side="above"))[0] != (await call("look", side="above", section=1))[0]  # fmt: skip
            assert "Calls left: 0" in (await call("run_script", script=FIRST.script))[0]
            assert "Call submit" in (await call("verdict", fails=True))[0]
            assert await call("submit") == ["Submitted: passed. 1 task to go."]
            assert SECOND.id in (await call("get_task"))[0]

    asyncio.run(work())
    (group,) = json.loads(api.report(tmp_path / "runs").with_suffix(".json").read_text())["groups"]
    (standing,) = group["leaderboard"]
    assert (standing["agent"], standing["scored"], standing["joint"]["value"]) == ("coder", 2, 0.5)
    assert group["conditions"]["protocol"] == "mcp"
    (summary,) = (tmp_path / "runs").glob(f"*{FIRST.id}/summary.json")
    assert json.loads(summary.read_text())["tool_calls"] == {"run_script": 3, "verdict": 1, "member": 1, "look": 2}  # fmt: skip
