"""The system prompt, the seven tools, and what the six that look at a home return."""

from collections.abc import Callable
from typing import Any

from ...agents.agent import Json, Tool
from ...validation.home.commands import NO_ROOM
from ...validation.home.home import Device, Home

SYSTEM = """\
You control a smart home. Turn the user's request into commands, one for each of its parts.

Look before you act: rooms, devices and settings differ from home to home, and their names may be \
spelled oddly. Call several tools at once where you can, since you have {turns}.

- For each part that this home cannot do, because the room, the device or the setting is not \
there, give "error_input" in its place. Three such parts take three.
- "By" asks for a change: read the present value, add or subtract the number, and set the result.
- A device with no room, such as a vacuum robot, has the room "None".

End with one call of execute_commands that holds every command. A reply with no tool call ends \
the episode too; it must then hold the commands in braces: \
{{balcony.light.set_brightness(40), error_input}}"""

_ROOM = {"room_name": {"type": "string", "description": "As list_rooms spells it."}}
_DEVICE = {"device_name": {"type": "string", "description": "As list_devices spells it."}}
_COMMAND = {
    "type": "object",
    "properties": {
        **_ROOM,
        **_DEVICE,
        "api_name": {"type": "string", "description": "A method of the device."},
        "value": {
            "anyOf": [{"type": "number"}, {"type": "string"}],
            "description": "Its argument, if it takes one.",
        },
    },
    "required": ["room_name", "device_name", "api_name"],
}
_COMMANDS = {
    "type": "array",
    "items": {"anyOf": [{"type": "string"}, _COMMAND]},
    "description": 'Each is "room.device.method(value)", the same as an object, or "error_input".',
}


def _tool(name: str, description: str, parameters: Json) -> Tool:
    schema = {"type": "object", "properties": parameters, "required": list(parameters)}
    return Tool(name, description, schema)


TOOLS = [
    _tool("list_rooms", "The names of the rooms.", {}),
    _tool("list_devices", "The names of the devices in a room.", _ROOM),
    _tool("get_all_devices", "The names of the devices in every room.", {}),
    _tool("get_room_status", "The state and settings of each device in a room.", _ROOM),
    _tool("get_device_status", "A device's state, settings and their ranges.", _ROOM | _DEVICE),
    _tool("get_available_methods", "A device's methods and their parameters.", _ROOM | _DEVICE),
    _tool("execute_commands", "Your answer. It ends the episode.", {"commands": _COMMANDS}),
]


def system_prompt(override: str | None, max_turns: int) -> str:
    turns = "only one turn" if max_turns == 1 else f"only {max_turns} turns"
    return SYSTEM.format(turns=turns) if override is None else override


LONGEST_NAME = 60  # characters of an unknown name that an error repeats


class BadCall(Exception):
    """A tool call is invalid. The agent gets the message, and the episode goes on."""


def list_rooms(home: Home) -> Json:
    return {"rooms": list(home.rooms)}


def list_devices(home: Home, room_name: Any) -> Json:
    room = _room(home, room_name)
    return {"room_name": room, "devices": list(home.rooms[room])}


def get_all_devices(home: Home) -> Json:
    return {"all_devices": {room: list(devices) for room, devices in home.rooms.items()}}


def get_room_status(home: Home, room_name: Any) -> Json:
    room = _room(home, room_name)
    statuses = {name: _status(device) for name, device in home.rooms[room].items()}
    return {"room_name": room, "devices": statuses}


def get_device_status(home: Home, room_name: Any, device_name: Any) -> Json:
    about, device = _device(home, room_name, device_name)
    return about | _status(device)


def get_available_methods(home: Home, room_name: Any, device_name: Any) -> Json:
    about, device = _device(home, room_name, device_name)
    return about | {"methods": device.methods}


LOOKING: dict[str, Callable[..., Json]] = {
    "list_rooms": list_rooms,
    "list_devices": list_devices,
    "get_all_devices": get_all_devices,
    "get_room_status": get_room_status,
    "get_device_status": get_device_status,
    "get_available_methods": get_available_methods,
}


def one_of(name: Any, names: Json, what: str, place: str) -> str:
    if not isinstance(name, str):
        raise BadCall(f"The {what}'s name must be a string.")
    if name.strip() not in names:
        known = ", ".join(names) or "none"
        raise BadCall(f"There is no {what} {name[:LONGEST_NAME]!r}{place}. The {what}s: {known}.")
    return name.strip()


def _room(home: Home, name: Any) -> str:
    return one_of(NO_ROOM if name is None else name, home.rooms, "room", "")


def _device(home: Home, room_name: Any, device_name: Any) -> tuple[Json, Device]:
    room = _room(home, room_name)
    name = one_of(device_name, home.rooms[room], "device", f" in {room}")
    return {"room_name": room, "device_name": name}, home.rooms[room][name]


def _status(device: Device) -> Json:
    return {"state": device.state, "attributes": device.attributes}
