"""A reward function, and the rows of a dataset, as TRL's GRPO trainer takes them."""

import io
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self

from PIL import Image

from ..base.errors import HousewrightError
from ..base.places import Place, given_path
from ..evaluation.batch.pool import usable_cores
from ..evaluation.training import Message
from ..taskpack.frame.catalog import Catalog
from ..tracks.frame.prompt import whole_house_prompt
from ..tracks.frame.training import frame_environment
from ..validation.frame import DEFAULT_RULES
from ..validation.frame.rule_sets import rule_set
from .tasks import frame_tasks


def frame_rows(
    count: int = 1000,
    split: str = "train",
    difficulty: int | None = None,
    seed: int = 0,
    rules: str = DEFAULT_RULES,
    pack: Place | None = None,
) -> Iterator[dict[str, Any]]:
    """Each has `task_id`, `prompt` as a conversation, and `images`."""
    catalog, chosen = Catalog(given_path(pack)), rule_set(rules)
    for task in map(catalog.task, frame_tasks(split, difficulty, seed, pack, count)):
        views = catalog.views(task)
        yield {
            "task_id": task.id,
            "prompt": [{"role": "user", "content": whole_house_prompt(task, views, chosen)}],
            "images": [Image.open(io.BytesIO(png)).convert("RGB") for png in views.values()],
        }


class FrameReward:
    """Judges each completion as one attempt at its row's `task_id`, on warm workers."""

    def __init__(self, **options: Any) -> None:
        """`options` are those of `frame_environment`."""
        self.__name__ = "frame_reward"  # the trainer logs it under this
        self._options: dict[str, Any] = options | {"protocol": "atomic", "max_retries": 1}
        self._keeping_warm = frame_environment(**self._options)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __call__(
        self,
        completions: Sequence[str | Sequence[Message]],
        task_id: Sequence[str] | None = None,
        **_: Any,
    ) -> list[float]:
        if task_id is None or len(task_id) != len(completions):
            raise HousewrightError("Give each row of the dataset a task_id, as frame_rows does.")
        with ThreadPoolExecutor(self._options.get("workers") or 2 * usable_cores()) as threads:
            return list(threads.map(self._reward, task_id, completions))

    def close(self) -> None:
        self._keeping_warm.close()

    def _reward(self, task: str, completion: str | Sequence[Message]) -> float:
        with frame_environment(**self._options) as environment:
            environment.reset(task)
            reply = completion if isinstance(completion, str) else completion[-1]
            return environment.step(reply).reward
