"""The frame track's part of the Python API."""

import importlib.util
import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from ...agents.agent import UserFunction
from ...agents.loading import named_agents
from ...base.errors import HousewrightError
from ...base.files import not_ours
from ...base.places import Place, cache_folder, given_path
from ...base.processes import finish
from ...drawing.views import draw_views, is_ours
from ...evaluation.batch.backlog import Tally
from ...evaluation.batch.budget import Budget
from ...evaluation.batch.runner import Batch, BatchOptions, run_batch
from ...evaluation.episode import Episode
from ...evaluation.folders import LOCK, claim_run, locked, new_folder
from ...evaluation.report.formats import require_replaceable
from ...evaluation.report.writing import try_report, write_report
from ...sandbox.sandbox import Sandbox
from ...taskpack.frame.catalog import Catalog, chosen_tasks, save_views, task_and_reference
from ...taskpack.frame.task import VIEWS, Task
from ...validation.frame import DEFAULT_RULES
from ...validation.frame.rule_sets import is_superseded, rule_set
from ...validation.frame.rules import RuleSet
from ...validation.frame.verdict import Verdict
from .agents import agents_for
from .comparison import Comparison, compare_runs
from .judge import Judge
from .pictures import as_built
from .predictions import read_predictions, replaying, write_prompts
from .remote import NONE
from .report import FrameSection
from .rescoring import Rescoring, file_name, rescore_runs
from .settings import Config, Settings, read_config, settings_for
from .sources import FrameReader, save_cut_list, save_submission
from .stored import frames_under
from .summary import Summary
from .track import FrameTrack, digest_of


@dataclass(frozen=True)
class Run:
    folder: Path
    summary: Summary


def list_tasks(
    *, style: str | None = None, split: str | None = None, pack: Place | None = None
) -> list[str]:
    """The ids of the tasks in `pack`, else of the installed ones, else of the starter tasks.

    With `split="test"`, those of the fixed test set.
    """
    return Catalog(given_path(pack)).ids(style, split)


def get_task(task: str | None = None, *, pack: Place | None = None) -> Task:
    """The task with this id, or the default one."""
    return Catalog(given_path(pack)).task(task)


def run(
    agent: str | UserFunction | type,
    task: str | None = None,
    *,
    output_dir: Place | None = None,
    max_retries: int | None = None,
    protocol: str | None = None,
    feedback: str = "detailed",
    pictures: bool = False,
    config: Place | None = None,
    rules: str | RuleSet = DEFAULT_RULES,
    validator: Place | None = None,
    timeout: float | None = None,
    in_process: bool = False,
    pack: Place | None = None,
    blender: Place | None = None,
    server: str | None = None,
) -> Run:
    """One episode. `agent` is an `--agent` string, or your own function or backend class.

    The same call resumes one that was cut short in `output_dir`. An argument comes before the
    same setting in the `config` file.
    """
    given = read_config(Path(config).expanduser()) if config else None
    episode = settings_for(max_retries, protocol, feedback, pictures, given)
    given, places = given or Config(), (given_path(pack), given_path(blender))
    track = FrameTrack(episode, given, server, rules, given_path(validator), timeout, *places)
    chosen, (who,) = (
        track.catalog.task(task or given.task_id),
        named_agents(agent, agents_for(given_path(pack))),
    )
    ask, sandbox = who.load()(), _sandbox_in_process(track.timeout) if in_process else None
    with track.environment(who.name, None, sandbox) as environment:
        opening, task_digest = environment.reset(chosen), track.catalog.digest(chosen.id)
        import_module("bs4")  # for the report; a command's Blender is still loading
        finish(environment.checking())
        summary = environment.record
        summary.agent = who.name
        summary.conditions = digest_of([track.settings, who.name, who.identity, task_digest])
        folder = given_path(output_dir or given.output_dir) or new_folder(chosen.id)
        with _resumable(folder := folder.absolute(), summary):
            try:
                Episode(FrameTrack, environment, opening, who.name, folder).run(ask)
            finally:
                try_report(folder)
        return Run(folder, environment.record)


def batch(
    agents: str | UserFunction | Sequence[str | UserFunction],
    tasks: str | Sequence[str] = "*",
    *,
    output_dir: Place,
    limit: int | None = None,
    samples: int = 1,
    jobs: int | None = None,
    workers: int | None = None,
    ray: str | None = None,
    prices: Mapping[str, Sequence[float]] | None = None,
    token_budget: int | None = None,
    cost_budget: float | None = None,
    same_model: bool | None = None,
    progress: Callable[[Tally], object] | None = None,
    max_retries: int | None = None,
    protocol: str | None = None,
    feedback: str = "detailed",
    pictures: bool = False,
    config: Place | None = None,
    rules: str | RuleSet = DEFAULT_RULES,
    validator: Place | None = None,
    timeout: float | None = None,
    pack: Place | None = None,
    blender: Place | None = None,
    server: str | None = None,
) -> Batch:
    """Every agent on every task, `samples` times, and a report. The same call resumes.

    `tasks` are ids or globs. `prices` are by agent, for a million input and output tokens.
    """
    named = named_agents(agents, agents_for(given_path(pack)))
    given = read_config(Path(config).expanduser()) if config else None
    episode = settings_for(max_retries, protocol, feedback, pictures, given)
    given, places = given or Config(), (given_path(pack), given_path(blender))
    track = FrameTrack(episode, given, server, rules, given_path(validator), timeout, *places)
    chosen = chosen_tasks(track.catalog, [tasks] if isinstance(tasks, str) else tasks, limit)
    track.tasks = {task: track.catalog.digest(task) for task in chosen}
    budget = Budget(token_budget, cost_budget)
    options = BatchOptions(samples, jobs, workers, ray, budget, prices, same_model, progress)
    return run_batch(Path(output_dir).expanduser().absolute(), track, named, options)


def prompts(
    output_dir: Place,
    tasks: str | Sequence[str] = "*",
    *,
    rules: str | RuleSet = DEFAULT_RULES,
    pack: Place | None = None,
) -> Path:
    """Writes the tasks' prompts and views, to be answered elsewhere. Returns `prompts.jsonl`."""
    catalog = Catalog(given_path(pack))
    chosen = chosen_tasks(catalog, [tasks] if isinstance(tasks, str) else tasks, None)
    return write_prompts(Path(output_dir).expanduser(), catalog, chosen, rule_set(rules))


def score(
    predictions: Place,
    tasks: str | Sequence[str] | None = None,
    *,
    output_dir: Place,
    workers: int | None = None,
    progress: Callable[[Tally], object] | None = None,
    rules: str | RuleSet = DEFAULT_RULES,
    validator: Place | None = None,
    timeout: float | None = None,
    pack: Place | None = None,
    blender: Place | None = None,
) -> Batch:
    """Judges replies made elsewhere, as a batch of one attempt each.

    `tasks` are those in the file unless given. A task that a model has no reply to fails.
    """
    episode, places = Settings(1, "atomic"), (given_path(pack), given_path(blender))
    track = FrameTrack(episode, Config(), NONE, rules, given_path(validator), timeout, *places)
    replies = read_predictions(Path(predictions).expanduser(), track.catalog)
    chosen = [task for own in replies.values() for task in own]
    if tasks:
        chosen = chosen_tasks(track.catalog, [tasks] if isinstance(tasks, str) else tasks, None)
    track.tasks = {task: track.catalog.digest(task) for task in dict.fromkeys(chosen)}
    options = BatchOptions(workers=workers, progress=progress)
    return run_batch(Path(output_dir).expanduser().absolute(), track, replaying(replies), options)


def validate(
    file: Place,
    *,
    rules: str | RuleSet = DEFAULT_RULES,
    validator: Place | None = None,
    task: str | None = None,
    timeout: float | None = None,
    pack: Place | None = None,
    blender: Place | None = None,
) -> Verdict:
    """Judges a script (.py), a scene (.blend) or a submission (.json)."""
    chosen, reference = task_and_reference(task, given_path(pack))
    with (
        Judge(rule_set(rules), given_path(validator), timeout, given_path(blender)) as judge,
        FrameReader(chosen.id if chosen else None, timeout, given_path(blender)) as reader,
    ):
        return judge.verdict(reader.read(Path(file)), chosen, reference=reference)


def render(
    file: Place,
    output_dir: Place,
    *,
    rules: str | RuleSet = DEFAULT_RULES,
    validator: Place | None = None,
    task: str | None = None,
    timeout: float | None = None,
    pack: Place | None = None,
    blender: Place | None = None,
) -> dict[str, Path]:
    """Draws the five views of a script, scene or submission, with its failing members in red."""
    folder = Path(output_dir).expanduser()
    for path in (folder / f"{view}.png" for view in VIEWS):
        if os.path.lexists(path) and (path.is_symlink() or not is_ours(path)):
            raise not_ours(path, "choose another folder")
    chosen = Catalog(given_path(pack)).task(task) if task else None
    with (
        Judge(rule_set(rules), given_path(validator), timeout, given_path(blender)) as judge,
        FrameReader(chosen.id if chosen else None, timeout, given_path(blender)) as reader,
    ):
        failing = judge.verdict(frame := reader.read(Path(file)), chosen).failing_members
    return save_views(draw_views(as_built(frame), failing), folder)


def compare(
    folder: Place,
    first: str | RuleSet = DEFAULT_RULES,
    second: str | RuleSet = "official",
    *,
    validator: Place | None = None,
    timeout: float | None = None,
    blender: Place | None = None,
) -> Comparison:
    """Judges every attempt under a folder of runs by two rule sets."""
    options = given_path(validator), timeout, given_path(blender)
    with Judge(rule_set(first), *options) as one, Judge(rule_set(second), *options) as other:
        return compare_runs(Path(folder).expanduser(), one, other)


def report(
    folder: Place,
    *,
    rules: str | RuleSet | None = None,
    embed_mb: float | None = None,
    names: Mapping[str, str] | None = None,
) -> Path:
    """Writes the report on a folder of runs, by their own verdicts or those of `rescore`.

    `names` gives agents the names to show.
    """
    top = Path(folder).expanduser()
    if rules:
        return _rescored_report(top, rule_set(rules), embed_mb=embed_mb, names=names)
    return write_report(top, embed_mb=embed_mb, names=names)


def rescore(
    folder: Place,
    rules: str | RuleSet = DEFAULT_RULES,
    *,
    validator: Place | None = None,
    timeout: float | None = None,
    blender: Place | None = None,
    progress: Callable[[list[Path]], Iterable[Path]] = iter,
) -> Rescoring:
    """Judges the stored houses by other rules, and reports. `progress` may be `tqdm`."""
    top = Path(folder).expanduser()
    with Judge(rule_set(rules), given_path(validator), timeout, given_path(blender)) as judge:
        rescoring = rescore_runs(top, judge, progress)
    rescoring.report = try_report(top, partial(_rescored_report, rules=judge.rules))
    return rescoring


def export(
    file: Place,
    output: Place,
    *,
    imperial: bool = False,
    task: str | None = None,
    timeout: float | None = None,
    pack: Place | None = None,
    blender: Place | None = None,
) -> int:
    """Writes the members as a submission, or to a .csv as a cut list. Returns their number."""
    with FrameReader(
        Catalog(given_path(pack)).task(task).id if task else None, timeout, given_path(blender)
    ) as reader:
        frame = reader.read(Path(file))
    if Path(output).suffix.lower() == ".csv":
        save_cut_list(frame, Path(output), imperial)
    else:
        save_submission(frame, Path(output))
    return len(frame)


def _rescored_report(top: Path, rules: RuleSet, **options: Any) -> Path:
    frames_under(top)
    return write_report(
        top, {"frame": FrameSection(rules)}, stem=f"report-{file_name(rules)}", **options
    )


def _sandbox_in_process(timeout: float) -> Sandbox:
    """In this process's own Blender, which is loaded if need be."""
    if not (was_loaded := "bpy" in sys.modules):
        if not importlib.util.find_spec("bpy"):
            raise HousewrightError(
                "Running in process needs the bpy wheel, on Python 3.11 or 3.13. Leave it out."
            )
        # The wheel would otherwise share the user's own Blender profile.
        os.environ["BLENDER_USER_RESOURCES"] = str(cache_folder() / "profile")
    from ...scene.sandbox import SceneSandbox

    return SceneSandbox(None, timeout, is_users=was_loaded)


@contextmanager
def _resumable(folder: Path, new: Summary) -> Iterator[None]:
    """Takes a folder that holds no run, or this very run unfinished."""
    require_replaceable(folder)
    if (old := Summary.find(folder)) and not old.finished and _is_same_run(old, new):
        logging.getLogger("housewright").info("%s holds this run, unfinished.", folder)
    else:
        claim_run(folder, FrameTrack.files)
    way_on = f"Every reply is saved: the same command with --output-dir {folder} goes on."
    with locked(folder, "A run is still at work"):
        try:
            yield
        except (KeyboardInterrupt, HousewrightError) as stop:
            has_replies = any(folder.glob("attempts/*/reply.json"))
            if isinstance(stop, KeyboardInterrupt):
                stop.add_note(way_on if has_replies else f"Run folder: {folder}")
            elif has_replies:
                stop.args = (f"{stop}\n{way_on}",)
            raise
    with suppress(OSError):
        (folder / LOCK).unlink()  # the run is over, so nobody can take it up again


def _is_same_run(old: Summary, new: Summary) -> bool:
    """The digest of its conditions holds the rules, so after an upgrade the rest is compared."""
    if not is_superseded(old.rules, old.rules_version):
        return old.conditions == new.conditions
    names = {"task_id", "agent", "protocol", "max_retries"}
    is_alike = old.model_dump(include=names) == new.model_dump(include=names)
    return is_alike and all(
        old.settings.get(k) == v for k, v in new.settings.items() if k not in ("timeout", "views")
    )
