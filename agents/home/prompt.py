"""The instructions and the seven tools."""

import json
from dataclasses import asdict

from ..agent import Json, Question, Tool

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

CALLING_IN_TEXT = """\
To call tools, reply with nothing but a JSON list of calls, such as
[{"name": "list_devices", "arguments": {"room_name": "kitchen"}}]"""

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


def opening(request: str, system: str, in_text: bool) -> Question:
    """A user's function has no system prompt and no tool calls, so it reads all in its prompt."""
    if not in_text:
        return Question(request, system=system, tools=TOOLS)
    tools = "\n".join(json.dumps(asdict(tool)) for tool in TOOLS)
    sections = system, f"# Tools\n{tools}\n\n{CALLING_IN_TEXT}", f"# Request\n{request}"
    return Question("\n\n".join(filter(None, sections)))
