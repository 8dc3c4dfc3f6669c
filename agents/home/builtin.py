"""The agents that need no model. They get the request and the tools' results, as any other does."""

import json

from ...validation.home.commands import ERROR_INPUT, REFUSAL
from ..agent import Agent, Json, Question, Reply, ToolCall
from .reading import command_for, wishes

LOOKS = {"get_device_status": "attributes", "get_available_methods": "methods"}


def error_input(question: Question) -> Reply:
    """The floor: one refusal, whatever is asked."""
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
    wanted = list(wishes(question.prompt, devices))
    looks = [
        (tool, {"room_name": room, "device_name": device})
        for room, device in dict.fromkeys((wish.room, wish.device) for wish in wanted)
        for tool, fact in LOOKS.items()
        if device and fact not in known.get((room, device), {})
    ]
    if looks:
        return _calling(len(seen), looks)
    commands = [
        command_for(wish, facts["attributes"], list(facts["methods"])) if facts else REFUSAL
        for wish in wanted
        for facts in [known.get((wish.room, wish.device))]
    ]
    return _calling(len(seen), [("execute_commands", {"commands": list(map(str, commands))})])


def _calling(earlier: int, calls: list[tuple[str, Json]]) -> Reply:
    numbered = enumerate(calls, earlier + 1)
    return Reply("", calls=[ToolCall(f"call_{n}", *call) for n, call in numbered])


AGENTS: dict[str, Agent] = {"baseline": baseline, "error_input": error_input}
