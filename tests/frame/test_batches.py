"""Batches of frames, with real Blenders and the mock endpoint."""

import json
import os
import shutil
import signal
import subprocess
import sys

import psutil
import pytest
from chaos import (
    Witness,
    blenders,
    calm_and_stormy,
    is_building,
    results,
    saved_turns,
    start_batch,
    wait_until,
)
from housewright import api
from housewright.base.errors import HousewrightError
from housewright.taskpack.frame.catalog import Catalog, chosen_tasks
from housewright.taskpack.frame.dhpack import write_pack

SMALL, HUT = "starter-a-frame-1", "a"
ONCE = {"max_retries": 1, "workers": 1}
SILL = """import bpy
bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, 0.02))
bpy.context.object.name, bpy.context.object.scale = "Sill", (3, 0.14, 0.04)
"""
RULES = """import os
from housewright.api import Finding, rule_set
def elsewhere(members, constraints):
    yield Finding(test="elsewhere", members=[], measured=os.getpid(), limit=0, unit="", message=".", fix=".")
RULES = rule_set(checks=[elsewhere])
"""


@pytest.fixture
def huts(tmp_path_factory, monkeypatch):
    """Two tasks with no views to draw or compare, which makes an episode cheap."""
    pack = tmp_path_factory.mktemp("pack") / "huts.dhpack"
    tasks = [api.Task(id=name, style="", description=name, constraints={}) for name in (HUT, "b")]
    write_pack(pack, [(task, {}) for task in tasks], {})
    monkeypatch.setenv("DREAMHOUSE_TASKS_PACK", str(pack))


def summaries(folder):
    return {summary["agent"]: summary for summary in results(folder).values()}


def test_a_pass_a_fail_a_crash_and_an_outage_are_told_apart_and_the_outage_is_retried(
    cli, tmp_path, serve
):
    model = serve(Witness(replies=[SILL], faults={"500": 1}))
    (tmp_path / "crash.py").write_text("import ctypes\nctypes.string_at(0)\n")
    agents = ["baseline", "stub", "script:crash.py", "openai:mock"]
    command = ["batch", "--task", SMALL, "--max-retries", 1, "--output-dir", "out", "--workers", 1]
    command += [word for agent in agents for word in ("--agent", agent)] + ["--price", "2,8"]
    first = cli(*command, OPENAI_BASE_URL=model.url)
    assert first.returncode == 0 and "4/4" in first.stderr and "33% passed" in first.stderr
    assert "4 episodes: 1 passed, 2 failed, 1 outage, 0 unfinished" in first.stdout
    found = summaries(tmp_path / "out")
    statuses = [found[agent]["status"] for agent in agents]
    assert statuses == ["passed", "failed", "blender_error", "agent_error"]
    assert found["baseline"]["final_results"]["likeness"]

    model.faults = {}
    said = json.loads(cli(*command, "--json", OPENAI_BASE_URL=model.url).stdout)
    usage = summaries(tmp_path / "out")["openai:mock"]["usage"]
    assert (said["passed"], said["failed"], said["outages"]) == (1, 3, 0)
    assert said["cost"] == pytest.approx(
        (2 * usage["input_tokens"] + 8 * usage["output_tokens"]) / 1e6
    )

    report = (tmp_path / "out/report.html").read_bytes()
    assert json.loads(cli(*command, "--json", OPENAI_BASE_URL=model.url).stdout) == said
    assert model.turns.total() == 1 and (tmp_path / "out/report.html").read_bytes() == report


def test_kills_and_faults_change_no_result_and_no_saved_reply_is_asked_for_again(tmp_path):
    tasks = ["--tasks", "starter-a-frame-[12]", "starter-carriage-house-1", "--jobs", 2]
    figures = calm_and_stormy(tmp_path, [*tasks, "--workers", 1], 7, (2, 4))
    assert {"passed", "failed"} < figures["attempts"].keys()  # and some that gave no house
    assert figures["refused requests"]


def test_changed_files_and_options_are_refused_by_name(tmp_path, monkeypatch):
    script, rules, pack = tmp_path / "sill.py", tmp_path / "rules.py", tmp_path / "own.dhpack"
    task = api.Task(id="../T 1", style="hut", description="A hut.", constraints={})
    script.write_text(SILL)
    rules.write_text(RULES)
    write_pack(pack, [(task, {})], {})

    def run(**changes):
        options = {"output_dir": tmp_path / "out", "rules": str(rules), "pack": pack} | ONCE
        return api.batch(f"script:{script}", **options | changes)

    assert run().tally.failed == 1
    (summary,) = summaries(tmp_path / "out").values()
    assert summary["final_results"]["findings"][-1]["measured"] != os.getpid()
    assert run(jobs=3, workers=2, token_budget=5).tally.failed == 1
    for name, value in [("max_retries", 2), ("protocol", "atomic"), ("feedback", "basic"), ("pictures", True), ("timeout", 9), ("rules", "strict")]:  # fmt: skip
        with pytest.raises(HousewrightError, match=f"{name} was"):
            run(**{name: value})
    script.write_text(SILL + "pass\n")
    rules.write_text(RULES.replace("limit=0", "limit=1"))
    write_pack(pack, [(task, Catalog().views(api.get_task(SMALL)))], {})
    monkeypatch.setenv("HOUSEWRIGHT_MAX_MEMBERS", "9")
    with pytest.raises(
        HousewrightError, match=r"rules file.*MAX_MEMBERS.*sill.py.*code.*content.*T 1"
    ):
        run()


def test_a_users_function_that_raised_and_half_written_records_cost_no_sound_reply(tmp_path, huts):
    answers = [OSError(), SILL, OSError(), SILL, SILL, SILL]

    def flaky(prompt, images, feedback):
        if isinstance(answer := answers.pop(0), Exception):
            raise answer
        return answer

    def made_here(members, constraints):
        return []

    def run():
        rules = api.rule_set(checks=[made_here])
        return api.batch(flaky, HUT, output_dir=tmp_path, rules=rules, workers=1).tally

    assert (run().outages, run().failed, answers) == (1, 1, [SILL])
    before = results(tmp_path)
    (summary,) = before.values()
    assert [attempt["member_count"] for attempt in summary["history"]] == [1, 2, 3]
    assert summary["final_results"]["tests"]["made_here"]
    for file in [*tmp_path.rglob("summary.json"), *tmp_path.rglob("attempt_3/reply.json")]:
        file.write_text(file.read_text()[:50])
    assert (run().failed, answers) == (1, []) and results(tmp_path) == before


def test_ctrl_c_ends_a_build_and_saves_the_reply_on_its_way(tmp_path, serve, huts):
    model = serve(Witness(replies=["import bpy\nwhile True: pass\n"], delay=1))
    options = ["--agent", "openai:mock", "--limit", 2, "--workers", 1]
    process = start_batch(tmp_path, *options, OPENAI_BASE_URL=model.url)
    wait_until(lambda: len(list(tmp_path.rglob("prompt.txt"))) == 2, process)
    wait_until(model.turns.total, process)
    process.send_signal(signal.SIGINT)
    said = json.loads(process.communicate(timeout=60)[0])
    assert (process.returncode, said["stopped"], said["unfinished"]) == (130, "interrupted", 2)
    assert saved_turns(tmp_path) == set(model.turns)
    assert {summary["status"] for summary in results(tmp_path).values()} == {"interrupted"}


def test_a_blender_that_is_killed_from_outside_is_not_the_scripts_crash(tmp_path, serve, huts):
    model = serve(Witness(replies=[SILL + "import time\ntime.sleep(1.5)\n"]))
    options = ["--agent", "openai:mock", "--task", HUT, "--max-retries", 1]
    process = start_batch(tmp_path, *options, OPENAI_BASE_URL=model.url)
    wait_until(lambda: is_building(psutil.Process(process.pid)), process)
    for blender in blenders(psutil.Process(process.pid)):
        blender.kill()
    process.communicate()
    assert summaries(tmp_path)["openai:mock"]["status"] == "failed"


def test_a_closed_terminal_does_not_end_the_batch(tmp_path, huts):
    command = [sys.executable, "-P", "-m", "housewright", "batch", "--agent", "stub"]
    command += ["--task", HUT, "--max-retries", "1", "--output-dir", tmp_path]
    reader, writer = os.pipe()
    os.close(reader)
    subprocess.run(command, stdout=writer, stderr=writer, timeout=120)
    os.close(writer)
    assert summaries(tmp_path)["stub"]["finished"] and (tmp_path / "report.html").exists()


@pytest.mark.skipif(not shutil.which("prlimit"), reason="needs util-linux's prlimit")
def test_a_write_that_the_system_refuses_is_not_the_agents_fault(tmp_path, serve, huts):
    model = serve(
        Witness(replies=[SILL + "import os; bpy.context.scene['noise'] = os.urandom(2**22)"])
    )
    options = ["--agent", "openai:mock", "--task", HUT, "--max-retries", 1]
    limited = ["prlimit", "--fsize=3000000"]  # room for a reply, and not for this scene
    environment = {"OPENAI_BASE_URL": model.url, "PYTHONDONTWRITEBYTECODE": "1"}
    process = start_batch(tmp_path, *options, prefix=limited, **environment)
    error = json.loads(process.communicate()[0])["error"]
    assert process.returncode == 2 and "Blender cannot write" in error and "resumes" in error
    assert json.loads(start_batch(tmp_path, *options, **environment).communicate()[0])["failed"]
    assert summaries(tmp_path)["openai:mock"]["status"] == "failed" and model.turns.total() == 1


def test_a_disk_that_fills_up_stops_the_batch_until_there_is_room(small_disk, huts):
    asked, filler = [], small_disk / "filler"

    def agent(prompt, images, feedback):
        asked.append(prompt)
        if len(asked) == 2:
            filler.write_bytes(bytes(shutil.disk_usage(small_disk).free - 100_000))
        return SILL

    def run():
        return api.batch(agent, HUT, output_dir=small_disk / "out", samples=3, jobs=1, **ONCE)

    for _ in range(2):
        with pytest.raises(HousewrightError, match=r"(No space|disk is full).*resumes"):
            run()
    filler.unlink()
    assert (run().tally.failed, len(asked)) == (3, 3)
    assert {summary["status"] for summary in results(small_disk / "out").values()} == {"failed"}


def test_a_full_disk_under_blender_is_not_the_scripts_fault(
    small_disk, tmp_path, monkeypatch, huts
):
    monkeypatch.setenv("TMPDIR", str(small_disk))

    def agent(prompt, images, feedback):
        (small_disk / "filler").write_bytes(bytes(shutil.disk_usage(small_disk).free))
        return SILL

    with pytest.raises(HousewrightError, match=r"(No space|disk is full).*resumes"):
        api.batch(agent, HUT, output_dir=tmp_path / "out", **ONCE)
    assert [each["status"] for each in results(tmp_path / "out").values()] == ["harness_error"]


def test_tasks_are_chosen_by_id_or_pattern_in_any_case():
    def chosen(*patterns, limit=None):
        return [task[len("starter-") :] for task in chosen_tasks(Catalog(), patterns, limit)]

    assert len(chosen("*")) == 65
    assert chosen("*RANCH-[21], Starter-A-Frame-3,", "*ranch-1") == [
        "ranch-1",
        "ranch-2",
        "a-frame-3",
    ]
    assert chosen("*ranch*", limit=2) == ["ranch-1", "ranch-2"]
    for patterns, limit, said in [(["igloo*"], None, "No task matches"), (["starter-ranch-9"], None, "Did you mean"), (["*"], 0, "limit is 0"), ([""], None, "No task is chosen")]:  # fmt: skip
        with pytest.raises(HousewrightError, match=said):
            chosen(*patterns, limit=limit)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--price", "cheap"], "is not a price"),
        (["--in-process"], "needs workers"),
    ],
)
def test_the_command_refuses_senseless_options_and_leaves_no_folder(cli, tmp_path, options, said):
    done = cli("batch", "--agent", "stub", "--output-dir", "out", *options)
    assert done.returncode == 2 and said in done.stderr and not (tmp_path / "out").exists()


@pytest.mark.parametrize(("samples", "drawn"), [(4, 0), (5, 2)])
def test_pictures_are_drawn_before_the_report_of_more_than_a_few(
    tmp_path, monkeypatch, samples, drawn
):
    monkeypatch.setattr("housewright.evaluation.batch.runner.write_report", lambda top, _: top)
    api.batch("stub", SMALL, output_dir=tmp_path, samples=samples, **ONCE)
    ahead = set(tmp_path.glob(".report-pictures/*"))
    api.report(tmp_path)
    assert len(ahead) == drawn and set(tmp_path.glob(".report-pictures/*")) == ahead
