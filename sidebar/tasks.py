"""The chosen task with its views and prompt, and the chosen rules."""

import tempfile
from contextlib import suppress
from pathlib import Path

from ..base.errors import HousewrightError, RulesError
from ..base.places import cache_folder
from ..drawing.silhouette import true_scale
from ..scene import references, trust
from ..scene.preferences import preferences, preferred_path
from ..scene.properties import state
from ..taskpack.frame.catalog import Catalog
from ..taskpack.frame.task import VIEWS, Reference, Task
from ..tracks.frame.judge import Judge
from ..tracks.frame.prompt import frame_prompt
from ..tracks.frame.stored import stored_reference, stored_task
from ..validation.frame.rule_sets import rule_set
from ..validation.frame.rules import RuleSet


def catalog() -> Catalog:
    return Catalog(preferred_path("pack"))


def task_id() -> str:
    """Returns the chosen task's id without a look-up: an opened run's task may not be installed."""
    return str(state().task_id or catalog().task().id)


def task_to_judge(wanted: str) -> Task:
    """Finds a task in the catalog or the opened run. An unknown one gets no constraints."""
    with suppress(HousewrightError):
        return catalog().task(wanted)
    return _opened_task(wanted) or Task(id=wanted, style="", description="", constraints={})


def reference_to_judge(task: Task) -> Reference:
    with suppress(HousewrightError):
        return (tasks := catalog()).reference(tasks.task(task.id))
    return stored_reference(Path(state().run_folder)) if _opened_task(task.id) else Reference({})


def _opened_task(wanted: str) -> Task | None:
    with suppress(HousewrightError):
        task = stored_task(Path(state().run_folder)) if state().run_folder else None
        return task if task and task.id == wanted else None
    return None


def task_with_views(folder: Path) -> tuple[Task, dict[str, Path]]:
    """Returns the task and its views' files: written to `folder`, or those of the opened run."""
    try:
        task = (tasks := catalog()).task(state().task_id or None)
    except HousewrightError:
        if not (opened := _opened_task(state().task_id)):
            raise
        task, run = opened, Path(state().run_folder)
        files = {view: run / "images" / f"{view}.png" for view in VIEWS}
        return task, {view: file for view, file in files.items() if file.is_file()}
    return task, tasks.save_views(task, folder)


def prompt() -> tuple[str, Path | None]:
    """The prompt for a chat window, and the folder with the views to attach."""
    task, views = task_with_views(cache_folder() / "prompt")
    pngs = {view: file.read_bytes() for view, file in views.items()}
    text = frame_prompt(task, pngs, chosen_rules(), preferences().timeout)
    state().keep = False
    return text, next((file.parent for file in views.values()), None)


def place_views(centre: tuple[float, float]) -> int:
    """Places the four elevations, at their own scale, or with bases as wide as the footprint."""
    with tempfile.TemporaryDirectory() as folder:
        task, views = task_with_views(Path(folder))
        if not (sides := task.footprint):
            raise HousewrightError(
                f"{task.id} gives no footprint to scale its views by. Open a view large instead."
            )
        references.remove()
        count = 0
        for view in views.keys() & references.TURNS.keys():
            width, depth = sides if view in ("front", "back") else sides[::-1]
            if scale := true_scale(views[view], width):
                references.place(view, views[view], *scale, centre, depth)
                count += 1
    return count


def chosen_rules() -> RuleSet:
    return rule_set(rules_in_words())


def rules_in_words() -> str:
    file, rules = trust.located(state().rules)
    if trust.is_needed(state().rules):
        raise RulesError(
            f"This scene's rules are a Python file, {file}, which has not been run. "
            "If you trust it, press Allow."
        )
    species = f",species={state().species.lower()}" * (state().species != "RULES")
    return rules + species + f",snow={state().snow:g}" * bool(state().snow)


def chosen_judge() -> Judge:
    return Judge(chosen_rules(), preferred_path("validator"), preferences().timeout)
