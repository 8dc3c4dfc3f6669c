"""The three tracks as a task set of `verifiers`, with the environment and harness that play it."""

from asyncio import to_thread
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, Literal

import verifiers.v1 as vf
from openai import AsyncOpenAI, omit
from verifiers.v1.dialects.chat import message_to_wire

from ..evaluation.environment import Observation
from ..evaluation.training import TrainingEnvironment
from ..validation.frame import DEFAULT_RULES
from .tasks import TrackName, data_url, environment_for, task_ids


class HousewrightConfig(vf.TasksetConfig):
    track: TrackName = "frame"
    split: Literal["train", "test"] = "test"
    difficulty: int | None = None
    seed: int = 0
    source: str | None = None
    """A pack, a file of layout cases, or the home track's data."""


class HousewrightData(vf.TaskData):
    tools: list[dict[str, Any]] = []


class HousewrightTask(vf.Task[HousewrightData, vf.State, vf.TaskConfig]):
    """It is only an id. The environment opens the conversation, so pictures are drawn late."""


class HousewrightTaskset(vf.Taskset[HousewrightTask, HousewrightConfig]):
    def load(self) -> Iterator[HousewrightTask]:
        config = self.config
        ids = task_ids(config.track, config.split, config.difficulty, config.seed, config.source)
        for task in ids:
            yield HousewrightTask(HousewrightData(id=task, name=task), config.task)


class HousewrightEnvConfig(vf.EnvConfig):
    # The harness runs nothing in its runtime, so there is no call for a hosted one.
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())
    turns: int | None = None
    rules: str = DEFAULT_RULES
    protocol: str | None = None
    feedback: str = "detailed"
    pictures: bool = False
    workers: int | None = None
    ray: str | None = None


class HousewrightEnv(vf.Env[HousewrightEnvConfig]):
    """Environments are kept for the next episode, and with them their workers and data."""

    async def start(self) -> None:
        self._idle: list[TrainingEnvironment] = []
        self._idle.append(await to_thread(self._new))  # it fails now, before a model is paid

    async def stop(self) -> None:
        for environment in getattr(self, "_idle", ()):
            await to_thread(environment.close)

    async def run(self, task: HousewrightTask, agents: vf.Agents) -> None:
        environment = self._idle.pop() if self._idle else await to_thread(self._new)
        try:
            await self._play(environment, task, agents)
        finally:
            self._idle.append(environment)

    async def _play(
        self, environment: TrainingEnvironment, task: HousewrightTask, agents: vf.Agents
    ) -> None:
        seen, best, turns = await to_thread(environment.reset, task.data.id), 0.0, 0
        system = task.data.system_prompt or seen.system or None
        task = task.with_data(system_prompt=system, tools=list(map(asdict, seen.tools)))
        async with agents.agent.interaction(task) as interaction:
            segment = await interaction.turn(_messages(seen, []))
            while not segment.terminated:
                said = [each for each in segment.messages if each.role == "assistant"][-1]
                step = await to_thread(environment.step, message_to_wire(said))
                best, turns = max(best, step.reward), turns + 1
                if step.done:
                    break
                segment = await interaction.turn(_messages(step.observation, said.tool_calls or []))
        interaction.trace.record_reward("reward", best, 1.0)
        interaction.trace.record_metrics(
            {"passed": environment.record.outcome == "passed", "turns": turns}
        )

    def _new(self) -> TrainingEnvironment:
        config, tasks = self.config, self.taskset.config
        names = {"rules", "protocol", "feedback", "pictures", "workers", "ray"}
        frame = config.model_dump(include=names)
        return environment_for(tasks.track, tasks.split, tasks.source, config.turns, **frame)


class HousewrightHarnessConfig(vf.HarnessConfig):
    pass


class HousewrightHarness(vf.Harness[HousewrightHarnessConfig]):
    """One request a turn, from this process. Tool calls go back to the environment unanswered."""

    APPENDS_SYSTEM_PROMPT = SUPPORTS_RESUME = True
    EXECUTES_CODE = NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace,
        runtime: Any,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: HousewrightData,
    ) -> vf.ProgramResult:
        system, conversation = self.resolve_prompt(data)
        tools: Any = [{"type": "function", "function": tool} for tool in data.tools]
        messages: Any = [{"role": "system", "content": system}] if system else []
        async with AsyncOpenAI(base_url=endpoint, api_key=secret, timeout=None) as client:
            await client.chat.completions.create(
                model=ctx.model,
                messages=[*messages, *map(message_to_wire, conversation)],
                tools=tools or omit,
            )
        return vf.ProgramResult(exit_code=0, stdout="", stderr="")


def _messages(seen: Observation, calls: list[Any]) -> list[Any]:
    if seen.results:
        pairs = zip(calls, seen.results, strict=True)
        return [vf.ToolMessage(tool_call_id=call.id, content=result.text) for call, result in pairs]
    images = [{"type": "image_url", "image_url": {"url": data_url(png)}} for png in seen.images]
    parts = [*images, {"type": "text", "text": seen.prompt}]
    return [vf.UserMessage(content=parts if images else seen.prompt)]
