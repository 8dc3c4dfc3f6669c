"""The part of the Python API that asks agents for houses."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

from ...agents.agent import UserFunction
from ...agents.loading import load_agent
from ...base.places import Place, given_path
from ...taskpack.frame.catalog import Catalog
from ...taskpack.frame.choosing import chosen_tasks
from ...taskpack.frame.task import Task
from ...validation.frame.rule_sets import rule_set
from ...validation.frame.rules import RuleSet
from .. import run_folder
from ..batch.budget import Budget
from ..batch.entrants import entrant
from ..batch.runner import Batch, Pace, run_batch
from ..batch.tally import Tally
from ..blender.workshop import Workshop, workshop_in_process
from ..report import try_report
from . import resuming
from .batch.track import FrameTrack
from .conditions import Conditions
from .config import Config, read_config
from .episode import Episode
from .judge import Judge
from .remote.judge import ServerJudge
from .remote.server import Server, ServerCatalog, chosen_server
from .settings import settings_for
from .summary import Summary


@dataclass(frozen=True)
class Run:
    folder: Path
    summary: Summary


def list_tasks(*, style: str | None = None, pack: Place | None = None) -> list[str]:
    """The ids of the tasks in `pack`, else of the installed ones, else of the starter tasks."""
    return Catalog(given_path(pack)).ids(style)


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
    rules: str | RuleSet = "dreamhouse",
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
    given = read_config(Path(config).expanduser()) if config else Config()
    remote = _server(server, given, rules, validator, pack)
    catalog = ServerCatalog(remote) if remote else Catalog(given_path(pack))
    chosen = catalog.task(task or given.task_id)
    timeout = given.blender_timeout if timeout is None else timeout
    program, collection = (
        given_path(blender or given.blender_path),
        given.collection_name or chosen.id,
    )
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
        if not remote:
            _warm_up(judge, catalog, chosen)
        workshop.check()
        judge.check()
        conditions = Conditions(settings, rules, given_path(validator), timeout)
        digest = conditions.digest(who.name, who.identity, catalog.digest(chosen.id))
        settings = replace(settings, conditions=digest)
        if isinstance(judge, ServerJudge):
            settings = judge.in_session(settings, chosen.id)
        if wanted := given_path(output_dir or given.output_dir):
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
    output_dir: Place,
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
    config: Place | None = None,
    rules: str | RuleSet = "dreamhouse",
    validator: Place | None = None,
    timeout: float | None = None,
    pack: Place | None = None,
    blender: Place | None = None,
    server: str | None = None,
) -> Batch:
    """Every agent on every task, `samples` times, and a report. The same call resumes.

    `tasks` are ids or globs. `prices` are by agent, for a million input and output tokens.
    """
    entrants = map(entrant, [agents] if isinstance(agents, str) or callable(agents) else agents)
    given = read_config(Path(config).expanduser()) if config else Config()
    timeout = given.blender_timeout if timeout is None else timeout
    remote = _server(server, given, rules, validator, pack)
    catalog = ServerCatalog(remote) if remote else Catalog(given_path(pack))
    program = given_path(blender or given.blender_path)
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
        conditions = Conditions(settings, rules, given_path(validator), timeout)
        track = FrameTrack(catalog, chosen, settings, conditions, program)
        folder = Path(output_dir).expanduser().absolute()
        return run_batch(folder, track, list(entrants), samples, pace, progress)


def _warm_up(judge: Judge, catalog: Catalog, task: Task) -> None:
    """Work for later, done now because a command's Blender is still loading."""
    judge.expect(task, catalog.views(task))
    import_module(".report.writing", __package__)


def _server(
    url: str | None, given: Config, rules: object, validator: object, pack: object
) -> Server | None:
    local = {"rules": rules != "dreamhouse", "validator": validator, "pack": pack}
    return chosen_server(url, given.server_url, **local)


def _judge(
    server: Server | None,
    rules: str | RuleSet,
    validator: Place | None,
    timeout: float | None,
    program: Path | None,
) -> Judge:
    if server:
        return ServerJudge(server)
    return Judge(rule_set(rules), given_path(validator), timeout, program)
