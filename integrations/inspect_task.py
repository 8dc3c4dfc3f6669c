"""The frame track as a task of Inspect AI: `inspect eval housewright/frame`."""

import atexit
from functools import cache, partial
from typing import Any

from anyio import to_thread
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser, ContentImage, ContentText
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver

from ..base.places import given_path
from ..evaluation.environment import Observation
from ..taskpack.frame.catalog import Catalog, chosen_tasks
from ..tracks.frame.training import frame_environment
from ..validation.frame import DEFAULT_RULES
from .tasks import data_url, frame_tasks

FIGURES = ("joint_pass", "structural_pass", "likeness", "reward")


@task
def frame(
    tasks: str | list[str] | None = None,
    split: str = "test",
    difficulty: int | None = None,
    pack: str | None = None,
    rules: str = DEFAULT_RULES,
    protocol: str | None = None,
    max_retries: int | None = None,
    feedback: str = "detailed",
    pictures: bool = False,
) -> Task:
    """`tasks` are ids or globs; by default, those of the pack or the split."""
    patterns = [tasks] if isinstance(tasks, str) else tasks
    ids = (
        chosen_tasks(Catalog(given_path(pack)), patterns, None)
        if patterns
        else frame_tasks(split, difficulty, pack=pack)
    )
    episode = {"protocol": protocol, "max_retries": max_retries, "feedback": feedback}
    return Task(
        dataset=[Sample(input=each, id=each) for each in ids],
        solver=attempts(rules=rules, pack=pack, pictures=pictures, **episode),
        scorer=verdict(),
    )


@solver
def attempts(**options: Any) -> Solver:
    new = partial(frame_environment, **options)
    keep_warm = cache(lambda: atexit.register(new().close))

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        await to_thread.run_sync(keep_warm)
        with await to_thread.run_sync(new) as environment:
            seen = await to_thread.run_sync(environment.reset, str(state.sample_id))
            state.messages = [each for each in state.messages if each.role == "system"]
            while not environment.record.finished:
                state.messages.append(_message(seen))
                state = await generate(state)
                step = await to_thread.run_sync(environment.step, state.output.completion)
                seen = step.observation
                # After each step, since one of Inspect's limits may end the sample at any time.
                state.store.set("result", _result(environment.record, seen.prompt))
        return state

    return solve


@scorer(metrics={name: [mean(), stderr()] for name in FIGURES})
def verdict() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        result = state.store.get("result") or {"value": dict.fromkeys(FIGURES, 0.0)}
        return Score(**result)

    return score


def _result(summary: Any, feedback: str) -> dict[str, Any]:
    best = summary.final_results
    figures = (
        (best.joint_pass, best.all_passed, best.likeness and best.likeness.score, best.reward)
        if best
        else (0, 0, 0, 0)
    )
    value = {name: float(figure or 0) for name, figure in zip(FIGURES, figures, strict=True)}
    return {"value": value, "explanation": feedback}


def _message(seen: Observation) -> ChatMessageUser:
    images = [ContentImage(image=data_url(png)) for png in seen.images]
    return ChatMessageUser(content=[*images, ContentText(text=seen.prompt)])
