"""Rule sets in the sidebar."""

import pytest
from validators import SOUND, compiled, doing

from sidebar import members, preferences, state, summary, users_work, verdict

RULES = """\
from pathlib import Path
from housewright.api import rule_set
Path(__file__).with_name("ran").touch()
def mine(members, constraints):
    return {}
RULES = rule_set(checks=[mine])
"""


def test_live_validation_follows_the_rules_species_and_snow(bpy, example, look):
    state(bpy).live, state(bpy).rules = True, "strict"
    look()
    assert verdict(bpy)["tests"]["matches_task"]
    before = verdict(bpy)["loads"]
    assert before["members"]["FloorJoist_08"]["utilisation"] > 1
    state(bpy).species, state(bpy).snow = "SPF", 50
    look()
    assert verdict(bpy)["rules"] == "strict,snow=50,species=spf"
    assert verdict(bpy)["loads"]["applied"] > before["applied"]
    state(bpy).snow = 3
    assert "from 20 to 500" in look().error


def test_members_take_the_colour_of_their_band():
    from housewright.panels.widgets import LEGEND, colour_of

    labels = {colour: label for label, colour in LEGEND}
    loads = [
        *({"utilisation": share, "governs": "bending"} for share in (0, 0.26, 1.05, 1.07, None)),
        None,
    ]
    assert [labels[colour_of(load, {"settings": {"span_tolerance": 1.03}})] for load in loads] == [
        "up to 25%",
        "up to 50%",
        "up to its limit",
        "overloaded",
        "overloaded",
        "not rated",
    ]


def test_a_run_and_its_reopening_use_the_chosen_rules(bpy):
    state(bpy).agent, state(bpy).attempts, state(bpy).rules = "stub", 1, "paper"
    bpy.ops.housewright.run_agent()
    assert summary(bpy)["rules"] == verdict(bpy)["rules"] == "paper"
    state(bpy).rules = "strict"
    bpy.ops.housewright.load_run(directory=state(bpy).run_folder)
    assert (verdict(bpy)["rules"], verdict(bpy)["tests"]["matches_task"]) == ("strict", False)
    assert "by the rules paper" in verdict(bpy)["warnings"][-1]


def test_the_validator_never_touches_the_scene_and_its_error_leaves_no_pass(bpy, example, tmp_path):
    before = users_work(bpy), members(bpy)
    state(bpy).rules, preferences(bpy).validator = "official", str(compiled(tmp_path, SOUND))
    bpy.ops.housewright.validate()  # that validator deletes every object it can see
    assert (verdict(bpy)["rules"], verdict(bpy)["all_passed"]) == ("official", True)
    assert (users_work(bpy), members(bpy)) == before
    compiled(tmp_path, doing("return {}"))
    with pytest.raises(RuntimeError, match="names none of the ten tests"):
        bpy.ops.housewright.validate()
    assert not state(bpy).verdict


def test_a_rules_file_named_by_a_blend_runs_only_once_it_is_allowed(bpy, example, look, tmp_path):
    # Saved in one folder and opened in another, as when someone sends both files.
    state(bpy).rules, state(bpy).live = "my_rules.py:RULES", True
    (sent := tmp_path / "sent").mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(sent / "house.blend"), copy=True)
    (sent / "my_rules.py").write_text(RULES.format("[]"))
    bpy.ops.wm.open_mainfile(filepath=str(sent / "house.blend"))
    assert "press Allow" in look().error
    for operator in ("validate", "run_agent", "copy_prompt"):
        with pytest.raises(RuntimeError, match="press Allow"):
            getattr(bpy.ops.housewright, operator)()
    assert not (sent / "ran").exists()
    bpy.ops.housewright.allow_rules()
    bpy.ops.housewright.validate()
    assert (sent / "ran").exists() and verdict(bpy)["tests"]["mine"]


def test_a_file_that_the_user_chooses_runs_and_its_error_is_shown(bpy, example, tmp_path):
    (tmp_path / "rules.py").write_text(RULES.format("1 / 0"))
    state(bpy).rules = str(tmp_path / "rules.py")
    with pytest.raises(RuntimeError, match=r"mine raised ZeroDivisionError.*line 5 of rules.py"):
        bpy.ops.housewright.validate()
    assert not state(bpy).verdict
