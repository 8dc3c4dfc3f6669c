"""A real Ray cluster of two nodes, on loopback."""

import json
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import psutil
import pytest
from chaos import Witness, is_building, results, start_batch, wait_until
from housewright.base.errors import HousewrightError
from housewright.evaluation.batch.cluster import RayPool
from ray_cluster import LOOPBACK_ONLY, Node
from toy_service import ToyService

pytest.importorskip("ray")

# Slow on the head, so that work spills over to the other node, where it lasts until the kill.
SCRIPT = """import bpy, os, time
bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, 0.02))
bpy.context.object.name, bpy.context.object.scale = "Sill", (3, 0.14, 0.04)
time.sleep({"a": 2, "b": 150}.get(os.path.basename(os.environ.get("HOME", "")), 0))
"""
RULES = """from housewright.api import rule_set
def own(members, constraints):
    return []
RULES = rule_set(checks=[own])
"""


def blind_to(folder):
    """What to put before a command so that it finds this folder empty, where the system can."""
    script = 'mount -t tmpfs tmpfs "$0" && exec "$@"'
    prefix = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, str(folder)]
    is_able = shutil.which("unshare") and not subprocess.run([*prefix, "true"]).returncode
    return prefix if is_able else []


@pytest.fixture
def nodes(tmp_path):
    with ExitStack() as stack:
        homes = Path(stack.enter_context(tempfile.TemporaryDirectory()))  # short, for its sockets
        started = []
        for name in "ab":
            started.append(Node(homes / name, *started[:1], prefix=blind_to(tmp_path)))
            stack.callback(started[-1].kill)
        yield started


@pytest.mark.skipif(sys.platform != "linux", reason="Ray has clusters on Linux only")
def test_a_cluster_that_loses_a_node_gives_the_verdicts_of_a_local_run(nodes, tmp_path, serve):
    head, other = nodes
    model = serve(Witness(replies=[SCRIPT]))
    (tmp_path / "rules.py").write_text(RULES)
    options = ["--agent", "openai:mock", "--limit", 2, "--max-retries", 2]
    options += ["--rules", tmp_path / "rules.py"]
    environment = LOOPBACK_ONLY | {"OPENAI_BASE_URL": model.url}
    driver = start_batch(tmp_path / "ray", *options, "--ray", head.address, **environment)
    try:
        wait_until(partial(is_building, other.processes()[0]), driver)
        assert driver.poll() is None, driver.communicate()[0]
        family = [*head.processes(), *other.processes(), psutil.Process(driver.pid)]
        pids = {process.pid for process in family}
        sockets = [each for each in psutil.net_connections() if each.pid in pids]
        assert {each.laddr.ip.removeprefix("::ffff:") for each in sockets} <= {"127.0.0.1", "::1"}
        other.kill()
        said = json.loads(driver.communicate(timeout=300)[0])
    finally:
        driver.kill()
    assert (said["failed"], said["outages"]) == (2, 0)
    assert list(model.turns.values()) == [1] * 4
    start_batch(tmp_path / "local", *options, "--workers", 1, **environment).communicate()
    assert results(tmp_path / "ray") == results(tmp_path / "local")
    for summary in results(tmp_path / "ray").values():
        assert [attempt["member_count"] for attempt in summary["history"]] == [1, 2]


@pytest.mark.parametrize("address", ["local", "", "127.0.0.1:port"])
def test_an_address_that_is_none_is_refused_and_starts_no_cluster(address):
    with pytest.raises(HousewrightError, match="There is no Ray cluster"):
        RayPool(ToyService, address)


def test_without_ray_the_error_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(HousewrightError, match=r"housewright\[ray\]"):
        RayPool(ToyService, "auto")
