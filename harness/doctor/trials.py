"""Each tries one thing as a run would, and says what it found or raises."""

import importlib
import platform
import tempfile
from pathlib import Path

from ...base import limits
from ...base.errors import HousewrightError
from ...base.places import cache_folder, homebench_folder, path_from_environment
from ...base.version import VERSION
from ...base.wording import counted, listed

PACKAGES = "numpy scipy qdldl pydantic shapely PIL.Image psutil requests yaml jinja2 filelock tqdm"


class Absent(Exception):
    """Something that a run can do without."""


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
    from ..room import require_room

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
    from ..blender.probe import try_confinement

    if why_not := try_confinement(program, timeout):
        raise Absent(f"Only Python's guards hold a script back. {why_not}")
    return "A script could neither read nor write a decoy file, nor signal another process."


def tasks(pack: Path | None, artifacts: Path | None) -> str:
    from ...taskpack.frame.catalog import Catalog
    from ..setup.given import given_pack

    catalog = Catalog(pack or (given_pack(artifacts) if artifacts else None))
    task = catalog.task()
    views = counted(len(catalog.views(task)), "view")
    return f"{counted(len(catalog.ids()), 'task')}. The default, {task.id}, has {views}."


def official_tasks(artifacts: Path | None) -> str:
    from ...taskpack.frame.catalog import installed_pack, official_pack
    from ...taskpack.frame.dhpack import Pack

    if not (pack := (artifacts and official_pack(artifacts)) or installed_pack()):
        raise Absent("Only DreamHouse's own tasks need it.")
    return f"{pack}, with {counted(len(Pack(pack).styles()), 'task')}"


def validator(artifacts: Path | None, program: Path | None, timeout: float | None) -> str:
    from ..frame import official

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
    from ..setup.checksums import git_blob_id
    from ..setup.homebench import BLOB_IDS

    folder = homebench_folder()
    if not (present := [name for name in BLOB_IDS if (folder / name).is_file()]):
        raise Absent("Only the home track's published splits need it.")
    if damaged := [n for n in present if git_blob_id(folder / n, lambda *_: None) != BLOB_IDS[n]]:
        raise HousewrightError(f"In {folder}, these differ from HomeBench's: {listed(damaged)}.")
    return f"{folder} has {len(present)} of its {len(BLOB_IDS)} files."


def server(url: str | None) -> str:
    from ..frame.remote.server import chosen_server

    if not (found := chosen_server(url)):
        raise Absent("Houses are judged here; --server URL tries one.")
    tasks = counted(len(found.task_ids()), "task")
    return f"{found.url} has {tasks}. Its rules: {found.rules.name}."


def agent(spec: str | None) -> str:
    from ...agents.agent import Question
    from ...agents.loading import as_model, load_agent
    from ..online import require_access

    if not spec:
        raise Absent("No model was contacted; --agent A asks one a short question.")
    require_access(spec)
    ask = load_agent(spec)
    if not as_model(spec):
        return f"{spec} loads. It was not called."
    return f"{ask(Question('Reply with the word OK.', [], [], [])).model} answered."
