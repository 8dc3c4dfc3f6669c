"""The Python API: what the commands do, as functions. All that is public is in `__all__`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from .agents.agent import UserFunction
from .agents.loading import load_agent
from .base.errors import HousewrightError
from .harness import run_folder
from .harness.batch.budget import Budget
from .harness.batch.entrants import entrant
from .harness.batch.runner import Batch, Pace, run_batch
from .harness.batch.tally import Tally
from .harness.blender.workshop import Workshop, workshop_in_process
from .harness.frame import resuming
from .harness.frame.batch.track import FrameTrack
from .harness.frame.conditions import Conditions
from .harness.frame.config import Config, read_config
from .harness.frame.episode import Episode
from .harness.frame.judge import Judge
from .harness.frame.remote.judge import ServerJudge
from .harness.frame.remote.server import Server, ServerCatalog, chosen_server
from .harness.frame.settings import settings_for
from .harness.frame.sources import FrameReader, save_submission
from .harness.frame.stored.comparison import Comparison, compare_runs
from .harness.frame.stored.rescoring import Rescoring, rescore_runs
from .harness.frame.summary import Summary
from .harness.home.running import home_environment, home_run, home_score
from .harness.layout.running import LayoutRun, get_test_cases, layout_run, layout_score
from .harness.report import try_report, write_report
from .taskpack.frame.catalog import Catalog, task_and_views
from .taskpack.frame.choosing import chosen_tasks
from .taskpack.frame.task import Task
from .taskpack.layout.case import LayoutCase
from .validation.frame.own_checks import Member
from .validation.frame.rule_sets import rule_set
from .validation.frame.rules import RuleSet
from .validation.frame.verdict import Finding, Verdict
from .validation.layout.score import PlanScore

__all__ = [
    "Batch",
    "Comparison",
    "Finding",
    "HousewrightError",
    "LayoutCase",
    "LayoutRun",
    "Member",
    "PlanScore",
    "Rescoring",
    "RuleSet",
    "Run",
    "Summary",
    "Tally",
    "Task",
    "Verdict",
    "batch",
    "compare",
    "export",
    "get_task",
    "get_test_cases",
    "home_environment",
    "home_run",
    "home_score",
    "layout_run",
    "layout_score",
    "list_tasks",
    "report",
    "rescore",
    "rule_set",
    "run",
    "validate",
]

_Place = str | PathLike[str]


@dataclass(frozen=True)
class Run:
    folder: Path
    summary: Summary


def list_tasks(*, style: str | None = None, pack: _Place | None = None) -> list[str]:
    """The ids of the tasks in `pack`, else of the installed ones, else of the starter tasks."""
    return Catalog(_path(pack)).ids(style)


def get_task(task: str | None = None, *, pack: _Place | None = None) -> Task:
    """The task with this id, or the default one."""
    return Catalog(_path(pack)).task(task)


def run(
    agent: str | UserFunction | type,
    task: str | None = None,
    *,
    output_dir: _Place | None = None,
    max_retries: int | None = None,
    protocol: str | None = None,
    feedback: str = "detailed",
    pictures: bool = False,
    config: _Place | None = None,
    rules: str | RuleSet = "dreamhouse",
    validator: _Place | None = None,
    timeout: float | None = None,
    in_process: bool = False,
    pack: _Place | None = None,
    blender: _Place | None = None,
    server: str | None = None,
) -> Run:
    """One episode. `agent` is an `--agent` string, or your own function or backend class.

    The same call resumes one that was cut short in `output_dir`. An argument comes before the
    same setting in the `config` file.
    """
    given = read_config(Path(config).expanduser()) if config else Config()
    remote = _server(server, given, rules, validator, pack)
    catalog = ServerCatalog(remote) if remote else Catalog(_path(pack))
    chosen = catalog.task(task or given.task_id)
    timeout = given.blender_timeout if timeout is None else timeout
    program, collection = _path(blender or given.blender_path), given.collection_name or chosen.id
    who, ask = entrant(agent), load_agent(agent)
    with (
        _judge(remote, rules, validator, timeout, program) as judge,
        workshop_in_process(collection, timeout)
        if in_process
        else Workshop(collection, timeout, program) as workshop,
    ):
        settings = settings_for(
            who.name,
            judge,
            max_retries=max_retries,
            protocol=protocol,
            feedback=feedback,
            pictures=pictures,
            config=given if config else None,
        )
        workshop.check()
        judge.check()
        conditions = Conditions(settings, rules, _path(validator), timeout)
        digest = conditions.digest(who.name, who.identity, catalog.digest(chosen.id))
        settings = replace(settings, conditions=digest)
        if isinstance(judge, ServerJudge):
            settings = judge.in_session(settings, chosen.id)
        if wanted := _path(output_dir or given.output_dir):
            folder = resuming.claim(wanted, settings)
        else:
            folder = run_folder.claim_new(chosen.id)
        with resuming.resumable(folder):
            try:
                return Run(folder, Episode(chosen, catalog, workshop, folder, settings).run(ask))
            finally:
                try_report(folder)


def batch(
    agents: str | UserFunction | Sequence[str | UserFunction],
    tasks: str | Sequence[str] = "*",
    *,
    output_dir: _Place,
    limit: int | None = None,
    samples: int = 1,
    jobs: int | None = None,
    workers: int | None = None,
    ray: str | None = None,
    prices: Mapping[str, Sequence[float]] | None = None,
    token_budget: int | None = None,
    cost_budget: float | None = None,
    progress: Callable[[Tally], object] | None = None,
    max_retries: int | None = None,
    protocol: str | None = None,
    feedback: str = "detailed",
    pictures: bool = False,
    config: _Place | None = None,
    rules: str | RuleSet = "dreamhouse",
    validator: _Place | None = None,
    timeout: float | None = None,
    pack: _Place | None = None,
    blender: _Place | None = None,
    server: str | None = None,
) -> Batch:
    """Every agent on every task, `samples` times, and a report. The same call resumes.

    `tasks` are ids or globs. `prices` are by agent, for a million input and output tokens.
    """
    entrants = map(entrant, [agents] if isinstance(agents, str) or callable(agents) else agents)
    given = read_config(Path(config).expanduser()) if config else Config()
    timeout = given.blender_timeout if timeout is None else timeout
    remote = _server(server, given, rules, validator, pack)
    catalog = ServerCatalog(remote) if remote else Catalog(_path(pack))
    program = _path(blender or given.blender_path)
    chosen = chosen_tasks(catalog, [tasks] if isinstance(tasks, str) else tasks, limit)
    pace = Pace(jobs, workers, ray, Budget(token_budget, cost_budget), prices or {})
    # Only the judges in the pool call a validator, so this one starts no Blender.
    with _judge(remote, rules, validator, timeout, program) as judge:
        settings = settings_for(
            "",
            judge,
            max_retries=max_retries,
            protocol=protocol,
            feedback=feedback,
            pictures=pictures,
            config=given if config else None,
        )
        conditions = Conditions(settings, rules, _path(validator), timeout)
        track = FrameTrack(catalog, chosen, settings, conditions, program)
        folder = Path(output_dir).expanduser().absolute()
        return run_batch(folder, track, list(entrants), samples, pace, progress)


def validate(
    file: _Place,
    *,
    rules: str | RuleSet = "dreamhouse",
    validator: _Place | None = None,
    task: str | None = None,
    timeout: float | None = None,
    pack: _Place | None = None,
    blender: _Place | None = None,
) -> Verdict:
    """Judges a script (.py), a scene (.blend) or a submission (.json)."""
    chosen, views = task_and_views(task, _path(pack))
    with (
        Judge(rule_set(rules), _path(validator), timeout, _path(blender)) as judge,
        FrameReader(chosen.id if chosen else None, timeout, _path(blender)) as reader,
    ):
        return judge.verdict(reader.read(Path(file)), chosen, views=views)


def compare(
    folder: _Place,
    first: str | RuleSet = "dreamhouse",
    second: str | RuleSet = "official",
    *,
    validator: _Place | None = None,
    timeout: float | None = None,
    blender: _Place | None = None,
) -> Comparison:
    """Judges every attempt under a folder of runs by two rule sets."""
    options = _path(validator), timeout, _path(blender)
    with Judge(rule_set(first), *options) as one, Judge(rule_set(second), *options) as other:
        return compare_runs(Path(folder).expanduser(), one, other)


def report(
    folder: _Place, *, rules: str | RuleSet | None = None, embed_mb: float | None = None
) -> Path:
    """Writes the report on a folder of runs, by their own verdicts or those of `rescore`."""
    return write_report(Path(folder).expanduser(), rule_set(rules) if rules else None, embed_mb)


def rescore(
    folder: _Place,
    rules: str | RuleSet = "dreamhouse",
    *,
    validator: _Place | None = None,
    timeout: float | None = None,
    blender: _Place | None = None,
    progress: Callable[[list[Path]], Iterable[Path]] = iter,
) -> Rescoring:
    """Judges the stored houses by other rules, and reports. `progress` may be `tqdm`."""
    top = Path(folder).expanduser()
    with Judge(rule_set(rules), _path(validator), timeout, _path(blender)) as judge:
        rescoring = rescore_runs(top, judge, progress)
    rescoring.report = try_report(top, judge.rules)
    return rescoring


def export(
    file: _Place,
    output: _Place,
    *,
    task: str | None = None,
    timeout: float | None = None,
    pack: _Place | None = None,
    blender: _Place | None = None,
) -> int:
    """Writes the members of a script or scene as a submission, and returns how many there are."""
    with FrameReader(
        get_task(task, pack=pack).id if task else None, timeout, _path(blender)
    ) as reader:
        frame = reader.read(Path(file))
    save_submission(frame, Path(output))
    return len(frame)


def _server(
    url: str | None, given: Config, rules: object, validator: object, pack: object
) -> Server | None:
    local = {"rules": rules != "dreamhouse", "validator": validator, "pack": pack}
    return chosen_server(url, given.server_url, **local)


def _judge(
    server: Server | None,
    rules: str | RuleSet,
    validator: _Place | None,
    timeout: float | None,
    program: Path | None,
) -> Judge:
    if server:
        return ServerJudge(server)
    return Judge(rule_set(rules), _path(validator), timeout, program)


def _path(place: _Place | None) -> Path | None:
    return Path(place).expanduser() if place else None
