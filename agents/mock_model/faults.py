"""The ways in which the mock can fail, and when it does."""

import random
from collections.abc import Mapping
from dataclasses import replace

from ...base.errors import HousewrightError
from ..agent import Reply, ToolCall

CRASH = '```python\nimport bpy\n\nprint("Framing")\nraise RuntimeError("The mock crashes.")\n```\n'

# The model's own results depend only on the seed and the conversation, so a resumed batch
# meets the same ones. Any other fault is drawn afresh for each request.
RESULTS = ("cut-off", "crash", "refusal", "empty", "prose", "broken-call")
ERRORS = ("429", "500", "529", "no-credit", "bad-key", "no-model", "too-long", "rejected")
BREAKS = ("html-502", "not-json", "disconnect", "broken-off", "hang")
FAULTS = (*RESULTS, *ERRORS, *BREAKS)


def check(faults: Mapping[str, float]) -> None:
    for name, share in faults.items():
        if name not in FAULTS:
            raise HousewrightError(f"There is no fault {name!r}. Choose from {', '.join(FAULTS)}.")
        if not 0 <= share <= 1:
            raise HousewrightError(f"The share of {name} is {share}. Give one from 0 to 1.")
    for group in (RESULTS, ERRORS + BREAKS):
        chosen = [name for name in faults if name in group]
        if round(sum(faults[name] for name in chosen), 9) > 1:
            raise HousewrightError(f"The shares of {', '.join(chosen)} are over 1. Lower them.")


def draw(faults: Mapping[str, float], among: tuple[str, ...], dice: random.Random) -> str | None:
    left = dice.random()
    for name in among:
        left -= faults.get(name, 0)
        if left < 0:
            return name
    return None


def spoil(reply: Reply, result: str | None) -> Reply:
    match result:
        case "cut-off":
            return Reply(reply.text[: len(reply.text) // 2], "cut_off")
        case "crash":
            return Reply(CRASH)
        case "refusal":
            return Reply("I cannot help with that.", "refused")
        case "empty":
            return Reply("")
        case "prose":
            return Reply("I would begin with the sills, and then raise the walls.")
        case "broken-call":
            return replace(reply, calls=[ToolCall("call_broken", "no_such_tool", '{"room": ')])
    return reply
