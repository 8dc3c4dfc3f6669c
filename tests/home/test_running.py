import csv
import json

import pytest
from commands import printed_by
from homes import ROWS, calling, executing, report_of, summaries, write_data, write_lines
from housewright import api
from housewright.agents.agent import Reply
from models import AGENTS
from places import ROOT

# What a faithful reading of each request earns: the last three rows' gold contradicts the home.
RIGHT = {"dim", "fan", "both", "none", "mix", "cold"}


@pytest.fixture
def home(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        out = printed_by(capfd, "home", *arguments, status=status)
        return json.loads(out) if "--json" in arguments else out

    return run


def passed(folder):
    return {name for name, each in summaries(folder).items() if each["status"] == "passed"}


def test_with_no_download_it_runs_on_the_starter_data_and_says_so(home, tmp_path):
    text = home("run", "--agent", "baseline", "--max-samples", 10)
    assert "baseline on starter data, test split" in text and "always error_input" in text
    (folder,) = (tmp_path / "runs").iterdir()
    lines = [{"id": name, "commands": each["commands"]} for name, each in summaries(folder).items()]
    scored = home("score", write_lines(tmp_path / "p.jsonl", lines), "--json")
    assert scored["data"] == "starter" and len(scored["categories"]) == 5
    assert scored["reward"] == report_of(folder)["leaderboard"][0]["reward"] == 2.3


def test_the_error_input_agent_is_the_floor(home, folder):
    done = home("run", "--agent", "error_input", "--data", folder, "--json")
    (own,) = done["leaderboard"]
    assert (done["samples"], done["passed"], done["exact_match_reward"]) == (8, 2, 0.25)
    assert (
        done["reward"]
        == own["floor"]["reward"]
        == pytest.approx(0.85 + 0.7 * (2 + 2 / 3 + 0.5) / 8)
    )
    assert own["mistakes"] == {"needless_refusal": 4, "missed_refusal": 2, "missing_command": 2}


def test_the_baseline_reads_the_home_and_not_the_gold(tmp_path):
    answers = []
    for number, rows in enumerate((ROWS, [row | {"output": "a.b.c()"} for row in ROWS])):
        done = api.home_run("baseline", data=write_data(tmp_path / f"d{number}", rows), output_dir=tmp_path / str(number))  # fmt: skip
        answers.append({name: each["commands"] for name, each in summaries(done.folder).items()})
    assert answers[0] == answers[1] and passed(tmp_path / "0") == RIGHT
    own = report_of(tmp_path / "0")["leaderboard"][0]
    assert (own["exact_match_reward"], own["without_contradictions"]["exact_match_reward"]) == (
        0.75,
        1,
    )


def test_the_baseline_takes_no_setting_for_another(tmp_path):
    row = ROWS[1] | {"input": "Set the humidity of the heating in the dining room to 40."}
    data = write_data(tmp_path / "d", [row])
    assert api.home_run("baseline", data=data, output_dir=tmp_path / "o").tally.passed == 1


@pytest.mark.parametrize("agent", AGENTS.values())
def test_every_provider_plays_with_parallel_calls(mock_model, folder, tmp_path, agent):
    done = api.home_run(f"{agent},url={mock_model.url}", data=folder, output_dir=tmp_path / "o", system_prompt="Be brief.")  # fmt: skip
    assert passed(done.folder) == RIGHT and done.tally.tokens > 0
    turns = summaries(done.folder)["both"]["turns"]
    assert [len(turn["calls"]) for turn in turns] == [1, 4, 1]
    assert all("Be brief." in json.dumps(request) for request in mock_model.requests)


@pytest.mark.parametrize("agent", AGENTS.values())
def test_broken_calls_until_the_turns_run_out_score_nothing(mock_model, folder, tmp_path, agent):
    mock_model.faults = {"broken-call": 1}
    spec = f"{agent},url={mock_model.url}"
    api.home_run(spec, data=folder, max_samples=1, max_turns=2, output_dir=tmp_path / "o")
    summary = summaries(tmp_path / "o")["dim"]
    assert (summary["ending"], summary["reward"], len(mock_model.requests)) == (
        "out_of_turns",
        0,
        2,
    )
    assert "There is no tool" in json.dumps(mock_model.requests[-1])


def test_a_resume_pays_for_no_reply_twice(mock_model, folder, tmp_path):
    options = {"data": folder, "output_dir": tmp_path / "o", "jobs": 1}
    assert api.home_run("openai:m", token_budget=150, **options).stopped == "budget"
    assert report_of(tmp_path / "o")["leaderboard"][0]["unfinished"] > 0
    api.home_run("openai:m", **options)
    page = (tmp_path / "o" / "report.html").read_text()
    next((tmp_path / "o").rglob("summary.json")).write_text("")  # as after a power cut
    api.home_run("openai:m", **options)
    assert set(mock_model.answered.values()) == {1} and passed(tmp_path / "o") == RIGHT
    assert (tmp_path / "o" / "report.html").read_text() == page
    with pytest.raises(api.HousewrightError, match="max_turns was 10, and is now 4"):
        api.home_run("openai:m", max_turns=4, **options)


def test_a_users_function_uses_the_tools_in_text(home, folder, tmp_path):
    rows = [ROWS[1], ROWS[0] | {"input": "Turn off the light on the balcony.", "output": "balcony.light.turn_off()"}]  # fmt: skip
    agent = f"{ROOT / 'examples' / 'my_home_agent.py'}:act"
    done = home("run", "--agent", agent, "--data", write_data(folder, rows), "--json")
    assert (done["reward"], done["leaderboard"][0]["turns"]) == (2.3, 4)


def test_a_users_class_is_told_the_results(folder, tmp_path):
    class Backend:
        def start_session(self, system_prompt):
            pass

        def generate(self, prompt, images):
            if prompt.endswith(ROWS[0]["input"]) and "get_device_status" in prompt:
                return '{"name": "get_room_status", "arguments": {"room_name": "balcony"}}'
            now = json.loads(prompt)[0]["devices"]["light"]["attributes"]["brightness"]["value"]
            return f"{{balcony.light.set_brightness({now - 43})}}"

    assert (
        api.home_run(Backend, data=folder, max_samples=1, output_dir=tmp_path / "o").tally.passed
        == 1
    )


def test_an_agent_that_raises_is_left_out_and_tried_again(folder, tmp_path):
    is_broken = True

    def agent(prompt, images, feedback):
        if is_broken and prompt.endswith(ROWS[0]["input"]):
            raise OSError("down")
        return "{error_input}"

    options = {"data": folder, "max_samples": 2, "output_dir": tmp_path / "o"}
    api.home_run(agent, **options)
    report = report_of(tmp_path / "o")
    assert [report["leaderboard"][0][key] for key in ("samples", "outages", "reward")] == [
        1,
        1,
        2.3,
    ]
    assert "1 of 2 episodes (outage: 1)" in report["notes"][0]
    is_broken = False
    assert api.home_run(agent, **options).tally.failed == 1


def test_odd_replies_are_stored_and_stay_text(mock_model, folder, tmp_path):
    odd = "=<script>x</script>\ud800\0"
    mock_model.replies = [calling((odd, {odd: float("nan")})), executing(odd, {"value": [odd]})]
    api.home_run("openai:m", data=folder, max_samples=1, output_dir=tmp_path / "o")
    assert "<script>x" not in (tmp_path / "o" / "report.html").read_text()
    (row,) = csv.DictReader((tmp_path / "o" / "report.csv").open())
    assert row["commands"].startswith("'=") and row["mistakes"] == "unreadable missing_command"


def test_arguments_nested_too_deeply_are_the_agents_mistake(mock_model, folder, tmp_path):
    deep = '{"commands": %s}' % ("[" * 600 + "]" * 600)
    mock_model.replies = [calling(("execute_commands", deep)), executing("error_input")]
    api.home_run("openai:m", data=folder, max_samples=1, output_dir=tmp_path / "o")
    first, _ = summaries(tmp_path / "o")["dim"]["turns"]
    assert "not a JSON object" in first["calls"][0]["result"]["error"]


def test_a_text_answer_from_a_model(mock_model, folder, tmp_path):
    mock_model.replies = [Reply("Done. {balcony.light.set_brightness(40.0)}")]
    assert api.home_run("openai:m", data=folder, output_dir=tmp_path / "o").tally.passed == 1


@pytest.mark.parametrize(
    ("options", "why"),
    [
        (["--split", "dev"], "Give train, valid or test"),
        (["--max-samples", 0], "or -1 for all"),
        (["--max-turns", 0], "Give 1 or more"),
        (["--data", "nowhere"], "is not a folder"),
        (["--agent", "stub"], "baseline or error_input"),
        (["--agent", "missing.py:f"], "Cannot read missing.py"),
    ],
)
def test_unusable_options_leave_no_folder(home, tmp_path, options, why):
    assert why in home("run", "--agent", "baseline", *options, "--json", status=2)["error"]
    assert not list(tmp_path.glob("runs/*"))
