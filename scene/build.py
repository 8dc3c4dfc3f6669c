"""One job, start to finish, in this process's Blender. It empties the scene first."""

import platform
import time
import traceback
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path

import bpy

from ..base.errors import FrameError
from ..sandbox.confinement.access import access_for
from ..sandbox.confinement.audit import guarded
from ..sandbox.job import NOT_WRITTEN, Build, Job
from . import stage
from .export import export_frame, is_default_cube
from .script import fast_path
from .script.execution import InternalFault, ScriptError, execute, parse
from .script.interception import guarded_blender
from .script.staleness import StaleRead

# A script that would see a stale value is run again with one more of Blender's own calls; after
# so many tries, or this share of its time, with all of them.
FAST_TRIES = 8
FAST_SHARE = 0.05
BLENDERS_FILES = (*map(bpy.utils.resource_path, ("LOCAL", "SYSTEM")), *bpy.__path__)


def build(job: Job) -> Build:
    try:
        result = _read_blend(job) if job.script is None else _run_script(job, job.script)
    except ScriptError as error:
        result = Build(failure="blender_error", error=str(error), line=error.line)
    except FrameError as error:
        result = Build(failure="submit_failed", error=str(error))
    except (Exception, InternalFault):
        result = Build(failure="harness_error", error=traceback.format_exc())
    if result.frame is not None and not len(result.frame):
        advice = f"Link mesh objects into the collection {job.collection!r}."
        result = Build(
            failure="export_empty",
            error=" ".join(["There are no members.", *result.frame.warnings, advice]),
        )
    return result


def versions() -> dict[str, str]:
    return {"blender": bpy.app.version_string, "blender_python": platform.python_version()}


def _run_script(job: Job, script: str) -> Build:
    """Runs a script, and retries in the start-up scene, whose objects many scripts expect."""
    try:
        return _try_script(job, script, start_up=False)
    except ScriptError as error:
        if job.base or not error.missed_something:
            raise
        output = job.output.read_bytes()
        with suppress(ScriptError):
            return _try_script(job, script, start_up=True)
        job.output.write_bytes(output)
        raise


def _try_script(job: Job, script: str, start_up: bool) -> Build:
    stock_calls: list[int] = []
    deadline = time.monotonic() + FAST_SHARE * job.timeout
    is_fast = job.fast_operators and fast_path.suits(script)
    while True:
        stop: list[type[BaseException]] = []
        fast = fast_path.FastPath(stock_calls, stop) if is_fast else None
        try:
            return _build_house(job, script, start_up, fast, stop)
        except (ScriptError, StaleRead):
            if not (fast and fast.staleness.noticed):
                raise
        owed = fast.staleness.owed
        stock_calls.append(owed or 0)
        is_fast = bool(owed) and len(stock_calls) < FAST_TRIES and time.monotonic() < deadline


def _build_house(
    job: Job,
    script: str,
    start_up: bool,
    fast: fast_path.FastPath | None,
    stop: list[type[BaseException]],
) -> Build:
    tree = parse(script)
    warnings = ["It raised in an empty scene, and was run in Blender's start-up scene."] * start_up
    with guarded_blender(fast, warnings, start_up):
        stage.set_up(Path(job.base) if job.base else None)
        if start_up:
            stage.add_start_up_objects()
        with fast.in_place() if fast else nullcontext():
            helpers = execute(tree, job, stop, warnings, _guards(job))
        if fast and not all(map(fast_path.suits, helpers)):
            fast.staleness.start_again(0)
        stage.leave_edit_mode()
        stage.remove_start_up_objects()
        stage.link_task_collections(job.collection)
        for made in stage.all_data():
            made[stage.TAG] = job.collection
        try:
            if not (job.in_worker and stage.save_everything(job.blend)):
                stage.save_house(job.blend, bpy.context.scene)
        except OSError:  # Blender does not say whether the disk is full or the file too large
            return Build(failure="harness_error", error=NOT_WRITTEN)
        return Build(export_frame(bpy.context.scene.objects, job.collection, warnings))


def _guards(job: Job) -> AbstractContextManager[None]:
    """Returns Python's guards, if needed. In their own Blender, a user's script reads freely."""
    if job.confined:
        return nullcontext()
    is_free = job.file and not job.in_worker
    return guarded(job.work, None if is_free else access_for(job, BLENDERS_FILES).allows)


def _read_blend(job: Job) -> Build:
    try:
        bpy.ops.wm.open_mainfile(filepath=str(job.base), load_ui=False, use_scripts=False)
    except RuntimeError as error:
        cause = str(error).strip().removeprefix("Error: ")
        raise ScriptError(
            f"Blender cannot open it ({cause}). Save it again as a .blend.", None
        ) from None
    stage.link_task_collections(job.task_id)
    objects = [each for each in bpy.context.scene.objects if not is_default_cube(each)]
    return Build(export_frame(objects, job.task_id))
