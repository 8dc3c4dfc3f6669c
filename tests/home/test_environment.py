import json

import pytest
from homes import calling, executing
from housewright.agents.agent import Reply
from housewright.taskpack.home.data import load_data
from housewright.tracks.home.environment import HomeEnvironment, HomeSettings

BALCONY, LIGHT = {"room_name": "balcony"}, {"room_name": "ding_room", "device_name": "light"}


@pytest.fixture
def environment(samples):
    environment = HomeEnvironment(load_data("starter", "test"), HomeSettings(3))
    environment.reset(samples["dim"])
    return environment


def test_six_tools_look_at_the_home_in_one_turn(environment):
    step = environment.step(
        calling(
            ("list_rooms", {}),
            ("list_devices", BALCONY),
            ("get_all_devices", {}),
            ("get_room_status", {"room_name": None}),
            ("get_device_status", LIGHT),
            ("get_available_methods", LIGHT),
        )
    )
    vacuum = {
        "state": "on",
        "attributes": {"mode": {"value": "auto", "options": ["auto", "sleep"]}},
    }
    assert [json.loads(result.text) for result in step.observation.results] == [
        {"rooms": ["balcony", "ding_room", "None"]},
        BALCONY | {"devices": ["light", "curtain"]},
        {"all_devices": {"balcony": ["light", "curtain"], "ding_room": ["light", "heating"], "None": ["vacuum_robot"]}},
        {"room_name": "None", "devices": {"vacuum_robot": vacuum}},
        LIGHT | {"state": "off", "attributes": {}},
        LIGHT | {"methods": {"turn_on": []}},
    ]  # fmt: skip
    assert (
        not any(result.failed for result in step.observation.results)
        and not environment.record.ending
    )


@pytest.mark.parametrize(
    ("call", "why"),
    [
        (("open_door", {}), "There is no tool 'open_door'. The tools: list_rooms"),
        (("list_devices", {"room_name": "dining_room"}), "The rooms: balcony, ding_room, None."),
        (("get_device_status", BALCONY | {"device_name": "fan"}), "no device 'fan' in balcony"),
        (("list_devices", {"room_name": ["balcony"]}), "must be a string"),
        (("list_devices", {}), "Missing: room_name"),
        (("list_rooms", {"home": 1}), "does not take"),
        (("list_devices", '{"room_name": '), "not a JSON object"),
        (("execute_commands", {}), "Missing: commands"),
        (("execute_commands", {"commands": 4}), "must be a list"),
    ],
)
def test_a_bad_call_gets_an_error_and_the_episode_goes_on(environment, call, why):
    (result,) = environment.step(calling(call)).observation.results
    assert result.failed and why in result.text and not environment.record.ending


def test_the_first_answer_ends_the_episode(environment):
    answers = [
        ("execute_commands", {"commands": given}) for given in (["error_input"], ["a.b.c()"])
    ]
    results = environment.step(calling(*answers)).observation.results
    assert [each.failed for each in results] == [False, True]
    assert (environment.record.ending, environment.record.commands) == ("executed", ["error_input"])


@pytest.mark.parametrize(
    ("last", "ending", "commands"),
    [
        (executing("error_input"), "executed", ["error_input"]),
        (executing("dim it"), "executed", ["dim it"]),
        (executing(), "executed", []),
        (Reply("{error_input}"), "answered", ["error_input"]),
        (Reply('{"name": "execute_commands", "arguments": {"commands": "error_input"}}'), "executed", ["error_input"]),
        (calling(("list_rooms", {})), "out_of_turns", []),
        (Reply("Which light?"), "no_answer", []),
        (Reply("{error_in", "cut_off"), "cut_off", []),
        (Reply("No.", "refused"), "refused", []),
    ],
)  # fmt: skip
def test_how_the_last_turn_ends(environment, last, ending, commands):
    for _ in range(2):
        assert environment.step(Reply('[{"name": "list_rooms"}]')).observation.prompt.startswith(
            '[{"rooms"'
        )
    environment.step(last)
    assert (environment.record.ending, environment.record.commands) == (ending, commands)
