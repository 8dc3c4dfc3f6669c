"""Generates the starter data: homes, and requests whose gold is looked up in them."""

from collections.abc import Iterator
from itertools import cycle
from random import Random
from typing import Any, NamedTuple

from ...validation.home.commands import NO_ROOM, REFUSAL, Command
from ...validation.home.home import CATEGORIES, Device, Home, Sample


class DeviceKind(NamedTuple):
    switches: dict[str, str]  # each method with no parameter, and the state that it leaves
    settings: dict[str, range | tuple[str, ...]]


POWER = {"turn_on": "on", "turn_off": "off"}
SHUTTER = {"open": "open", "close": "closed"}
PERCENT, SPEEDS = range(101), ("low", "medium", "high", "auto")
VACUUM = "vacuum_robot"
KINDS = {
    "light": DeviceKind(POWER, {"brightness": PERCENT, "tone": ("warm", "neutral", "cold")}),
    "air_conditioner": DeviceKind(
        POWER, {"temperature": range(16, 31), "mode": ("cool", "heat", "dry"), "fan_speed": SPEEDS}
    ),
    "radiator": DeviceKind(
        POWER, {"temperature": range(10, 29), "mode": ("comfort", "eco", "away")}
    ),
    "ceiling_fan": DeviceKind(POWER, {"speed": SPEEDS}),
    "curtain": DeviceKind(SHUTTER, {"position": PERCENT}),
    "humidifier": DeviceKind(POWER, {"intensity": PERCENT, "mode": ("auto", "sleep")}),
    "speaker": DeviceKind({"play": "playing", "pause": "paused"}, {"volume": PERCENT}),
    "water_heater": DeviceKind(POWER, {"temperature": range(35, 76), "mode": ("eco", "boost")}),
    "garage_door": DeviceKind(SHUTTER, {}),
    VACUUM: DeviceKind(
        {"start": "cleaning", "stop": "docked"}, {"mode": ("quiet", "auto", "strong")}
    ),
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
# The most parts in a request. Every home has this many rooms with a light, so it can do them all.
MOST_PARTS = 5

SIZES = {"train": 2000, "valid": 200, "test": 200}
SAMPLES_A_HOME = 10
RELATIVE_CHANCE, LARGEST_STEP = 0.4, 20
# Every room, device and method that someone might ask for, whether a home has it or not.
ALL_ACTIONS = [
    (room, device, method)
    for room, devices in ROOMS.items()
    for device in devices
    for method in (*KINDS[device].switches, *(f"set_{name}" for name in KINDS[device].settings))
]
SWITCHING = {
    "turn_on": ("turn on {thing}", "switch {thing} on", "power on {thing}"),
    "turn_off": ("turn off {thing}", "switch {thing} off", "shut off {thing}"),
    "play": ("play music on {thing}",),
}
SETTING = (
    "set the {setting} of {thing} to {value}",
    "change the {setting} to {value} on {thing}",
    "put the {setting} of {thing} at {value}",
)
RAISING = ("raise the {setting} of {thing} by {step}", "turn up the {setting} of {thing} by {step}")
LOWERING = ("lower the {setting} of {thing} by {step}", "reduce the {setting} by {step} on {thing}")


def starter_home(name: str, dice: Random) -> Home:
    rooms = {}
    for number, (room, kinds) in enumerate(ROOMS.items()):
        if number < MOST_PARTS or dice.random() < ROOM_CHANCE:
            present = [each for each in kinds if each == "light" or dice.random() < DEVICE_CHANCE]
            if present:
                rooms[room] = {each: _device(KINDS[each], dice) for each in present}
    return Home(name, rooms)


def _device(kind: DeviceKind, dice: Random) -> Device:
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


class Part(NamedTuple):
    words: str
    gold: Command


def starter_samples(split: str, seed: int) -> Iterator[Sample]:
    """Yields samples of the five categories in turn. No two splits share a home."""
    dice = Random(f"{split} {seed}")
    for number, category in zip(range(SIZES[split]), cycle(CATEGORIES)):
        if number % SAMPLES_A_HOME == 0:
            home = starter_home(f"{split}-{number // SAMPLES_A_HOME + 1}", dice)
        parts = _parts(home, _plan(category, dice), dice)
        *first, last = (part.words for part in parts)
        text = f"{', '.join(first)} and {last}" if first else last
        gold = tuple(part.gold for part in parts)
        name = f"starter-{split}-{number + 1}"
        yield Sample(name, f"{text[0].upper()}{text[1:]}.", gold, home, category)


def _plan(category: str, dice: Random) -> list[bool]:
    """For each part, whether the home can do it."""
    count = 1 if category.endswith("single") else dice.randint(2, MOST_PARTS)
    if category != "mixed":
        return [category.startswith("valid")] * count
    plan = [True, False, *(dice.random() < 0.5 for _ in range(count - 2))]
    return dice.sample(plan, count)


def _parts(home: Home, plan: list[bool], dice: Random) -> list[Part]:
    """Chooses a request's parts. No device is asked for twice, so no part depends on another."""
    actions, parts = ALL_ACTIONS, []
    for is_possible in plan:
        chosen = dice.choice([action for action in actions if _can(home, *action) == is_possible])
        actions = [action for action in actions if action[:2] != chosen[:2]]
        words, value = _wording(home, *chosen, dice)
        parts.append(Part(words, Command(*chosen, value) if is_possible else REFUSAL))
    return parts


def _can(home: Home, room: str, name: str, method: str) -> bool:
    device = home.device(room, name)
    return device is not None and method in device.methods


def _wording(home: Home, room: str, name: str, method: str, dice: Random) -> tuple[str, str]:
    """The words, and the value that they ask for."""
    forms = ["the {name}"] if room == NO_ROOM else ["the {name} in the {room}", "the {room} {name}"]
    thing = dice.choice(forms).format(name=name, room=room).replace("_", " ")
    if method in KINDS[name].switches:
        return dice.choice(SWITCHING.get(method, (f"{method} {{thing}}",))).format(thing=thing), ""
    setting = method.removeprefix("set_")
    values, forms = KINDS[name].settings[setting], list(SETTING)
    value, step = dice.choice(list(values)), 0
    if isinstance(values, range) and dice.random() < RELATIVE_CHANCE:
        device = home.device(room, name)
        known = device.attributes.get(setting) if device else None
        now: Any = known["value"] if known else value
        value = dice.choice([each for each in values if 0 < abs(each - now) <= LARGEST_STEP])
        forms, step = list(RAISING if value > now else LOWERING), abs(value - now)
    words = dice.choice(forms).format(thing=thing, setting=setting, value=value, step=step)
    return words.replace("_", " "), str(value)
