"""One request's tools and turns. It does no I/O, and no reply can make it raise."""

import json
from dataclasses import dataclass
from typing import Literal

from ...agents.agent import Exchange, Json, Reply, ToolCall, ToolResult
from ...agents.home.prompt import TOOLS, system_prompt
from ...agents.models.dialect import tool_call
from ...base.errors import HousewrightError
from ...validation.home.answers import read_answer, read_calls
from ...validation.home.commands import Command, read_commands
from ...validation.home.home import Home
from .tools import LOOKING, BadCall, one_of

USUAL_TURNS = 10
PARAMETERS = {tool.name: tool.parameters["required"] for tool in TOOLS}

Ending = Literal[
    "executed", "answered", "no_answer", "cut_off", "refused", "out_of_turns", "too_long"
]


@dataclass(frozen=True)
class Settings:
    max_turns: int = USUAL_TURNS
    system_prompt: str | None = None  # in the place of ours

    def __post_init__(self) -> None:
        if type(self.max_turns) is not int or self.max_turns < 1:
            raise HousewrightError(f"The number of turns is {self.max_turns!r}. Give 1 or more.")
        if not isinstance(self.system_prompt, str | None):
            raise HousewrightError(f"The system prompt is {self.system_prompt!r}. Give text.")

    @property
    def system(self) -> str:
        return system_prompt(self.system_prompt, self.max_turns)


class Environment:
    def __init__(self, home: Home, max_turns: int) -> None:
        self._home, self._max_turns = home, max_turns
        self.turns: list[Json] = []  # each has `text` and `calls`: `name`, `arguments`, `result`
        self.commands: list[Command] = []
        self.ending: Ending | None = None

    def step(self, reply: Reply) -> Exchange:
        """A turn is one reply, however many calls it makes."""
        calls = reply.calls or _written_calls(reply.text)
        results = [self._result(call) for call in calls]
        made = [
            {"name": call.name, "arguments": call.arguments, "result": result}
            for call, result in zip(calls, results, strict=True)
        ]
        self.turns.append({"text": reply.text, "calls": made})
        if not calls:
            self._take_text(reply)
        elif not self.ending and len(self.turns) >= self._max_turns:
            self.ending = "out_of_turns"
        if not reply.calls:
            return Exchange(reply, json.dumps(results))
        return Exchange(
            reply, "", results=[ToolResult(json.dumps(r), "error" in r) for r in results]
        )

    def _result(self, call: ToolCall) -> Json:
        try:
            if self.ending:
                raise BadCall("Not run: execute_commands has ended the episode.")
            name = one_of(call.name, PARAMETERS, "tool", "")
            arguments = _checked(name, call.arguments)
            if name in LOOKING:
                return LOOKING[name](self._home, **arguments)
            return self._execute(**arguments)
        except BadCall as error:
            return {"error": str(error)}

    def _execute(self, commands: object) -> Json:
        if not isinstance(commands, list | dict | str):
            raise BadCall("commands must be a list.")
        self.commands, self.ending = read_commands(commands), "executed"
        return {"received": len(self.commands)}

    def _take_text(self, reply: Reply) -> None:
        if (answer := read_answer(reply.text)) is not None:
            self.commands, self.ending = answer, "answered"
        else:
            self.ending = "no_answer" if reply.stop == "finished" else reply.stop


def _checked(tool: str, arguments: Json | str) -> Json:
    usage = f"Call it as {tool}({', '.join(PARAMETERS[tool])})."
    if isinstance(arguments, str):
        raise BadCall(f"The arguments are not a JSON object. {usage}")
    if missing := [name for name in PARAMETERS[tool] if name not in arguments]:
        raise BadCall(f"Missing: {', '.join(missing)}. {usage}")
    if len(arguments) > len(PARAMETERS[tool]):
        raise BadCall(f"There are arguments that it does not take. {usage}")
    return arguments


def _written_calls(text: str) -> list[ToolCall]:
    """An agent with no tool calling of its own writes them as JSON."""
    return [tool_call("", call["name"], call.get("arguments")) for call in read_calls(text)]
