import json
from pathlib import Path

import pytest
from homes import write_data
from places import ROOT

from sidebar import state, users_work


@pytest.fixture
def card(bpy):
    """Does what the panel's timer does, which the wheel never fires."""
    from housewright.panels import home_cache

    state(bpy).track = "home"

    def card():
        home_cache.load()
        return home_cache.card()

    return card


def test_the_arrows_go_through_a_category(bpy, card):
    assert (card().data, card().sample.id) == ("Starter data", "starter-test-1")
    state(bpy).home.category = "mixed"
    bpy.ops.housewright.home_step(by=1)
    assert card().sample.id == "starter-test-10"
    bpy.ops.housewright.home_step(by=-2)
    assert card().sample.id == "starter-test-200"
    state(bpy).home.sample = "gone"
    assert "no sample 'gone'" in card().error


def test_a_download_takes_the_starter_datas_place_at_once(card, monkeypatch, tmp_path):
    monkeypatch.setenv("HOUSEWRIGHT_HOME", str(tmp_path))
    assert card().data == "Starter data"
    write_data(tmp_path / "homebench")
    assert (card().data, card().sample.id) == ("HomeBench", "dim")


def test_a_run_shows_its_calls_and_commands_for_its_sample_alone(bpy, card, tmp_path):
    before, home = users_work(bpy), state(bpy).home
    home.data, home.sample = str(write_data(tmp_path / "data")), "denied"
    assert bpy.ops.housewright.home_run() == {"FINISHED"}
    result = card().result
    assert (result.commands, result.gold) == (["balcony.light.set_brightness(90)"], ["error_input"])
    assert [len(turn.calls) for turn in result.turns] == [1, 2, 1] and result.contradictions
    assert "The gold contradicts the home" in Path(home.folder, "report.html").read_text()
    assert users_work(bpy) == before
    home.sample = "dim"
    assert card().result is None


def test_a_users_own_agent_uses_the_tools(bpy, card):
    state(bpy).agent = f"{ROOT / 'examples' / 'my_home_agent.py'}:act"
    bpy.ops.housewright.home_run()
    assert [turn.calls[0].name for turn in card().result.turns] == [
        "get_all_devices",
        "execute_commands",
    ]


def test_unusable_data_agents_and_results_are_messages(bpy, card, tmp_path):
    (tmp_path / "a.py").write_text("def f(prompt, images, feedback): raise KeyError('oh')")
    state(bpy).agent = f"{tmp_path / 'a.py'}:f"
    with pytest.raises(RuntimeError, match="The agent raised KeyError"):
        bpy.ops.housewright.home_run()
    for stored, why in (({"format_version": 2}, "Update Housewright"), ({}, "damaged")):
        state(bpy).home.result = json.dumps(stored)
        assert why in card().error
    state(bpy).home.data = str(tmp_path)
    assert "has no home_status_method.jsonl" in card().error
