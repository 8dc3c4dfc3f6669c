import json
from random import Random

import pytest
from housewright.validation.home.commands import (
    REFUSAL,
    Command,
    read_answer,
    read_calls,
    read_commands,
)
from hypothesis import given
from hypothesis import strategies as st

DIM = Command("balcony", "light", "set_brightness", "40")
SLEEP = Command("None", "vacuum_robot", "set_mode", "sleep")


def as_object(value, room="balcony", device="light", method="set_brightness"):
    return {"room_name": room, "device_name": device, "api_name": method, "value": value}


@pytest.mark.parametrize("value", [40, 40.0, "40", "40.0", " 40 ", '"40"', "4e1", "+040."])
def test_one_value_in_every_spelling_and_form(value):
    assert read_commands([as_object(value), f"balcony.light.set_brightness({value})"]) == [DIM, DIM]


@pytest.mark.parametrize("value", [41, 40.5, -40, "40%", True, None, "", "forty", "20+20", 400])
def test_another_value_is_another_command(value):
    assert read_commands([as_object(value)]) != [DIM]


@pytest.mark.parametrize(
    "given",
    [
        "vacuum_robot.set_mode(sleep)",
        'None.vacuum_robot.set_mode("sleep")',
        "{vacuum_robot.set_mode('sleep')}",
        as_object("sleep", "None", "vacuum_robot", "set_mode"),
        as_object('"sleep"', None, "vacuum_robot", "set_mode"),
        {"device_name": "vacuum_robot", "api_name": "set_mode", "value": "sleep"},
    ],
)
def test_a_device_with_no_room(given):
    assert read_commands([given]) == [SLEEP]


def test_lists_split_only_outside_brackets():
    colour = Command("hall", "light", "set_color", "255, 0, 0")
    text = "''' hall.light.set_color((255,0,0)),error_input,\n hall.light.turn_on(),'''"
    assert read_commands(text) == [colour, REFUSAL, Command("hall", "light", "turn_on")]
    assert read_commands([as_object([255.0, 0, 0], "hall", method="set_color")]) == [colour]
    assert read_commands(json.dumps([as_object(40), "error_input"])) == [DIM, REFUSAL]


@pytest.mark.parametrize(
    "item",
    ["dim it", "light(3)", "a.b.c.d()", "a.b.c(", "__import__('os').abort()", 4, None, {}, [], {"api_name": "error_input"}, as_object(1, room=3), "a.b.c(" + "9" * 10_000 + ")"],
)  # fmt: skip
def test_what_does_not_parse_is_one_unreadable_command(item):
    (command,) = read_commands([item])
    assert not command.is_readable and len(str(command)) <= 501


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        ("{balcony.light.set_brightness(40)}", [DIM]),
        ("Done: {balcony.light.set_brightness(40), error_input}. Bye.", [DIM, REFUSAL]),
        ("{error_input}, {error_input}", [REFUSAL, REFUSAL]),
        ("I thought {error_input}, but it is {balcony.light.set_brightness(40)}", [DIM]),
        ('{error_input} since the state is {"value": 3}', [REFUSAL]),
        ("<think>{error_input}</think>{balcony.light.set_brightness(40)}", [DIM]),
        ("```json\n" + json.dumps([as_object(40), "error_input"]) + "\n```", [DIM, REFUSAL]),
        ("Here: " + json.dumps({"commands": [as_object(40)]}), [DIM]),
        (f"So: {json.dumps([as_object(40), 'error_input'])} Bye.", [DIM, REFUSAL]),
        ('So:\n```json\n["balcony.light.set_brightness(40)", "error_input"]\n```', [DIM, REFUSAL]),
        ('{error_input}, as it takes ["on", "off"] in [0, 100)', [REFUSAL]),
        ("{" + json.dumps(as_object(40)) + ", error_input}", [DIM, REFUSAL]),
        ("{{balcony.light.set_brightness(40), error_input}}", [DIM, REFUSAL]),
        ("{'''balcony.light.set_brightness(40),error_input'''}", [DIM, REFUSAL]),
        ("{'a': 1, 'b': 2}", [Command(value="{'a': 1, 'b': 2}")]),
        ('It takes ["on", "off"].', None),
        ("error_input", [REFUSAL]),
        ("{}", []),
        ("{dim it}", [Command(value="dim it")]),
        ("<think>perhaps {error_input}", None),
        ("{balcony.light.set_bright", None),
        ("I cannot, sorry.", None),
        ("", None),
    ],
)
def test_answers_in_text(text, commands):
    assert read_answer(text) == commands


LOOK = {"name": "list_rooms", "arguments": {}}


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (json.dumps(LOOK), 1),
        (f"Let me look.\n```json\n{json.dumps([LOOK, LOOK])}\n```", 2),
        (f"<tool_call>{json.dumps(LOOK)}</tool_call>\n" * 3, 3),
        (f"<think>{json.dumps(LOOK)}</think>No.", 0),
        (f"I called {json.dumps(LOOK)}, so: {{error_input}}", 0),
        (json.dumps([as_object(40)]), 0),
    ],
)
def test_calls_in_text(text, count):
    assert read_calls(text) == [LOOK] * count


PIECES = [*"{}[](),.'\"`\n \\", "'''", "error_input", "a.b.c", "40", "1e99", "-0", "<think>", "</think>", "```", '"commands":', "\ud800", "٤"]  # fmt: skip
KEYS = ["room_name", "device_name", "api_name", "value", "commands", "name", "arguments"]


def any_text(dice):
    return "".join(dice.choices(PIECES, k=dice.randrange(25)))


def any_value(dice, depth=3):
    match dice.randrange(4 if depth else 2):
        case 0:
            return dice.choice([None, True, -0.0, 1e300, float("nan"), 10**30, "light"])
        case 1:
            return any_text(dice)
        case 2:
            return [any_value(dice, depth - 1) for _ in range(dice.randrange(3))]
    return {key: any_value(dice, depth - 1) for key in dice.sample(KEYS, dice.randrange(6))}


def test_any_input_gives_commands():
    dice, readable = Random(1), 0
    for _ in range(3000):
        value = any_value(dice)
        text = any_text(dice) + dice.choice(["", json.dumps(value)])
        assert all("name" in call for call in read_calls(text))
        for command in read_commands(value) + (read_answer(text) or []):
            assert all(isinstance(part, str) for part in command)
            assert bool(command.device) <= command.is_readable
            readable += command.is_readable
    assert readable  # the soup is not all noise


def test_an_answer_is_read_whole_in_any_mix_of_forms():
    dice = Random(2)
    forms = {
        DIM: [as_object(40), as_object("40.0"), "balcony.light.set_brightness('40')"],
        SLEEP: [as_object("sleep", "None", "vacuum_robot", "set_mode"), str(SLEEP)],
        REFUSAL: ["error_input"],
    }
    for _ in range(1000):
        wanted = dice.choices(list(forms), k=dice.randint(1, 5))
        items = [dice.choice(forms[each]) for each in wanted]
        texts = [e if isinstance(e, str) and dice.random() < 0.7 else json.dumps(e) for e in items]
        listed = dice.choice([",", ", ", ",\n", "\n"]).join(texts) + dice.choice(["", ","])
        answer = dice.choice([f"{{{listed}}}", json.dumps(items, indent=dice.choice([None, 1]))])
        assert read_commands(items) == read_commands(answer) == wanted, answer
        around = dice.choice(["%s", "So: %s.", "Here:\n```json\n%s\n```\nDone [1].", "{x} No: %s"])
        assert read_answer(around % answer) == wanted, around % answer


@given(st.integers(-(10**9), 10**9) | st.from_regex(r"[a-z_]{1,9}", fullmatch=True))
def test_a_command_reads_back_from_its_own_text(value):
    (command,) = read_commands([as_object(value)])
    assert command.value == str(value) and read_commands(str(command)) == [command]


@pytest.mark.parametrize("piece", ["{", "[", "(", "'", "a.", "{}", "`", " ", "<think>", '["', "[{"])
def test_a_flood_is_read_without_recursion_or_backtracking(piece):
    assert not any(command.is_readable for command in read_answer(piece * 20_000) or [])
