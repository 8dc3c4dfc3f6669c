"""What is counted, and what is kept apart. Expected values are worked out by hand."""

import csv
import json
import shutil

import pytest
from housewright import api
from pytest import approx
from stored_runs import as_dreamhouses, edit, store_run


@pytest.fixture
def store(tmp_path):
    def store(*statuses, **fields):
        return store_run(tmp_path / f"run{len(list(tmp_path.iterdir()))}", *statuses, **fields)

    return store


def report(folder):
    return json.loads(api.report(folder).with_suffix(".json").read_text("utf-8"))


def standings(folder):
    (group,) = report(folder)["groups"]
    return {each["agent"]: each for each in group["leaderboard"]}


def test_only_what_the_model_answers_for_is_in_the_denominator(store, tmp_path):
    store("failed", "passed", task="1")
    store("passed", task="2", likeness=0.5)
    store("failed", task="3", style="Barn", likeness=0.8)
    store("failed", "blender_error", task="4", style="Barn", likeness=0.3)
    store("bad_reply", task="5")
    for n, status in enumerate(("agent_error", "harness_error", "interrupted"), 6):
        store("failed", status, task=str(n))
    a = standings(tmp_path)["a"]
    assert (a["episodes"], a["scored"]) == (8, 5)
    assert {outcome: n for outcome, n in a["outcomes"].items() if n != 1} == {
        "passed": 2,
        "agent_raised": 0,
        "not_started": 0,
        "not_rescored": 0,
    }
    rates = [a[name]["value"] for name in ("structural", "joint", "first_try", "likeness")]
    assert rates == approx([2 / 5, 1 / 5, 1 / 8, (0.9 + 0.5 + 0.8 + 0.3 + 0) / 5])
    assert "Of those, 3 had already failed" in report(tmp_path)["notes"][1]
    assert a["mean_attempts"] == approx(7 / 5)
    assert a["by_test"] == {
        "load_path": {"failed": 0, "of": 4},
        "span_limits": {"failed": 2, "of": 4},
    }
    assert a["by_style"] == {"Barn": {"failed": 2, "of": 2}, "Ranch": {"failed": 1, "of": 3}}
    with (tmp_path / "report.csv").open(newline="") as file:
        assert [row["passed"] for row in csv.DictReader(file)] == [*"11000", "", "", ""]


def test_a_batch_states_its_cost_and_the_episodes_that_it_lacks(store, tmp_path):
    store("passed", usage={"input_tokens": 1000, "output_tokens": 2000})
    store("failed", usage={"input_tokens": 3000, "output_tokens": 4000})
    store("failed", "agent_error", task="u", usage={"input_tokens": 6000, "output_tokens": 0})
    plan = {"agents": ["a", "b"], "tasks": ["t", "u"], "samples": 2, "prices": {"a": [3, 15]}}
    (tmp_path / "batch.json").write_text(json.dumps(plan))
    a, b = standings(tmp_path).values()
    assert (a["cost"], a["mean_cost"]) == approx((0.03 + 0.09, (0.012 + 0.09) / 2))
    assert a["mean_tokens"] == {"input_tokens": 2000, "output_tokens": 3000}
    assert (a["outcomes"]["not_started"], a["pass_at"]["2"]["value"]) == (1, 1)
    assert (b["episodes"], b["scored"], b["structural"], b["cost"]) == (4, 0, None, None)


def test_a_pair_is_compared_on_the_tasks_that_both_were_scored_on(store, tmp_path):
    for task, a, b in [
        ("1", "passed", "failed"),
        ("2", "passed", "passed"),
        ("3", "passed", "agent_error"),
    ]:
        store(a, task=task)
        store(b, task=task, agent="b")
    data = report(tmp_path)
    (pair,) = data["groups"][0]["pairs"]
    assert (pair["first"], pair["structural"]["value"], pair["structural"]["tasks"]) == (
        "a",
        0.5,
        2,
    )
    assert any("not all scored on the same tasks" in note for note in data["notes"])


@pytest.mark.parametrize(
    "change",
    [
        {"rules": "dreamhouse,snow=50"},
        {"rules_version": 2},
        {"protocol": "atomic"},
        {"max_retries": 5},
        {"settings": {"feedback": "basic"}},
        {"rule_settings": {"validator_sha256": "0" * 64}},
    ],
    ids=str,
)
def test_different_conditions_are_never_pooled(store, tmp_path, change):
    store("passed")
    store("failed", **change)
    data = report(tmp_path)
    assert sorted(g["leaderboard"][0]["structural"]["value"] for g in data["groups"]) == [0, 1]
    assert "2 different conditions" in data["notes"][0]


@pytest.mark.parametrize(("key", "groups"), [("settings", 2), ("agent_identities", 1)])
def test_two_batches_are_told_apart_by_their_records(tmp_path, key, groups):
    for name in ("low", "high"):
        store_run(tmp_path / name / "run", "bad_reply")
        plan = {"agents": ["a"], "tasks": ["t"], "samples": 2, key: {"a": {"effort": name}}}
        (tmp_path / name / "batch.json").write_text(json.dumps(plan))
    found = report(tmp_path)["groups"]
    assert len(found) == groups
    assert [each["episodes"] for group in found for each in group["leaderboard"]] == [2, 2]


def test_one_agent_name_for_two_models_makes_two_rows(store, tmp_path):
    store("passed", model="big")
    store("agent_error")
    assert list(standings(tmp_path)) == ["a"]
    store("failed", model="small")
    assert list(standings(tmp_path)) == ["a (model=big)", "a (model=small)", "a (unknown)"]


def test_a_task_without_a_likeness_is_left_out_of_it_whole(store, tmp_path):
    store("passed", likeness=None)
    store("bad_reply")
    store("passed", task="u")
    a = standings(tmp_path)["a"]
    assert (a["likeness"]["value"], a["joint"]["episodes"], a["structural"]["episodes"]) == (
        0.9,
        1,
        3,
    )


@pytest.mark.parametrize(
    ("content", "why"),
    [
        ('{"task_id": "t", "sta', "not valid JSON"),
        ("", "it is empty"),
        ("[1]", "should be a JSON object"),
        ('{"accuracy": 0.5}', "task_id: field required"),
        ({"format_version": 99}, "Update Housewright"),
        ({"status": "splendid"}, "status: input should be"),
        ({"status": "planned"}, "an attempt's status"),
        ({"status": "passed"}, "has no such verdict"),
        ({"usage": {"input_tokens": -1}}, "usage.input_tokens"),
        (None, "is missing"),
    ],
)
def test_a_bad_summary_is_named_and_skipped(store, tmp_path, content, why):
    summary = store("failed") / "summary.json"
    if isinstance(content, dict):
        edit(summary, **content)
    else:
        summary.unlink() if content is None else summary.write_text(content)
    with pytest.raises(api.HousewrightError, match=f"(?s)no run that can be read.*{why}"):
        api.report(tmp_path)
    store("passed")
    data = report(tmp_path)
    assert why in data["skipped"]["run0"] and len(data["episodes"]) == 1
    assert str(tmp_path) not in json.dumps(data)


def test_a_copied_run_counts_once_and_a_resaved_one_reads_the_same(store, tmp_path):
    run = store("passed")
    clean = report(tmp_path)["groups"]
    shutil.copytree(run, tmp_path / "run0 copy")
    text = json.dumps(json.loads((run / "summary.json").read_text()), indent=1)
    (run / "summary.json").write_text(text, "utf-16", newline="\r\n")
    data = report(tmp_path)
    assert data["groups"] == clean and "copy of run0" in data["skipped"]["run0 copy"]


def test_dreamhouses_outages_are_not_its_models_failures(tmp_path):
    for n, (status, *history) in enumerate(
        [
            ("passed", "passed"),
            ("failed", "failed", "agent_error"),
            ("no_submission", "submit_failed"),
            ("no_submission", "blender_error"),
        ]
    ):
        as_dreamhouses(store_run(tmp_path / "gpt" / str(n), *history, task=str(n)), status)
    outcomes = [each["outcome"] for each in report(tmp_path)["episodes"]]
    assert outcomes == ["passed", "outage", "harness_error", "script_error"]
    assert standings(tmp_path)["gpt"]["likeness"] is None


def test_the_same_folder_gives_the_same_files_wherever_it_lies(tmp_path, house):
    for n in range(5):
        store_run(tmp_path / "here" / str(n), "failed", agent=f"a{n % 2}", frame=house("hut"))

    def files(name):
        api.report(tmp_path / name)
        return {path.name: path.read_bytes() for path in (tmp_path / name).glob("report.*")}

    first = files("here")
    shutil.copytree(tmp_path / "here", tmp_path / "there")
    assert files("here") == files("there") == first and len(first) == 5


def test_a_setting_is_the_same_as_an_integer_and_as_a_float(store, tmp_path):
    store("passed", settings={"timeout": 180})
    store("failed", settings={"timeout": 180.0})
    assert standings(tmp_path)["a"]["scored"] == 2
