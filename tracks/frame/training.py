"""The frame track for trainers: `reset`, `step` and a reward."""

from contextlib import ExitStack

from ...base.places import Place, given_path
from ...evaluation.training import TrainingEnvironment, shared_pool
from ...taskpack.frame.generated import GeneratedTask
from ...taskpack.frame.task import Task
from ...validation.frame import DEFAULT_RULES
from ...validation.frame.rules import RuleSet
from .remote import NONE
from .settings import Config, settings_for
from .track import FrameTrack


def frame_environment(
    *,
    rules: str | RuleSet = DEFAULT_RULES,
    protocol: str | None = None,
    max_retries: int | None = None,
    feedback: str = "detailed",
    pictures: bool = False,
    pack: Place | None = None,
    workers: int | None = None,
    ray: str | None = None,
    validator: Place | None = None,
    timeout: float | None = None,
    blender: Place | None = None,
) -> TrainingEnvironment:
    """Its `reset` takes a task, or a task's id. Close it, or use it in a `with`."""
    episode = settings_for(max_retries, protocol, feedback, pictures)
    places = given_path(pack), given_path(blender)
    track = FrameTrack(episode, Config(), NONE, rules, given_path(validator), timeout, *places)

    def find(task: Task | str | None) -> Task:
        if isinstance(task, GeneratedTask):  # it needs no pack, since it has its house
            return task
        return track.catalog.task(task.id if isinstance(task, Task) else task)

    with ExitStack() as resources:
        assert track.service
        pool = resources.enter_context(shared_pool(track.service, workers, ray))
        environment = track.environment("", pool)
        return TrainingEnvironment(environment, track.catalog.ids(), find, resources.pop_all())
