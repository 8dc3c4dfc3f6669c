"""A small home in HomeBench's format, with every oddity of the real files."""

import json

from housewright.agents.agent import Reply, ToolCall
from places import ROOT

REAL = ROOT.parent / "shared" / "homebench"


def method(room, device, operation, parameter=None):
    parameters = [{"name": parameter, "type": "int"}] if parameter else []
    return {
        "room_name": room,
        "device_name": device,
        "operation": operation,
        "parameters": parameters,
    }


def device(name, value, lowest, highest):
    return {
        "state": "on",
        "attributes": {name: {"value": value, "lowest": lowest, "highest": highest}},
    }


HOME = {
    "home_id": 7,
    "method": [
        method("balcony", "light", "turn_on"),
        method("balcony", "light", "turn_off"),
        method("balcony", "light", "set_brightness", "brightness"),
        method("balcony", "curtain", "set_degree", "degree"),
        method("ding_room", "light", "turn_on"),
        method("ding_room", "heating", "turn_on"),
        method("ding_room", "heating", "set_temperature", "temperature"),
        method("None", "vacuum_robot", "set_mode", "mode"),
    ],
    "home_status": {
        "balcony": {
            "room_name": "balcony",
            "light": device("brightness", 83, "0", "100"),
            "curtain": device(" degree", 0, 0, "100"),
        },
        "ding_room": {
            "room_name": "ding_room",
            "light": {"state": "off", "attributes": {}},
            "heating": device("temperature", 50, 30, 100),
        },
        "VacuumRobot": {"state": "on", "attributes": {"mode": {"value": "auto", "options": ["auto", "sleep"]}}},
    },
}  # fmt: skip
ROWS = [
    {"id": name, "input": request, "output": f"'''{gold}'''", "home_id": 7, "type": kind}
    for name, kind, request, gold in [
        ("dim", "normal", "Lower the brightness of the light on the balcony by 43 percent.", " balcony.light.set_brightness(40)"),
        ("fan", "unexist_device", "Turn on the fan in the dining room.", "error_input"),
        ("both", "multi2_normal", "Set the vacuum robot to sleep mode and turn on the light in the dining room.", "vacuum_robot.set_mode(sleep),ding_room.light.turn_on(),"),
        ("none", "multi2_unexist_device", "Open the blinds on the balcony, and pack the trash in the garage.", "error_input,error_input,"),
        ("mix", "multi3_mix", "Set the curtain to 20 on the balcony, turn on the fan on the balcony, and set the brightness of the light in the dining room to 5.", "balcony.curtain.set_degree(20),error_input,error_input,"),
        ("cold", "normal", "Set the heating temperature to 17 degrees in the dining room.", " ding_room.heating.set_temperature(17)"),
        ("denied", "unexist_attribute", "Set the brightness of the light on the balcony to 90.", "error_input"),
        ("charge", "normal", "Charge the vacuum robot.", " vacuum_robot.charge()"),
    ]
]  # fmt: skip


def write_lines(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def write_data(folder, rows=ROWS):
    folder.mkdir(parents=True, exist_ok=True)
    write_lines(folder / "home_status_method.jsonl", [HOME])
    write_lines(folder / "test_data.jsonl", rows)
    return folder


def calling(*calls):
    """A reply of (name, arguments) pairs."""
    return Reply("", calls=[ToolCall(f"c{n}", *call) for n, call in enumerate(calls)])


def executing(*commands):
    return calling(("execute_commands", {"commands": list(commands)}))


def report_of(folder):
    return json.loads((folder / "report.json").read_text())


def summaries(folder):
    found = (json.loads(path.read_text()) for path in folder.rglob("summary.json"))
    return {summary["id"]: summary for summary in found}
