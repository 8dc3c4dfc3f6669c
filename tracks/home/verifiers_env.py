"""Our environment and reward, in the shape that the `verifiers` library runs."""

from typing import Any

import verifiers as vf
from datasets import Dataset

from ...agents.agent import Reply
from ...agents.models.dialect import tool_call
from ...evaluation.environment import Observation
from ...taskpack.home.data import Data
from ...validation.home.reward import WEIGHTS
from .environment import HomeEnvironment, HomeSettings
from .summary import HomeRecord
from .tools import TOOLS


class HomeEnv(vf.MultiTurnEnv):
    """The home track for `verifiers`. Its state is plain data, so each hook replays the turns."""

    def __init__(self, data: Data, settings: HomeSettings) -> None:
        self._data = data
        self._samples, self._settings = {sample.id: sample for sample in data.samples}, settings
        rows = [
            {
                "prompt": [
                    *[{"role": "system", "content": settings.system}] * bool(settings.system),
                    {"role": "user", "content": sample.request},
                ],
                "answer": ", ".join(map(str, sample.gold)),
                "info": {"id": sample.id, "category": sample.category, "data": data.name},
            }
            for sample in data.samples
        ]
        super().__init__(
            dataset=(dataset := Dataset.from_list(rows)),
            eval_dataset=dataset,
            tool_defs=[vf.Tool(**vars(tool)) for tool in TOOLS],
            rubric=vf.Rubric(list(map(self._reward, WEIGHTS)), list(WEIGHTS.values())),
            max_turns=settings.max_turns,
            pass_threshold=sum(WEIGHTS.values()) - 1e-6,  # a pass is an exact match
        )

    @vf.stop
    async def has_answered(self, state: vf.State) -> bool:
        return self._replayed(state)[0].ending not in (None, "out_of_turns")

    async def env_response(self, messages: vf.Messages, state: vf.State, **_: Any) -> vf.Messages:
        last = self._replayed(state)[1][-1]
        if not last.results:
            return [vf.UserMessage(content=last.prompt)]
        calls = _reply(state["trajectory"][-1]["completion"][-1]).calls
        return [
            vf.ToolMessage(tool_call_id=call.id, content=result.text)
            for call, result in zip(calls, last.results, strict=True)
        ]

    def _reward(self, key: str) -> Any:
        async def part(state: vf.State) -> float:
            return self._replayed(state)[0].rewards.get(key, 0.0)

        part.__name__ = key  # the name under which `verifiers` reports it
        return part

    def _replayed(self, state: vf.State) -> tuple[HomeRecord, list[Observation]]:
        environment = HomeEnvironment(self._data, self._settings)
        environment.reset(self._samples[state["info"]["id"]])
        replies = (_reply(step["completion"][-1]) for step in state["trajectory"])
        return environment.record, [environment.step(reply).observation for reply in replies]


def _reply(message: vf.AssistantMessage) -> Reply:
    content = message.content or ""
    text = content if isinstance(content, str) else "".join(getattr(p, "text", "") for p in content)
    calls = [tool_call(call.id, call.name, call.arguments) for call in message.tool_calls or []]
    return Reply(text, calls=calls)
