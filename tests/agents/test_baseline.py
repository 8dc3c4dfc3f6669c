import pytest
from housewright.agents.agent import AgentError, Question
from housewright.taskpack.frame.generated import STARTER
from housewright.taskpack.frame.task import Task, describe
from housewright.tracks.frame.agents import baseline
from housewright.tracks.frame.prompt import frame_prompt
from housewright.validation.frame.judging import judge
from housewright.validation.frame.strict import STRICT


def script(task):
    return baseline(Question(frame_prompt(task, [], STRICT, 180), [], [], [])).text


def task(style, **constraints):
    description = describe(style, constraints)
    return Task(id="XX_01_0001", style=style, description=description, constraints=constraints)


@pytest.mark.parametrize(
    ("style", "sides", "storeys", "roof", "title", "member"),
    [
        ("A_Frame", (7.32, 10.97), 2, "gable", "a-frame roof", "LoftJoist"),
        ("barn", (7.32, 9.75), 1, "Gambrel", "gambrel roof", "Purlin"),
        ("Barn", (7, 9), 1.5, "gambrel", "1-storey", "LoftJoist"),
        ("Ranch", (18.29, 9.75), 1, "hip", "hip roof", "Hip"),
        ("Cross-Plan", (17, 14), 1, "gable", "gable roof", "Valley"),
        ("SplitLevel", (14, 7), 2, "gable", "2-storey", "walls of storey 2"),
        ("Saltbox", (9, 7), 1, "saltbox", "gable roof", "Ridge"),  # too low for a saltbox
        ("Igloo", (30, 19), 3, "dome", "Plain frame: 30 m by 19 m, 3-storey", "Purlin"),
    ],
)
def test_it_reads_style_size_and_roof_from_the_prompt(style, sides, storeys, roof, title, member):
    asked = task(style, footprint_x=sides[0], footprint_y=sides[1], stories=storeys, roof_type=roof)
    assert title in script(asked).splitlines()[0] and member in script(asked)


def test_it_passes_with_odd_or_missing_constraints(build):
    asked = task("Shed", footprint_x="5", footprint_y=None, stories=[], roof_type=7)
    assert judge(build(script(asked)).frame).all_passed


def test_it_knows_only_what_the_prompt_says():
    winged = STARTER.task("starter-ranch-4")
    assert script(winged) == script(winged.model_copy(update={"id": "RN_01_0061"}))
    assert "Valley" not in script(winged)


def test_it_says_why_it_cannot_build():
    with pytest.raises(AgentError, match="to 60 m, not 500 m"):
        script(task("Ranch", footprint_x=500, footprint_y=8))
