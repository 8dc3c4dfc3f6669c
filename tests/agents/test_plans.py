import pytest
from housewright.agents.agent import Reply
from housewright.tracks.frame.phases import extract_plan, split_phases
from housewright.tracks.frame.scripts import BadReply

PLAN = '{"construction_order": [{"step": 1, "description": "Sills, ]", "section": "base"}, "Roof"]}'


@pytest.mark.parametrize(
    "text",
    [
        PLAN,
        f'Here {{is}} the plan:\r\n```JSON\r\n{PLAN}\r\n```\r\nIt has a "construction_order": [',
        f'<think>{{"construction_order": ["draft"]}}</think>{PLAN}',
        f'A draft: {{"construction_order": ["draft"]}}. Better: {PLAN}',
        PLAN.replace('"Roof"]', '"Roof",\n]').replace("description", "Description"),
    ],
)
def test_the_plan_is_found(text):
    assert [step.description for step in extract_plan(Reply(text))] == ["Sills, ]", "Roof"]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Reply("import bpy"), "holds no plan"),
        (Reply('{"construction_order": []}'), "holds no plan"),
        (Reply('{"construction_order": ' + "[" * 100_000), "holds no plan"),
        (Reply(PLAN[:50], stop="cut_off"), "cut off"),
        (Reply('{"construction_order": [{"step": 1}]}'), "no description"),
        (Reply("No.", stop="refused"), "refused"),
    ],
)
def test_a_reply_with_no_plan_says_why(reply, message):
    with pytest.raises(BadReply, match=message):
        extract_plan(reply)


@pytest.mark.parametrize(
    "comment",
    ["# Phase1: floor", "#PHASE_1 - floor", "# 1. Phase: floor", "# == Phase 2: floor =="],
)
def test_phases_are_found_however_they_are_marked(comment):
    script = f"{comment}\na = 1\n# Phases follow\n# Phase\nb = 2"
    assert [phase.name for phase in split_phases(script)] == ["floor", "2"]
