"""Files as editors and shells save them, in folders as people name them, read like clean ones."""

import json

import pytest
from housewright import api
from housewright.agents.agent import Question
from housewright.builder.framing import frame_house
from housewright.builder.house import Block, House
from housewright.builder.timbers import as_frame
from housewright.tracks.frame.agents import baseline
from housewright.tracks.frame.judge import Judge
from housewright.tracks.frame.prompt import frame_prompt
from housewright.tracks.frame.settings import read_config
from housewright.tracks.frame.sources import FrameReader
from housewright.validation.frame.frame import write_submission
from saving import WAYS
from scripts import PRELUDE

SCRIPT = "# -*- coding: utf-8 -*-\n" + PRELUDE + "timber('Joist_é', size=(3, 0.04, 0.2))\n"


@pytest.fixture(params=WAYS)
def save(request, tmp_path):
    return lambda name, text: WAYS[request.param](tmp_path / "Mes maisons d'été (1)" / name, text)


@pytest.fixture(scope="module")
def reader():
    with FrameReader(None) as reader:
        yield reader


def test_a_script_and_its_submission(save, reader):
    built = reader.read(save("house.py", SCRIPT))
    text = json.dumps(write_submission(built), indent=1, ensure_ascii=False)
    for frame in (built, reader.read(save("house.json", text))):
        assert frame.names == ("Joist_é",)
        assert 2 * frame.boxes.half.max() == pytest.approx(3)


def test_a_task_folder(save):
    file = save(
        "Chalet 1/constraints.json", '{\n"footprint_x": 7.5,\n"roof_type": "à deux pans"\n}\n'
    )
    task = api.get_task("Chalet 1", pack=file.parents[1])
    assert task.constraints == {"footprint_x": 7.5, "roof_type": "à deux pans"}


def test_a_config(save):
    config = read_config(save("managed.yaml", "Max_Steps: 7\ncollection_name: Été\n"))
    assert (config.max_steps, config.collection_name) == (7, "Été")


def test_a_rules_file(save):
    text = "from housewright.api import rule_set\nRULES = rule_set('dreamhouse,snow=50')  # été\n"
    assert "snow=50" in api.rule_set(f"{save('rules.py', text)}:RULES").name


def test_a_run_needs_no_home_folder(cli, tmp_path):
    (tmp_path / "file").touch()
    nowhere = str(tmp_path / "file" / "home")  # not even root can write there
    agent = WAYS["UTF-16, as PowerShell's >"](
        tmp_path / "mon agent é" / "agent.py",
        f"def ask(*_):\n    return {SCRIPT!r} + '# \\ud83d'\n",
    )
    done = cli(
        *("run", "--agent", f"{agent}:ask", "--max-retries", 1, "--output-dir", "é 1", "--json"),
        **dict.fromkeys(["HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"], nowhere),
        **dict.fromkeys(["HOUSEWRIGHT_HOME", "DREAMHOUSE_HOME", "BLENDER_USER_RESOURCES"], ""),
    )
    assert json.loads(done.stdout)["history"][0]["member_count"] == 1
    assert (tmp_path / "é 1" / "report.html").exists()


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("constraints.json", {"Style": " SHED ", "Footprint_X": " 5 ", " footprint_y": 4, "STORIES": 1, "Roof_Type": " Hip "}),
        ("constraints.json", {"style": "shed", "footprint_x": 5, "footprint_y": 4, "stories": 1, "roof_type": "Hipped roof"}),
        ("structure.json", {"Style_Display_Name": "Shed ", "Main_Body": {"Width": 5, "Depth": 4, "Stories": 1}, "Roof": {"Type": "HIP"}}),
    ],
)  # fmt: skip
def test_a_task_in_another_case_is_built_and_judged_as_meant(name, typed, tmp_path, build):
    (tmp_path / "T").mkdir()
    (tmp_path / "T" / name).write_text(json.dumps(typed))
    assert api.list_tasks(style=" sHed ", pack=tmp_path) == ["T"]
    task, strict = api.get_task("t", pack=tmp_path), api.rule_set("strict")
    script = baseline(Question(frame_prompt(task, [], strict, 180))).text
    assert "Shed frame: 5 m by 4 m, 1-storey, hip roof" in script.splitlines()[0]
    gabled = as_frame(frame_house(House((Block((-2.5, 2.5), (-2, 2), ridge="x"),))))
    with Judge(strict) as judge:
        assert judge.verdict(build(script).frame, task).tests["matches_task"]
        (finding,) = judge.verdict(gabled, task).findings_of("matches_task")
    assert "the task asks for hip" in finding.message
