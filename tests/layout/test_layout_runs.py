import csv
import json
import shutil

import pytest
from browser import PROGRAM, chromium
from commands import main, printed_by
from housewright import api
from housewright.agents.agent import Reply
from plans import plan, room

STUDIO, FLAT = "basic_studio_01", "one_bedroom_apt_01"
LIVING, BATH = room("living", 0, 0, 5, 4), room("bath", 5, 2, 2, 2)
DOORS = "outside-living living-kitchen living-bath"
GOOD = plan(LIVING, room("kitchen", 5, 0, 2, 2), BATH, doors=DOORS)
APART = plan(  # half of adjacency: 85
    *(LIVING, room("kitchen", 9, 0, 2, 2), BATH, room("hall", 5, 0, 4, 2)),
    doors="outside-living living-hall hall-kitchen living-bath",
)
GRAPH = {"nodes": [{"type": "LivingRoom", "area": 20}]}


@pytest.fixture
def layout(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0, as_json=True):
        printed = printed_by(capfd, "layout", *arguments, *["--json"] * as_json, status=status)
        return json.loads(printed) if as_json else printed

    return run


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "runs" / "layout"


def put(file, data):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(data if isinstance(data, str) else json.dumps(data))
    return file


def scores(done):
    return {(each["agent"], each["case"]): each["score"] for each in done["plans"]}


def contents(folder):
    return {file: file.read_bytes() for file in (folder / "episodes").rglob("*.json*")}


def test_list_and_score(layout, tmp_path):
    assert [case["prompt"] for case in layout("list")["cases"]] == [c.prompt for c in api.get_test_cases()]  # fmt: skip
    file, truth = put(tmp_path / "plän 1.json", APART), put(tmp_path / "t.py", "{'edges': [('bath', 'kitchen')]}")  # fmt: skip
    score = layout("score", file, "--test", STUDIO)
    assert (score["score"], score["band"], score["parts"]["adjacency"]) == (85, "Good", 0.5)
    assert layout("score", file, "--truth", truth)["score"] == 70
    assert "are 4 m apart" in layout("score", file, "--test", STUDIO, as_json=False)
    assert "--test ID" in layout("score", file, status=2)["error"]
    assert api.layout_score(GOOD, truth={"nodes": [{"type": "Bedroom"}]}).score == 50


def test_all_cases_run_against_the_mock_once(layout, mock_model, folder):
    done = layout("run", "--generate", "--agent", "openai:m", "--price", "1,2")
    (standing,) = done["leaderboard"]
    assert (standing["plans"], standing["unusable"], len(mock_model.requests)) == (20, 0, 20)
    assert standing["cost"] > 0 and list(standing["groups"]) == ["simple", "medium", "complex", "special"]  # fmt: skip
    assert standing["score"] == pytest.approx(sum(scores(done).values()) / 20, abs=0.006)
    assert (folder / "report.html").read_text("utf-8").count("<svg") == 20


def test_the_best_attempt_counts_and_each_retry_hears_the_findings(layout, mock_model, folder):
    mock_model.replies = ["No.", json.dumps(APART), Reply(json.dumps(GOOD)[:50], "cut_off")]
    command = ("run", "--generate", "--agent", "openai:m", "--test", STUDIO, "--max-retries")
    (standing,) = layout(*command, 3)["leaderboard"]
    assert (standing["agent"], standing["score"], standing["first_attempt"]) == ("openai:m (3 attempts)", 85, 0)  # fmt: skip
    assert "'kitchen' and 'living' are 4 m apart" in mock_model.requests[-1]["messages"][-1]["content"]  # fmt: skip
    assert "cut off" in next(folder.rglob("summary.json")).read_text("utf-8")
    mock_model.replies = [json.dumps(GOOD)]
    assert layout(*command, 9)["leaderboard"][0]["score"] == 100 and len(mock_model.requests) == 4


def test_a_faulty_door_stays_in_the_report_and_an_unknown_type_costs_no_retry(layout, mock_model):
    doors = [*GOOD["doors"], {"between": ["living", "attic"]}, {"room": "bath"}]
    boiler = plan(*GOOD["rooms"], room("boiler", -1, 0, 1, 2), doors=f"{DOORS} living-boiler")
    command = ("run", "--generate", "--agent", "openai:m", "--test", STUDIO)
    mock_model.replies = [json.dumps(GOOD | {"doors": doors})]
    done = layout(*command)
    assert [found["message"] for found in done["plans"][0]["findings"]] == [
        "The door between 'living' and 'attic' names 'attic', which is no room.",
        "The door {'room': 'bath'} does not name two rooms.",
    ]
    assert (done["leaderboard"][0]["livable"], done["notes"], done["passed"]) == (1, [], 1)
    mock_model.replies = [json.dumps(boiler)]
    assert layout(*command, "--max-retries", 3)["leaderboard"][0]["livable"] == 1
    assert len(mock_model.requests) == 2


def test_an_unusable_reply_scores_0_and_an_error_is_in_no_score(folder):
    def agent(prompt, images, feedback):
        if "student" in prompt:
            raise OSError("down")
        return json.dumps(GOOD if "studio" in prompt else GRAPH)

    done = api.layout_run(agent, "simple", generate=True, output_dir=folder)
    (standing,) = done.leaderboard
    assert [standing[name] for name in ("score", "plans", "unusable", "unfinished")] == [
        50,
        2,
        1,
        1,
    ]
    assert done.batch.tally.outages == 1 and "1 of 3 episodes (outage: 1)" in done.notes[0]


def test_a_used_folder_keeps_all_that_it_holds(layout, mock_model, folder, tmp_path):
    layout("run", "--generate", "--agent", "openai:m", "--test", STUDIO)
    before = contents(folder)
    again = layout("run", "--generate", "--agent", "openai:m", "--test", STUDIO)
    assert len(mock_model.requests) == 1 and "held 1 of these plans already" in again["notes"][0]
    layout("run", "--generate", "--agent", "openai:m", "--test", FLAT)
    for version in (GOOD, APART):
        put(tmp_path / "reply.txt", version)
        last = layout("run", "--generate", "--agent", "script:reply.txt", "--test", STUDIO)
    assert scores(last) == {("script:reply.txt #2", STUDIO): 85}
    assert before.items() <= contents(folder).items() and len(mock_model.requests) == 2
    done = layout("run")
    assert len(done["plans"]) == 4 and scores(done)["script:reply.txt", STUDIO] == 100
    assert "not all scored on the same tasks" in done["notes"][0]


def test_edited_plans_are_scored_and_marked(layout, folder, tmp_path):
    put(tmp_path / "reply.txt", APART)
    layout("run", "--generate", "--agent", "script:reply.txt", "--test", STUDIO)
    file = next(folder.rglob("plan.json"))
    put(file, json.dumps(json.loads(file.read_text()), indent=8))
    assert layout("run")["notes"] == []
    put(file, GOOD)
    for done in (layout("run"), layout("run", "--generate", "--agent", "script:reply.txt", "--test", STUDIO)):  # fmt: skip
        (standing,) = done["leaderboard"]
        assert (standing["score"], standing["unedited"], standing["edited"]) == (100, 85, 1)
    file.unlink()
    assert layout("run")["leaderboard"][0]["score"] == 85


def test_a_users_plans_are_found_by_their_names(layout, folder):
    assert "--generate" in layout("run", status=2)["error"] and not folder.exists()
    put(folder / f"{STUDIO.upper()}.JSON", GOOD)
    put(folder / f"{FLAT}.json", "{")
    put(folder / "=tool" / STUDIO / "plan.json", GRAPH)
    put(folder / "notes.json", GOOD)
    done = layout("run")
    # The graph: (1 + 0 + 0 + 1) / 4 of 30, a third of 20, no pair, a third of 10, and 10.
    assert scores(done) == {("your plans", STUDIO): 100, ("your plans", FLAT): 0, ("=tool/", STUDIO): 35}  # fmt: skip
    assert all(said in " ".join(done["notes"]) for said in ("as declared", "notes.json"))
    assert len(layout("run", "--test", FLAT)["plans"]) == 1
    with (folder / "report.csv").open(encoding="utf-8") as file:
        assert next(csv.DictReader(file))["agent"] == "'=tool/"
    layout("run", "--generate", "--test", STUDIO)
    assert len(layout("run")["plans"]) == 4


def test_own_cases_travel_with_their_episodes(layout, folder, tmp_path, capfd):
    case = {"id": "my/hut", "prompt": "Two bedrooms.", "ground_truth": {"nodes": [{"type": "Bedroom", "count": 2}]}}  # fmt: skip
    file = put(tmp_path / "cases.json", case)
    assert scores(layout("run", "--generate", "--cases", file)) == {("baseline", "my/hut"): 100}
    moved = shutil.move(folder, tmp_path / "moved")
    assert scores(layout("run", "--output-dir", moved, "--test", "my/hut")) == {("baseline", "my/hut"): 100}  # fmt: skip
    put(file, case | {"ground_truth": {"nodes": [{"type": "Bedroom", "count": 3}]}})
    assert scores(layout("run", "--output-dir", moved, "--cases", file)) == {("baseline", "my/hut"): 85}  # fmt: skip
    other = put(tmp_path / "other.json", case | {"prompt": "A gym.", "ground_truth": {"nodes": [{"type": "Gym"}]}})  # fmt: skip
    assert scores(layout("run", "--output-dir", moved, "--cases", other)) == {("baseline", "my/hut"): 100}  # fmt: skip
    assert "has changed" in layout("run", "--generate", "--output-dir", moved, "--cases", file, status=2)["error"]  # fmt: skip
    assert main(["report", str(moved)]) == 0 and "100.00" in capfd.readouterr().out


def test_another_tracks_report_is_left_alone(layout, folder):
    put(folder / "batch.json", {"track": "frame"})
    put(folder / f"{STUDIO}.json", GOOD)
    assert "another track" in layout("run", status=2)["error"]


@pytest.mark.skipif(not PROGRAM, reason="no Chromium: set CHROMIUM_PATH")
def test_the_page_draws_to_scale_and_keeps_names_as_text(folder):
    odd = room("<img src=x>", 0, -2, 1, 2, type="</svg><b>")
    put(
        folder / f"{STUDIO}.json",
        {
            "rooms": [*APART["rooms"], odd],
            "doors": [*APART["doors"], {"between": ["living", odd["id"]]}],
        },
    )
    put(folder / f"{FLAT}.json", GRAPH)
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 400, "height": 800})
        page.goto(api.layout_run(output_dir=folder).report.as_uri())
        size = "e => [e.getBBox().width, e.getBBox().height]"
        assert page.locator("svg > path", has_text="living").evaluate(size) == [500, 400]
        assert [page.locator(each).count() for each in ("svg .met", "svg .missed", "img", "svg b")] == [1, 1, 0, 0]  # fmt: skip
        assert page.locator("svg .swing").get_attribute("d").count("M") == 5
        assert "<img src=x>" in page.locator("svg").text_content()
        assert page.evaluate("document.documentElement.scrollWidth") == 400
        page.select_option("[aria-label=finding]", "Good")
        assert page.locator(".plan:visible").count() == 1


def test_an_agent_passes_only_with_the_whole_brief_and_its_doors(folder):
    for n, (answer, score) in enumerate([(GOOD, 100), (APART, 85), ({"rooms": GOOD["rooms"]}, 0)]):
        done = api.layout_run(lambda *_, a=answer: json.dumps(a), STUDIO, generate=True, output_dir=folder / str(n))  # fmt: skip
        assert (done.plans[0]["score"], done.batch.tally.passed) == (score, score == 100)
    assert api.layout_score({"rooms": GOOD["rooms"]}, STUDIO).score == 100


def test_a_refused_run_leaves_nothing(layout, tmp_path):
    refused = ("run", "--generate", "--agent", "openai:m", "--cost-budget", 1)
    assert "price" in layout(*refused, status=2)["error"] and not list(tmp_path.glob("runs"))
    put(tmp_path / "mine" / "notes.txt", "")
    layout(*refused, "--output-dir", "mine", status=2)
    assert [each.name for each in (tmp_path / "mine").iterdir()] == ["notes.txt"]


def test_generated_briefs_are_listed_run_and_scored_by_their_ids(layout, folder):
    ids = [case["id"] for case in layout("list", "--split", "train", "--count", 2)["cases"]]
    assert ids == ["brief-train0-1-1", "brief-train0-2-2"]
    assert len(layout("run", "--generate", "--split", "test", "--difficulty", 2, "--count", 3)["plans"]) == 3  # fmt: skip
    put(folder / f"{ids[1]}.json", api.get_test_cases(split="train", count=2)[1].reference)
    assert scores(layout("run", "--test", ids[1])) == {("your plans", ids[1]): 100}
    assert "1 to 5" in layout("list", "--difficulty", 6, status=2)["error"]
