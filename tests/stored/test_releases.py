"""What each release stored is still read, resumed and reported; a newer format is refused.

The folders beside this file come from tools/store_release.py, whose inputs give the values here.
"""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import housewright
import pytest
import servers
import zstandard
from housewright import api
from housewright.base.version import VERSION
from housewright.validation.layout.thresholds import RULES_VERSION
from places import RELEASES
from scripts import PRELUDE

from sidebar import members, preferences, state, verdict

MODEL, PACK, CASE = "openai:mock", "tasks.dhpack", "basic_studio_01"
FIRST = min(RELEASES)
of_the_first = pytest.mark.parametrize("stored", [FIRST], indirect=True, ids=[FIRST.name])
FLOOR, HUT = 5, 18  # members
NEWER = "version 2, .* Update Housewright"


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def stored(request, tmp_path, monkeypatch, mock_model):
    """A copy, as the working folder."""
    monkeypatch.chdir(shutil.copytree(request.param, tmp_path / "stored"))
    monkeypatch.setenv("HOUSEWRIGHT_HOME", str(tmp_path / "stored"))
    return Path()


@pytest.fixture
def bpy(stored):
    import bpy

    housewright.register()
    bpy.ops.wm.open_mainfile(filepath=str(Path("scene.blend").absolute()))
    preferences(bpy).pack = str(Path(PACK).absolute())
    yield bpy
    preferences(bpy).pack = ""
    bpy.ops.wm.read_homefile()
    housewright.unregister()


def read(path):
    return json.loads(Path(path).read_text("utf-8"))


def holds(new, old):
    """A later release may add keys to a report, and changes none but its own number."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], old[key]) for key in old.keys() - {"housewright"})
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == (pytest.approx(old) if isinstance(old, float) else old)


def with_todays_score(report):
    """A layout report scores its plans afresh. The first release's has no doors, and earns 0."""
    if report["episodes"][0]["rules_version"] == RULES_VERSION:
        return report
    return {"episodes": [{"score": 0, "status": "scored"}], "leaderboard": [{"tokens": 965}]}


def resume_frames(samples=2):
    # The first release's rules are gone, so its batch goes on under the default ones.
    rules = "strict" if read("runs/report.json")["housewright"] == FIRST.name else "paper"
    return api.batch(MODEL, samples=samples, pack=PACK, rules=rules, output_dir="batch", workers=1)


def resume_layout(**more):
    return api.layout_run(MODEL, CASE, generate=True, max_retries=2, output_dir="layout", **more)


def resume_home(samples=2):
    return api.home_run(MODEL, data="starter", max_samples=samples, output_dir="home")


def test_this_release_has_its_folder():
    assert VERSION in [release.name for release in RELEASES], "Run tools/store_release.py."


def test_every_record_has_a_version_and_no_file_names_a_machine(stored):
    for file in stored.rglob("*.json*"):
        records = (
            file.read_text("utf-8").splitlines()
            if file.suffix == ".jsonl"
            else [file.read_text("utf-8")]
        )
        assert all(json.loads(each)["format_version"] >= 1 for each in records), file
    for file in filter(Path.is_file, stored.rglob("*")):
        content = file.read_bytes()
        content = zstandard.decompress(content) if file.suffix == ".blend" else content
        assert not re.search(rb"(?<![\w/])/(tmp|root|home|Users|var|work)/|//127\.0", content), file


@pytest.mark.parametrize("folder", ["runs", "runs/managed", "batch", "layout", "home"])
def test_a_report_says_what_it_said(stored, folder):
    before = read(report := stored / folder / "report.json")
    before = with_todays_score(before) if folder == "layout" else before
    report.unlink()
    assert api.report(folder).exists()
    assert holds(read(report), before) and not read(report)["skipped"]


@pytest.mark.parametrize(
    ("protocol", "statuses", "count"),
    [
        ("iterative", ["failed", "passed"], HUT),
        ("atomic", ["failed"], 4),
        ("reactive", ["passed"], HUT),
        ("managed", ["planned", "phase_passed", "passed"], HUT),
    ],
)
def test_a_run_of_each_protocol(stored, protocol, statuses, count):
    folder = stored / "runs" / protocol
    summary = api.Summary.model_validate(read(folder / "summary.json"))
    assert (summary.protocol, [each.status for each in summary.history]) == (protocol, statuses)
    then = api.Verdict.model_validate(read(folder / summary.history[-1].result_path))
    assert then == summary.final_results and then.all_passed == (statuses[-1] == "passed")
    assert api.validate(folder / "submission.json").stability_details.total_members == count
    before, rescoring = records(), api.rescore(folder)
    # The hut is 0.84 m wide, which is no house.
    assert (rescoring.judged, rescoring.passed_before, rescoring.passed_now) == (
        1,
        then.all_passed,
        0,
    )
    assert records().items() > before.items()


def test_a_submission_and_a_runs_scene(stored):
    sills = api.validate("submission.json", rules="dreamhouse")
    assert (sills.pass_rate, sills.stability_details.total_members) == (0.5, 4)
    hut = api.validate("runs/iterative/structure.blend", task="hut", pack=PACK)
    assert (hut.stability_details.total_members, hut.tests["load_path"]) == (HUT, True)
    assert len(hut.likeness.views) == 5


def test_a_batch_shows_its_rescored_verdicts_and_goes_on_from_its_kept_scene(stored, mock_model):
    api.report("batch", rules="paper")
    (finished, cut_short) = read("batch/report-paper.json")["episodes"]
    assert finished["outcome"] == "passed" and cut_short["outcome"] in ("unfinished", "outage")
    mock_model.replies = [PRELUDE + "timber('Joist', at=(0, 9, 1))"]
    tally = resume_frames().tally
    assert (tally.passed, tally.failed, len(mock_model.requests)) == (1, 1, 2)
    assert "# Phase: floor" in json.dumps(mock_model.requests[0])  # the stored reply goes back
    history = read(next(stored.glob("batch/episodes/*/hut/2/summary.json")))["history"]
    assert [each["member_count"] for each in history] == [FLOOR, FLOOR + 1, FLOOR + 2]


@of_the_first
def test_verdicts_of_two_versions_never_share_a_row(stored, mock_model):
    judged = {path: kept for path, kept in records().items() if path.name == "result.json"}
    mock_model.replies = [PRELUDE + "timber('Joist', at=(0, 9, 1))"]
    resume_frames(samples=3)
    assert len(mock_model.requests) == 2 + 3 and records().items() > judged.items()
    groups = read("batch/report.json")["groups"]
    assert [row["episodes"] for group in groups for row in group["leaderboard"]] == [1, 1, 1]
    assert sorted(str(group["conditions"]).count("dreamhouse") for group in groups) == [0, 1, 1]
    resume_frames(samples=3)
    assert len(mock_model.requests) == 2 + 3


@of_the_first
def test_an_unfinished_run_goes_on_under_the_new_rules(stored, mock_model):
    (folder,) = stored.glob("batch/episodes/*/hut/2")
    first = (folder / "attempts/attempt_1/result.json").read_bytes()
    mock_model.replies = [PRELUDE + "timber('Joist', at=(0, 9, 1))"]
    summary = api.run(MODEL, "hut", pack=PACK, output_dir=folder).summary
    assert (summary.attempts_made, len(mock_model.requests)) == (3, 2)
    assert (summary.rules, summary.settings["begun under"]) == ("strict", "dreamhouse v1")
    assert (folder / "attempts/attempt_1/result.json").read_bytes() == first


@pytest.mark.parametrize("without", [None, "summary.json"], ids=["finished", "from its replies"])
def test_the_other_tracks_resume_and_ask_for_nothing_twice(stored, mock_model, without):
    for file in stored.glob(f"[lh]*/episodes/*/*/*/{without}"):
        file.unlink()
    before = with_todays_score(read("layout/report.json")), read("home/report.json")
    (plan,) = resume_layout().plans
    assert resume_home().tally.passed == 2 and not mock_model.requests
    assert holds(read("layout/report.json"), before[0])
    assert holds(read("home/report.json"), before[1])
    (folder,) = stored.glob("layout/episodes/*/*/*")
    assert [each["status"] for each in read(folder / "summary.json")["history"]] == [
        "bad_reply",
        "scored",
    ]
    score = api.layout_score(folder / "plan.json", CASE, cases=folder / "case.json")
    assert [room.area for room in score.rooms] == [room["area"] for room in plan["rooms"]] == [20]
    assert resume_home(3).tally.passed == 3


@of_the_first
def test_plans_that_answered_an_earlier_prompt_are_pointed_out(stored, mock_model):
    done = resume_layout(samples=2)
    assert len(done.plans) == 2 and any("1 plan answered an earlier" in note for note in done.notes)


def test_the_installed_record_leads_to_the_pack(stored):
    record = Path("installed.json")
    record.write_text(record.read_text().replace("/data", Path.cwd().as_posix()))
    assert api.list_tasks() == ["hut"]
    asked = {"footprint_x": 0.84, "footprint_y": 1.34, "stories": 1, "roof_type": "shed"}
    assert (api.get_task("hut").style, api.get_task("hut").constraints) == ("Shed", asked)


def test_a_server_keeps_its_results_and_judges_the_job_that_waited(stored):
    routes = dict(line.split() for line in Path("server/routes.txt").read_text().splitlines())
    with servers.running(Path("server"), "--pack", Path(PACK).absolute(), "--workers", 1) as server:
        judged, queued = (server.outcome(routes[name]) for name in ("judged", "queued"))
        assert (judged["round"], judged["results"]["pass_rate"]) == (1, 0.5)
        assert (queued["round"], queued["results"]["stability_details"]["total_members"]) == (2, 4)
        assert server.post(routes["submit"], read("submission.json")).json()["round"] == 3


def test_a_scene_keeps_each_tracks_result(bpy):
    from housewright.sidebar import home, judging

    saved, operators = state(bpy), bpy.ops.housewright
    assert (saved.task_id, saved.agent, saved.protocol, saved.attempts) == (
        "hut",
        "stub",
        "atomic",
        5,
    )
    assert len(members(bpy)) == 4 and verdict(bpy)["pass_rate"] == 0.5
    assert judging.snapshot().stale == (
        verdict(bpy)["rules_version"] < api.rule_set("dreamhouse").version
    )
    assert operators.select_finding(index=0) == {"FINISHED"}
    before = json.loads(saved.layout.score)
    operators.layout_score()
    del before["rules_version"]
    assert before["score"] == 100 and holds(json.loads(saved.layout.score), before)
    result = home.stored_result(saved.home.result)
    assert (result.id, result.reward) == ("starter-test-2", pytest.approx(2.3))
    operators.load_run(directory=str(Path("runs/atomic").absolute()))
    assert [(row.label, row.outcome) for row in state(bpy).history] == [
        ("Attempt 1", "5/10"),
        ("2, by hand", "5/10"),
    ]


def make_newer(pattern):
    files = list(Path().glob(pattern))
    for file in files:
        file.write_text(
            re.sub(r'("format_version": ?)1', r"\g<1>2", file.read_text("utf-8")), "utf-8"
        )
    assert files


def records():
    found = (path for path in Path().rglob("*.json*") if not path.name.startswith("report"))
    return {path: path.read_bytes() for path in found}


def told(use):
    """Why it refused, or why its report left something out."""
    try:
        result = use()
    except api.HousewrightError as error:
        return str(error)
    return str(read(result.with_suffix(".json"))["skipped"] if isinstance(result, Path) else result)


EPISODE = "episodes/*/*/*"
READERS = [
    ("submission.json", lambda: api.validate("submission.json")),
    ("runs/managed/summary.json", lambda: api.report("runs")),
    ("runs/managed/summary.json", lambda: api.rescore("runs/managed")),
    ("runs/managed/task.json", lambda: api.compare("runs/managed", "dreamhouse", "paper")),
    ("batch/batch.json", resume_frames),
    ("batch/batch.json", lambda: api.report("batch")),
    (f"batch/{EPISODE}/summary.json", resume_frames),
    (f"batch/{EPISODE}/attempts/*/reply.json", resume_frames),
    (f"batch/{EPISODE}/rescored/*/index.json", lambda: api.rescore("batch", "paper")),
    ("batch/episodes/*/*/2/rescored/*/index.json", lambda: api.report("batch", rules="paper")),
    ("layout/batch.json", resume_layout),
    (f"layout/{EPISODE}/summary.json", resume_layout),
    (f"layout/{EPISODE}/summary.json", lambda: api.report("layout")),
    (f"layout/{EPISODE}/case.json", lambda: api.report("layout")),
    (f"layout/{EPISODE}/plan.json", lambda: api.report("layout")),
    (
        f"layout/{EPISODE}/plan.json",
        lambda: api.layout_score(next(Path().rglob("plan.json")), CASE),
    ),
    ("home/batch.json", resume_home),
    ("home/batch.json", lambda: api.report("home")),
    (f"home/{EPISODE}/summary.json", resume_home),
    (f"home/{EPISODE}/summary.json", lambda: api.report("home")),
    ("installed.json", api.list_tasks),
]


@pytest.mark.parametrize(("pattern", "use"), READERS, ids=[pattern for pattern, _ in READERS])
def test_a_newer_file_is_refused_and_nothing_is_changed(stored, mock_model, pattern, use):
    make_newer(pattern)
    before = records()
    assert re.search(NEWER, told(use))
    changed = {path for path, content in records().items() ^ before.items()}
    # A batch takes up the new rules before it opens its episodes' replies.
    assert changed <= ({Path("batch/batch.json")} if "reply.json" in pattern else set())
    assert not mock_model.requests


def test_a_newer_pack_and_database(stored, cli):
    for file, change in [
        (PACK, "UPDATE metadata SET value = 'dreamhouse-dhpack-v2' WHERE key = 'format'"),
        ("server/server.sqlite3", "PRAGMA user_version = 2"),
    ]:
        with closing(sqlite3.connect(file, isolation_level=None)) as database:
            database.execute(change)
    assert re.search("dhpack-v2.*update Housewright", told(lambda: api.list_tasks(pack=PACK)))
    refused = cli("server", "--port", 0, "--database", Path("server/server.sqlite3").absolute())
    assert refused.returncode == 2 and re.search(NEWER, refused.stderr)


def test_a_newer_scene_or_verdict_in_the_sidebar(bpy):
    from housewright.sidebar import home

    saved, operators = state(bpy), bpy.ops.housewright
    saved.format_version = saved.layout.format_version = 2
    make_newer("runs/atomic/attempts/*/result.json")
    for use in (
        lambda: operators.select_finding(index=0),
        operators.layout_score,
        lambda: operators.layout_select_finding(index=0),
        lambda: operators.load_run(directory=str(Path("runs/atomic").absolute())),
        lambda: home.stored_result(
            json.dumps(json.loads(saved.home.result) | {"format_version": 2})
        ),
    ):
        with pytest.raises((RuntimeError, api.HousewrightError), match=NEWER):
            use()
