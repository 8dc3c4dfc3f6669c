"""A track: tasks, an environment for them, and its part of the report."""

import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, ClassVar

from .batch.pool import Pool, Service
from .environment import Environment
from .record import Record
from .replies import Replies, ReplyLog
from .report.section import Section

TRACKS = f"{__package__.rpartition('.')[0]}.tracks"


class Track(ABC):
    """The class says how its episodes are stored. An instance holds one batch's tasks."""

    name: ClassVar[str]  # that of its folder in `tracks/`
    record: ClassVar[type[Record]] = Record
    replies: ClassVar[type[Replies]] = ReplyLog
    files: ClassVar[tuple[str, ...]] = ()  # all that `Environment.files` may name, as globs
    editable: ClassVar[tuple[str, ...]] = ()  # those that a user may edit, and so are kept

    tasks: dict[str, str]  # each id, with a digest of the task's content
    settings: Mapping[str, Any] = {}  # all that affects results, as JSON
    most_replies: int = 1  # in an episode
    service: Callable[[], Service] | None = None  # for heavy work; it is pickled

    @abstractmethod
    def environment(self, agent: str, pool: Pool | None) -> Environment[Any, Any]:
        """Makes one episode's environment, on any thread. The pool runs `service`, if any."""

    def task(self, task_id: str) -> Any:
        """What the environment's `reset` takes."""
        return task_id

    def upgraded(self, stored: Mapping[str, Any]) -> Mapping[str, Any]:
        """A stored batch's settings, with ours in place of any that this release no longer has."""
        return stored

    @classmethod
    def section(cls) -> Section:
        return Section(cls.record)


def track_named(name: str) -> type[Track] | None:
    """`TRACK` in `tracks/NAME/track.py`."""
    if name not in {each.name for each in pkgutil.iter_modules(import_module(TRACKS).__path__)}:
        return None
    return import_module(f"{TRACKS}.{name}.track").TRACK
