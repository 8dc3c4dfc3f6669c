"""The home environment: runs one request's tool calls, and scores it. No reply makes it raise."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from ...agents.agent import Json, Reply, ToolCall, ToolResult
from ...agents.models.dialect import tool_call
from ...base.errors import HousewrightError
from ...evaluation.environment import Environment, Observation, Step
from ...taskpack.home.data import Data
from ...validation.home.commands import Command, read_answer, read_calls, read_commands
from ...validation.home.contradictions import contradictions
from ...validation.home.home import Sample
from ...validation.home.mistakes import mistakes
from ...validation.home.reward import WEIGHTS, score
from .summary import Ending, HomeRecord, HomeTurn
from .tools import LOOKING, TOOLS, BadCall, one_of, system_prompt

USUAL_TURNS = 10
PARAMETERS = {tool.name: tool.parameters["required"] for tool in TOOLS}


@dataclass(frozen=True)
class HomeSettings:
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


class HomeEnvironment(Environment[Sample, HomeRecord]):
    def __init__(self, data: Data, settings: HomeSettings) -> None:
        self._data, self._settings = data, settings

    def reset(self, task: Sample) -> Observation:
        self._sample = task
        self._turns: list[Json] = []
        self.record = HomeRecord(
            data=self._data.name,
            split=self._data.split,
            max_turns=self._settings.max_turns,
            id=task.id,
            home_id=task.home.id,
            category=task.category,
            request=task.request,
            gold=list(map(str, task.gold)),
            contradictions=contradictions(task),
        )
        return Observation(task.request, system=self._settings.system, tools=TOOLS)

    def step(self, reply: Reply) -> Step:
        """Runs a reply's tool calls. A turn is one reply, however many calls it makes."""
        record, calls = self.record, reply.calls or _written_calls(reply.text)
        results = [self._result(call) for call in calls]
        made = [
            {"name": call.name, "arguments": call.arguments, "result": result}
            for call, result in zip(calls, results, strict=True)
        ]
        self._turns.append({"text": reply.text, "calls": made})
        record.turns.append(HomeTurn.model_validate(self._turns[-1]))
        if not calls and (answer := read_answer(reply.text)) is not None:
            self._end("answered", answer)
        elif not calls:
            self._end("no_answer" if reply.stop == "finished" else reply.stop)
        elif not record.ending and len(self._turns) >= self._settings.max_turns:
            self._end("out_of_turns")
        if reply.calls:
            told = Observation(
                "", results=[ToolResult(json.dumps(r), "error" in r) for r in results]
            )
        else:
            told = Observation(json.dumps(results))
        share = round((record.reward or 0) / sum(WEIGHTS.values()), 6)
        return Step(told, share, bool(record.ending), record.score)

    def truncate(self, reason: str) -> None:
        self._end("too_long")

    def history(self) -> list[Json]:
        return list(self._turns)

    def _end(self, ending: Ending, commands: Sequence[Command] = ()) -> None:
        record, earned = self.record, score(commands, self._sample)
        record.status = "passed" if earned.is_exact else "failed"
        record.ending, record.commands = ending, list(map(str, commands))
        record.reward, record.rewards, record.matched = earned.reward, earned.parts, earned.matched
        record.mistakes = mistakes(commands, self._sample)

    def _result(self, call: ToolCall) -> Json:
        try:
            if self.record.ending:
                raise BadCall("Not run: execute_commands has ended the episode.")
            name = one_of(call.name, PARAMETERS, "tool", "")
            arguments = _checked(name, call.arguments)
            if name in LOOKING:
                return LOOKING[name](self._sample.home, **arguments)
            return self._execute(**arguments)
        except BadCall as error:
            return {"error": str(error)}

    def _execute(self, commands: object) -> Json:
        if not isinstance(commands, list | dict | str):
            raise BadCall("commands must be a list.")
        self._end("executed", read_commands(commands))
        return {"received": len(self.record.commands)}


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
    """Reads tool calls written as JSON in the text, by an agent with no tool calling of its own."""
    return [tool_call("", call["name"], call.get("arguments")) for call in read_calls(text)]
