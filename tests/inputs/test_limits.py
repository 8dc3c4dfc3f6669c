"""Each limit, lowered: what is at it works, and what is just past it is refused by name."""

import asyncio
import json
import math
from contextlib import closing

import pytest
import servers
from fastapi import HTTPException, Request
from housewright import api
from housewright.base import limits
from housewright.sandbox.sandbox import Sandbox
from housewright.server import intake
from housewright.tracks.frame.phases import split_phases
from housewright.tracks.frame.scripts import BadReply
from plans import plan, room, shaped
from scripts import ONE_JOIST, PRELUDE

KILOBYTE = 1 / 1024  # in MB
CASE = "basic_studio_01"


def sills(count):
    return {"members": [servers.sill(f"Sill_{n}") for n in range(count)]}


def rooms(count):
    return plan(*(room(f"bedroom{n}", 3 * n, 0, 3, 3) for n in range(count)))


def round_room(corners):
    turns = (2 * math.pi * n / corners for n in range(corners))
    return plan(shaped("kitchen", *((3 * math.cos(a), 3 * math.sin(a)) for a in turns)))


def doors(count):
    return rooms(2) | {"doors": [{"between": ["bedroom0", "bedroom1"]}] * count}


def graph(count):
    return {"nodes": [{"id": f"r{n}", "type": "bedroom"} for n in range(count)], "edges": []}


def padded(data):
    return lambda size: json.dumps(data).ljust(size)


def literal(size):
    return repr(rooms(1))[:-1].ljust(size - 1) + "}"


def score(file):
    return api.layout_score(file, CASE)


def against(file):
    return api.layout_score(rooms(1), truth=file)


ANSWER = {"id": "starter-test-1", "commands": []}
# A limit, its setting, that in the maker's own units, a maker of input, and its reader.
FILES = {
    "members": (limits.MEMBERS, 3, 3, sills, api.validate),
    "submission": (limits.SUBMISSION_SIZE, KILOBYTE, 1024, padded(sills(1)), api.validate),
    "plan": (limits.PLAN_SIZE, 0.125, 2**17, padded(rooms(1)), score),
    "a literal": (limits.PLAN_SIZE, 0.125, 2**13, literal, score),
    "yaml": (
        limits.PLAN_SIZE,
        0.125,
        2**13,
        padded(rooms(1)),
        lambda file: score(file.rename(file.with_suffix(".yaml"))),
    ),
    "truth": (limits.PLAN_SIZE, KILOBYTE, 1024, padded(graph(1)), against),
    "rooms": (limits.PLAN_ROOMS, 60, 60, rooms, score),
    "a graph's rooms": (limits.PLAN_ROOMS, 60, 60, graph, score),
    "a truth's rooms": (limits.PLAN_ROOMS, 60, 60, graph, against),
    "corners": (limits.PLAN_CORNERS, 30, 30, round_room, score),
    "doors": (limits.PLAN_CORNERS, 30, 30, doors, score),
    "answers": (limits.HOME_FILE_SIZE, KILOBYTE, 1024, padded(ANSWER), api.home_score),
}


@pytest.mark.parametrize(("limit", "setting", "most", "make", "read"), FILES.values(), ids=FILES)
def test_a_file(limit, setting, most, make, read, tmp_path, monkeypatch):
    def of_size(size):
        (file := tmp_path / "input.json").write_text(
            made if isinstance(made := make(size), str) else json.dumps(made)
        )
        return file

    monkeypatch.setenv(limit.variable, str(setting))
    assert read(of_size(most))
    with pytest.raises(
        api.HousewrightError, match=f"limit of {setting:.10g} .* raise {limit.variable}"
    ):
        read(of_size(most + 1))


def test_a_scripts_size_members_and_output(monkeypatch):
    for limit, setting in [
        (limits.SCRIPT_SIZE, KILOBYTE),
        (limits.SCRIPT_OUTPUT, KILOBYTE),
        (limits.MEMBERS, 3),
    ]:
        monkeypatch.setenv(limit.variable, str(setting))
    joists = PRELUDE + "for n in range({}): timber('Joist', at=(0, n, 1))"
    arrayed = PRELUDE + "m = timber('Joist').modifiers.new('a', 'ARRAY'); m.count = {}\n"
    arrayed += "m.relative_offset_displace = (0, 9, 0)"
    with Sandbox("T_1") as sandbox:
        build = sandbox.build
        assert build(ONE_JOIST.ljust(1024, "#")).frame
        assert "HOUSEWRIGHT_MAX_SCRIPT_MB" in build(ONE_JOIST.ljust(1023, "#") + "é").error
        for script in (joists, arrayed):
            assert len(build(script.format(3)).frame) == 3
            past = build(script.format(4))
            assert past.failure == "submit_failed" and "HOUSEWRIGHT_MAX_MEMBERS" in past.error
        assert build(ONE_JOIST + "print('x' * 900)").output == "x" * 900 + "\n"
        noisy = build(ONE_JOIST + "print('x' * 1024)")
        assert noisy.frame and "HOUSEWRIGHT_MAX_OUTPUT_MB" in noisy.output


def test_a_scripts_time_and_memory(monkeypatch):
    monkeypatch.setenv("DREAMHOUSE_BLENDER_TIMEOUT", "0.5")
    with Sandbox("T_1") as sandbox:
        assert "DREAMHOUSE_BLENDER_TIMEOUT" in sandbox.build("while True: pass").error
        monkeypatch.setenv("HOUSEWRIGHT_MAX_MEMORY_MB", "600")
        sandbox.timeout = 60
        holding = ONE_JOIST + "import time; held = b'x' * {} * 2**20; time.sleep({})"
        assert sandbox.build(holding.format(100, 0.3)).frame
        assert "HOUSEWRIGHT_MAX_MEMORY_MB" in sandbox.build(holding.format(600, 30)).error


def test_the_servers_members_and_body(tmp_path):
    settings = {"HOUSEWRIGHT_MAX_MEMBERS": "2", "HOUSEWRIGHT_MAX_SUBMISSION_MB": str(KILOBYTE)}
    with servers.running(tmp_path, "--workers", 1, **settings) as server:
        path = server.session()
        at_both = server.post(path, data=padded(sills(2))(1024))
        job = server.outcome(at_both.json()["poll_url"])
        assert job["status"] == "complete", job["error"]
        for body, variable in zip(
            (json.dumps(sills(3)), padded(sills(2))(1025)), settings, strict=True
        ):
            answer = server.post(path, data=body)
            assert answer.status_code == 413 and variable in answer.text


def test_a_body_that_pauses_and_too_many_bodies_at_once(monkeypatch):
    monkeypatch.setenv("HOUSEWRIGHT_MAX_SUBMISSION_MB", str(KILOBYTE))
    monkeypatch.setattr(intake, "LEAST_BUDGET", 2048)
    monkeypatch.setattr(intake, "LONGEST_SILENCE", 0.05)

    async def send(door, ends):
        pieces = asyncio.Queue()
        body = padded(sills(1))(1024).encode()
        pieces.put_nowait({"type": "http.request", "body": body, "more_body": not ends})
        try:
            await door.geometry(Request({"type": "http", "headers": []}, pieces.get))
        except HTTPException as refusal:
            return refusal.status_code
        return 200

    async def statuses(door):
        together = await asyncio.gather(*(send(door, ends=False) for _ in range(3)))
        return [*together, await send(door, ends=True)]

    with closing(intake.Intake()) as door:
        assert asyncio.run(statuses(door)) == [408, 408, 429, 200]


def test_phases():
    def script(count):
        return "import bpy\n" + "".join(f"# Phase: {n}\nx = {n}\n" for n in range(count))

    assert len(split_phases(script(20))) == 20
    with pytest.raises(BadReply, match="20"):
        split_phases(script(21))
