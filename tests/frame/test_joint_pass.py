import json
from dataclasses import replace

import pytest
from housewright import api
from housewright.builder.framing import frame_house
from housewright.builder.timbers import as_script
from housewright.taskpack.frame.dhpack import build_pack
from housewright.taskpack.frame.generated import HOUSES

TASK = "starter-shed-1"
OWN = as_script("", frame_house(HOUSES[TASK]), replace=True)
DOORLESS = as_script("", frame_house(replace(HOUSES[TASK], openings=None)), replace=True)
FLOATING = OWN + "bpy.data.batch_remove([o for o in bpy.data.objects if 'Post' in o.name])\n"


@pytest.fixture(autouse=True)
def in_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def replying(*scripts):
    return lambda prompt, images, feedback: scripts[len(feedback)]


def test_a_sound_house_that_is_unlike_is_told_why_and_tried_again():
    run = api.run(replying(DOORLESS, OWN), TASK, output_dir="run")
    first, second = run.summary.history
    assert (first.status, first.all_passed, second.status) == ("failed", True, "passed")
    assert "doors and windows in the views are missing" in first.feedback
    assert "Reply with a script" in first.feedback


def test_the_best_attempt_counts_in_the_run_its_files_and_a_rescoring():
    run = api.run(replying(FLOATING, DOORLESS, FLOATING), TASK, output_dir="run")
    summary, folder = run.summary, run.folder
    assert (summary.status, summary.all_passed, summary.final_attempt) == ("failed", True, 2)
    counted = (folder / "attempts/attempt_2/submission.json").read_bytes()
    assert (folder / "submission.json").read_bytes() == counted
    api.rescore(folder, "strict,snow=21")
    for report in folder.glob("report*.json"):
        (row,) = json.loads(report.read_text())["episodes"]
        assert (row["structural_pass"], row["joint_pass"]) == (True, False)
        assert row["likeness"] == summary.history[1].likeness


@pytest.mark.parametrize("rules", ["dreamhouse", "paper"])
def test_other_rules_end_at_the_first_sound_house(rules):
    summary = api.run(replying(DOORLESS), TASK, rules=rules, output_dir="run").summary
    assert summary.status == "passed" and summary.final_results.joint_pass is False


def test_the_reference_passes_from_a_pack_and_the_envelope_is_secret_until_the_end(tmp_path):
    build_pack(pack := tmp_path / "a.dhpack", 1, split="test", difficulty=3)
    summary = api.run("reference", pack=pack, output_dir="run").summary
    assert summary.status == "passed" and summary.pack == "a.dhpack"
    seen = []

    def looking(prompt, images, feedback):
        seen.append((tmp_path / "other/envelope.json").exists())
        return "pass"

    api.run(looking, pack=pack, max_retries=2, output_dir="other")
    assert seen == [False, False] and (tmp_path / "other/envelope.json").exists()


def test_an_agent_that_mostly_raises_does_not_head_the_table():
    def flaky(prompt, images, feedback):
        if TASK not in prompt:
            raise TimeoutError
        return OWN

    done = api.batch([flaky, "reference", "stub"], "starter-shed-*", output_dir="b", max_retries=1)
    page = api.report("b", names={"reference": "Own & best_", flaky.__qualname__: "Flaky"})
    report = json.loads(page.with_suffix(".json").read_text())
    (group,) = report["groups"]
    rates = [(each["agent"], each["joint"]["value"]) for each in group["leaderboard"]]
    assert rates == [("Own & best_", 1), ("Flaky", 0.2), ("stub", 0)]
    best = group["leaderboard"][0]
    assert best["timber"]["median"] == 1 and best["by_attempt"] == {"1": {"passed": 5, "of": 5}}
    assert len(best["by_difficulty"]) == 5 and group["blind_floor"]["tasks"] == 5
    assert report["provenance"]["pack"] == ["starter"]
    assert r"Own \& best\_ & 5/5 & 100.0" in (done.folder / "report.leaderboard.tex").read_text()
    for names in ({"nobody": "X"}, {"stub": "reference"}):
        with pytest.raises(api.HousewrightError, match=r"nobody|Two agents"):
            api.report("b", names=names)


def test_the_blind_floor_is_what_the_baseline_gets_and_protocols_stand_side_by_side():
    for protocol in ("atomic", "iterative"):
        options = {"protocol": protocol, "max_retries": 1, "output_dir": f"runs/{protocol}"}
        summary = api.run("baseline", "starter-ranch-3", **options).summary
    assert summary.blind_likeness == pytest.approx(summary.final_results.likeness.score, abs=0.03)
    table = json.loads(api.report("runs").with_suffix(".json").read_text())["by_protocol"]
    assert list(table["agents"]["baseline"]) == table["protocols"] == ["atomic", "iterative"]


def test_replies_made_elsewhere_are_scored_and_a_missing_one_fails(cli, tmp_path):
    cli("prompts", "--tasks", "starter-shed-[12]", "--output-dir", "asks")
    asks = list(map(json.loads, (tmp_path / "asks/prompts.jsonl").read_text("utf-8").splitlines()))
    assert all((tmp_path / "asks" / image).is_file() for image in asks[1]["images"])
    lines = [
        {"task_id": asks[0]["task_id"], "model": "one", "reply": f"```python\n{OWN}```"},
        {"task_id": asks[1]["task_id"], "model": "two", "completion": None},
    ]
    (tmp_path / "p.jsonl").write_text("\r\n".join(map(json.dumps, lines)), "utf-8-sig")
    tally = json.loads(cli("score", "p.jsonl", "--output-dir", "out", "--json").stdout)
    assert (tally["passed"], tally["failed"], tally["outages"]) == (1, 3, 0)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "no predictions"),
        ("{", "Line 1"),
        ('{"reply": ""}', "task_id"),
        (f'{{"task_id": "{TASK}", "reply": ""}}\n' * 2, "Line 2.*second reply"),
    ],
)
def test_a_bad_predictions_file_is_refused_before_anything_is_written(tmp_path, text, said):
    (tmp_path / "p.jsonl").write_text(text)
    with pytest.raises(api.HousewrightError, match=said):
        api.score("p.jsonl", output_dir="out")
    assert not (tmp_path / "out").exists()
