"""The agents that need no model. They get the request and the tools' results, as any other does."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...agents.agent import Agent, Json, Question, Reply, ToolCall
from ...validation.home.commands import ERROR_INPUT, NO_ROOM, REFUSAL, Command
from ...validation.home.home import named, parts_of, plain_name

LOOKS = {"get_device_status": "attributes", "get_available_methods": "methods"}

SWITCHING = r" (turn|switch|power|shut) (.* )?{}(?! the) |^ (turn|switch|power|shut) {} "
LOWERING = re.compile(r" (decreas\w*|lower|reduc\w*|dim|down|close) ")
RAISING = re.compile(r" (increas\w*|raise|boost) ")
EXTREMES = {
    "highest": re.compile(r" (max\w*|highest) "),
    "lowest": re.compile(r" (min(imum)?|lowest|mute) "),
}
# In a part with no number and no option, these words ask for a setting and not for a switch.
SETTING = re.compile(r" (set|adjust|change|mode|by) ")


def error_input(question: Question) -> Reply:
    """Refuses every request. Its score is the floor that reports compare agents with."""
    return _calling(0, [("execute_commands", {"commands": [ERROR_INPUT]})])


def baseline(question: Question) -> Reply:
    """Lists the devices, looks at all that the request names at once, then answers."""
    seen = [json.loads(result.text) for each in question.exchanges for result in each.results]
    if (
        devices := next((each["all_devices"] for each in seen if "all_devices" in each), None)
    ) is None:
        return _calling(len(seen), [("get_all_devices", {})])
    known: dict[tuple[str, str], Json] = {}
    for each in seen:
        if "device_name" in each:
            known.setdefault((each["room_name"], each["device_name"]), {}).update(each)
    wanted = list(request_parts(question.prompt, devices))
    looks = [
        (tool, {"room_name": room, "device_name": device})
        for room, device in dict.fromkeys((part.room, part.device) for part in wanted)
        for tool, fact in LOOKS.items()
        if device and fact not in known.get((room, device), {})
    ]
    if looks:
        return _calling(len(seen), looks)
    commands = [
        command_for(part, facts["attributes"], list(facts["methods"])) if facts else REFUSAL
        for part in wanted
        for facts in [known.get((part.room, part.device))]
    ]
    return _calling(len(seen), [("execute_commands", {"commands": list(map(str, commands))})])


def _calling(earlier: int, calls: list[tuple[str, Json]]) -> Reply:
    numbered = enumerate(calls, earlier + 1)
    return Reply("", calls=[ToolCall(f"call_{n}", *call) for n, call in numbered])


AGENTS: dict[str, Agent] = {"baseline": baseline, "error_input": error_input}


class RequestPart(NamedTuple):
    words: str
    room: str = ""
    device: str = ""  # empty if the home has none that fits


def request_parts(request: str, devices: Mapping[str, Sequence[str]]) -> Iterator[RequestPart]:
    known = sorted({name for names in devices.values() for name in names})
    for words in parts_of(request):
        # "The fan speed of the heating" names no fan.
        names = named(words.replace(" fan speed ", " "), known) or named(words, known)
        rooms = [*named(words, devices)[:1], NO_ROOM]
        found = (
            (room, name) for name in names[:1] for room in rooms if name in devices.get(room, ())
        )
        yield RequestPart(words, *next(found, ()))


def command_for(part: RequestPart, attributes: Json, methods: Sequence[str]) -> Command:
    """Returns the command that does what the words ask, or a refusal if the device has none."""
    words = part.words
    for name in (part.room, part.device):
        words = words.replace(plain_name(name), " ", 1)
    settings = {name: each for name, each in attributes.items() if f"set_{name}" in methods}
    for name in named(words, settings) or _implied(words, settings):
        if (value := _value(words, settings[name])) is not None:
            return Command(part.room, part.device, f"set_{name}", value)
    if not (re.search(r"\d", words) or SETTING.search(words)):
        for method in methods:
            if _asks_for(method, words):
                return Command(part.room, part.device, method)
    return REFUSAL


def _implied(words: str, settings: Json) -> list[str]:
    """Returns the device's only numeric setting, for a request like "set the curtain to 40"."""
    numeric = [name for name, each in settings.items() if "lowest" in each]
    is_bare = re.match(r" \w+ the (in the |on the )?(to|by) \d", words)
    return numeric if is_bare and len(numeric) == 1 else []


def _value(words: str, attribute: Json) -> str | None:
    if "options" in attribute:
        return next(iter(named(words, map(str, attribute["options"]))), None)
    if "lowest" not in attribute or "highest" not in attribute:
        return None
    if target := re.search(r" (?:to|at) (\d{1,9}) ", words):
        return target[1]
    step, now = re.search(r" by (\d{1,9}) ", words), attribute.get("value")
    if step and isinstance(now, int):
        is_lowered = LOWERING.search(words) and not RAISING.search(words)
        return str(now - int(step[1]) if is_lowered else now + int(step[1]))
    return next((str(attribute[end]) for end, sign in EXTREMES.items() if sign.search(words)), None)


def _asks_for(method: str, words: str) -> bool:
    if method in ("turn_on", "turn_off"):
        side = method.removeprefix("turn_")
        return bool(re.search(SWITCHING.format(side, side), words))
    return plain_name(method) in words
