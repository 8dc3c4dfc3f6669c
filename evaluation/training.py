"""An environment as a trainer gets it: tasks by id, replies as text, and no run folder."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any, Self

from ..agents.agent import Reply
from ..agents.models.dialect import tool_call
from ..base.errors import HousewrightError
from .batch.pool import Pool, Service
from .batch.runner import BatchOptions, new_pool, require_valid_counts
from .environment import Environment, Observation, Step
from .record import Record

Message = Mapping[str, Any]  # an assistant's, in OpenAI's chat format


class TrainingEnvironment:
    """One episode at a time. For several at once, make one for each thread."""

    def __init__(
        self,
        environment: Environment[Any, Any],
        tasks: list[str],
        find: Callable[[Any], Any],
        resources: ExitStack | None = None,
    ) -> None:
        """`find` gives the task for what `reset` is given."""
        self.tasks, self._environment, self._find = tasks, environment, find
        self._resources = resources or ExitStack()
        self._resources.enter_context(environment)
        self._is_playing = self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def record(self) -> Record:
        """Of the episode so far, as `summary.json` would have it."""
        return self._environment.record

    def reset(self, task: Any = None) -> Observation:
        if self._is_closed:
            raise HousewrightError("This environment is closed. Make a new one.")
        self._is_playing = False
        observation = self._environment.reset(self._find(task))
        self._is_playing = True
        return observation

    def step(self, reply: str | Message) -> Step:
        """No reply makes it raise; a fault of the machine's does, and ends the episode."""
        if not self._is_playing:
            raise HousewrightError("No episode is under way. Call reset(task) first.")
        read, self._is_playing = reply_from(reply), False
        step = self._environment.step(read)
        self._is_playing, self.record.finished = not step.done, step.done
        return step

    def close(self) -> None:
        self._is_playing, self._is_closed = False, True
        self._resources.close()


def reply_from(reply: str | Message) -> Reply:
    if isinstance(reply, str):
        return Reply(reply)
    if not isinstance(reply, Mapping):
        raise HousewrightError(
            f"The reply is {type(reply).__name__}. Give the model's text, or its message as a dict."
        )
    content = reply.get("content") or ""
    text = content if isinstance(content, str) else "".join(p.get("text", "") for p in content)
    calls = [
        tool_call(call.get("id"), function.get("name"), function.get("arguments"))
        for call in reply.get("tool_calls") or ()
        for function in [call.get("function", call)]
    ]
    return Reply(text, calls=calls)


_pools: dict[str, Pool] = {}
_users: Counter[str] = Counter()
_lock = threading.Lock()


@contextmanager
def shared_pool(
    service: Callable[[], Service], workers: int | None, ray: str | None
) -> Iterator[Pool]:
    """Environments with the same settings share their workers, which end with the last of them."""
    require_valid_counts(options := BatchOptions(workers=workers, ray=ray))
    key = repr((service, workers, ray))
    with _lock:
        if key not in _pools:
            with ExitStack() as undoing:
                undoing.callback((pool := new_pool(service, options)).close)
                pool.check()
                undoing.pop_all()
            _pools[key] = pool
        _users[key] += 1
    try:
        yield _pools[key]
    finally:
        with _lock:
            _users[key] -= 1
            if not _users[key]:
                del _users[key]
                _pools.pop(key).close()
