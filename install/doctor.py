"""Checks all that a run needs. Imports are late, since a broken install must still be told so."""

import importlib
import platform
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..base import limits
from ..base.errors import HousewrightError
from ..base.keys import redact
from ..base.places import cache_folder, homebench_folder, path_from_environment
from ..base.version import VERSION
from ..base.wording import counted, listed
from ..sandbox.launch import MISSING_LIBRARY, SYSTEM_LIBRARIES

REINSTALL = "Install Housewright again, in a fresh environment or from its zip."
GET_BLENDER = "Run `housewright setup --install-blender`, or set BLENDER_PATH to Blender 4.5."
GET_TASKS = "Run `housewright setup --download-artifacts`, or name other tasks."
GET_VALIDATOR = "Run `housewright setup --download-artifacts`, or `setup --validator FILE`."
GET_CONFINED = "Use Linux 5.13 or later with Landlock and libseccomp, or else a container."
GET_LIBRARIES = f"On Debian or Ubuntu: sudo {SYSTEM_LIBRARIES}"

PACKAGES = (
    "numpy scipy qdldl pydantic shapely PIL.Image psutil requests yaml jinja2 filelock tqdm bs4"
)


@dataclass(frozen=True)
class Check:
    name: str
    status: Literal["ok", "failed", "absent", "skipped"]  # only what is optional can be absent
    detail: str
    cure: str = ""


@dataclass(frozen=True)
class RunOptions:
    """The options of the run that `doctor` checks for."""

    pack: Path | None = None
    artifacts: Path | None = None
    program: Path | None = None
    timeout: float | None = None
    agent: str | None = None
    server: str | None = None


def examine(options: RunOptions) -> Iterator[Check]:
    yield (imported := _check("packages", packages, REINSTALL))
    yield (limited := _check("settings", settings, "Correct that variable, or unset it."))
    yield _check("cache", cache, "Make room, or set HOUSEWRIGHT_HOME to a folder of yours.")
    if "failed" in (imported.status, limited.status):
        yield Check("blender", "skipped", "It and the rest are tried once those above work.")
        return
    checks = list(_blender(options))
    yield from checks
    yield _check("tasks", lambda: tasks(options.pack, options.artifacts), GET_TASKS)
    yield _check("official pack", lambda: official_tasks(options.artifacts), GET_TASKS)
    if all(check.status != "failed" for check in checks):
        given = options.artifacts, options.program, options.timeout
        yield _check("validator", lambda: validator(*given), GET_VALIDATOR)
    else:
        yield Check("validator", "skipped", "It is tried once Blender works.")
    yield _check("homebench", homebench, "Run `housewright setup --homebench`.")
    cure = "Start the server, or judge here with --server none."
    yield _check("server", lambda: server(options.server), cure, unasked=True)
    cure = "Check the agent's name, address and key."
    yield _check("agent", lambda: agent(options.agent), cure, unasked=True)


def _blender(options: RunOptions) -> Iterator[Check]:
    from ..sandbox.sandbox import probe
    from ..validation.frame.judging import judge

    try:
        found = probe(options.program, options.timeout)
    except Exception as error:
        said = _said(error)
        if lacking := [line for line in said.splitlines() if MISSING_LIBRARY in line]:
            yield Check("blender", "failed", "It lacks a library.", GET_LIBRARIES)
            yield Check("libraries", "failed", lacking[-1], GET_LIBRARIES)
        else:
            yield Check("blender", "failed", said, GET_BLENDER)
        return
    yield Check("blender", "ok", str(found))
    yield Check("blender's python", "ok", found.python)
    yield Check("libraries", "ok", "Blender loads all that it needs of the system's.")

    def judged() -> str:
        tests = len(judge(found.frame).tests)
        return f"A sill was built at its right size, and judged by {tests} tests."

    yield _check("script", judged, REINSTALL)
    yield _check("confinement", lambda: confinement(options.program, options.timeout), GET_CONFINED)


def _check(name: str, trial: Callable[[], str], cure: str, unasked: bool = False) -> Check:
    try:
        return Check(name, "ok", redact(trial()))
    except Absent as absent:
        if unasked:
            return Check(name, "skipped", str(absent))
        return Check(name, "absent", str(absent), cure)
    except Exception as error:
        return Check(name, "failed", _said(error), cure)


def _said(error: Exception) -> str:
    known = isinstance(error, HousewrightError)
    return redact(str(error) if known else f"{type(error).__name__}: {error}")


class Absent(Exception):
    """An optional part is not installed."""


def packages() -> str:
    broken = []
    for name in PACKAGES.split():
        try:
            importlib.import_module(name)
        except Exception as error:
            broken.append(f"{name.partition('.')[0]} ({error})")
    if broken:
        raise HousewrightError(f"Cannot import {listed(broken)}.")
    return f"Housewright {VERSION}, on Python {platform.python_version()}"


def settings() -> str:
    every = [each for each in vars(limits).values() if isinstance(each, limits.Limit)]
    changed = [f"{each.variable}={each.value:g}" for each in every if each.value != each.default]
    return listed(changed, len(every)) or "Every limit has its default."


def cache() -> str:
    from ..base.files import require_room

    for folder in (cache_folder(), Path(tempfile.gettempdir())):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
                file.write(b"?")
        except OSError as error:
            raise HousewrightError(f"Cannot write in {folder}: {error.strerror}.") from None
        require_room(folder)
    return f"{cache_folder()} can be written."


def confinement(program: Path | None, timeout: float | None) -> str:
    from ..sandbox.sandbox import try_confinement

    if why_not := try_confinement(program, timeout):
        raise Absent(f"Only Python's guards hold a script back. {why_not}")
    return "A script could neither read nor write a decoy file, nor signal another process."


def tasks(pack: Path | None, artifacts: Path | None) -> str:
    from ..taskpack.frame.catalog import Catalog
    from ..tracks.frame.official import given_pack

    catalog = Catalog(pack or (given_pack(artifacts) if artifacts else None))
    task = catalog.task()
    views = counted(len(catalog.views(task)), "view")
    return f"{counted(len(catalog.ids()), 'task')}. The default, {task.id}, has {views}."


def official_tasks(artifacts: Path | None) -> str:
    from ..taskpack.frame.catalog import installed_pack, official_pack
    from ..taskpack.frame.dhpack import Pack

    if not (pack := (artifacts and official_pack(artifacts)) or installed_pack()):
        raise Absent("Only DreamHouse's own tasks need it.")
    return f"{pack}, with {counted(len(Pack(pack).styles()), 'task')}"


def validator(artifacts: Path | None, program: Path | None, timeout: float | None) -> str:
    from ..tracks.frame import official

    place = (
        (artifacts and official.validator_in(artifacts))
        or path_from_environment(official.VARIABLE)
        or official.installed_validator()
    )
    if not place:
        raise Absent("Only --rules official needs it.")
    loaded = official.Validator(place, limits.script_time(timeout), program)
    try:
        loaded.check()
    finally:
        loaded.close()
    return f"{official.find_validator(place)} loads in Blender's Python."


def homebench() -> str:
    from .downloads import git_blob_id
    from .setup import BLOB_IDS

    folder = homebench_folder()
    if not (present := [name for name in BLOB_IDS if (folder / name).is_file()]):
        raise Absent("Only the home track's published splits need it.")
    if damaged := [n for n in present if git_blob_id(folder / n, lambda *_: None) != BLOB_IDS[n]]:
        raise HousewrightError(f"In {folder}, these differ from HomeBench's: {listed(damaged)}.")
    return f"{folder} has {len(present)} of its {len(BLOB_IDS)} files."


def server(url: str | None) -> str:
    from ..tracks.frame.remote import chosen_server

    if not (found := chosen_server(url)):
        raise Absent("Houses are judged here; --server URL tries one.")
    tasks = counted(len(found.task_ids()), "task")
    return f"{found.url} has {tasks}. Its rules: {found.rules.name}."


def agent(spec: str | None) -> str:
    from ..agents.agent import Question
    from ..agents.loading import as_model, load_agent, require_access
    from ..tracks.frame.agents import AGENTS

    if not spec:
        raise Absent("No model was contacted; --agent A asks one a short question.")
    require_access(spec)
    ask = load_agent(spec, AGENTS)
    if not as_model(spec):
        return f"{spec} loads. It was not called."
    return f"{ask(Question('Reply with the word OK.', [], [], [])).model} answered."
