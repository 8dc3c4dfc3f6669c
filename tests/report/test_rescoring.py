"""`rescore`, and reports on its verdicts."""

import json

import numpy as np
import pytest
from frames import without
from housewright import api
from housewright.drawing.views import draw_views
from housewright.validation.frame.frame import write_submission
from housewright.validation.frame.judging import judge, with_failed_phase
from stored_runs import as_dreamhouses, change_step, edit, store_run
from validators import doing

CORNERS = [
    [sign == "+" for sign in each]
    for each in ["---", "--+", "-++", "-+-", "+--", "+-+", "+++", "++-"]
]
TIGHT = "dreamhouse,widest_spacing=0.2"  # which no house with studs at 16 inches meets


@pytest.fixture
def hut(house):
    return house("hut")


def episodes(rescoring):
    return json.loads(rescoring.report.with_suffix(".json").read_text())["episodes"]


def test_new_verdicts_lie_beside_the_old_and_either_can_be_shown(tmp_path, hut, cli):
    store_run(tmp_path / "runs" / "1", "passed", frame=hut)
    store_run(tmp_path / "runs" / "2", "bad_reply", task="u")
    with pytest.raises(api.HousewrightError, match="housewright rescore"):
        api.report(tmp_path / "runs", rules=TIGHT)
    api.report(tmp_path / "runs")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*") if path.is_file()}
    done = cli("rescore", "runs", "--rules", TIGHT)
    assert done.returncode == 0 and "Passes: 1 before, 0 now." in done.stdout
    assert all(path.read_bytes() == content for path, content in before.items())
    (stored,) = tmp_path.glob("runs/1/rescored/*/attempt_1.json")
    assert "gap_detection" in api.Verdict.model_validate_json(stored.read_text()).failed_tests
    shown = json.loads(cli("report", "runs", "--rules", TIGHT, "--json").stdout)
    (group,) = shown["groups"]
    assert group["conditions"]["run under"] == "dreamhouse v1"
    assert group["leaderboard"][0]["by_test"]["gap_detection"] == {"failed": 1, "of": 1}
    assert group["leaderboard"][0]["scored"] == 2
    assert api.report(tmp_path / "runs").read_bytes() == before[tmp_path / "runs" / "report.html"]


def test_the_rules_say_which_house_decides_and_an_outage_stays_one(tmp_path, hut):
    roofless = without(hut, "Rafter.*")
    store_run(tmp_path / "1", "failed", "failed", task="1", frame=[hut, roofless], rules="strict")
    store_run(tmp_path / "2", "failed", "blender_error", task="2", frame=hut, rules="strict")
    store_run(tmp_path / "3", "failed", "agent_error", task="3", frame=hut, rules="strict")
    assert [each["outcome"] for each in episodes(api.rescore(tmp_path))] == ["passed", "passed", "outage"]  # fmt: skip
    rescoring = api.rescore(tmp_path, "dreamhouse")
    assert [each["outcome"] for each in episodes(rescoring)] == ["failed", "passed", "outage"]
    assert "In 1 failed episode, an earlier house passes." in rescoring.report.read_text("utf-8")


def test_only_what_has_changed_is_judged_again(tmp_path, hut):
    for name in "12":
        store_run(tmp_path / name, "passed", frame=hut)
    assert api.rescore(tmp_path, "paper").judged == 2
    edit(tmp_path / "2/attempts/attempt_1/submission.json", note="changed")
    again = api.rescore(tmp_path, "paper")
    assert (again.judged, again.up_to_date) == (1, 1)


def test_a_users_rules_are_judged_afresh_as_their_code_may_have_changed(tmp_path, hut):
    store_run(tmp_path, "passed", frame=hut)
    found = []

    def mine(members, constraints):
        yield from found

    assert api.rescore(tmp_path, api.rule_set(checks=[mine])).passed_now == 1
    found.append(api.Finding(members=[], measured=1, limit=0, unit="", message="No.", fix=""))
    assert api.rescore(tmp_path, api.rule_set(checks=[mine])).passed_now == 0


@pytest.mark.parametrize("fault", ["missing", "cut", "emptied", "outside"])
def test_a_submission_that_cannot_be_read_is_no_failure_of_the_model(tmp_path, hut, fault):
    good, bad = (store_run(tmp_path / n, "passed", task=n, frame=hut) for n in "12")
    submission = bad / "attempts/attempt_1/submission.json"
    submission.unlink()
    if fault == "outside":
        submission.symlink_to(good / "attempts/attempt_1/submission.json")
    elif fault != "missing":
        submission.write_text('{"members": [' + "]}" * (fault == "emptied"))
    rescoring = api.rescore(tmp_path, TIGHT)
    assert list(rescoring.errors) == ["2"]
    assert [each["outcome"] for each in episodes(rescoring)] == ["failed", "not_rescored"]


def test_a_validator_that_returns_nothing_gives_no_verdicts(tmp_path, hut):
    store_run(tmp_path / "run", "failed", frame=hut)
    (tmp_path / "validation.py").write_text(doing("return {}"))
    rescoring = api.rescore(tmp_path, "official", validator=tmp_path / "validation.py")
    assert "names none of the ten tests" in rescoring.errors["run"]
    assert (rescoring.passed_now, rescoring.report) == (0, None)


def test_dreamhouses_runs_get_verdicts_and_a_likeness_even_where_its_server_failed(tmp_path, hut):
    run = store_run(tmp_path / "gpt" / "t", "failed", frame=hut)
    step = {"attempt": 1, "status": "submit_failed"}
    step["submission_path"] = "attempts\\attempt_1\\submission.json"
    edit(run / "summary.json", history=[step], final_results=None)
    as_dreamhouses(run, "no_submission")
    # With transforms applied, it exports each member's bounds along the world's axes.
    members = write_submission(hut)["members"]
    for member in members:
        corners = np.array(member["bbox_world_corners"])
        member["bbox_world_corners"] = np.where(CORNERS, corners.max(0), corners.min(0)).tolist()
    (run / "attempts/attempt_1/submission.json").write_text(json.dumps({"members": members}))
    for view, png in draw_views(hut).items():
        (run / "images" / f"{view}.png").write_bytes(png)
    (episode,) = episodes(api.rescore(tmp_path))
    assert (episode["outcome"], episode["joint_pass"]) == ("passed", True)
    assert episode["likeness"] > 0.9


def test_a_house_that_failed_its_phase_check_or_is_only_a_phase_never_passes(tmp_path, hut):
    stopped = store_run(tmp_path / "1", "failed", task="1", frame=hut)
    found = api.Finding(
        members=["Sill_01"], measured=1, limit=0, unit="", message="Afloat.", fix=""
    )
    verdict = with_failed_phase(judge(hut), {"load_path": [found]})
    (stopped / "attempts/attempt_1/result.json").write_text(verdict.model_dump_json())
    change_step(stopped, 0, tests=verdict.tests)
    partial = store_run(tmp_path / "2", "failed", "failed", "blender_error", task="2", frame=hut)
    change_step(partial, 1, status="phase_passed", result_path=None)
    first, second = episodes(api.rescore(tmp_path))
    assert (first["outcome"], first["failed_tests"], first["reason"]) == (
        "failed",
        "phase_check",
        "Afloat.",
    )
    assert second["outcome"] == "script_error"
