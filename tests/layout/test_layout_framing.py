import json

import numpy as np
import pytest
import shapely
from browser import PROGRAM, chromium
from commands import printed_by
from housewright import api
from housewright.drawing.floor_plan import doorways
from housewright.taskpack.layout.documents import load_plan
from housewright.validation.layout.reading.plans import read_plan
from housewright.validation.layout.survey import Survey
from odd_plans import odd_plan
from places import ROOT
from plans import moved, plan, room, shaped

CASES = {case.id: case.reference for case in api.get_test_cases()}
LIVING = room("living", 0, 0, 5, 4)
HOME = plan(LIVING, room("bedroom", 5, 0, 3, 4), doors="outside-living living-bedroom")
FLOOR, STOREY = 0.75, 2.47 + 0.286


def timber_at(frame, points):
    """The members that hold each point."""
    offsets = np.array(points)[:, None] - frame.boxes.centres
    inside = (np.abs(np.einsum("pmi,mki->pmk", offsets, frame.boxes.axes)) < frame.boxes.half).all(
        2
    )
    return [{frame.names[n].rpartition("_")[0] for n in np.flatnonzero(row)} for row in inside]


def assert_doors_are_as_drawn(data):
    survey, frame = Survey(read_plan(data)), api.layout_frame(data).frame
    for doorway in doorways(survey):
        floor = FLOOR + STOREY * survey.levels.index(survey.rooms[doorway.room].level)
        ((x, y),) = shapely.get_coordinates(doorway.gap.centroid)
        if doorway.swing:
            around = [(x + u, y + v, floor + z) for u, v in ((0, 0), (0.25, 0), (-0.25, 0), (0, 0.25), (0, -0.25)) for z in (0.02, 1, 1.9)]  # fmt: skip
            assert not any(timber_at(frame, around)), doorway.room
            over = [(x + u, y + u, floor + z) for z in (2.1, 2.3) for u in (-0.05, 0, 0.05)]
            assert {"Header"} in timber_at(frame, over)
        else:
            assert timber_at(frame, [(x, y, floor + 0.02)])[0] <= {"Post"}


@pytest.mark.parametrize("id", CASES)
def test_each_reference_is_framed_with_its_doors(id):
    assert_doors_are_as_drawn(CASES[id])


@pytest.mark.parametrize("file", sorted((ROOT.parent / "shared" / "plans").glob("*.json")), ids=lambda f: f.name)  # fmt: skip
def test_a_procthor_house_has_its_doors_where_it_says(file):
    frame = api.layout_frame(file).frame
    for x, y in filter(None, (door.near for door in load_plan(file).doors)):
        assert timber_at(frame, [(x, y, FLOOR + 1), (x, y, FLOOR + 2.1)]) == [set(), {"Header"}]


@pytest.mark.parametrize("seed", range(12))
def test_any_rectilinear_plan_is_framed(seed):
    assert api.layout_frame(odd_plan(seed)).verdict.all_passed


def test_generated_plans_and_a_turned_one_are_framed():
    for case in api.get_test_cases(split="train", count=5):
        assert_doors_are_as_drawn(case.reference)
    assert_doors_are_as_drawn(moved(HOME, 20, (100, -50)))


def test_habitable_rooms_have_windows_and_a_stair_has_its_opening():
    rooms = LIVING, room("bath", 5, 0, 2, 4), room("bedroom", 0, 0, 7, 4, level=1)
    frame = api.layout_frame(plan(*rooms, doors="outside-living living-bath living-bedroom")).frame
    sills = frame.boxes.centres[[name.startswith("WindowSill") for name in frame.names]]
    low = sills[sills[:, 2] < STOREY]
    assert len(low) and (low[:, 0] < 5).all() and len(sills) - len(low) == 4
    deck = frame.boxes[np.abs(frame.boxes.centres[:, 2] - (FLOOR + STOREY - 0.143)) < 0.01]
    lows, highs = (deck.centres - deck.reach)[:, :2], (deck.centres + deck.reach)[:, :2]
    clear = shapely.box(0, 0, 5, 4) - shapely.union_all(shapely.box(*lows.T, *highs.T))
    (well,) = [part for part in shapely.get_parts(clear) if not part.buffer(-0.4).is_empty]
    assert well.area >= 0.8 * 2.6


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (plan(LIVING, shaped("office", (5, 0), (8, 0), (5, 4))), "'office' has a wall that is not square"),
        (plan(LIVING, room("office", 4, 0, 3, 4)), "'living', 'office' overlap"),
        (plan(*(room(f"hall{n}", 0, 0, 3, 4, level=n) for n in range(4))), "3 levels.*'hall3'"),
        (plan(LIVING, room("office", 0, 0, 3, 4, level=1), doors="outside-living"), "No stair leads up to 'office'"),
        (plan(LIVING, room("office", 9, 0, 3, 4), doors="outside-living living-office"), "door joins 'living' and 'office'"),
        (plan(room("porch", 0, 0, 3, 4)), "no room indoors"),
        (plan(room("gym", 0, 0, 40, 40)) | {"units": "m"}, "would fail at 'gym'"),
        (plan(room("gym", 0, 0, 90, 90)) | {"units": "m"}, "2,000 m².*'gym'"),
        ({"nodes": [{"type": "Bedroom"}]}, "graph"),
    ],
)  # fmt: skip
def test_a_refusal_names_the_reason_and_the_room(data, said):
    with pytest.raises(api.HousewrightError, match=f"cannot be framed.*{said}"):
        api.layout_frame(data)


@pytest.mark.parametrize("name", ["house.py", "house.blend", "house.json"])
def test_each_output_passes_and_replaces_no_file_of_the_users(tmp_path, capfd, name):
    (file := tmp_path / "plan.json").write_text(json.dumps(moved(HOME, 20)))
    command = "layout", "frame", file, "-o", tmp_path / name
    (tmp_path / name).write_text("mine")
    printed_by(capfd, *command, status=2)
    assert (tmp_path / name).read_text() == "mine"
    (tmp_path / name).unlink()
    members = json.loads(printed_by(capfd, *command, "--json"))["members"]
    verdict = api.validate(tmp_path / name)
    assert verdict.all_passed and verdict.model_dump()["stability_details"]["total_members"] == members  # fmt: skip


def test_a_design_is_retried_until_it_is_livable_and_stands(tmp_path, mock_model):
    skew = plan(LIVING, shaped("hall", (5, 0), (8, 0), (6, 4), (5, 4)), doors="outside-living living-hall")  # fmt: skip
    mock_model.replies = list(map(json.dumps, [plan(*HOME["rooms"], doors="outside-living"), skew, HOME]))  # fmt: skip
    done = api.design("a small house", "openai:m", output_dir=tmp_path)
    told = [request["messages"][-1]["content"] for request in mock_model.requests[1:]]
    assert "No way leads to 'bedroom'" in told[0] and "'hall' has a wall that is not square" in told[1]  # fmt: skip
    assert done.verdict.all_passed and api.validate(done.blend).all_passed
    with pytest.raises(api.HousewrightError, match="already holds"):
        api.design("a small house", "openai:m", output_dir=tmp_path)
    done.page.unlink(), done.blend.unlink()
    assert api.design("a small house", "openai:m", output_dir=tmp_path).blend.exists()
    assert len(mock_model.requests) == 3


def test_a_design_with_no_livable_plan_says_why(tmp_path, capfd):
    (reply := tmp_path / "reply.txt").write_text(json.dumps(plan(*HOME["rooms"])))
    command = "design", "a hut", "--agent", f"script:{reply}", "--output-dir", tmp_path / "out"
    assert "No door leads in" in printed_by(capfd, *command, status=1)
    assert "No door leads in" in (tmp_path / "out" / "design.html").read_text("utf-8")
    assert not (tmp_path / "out" / "house.blend").exists()


@pytest.mark.skipif(not PROGRAM, reason="no Chromium: set CHROMIUM_PATH")
def test_the_baselines_page_has_the_plan_the_views_the_verdict_and_the_cut_list(tmp_path):
    done = api.design("two bedrooms, office, <b>garage</b>", output_dir=tmp_path)
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 400, "height": 800})
        page.goto(done.page.as_uri())
        assert all(name in page.locator("svg").text_content() for name in ("bedroom2", "office", "kitchen"))  # fmt: skip
        assert page.locator("img").count() == 5 and "<b>" in page.inner_text("blockquote")
        assert "Passed" in page.inner_text(".band") and "38 × 140" in page.inner_text("table")
        assert page.evaluate("document.documentElement.scrollWidth") == 400
