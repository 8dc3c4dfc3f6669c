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
from ...validation.frame import DEFAULT_RULES
from ...validation.frame.rule_sets import rule_set
from ...validation.frame.rules import RuleSet
from .. import run_folder
from ..batch.budget import Budget
from ..batch.entrants import at_known_addresses, entrant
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
from .remote.server import ServerCatalog, chosen_server
from .settings import Settings, settings_for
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
    setup = _Setup(config, server, rules, validator, timeout, pack, blender)
    given, catalog = setup.config, setup.catalog
    chosen = catalog.task(task or given.task_id)
    collection = given.collection_name or chosen.id
    who, ask = entrant(agent), load_agent(agent)
    with (
        setup.judge() as judge,
        workshop_in_process(collection, setup.timeout)
        if in_process
        else Workshop(collection, setup.timeout, setup.program) as workshop,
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
        # Work for later, done now because a command's Blender is still loading.
        views = catalog.views(chosen)
        judge.expect(chosen, views)
        import_module(".report.writing", __package__)
        workshop.check()
        judge.check()
        conditions = setup.conditions(settings)
        digest = conditions.digest(who.name, who.identity, catalog.digest(chosen.id))
        settings = replace(settings, conditions=digest)
        if isinstance(judge, ServerJudge):
            settings = judge.in_session(settings, chosen.id)
        if wanted := given_path(output_dir or given.output_dir):
            folder = resuming.claim(wanted, chosen.id, settings)
        else:
            folder = run_folder.claim_new(chosen.id)
        with resuming.resumable(folder):
            try:
                return Run(folder, Episode(chosen, views, workshop, folder, settings).run(ask))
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
    folder = Path(output_dir).expanduser().absolute()
    given = map(entrant, [agents] if isinstance(agents, str) or callable(agents) else agents)
    entrants, prices = at_known_addresses(folder, list(given), prices or {}, same_model)
    setup = _Setup(config, server, rules, validator, timeout, pack, blender)
    chosen = chosen_tasks(setup.catalog, [tasks] if isinstance(tasks, str) else tasks, limit)
    pace = Pace(jobs, workers, ray, Budget(token_budget, cost_budget), prices)
    # Only the judges in the pool call a validator, so this one starts no Blender.
    with setup.judge() as judge:
        settings = settings_for(
            "",
            judge,
            max_retries=max_retries,
            protocol=protocol,
            feedback=feedback,
            pictures=pictures,
            config=setup.config if config else None,
        )
        conditions = setup.conditions(settings)
        track = FrameTrack(setup.catalog, chosen, settings, conditions, setup.program)
        return run_batch(folder, track, entrants, samples, pace, progress)


class _Setup:
    """Where tasks, verdicts and Blender come from: the arguments, else the `config` file."""

    def __init__(
        self,
        config: Place | None,
        server: str | None,
        rules: str | RuleSet,
        validator: Place | None,
        timeout: float | None,
        pack: Place | None,
        blender: Place | None,
    ) -> None:
        self.config = read_config(Path(config).expanduser()) if config else Config()
        # Neither default counts as a choice: the smoke test's is `dreamhouse`.
        chosen = rules not in (DEFAULT_RULES, "dreamhouse")
        local = {"rules": chosen, "validator": validator, "pack": pack}
        self._server = chosen_server(server, self.config.server_url, **local)
        self.catalog = ServerCatalog(self._server) if self._server else Catalog(given_path(pack))
        self.timeout = self.config.blender_timeout if timeout is None else timeout
        self.program = given_path(blender or self.config.blender_path)
        self._rules, self._validator = rules, given_path(validator)

    def judge(self) -> Judge:
        if self._server:
            return ServerJudge(self._server)
        return Judge(rule_set(self._rules), self._validator, self.timeout, self.program)

    def conditions(self, settings: Settings) -> Conditions:
        return Conditions(settings, self._rules, self._validator, self.timeout)
