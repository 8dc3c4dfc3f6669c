"""Makes up homes: some rooms, some devices in each, and some settings on each of those."""

from random import Random
from typing import Any, NamedTuple

from ...validation.home.commands import NO_ROOM
from ...validation.home.home import Device, Home


class Kind(NamedTuple):
    switches: dict[str, str]  # each method with no parameter, and the state that it leaves
    settings: dict[str, range | tuple[str, ...]]


POWER = {"turn_on": "on", "turn_off": "off"}
SHUTTER = {"open": "open", "close": "closed"}
PERCENT, SPEEDS = range(101), ("low", "medium", "high", "auto")
VACUUM = "vacuum_robot"
KINDS = {
    "light": Kind(POWER, {"brightness": PERCENT, "tone": ("warm", "neutral", "cold")}),
    "air_conditioner": Kind(
        POWER, {"temperature": range(16, 31), "mode": ("cool", "heat", "dry"), "fan_speed": SPEEDS}
    ),
    "radiator": Kind(POWER, {"temperature": range(10, 29), "mode": ("comfort", "eco", "away")}),
    "ceiling_fan": Kind(POWER, {"speed": SPEEDS}),
    "curtain": Kind(SHUTTER, {"position": PERCENT}),
    "humidifier": Kind(POWER, {"intensity": PERCENT, "mode": ("auto", "sleep")}),
    "speaker": Kind({"play": "playing", "pause": "paused"}, {"volume": PERCENT}),
    "water_heater": Kind(POWER, {"temperature": range(35, 76), "mode": ("eco", "boost")}),
    "garage_door": Kind(SHUTTER, {}),
    VACUUM: Kind({"start": "cleaning", "stop": "docked"}, {"mode": ("quiet", "auto", "strong")}),
}
LIVED_IN = (
    "light",
    "air_conditioner",
    "radiator",
    "ceiling_fan",
    "curtain",
    "humidifier",
    "speaker",
)
# The devices that one might find, or ask for, in each room.
ROOMS = {
    "living_room": LIVED_IN,
    "master_bedroom": LIVED_IN,
    "guest_bedroom": LIVED_IN,
    "dining_room": LIVED_IN,
    "office": LIVED_IN,
    "kitchen": ("light", "ceiling_fan", "speaker", "water_heater"),
    "bathroom": ("light", "radiator", "water_heater"),
    "hallway": ("light", "radiator"),
    "attic": ("light", "ceiling_fan", "humidifier"),
    "garage": ("light", "garage_door", "speaker"),
    NO_ROOM: (VACUUM,),
}
# The chance that a home has a room, a room a device other than its light, and a device a setting.
ROOM_CHANCE, DEVICE_CHANCE, SETTING_CHANCE = 0.85, 0.6, 0.65
# Of a request. Every home has the first so many rooms, each with a light, so it can do them all.
MOST_PARTS = 5


def starter_home(name: str, dice: Random) -> Home:
    rooms = {}
    for number, (room, kinds) in enumerate(ROOMS.items()):
        if number < MOST_PARTS or dice.random() < ROOM_CHANCE:
            present = [each for each in kinds if each == "light" or dice.random() < DEVICE_CHANCE]
            if present:
                rooms[room] = {each: _device(KINDS[each], dice) for each in present}
    return Home(name, rooms)


def _device(kind: Kind, dice: Random) -> Device:
    attributes: dict[str, dict[str, Any]] = {}
    methods: dict[str, list[dict[str, Any]]] = {switch: [] for switch in kind.switches}
    for name, values in kind.settings.items():
        if dice.random() < SETTING_CHANCE:
            is_number = isinstance(values, range)
            span = {"lowest": values[0], "highest": values[-1]}
            attributes[name] = {"value": dice.choice(list(values))}
            attributes[name] |= span if is_number else {"options": list(values)}
            methods[f"set_{name}"] = [{"name": name, "type": "int" if is_number else "str"}]
    return Device(dice.choice(list(kind.switches.values())), attributes, methods)
