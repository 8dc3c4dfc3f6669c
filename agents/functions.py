"""Loads a user's own agent, and calls it if it is a function. Standard library only."""

import copy
import hashlib
import importlib
import inspect
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from ..base.errors import HousewrightError, describe_raised
from ..base.files import read_text
from ..base.wording import listed
from .agent import Agent, AgentRaised, Question, Reply, UserFunction

SIGNATURE = "(prompt, images, feedback)"


def function_agent(function: UserFunction) -> Agent:
    def ask(question: Question) -> Reply:
        prompt = question.prompt + (f"\n\n# Now\n{question.request}" if question.request else "")
        images = question.images + [i for last in question.exchanges[-1:] for i in last.images]
        try:
            text = function(prompt, images, copy.deepcopy(question.history))
        except (Exception, SystemExit) as error:
            raise AgentRaised(f"The agent raised {describe_raised(error)}") from None
        return as_reply(text)

    return ask


def as_reply(text: object) -> Reply:
    if not isinstance(text, str):
        raise AgentRaised(
            f"The agent returned {type(text).__name__}. It must return its reply as a string."
        )
    return Reply(text)


def load_own(location: str, name: str) -> Any:
    """A function or a class, from a file or from a module, which the working directory may hold."""
    try:
        module = (
            _load_file(Path(location).expanduser())
            if location.lower().endswith(".py")
            else _import(location)
        )
    except HousewrightError:
        raise
    except (Exception, SystemExit) as error:
        raise HousewrightError(
            f"Importing the agent {location} raised {describe_raised(error)}"
        ) from None
    own = getattr(module, name, None)
    if not callable(own):
        found = listed(_agents_in(module))
        raise HousewrightError(
            f"{location} has no function or class {name!r}{f', but has {found}' if found else ''}. "
            f"Define `def {name}{SIGNATURE}`, or name a class with start_session and generate."
        )
    if not inspect.isclass(own) and not takes(own, 3):
        raise HousewrightError(f"{location}:{name} must take three arguments: {SIGNATURE}.")
    return own


def _agents_in(module: ModuleType) -> list[str]:
    return [
        name
        for name, own in vars(module).items()
        if (inspect.isfunction(own) or inspect.isclass(own))
        and own.__module__ == module.__name__
        and not name.startswith("_")
        and (hasattr(own, "start_session") if inspect.isclass(own) else takes(own, 3))
    ]


def takes(function: Any, arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * arguments)
    except TypeError:
        return False
    except ValueError:  # compiled, with no signature to read
        return True
    return True


def source_file(location: str) -> Path | None:
    """The agent's own file, unless it is an installed package."""
    if location.lower().endswith(".py"):
        return Path(location).expanduser()
    return in_working_directory(location) if location else None


def in_working_directory(module: str) -> Path | None:
    path = Path.cwd().joinpath(*module.split("."))
    return next(
        (
            file
            for file in (path.parent / f"{path.name}.py", path / "__init__.py")
            if file.is_file()
        ),
        None,
    )


def _import(module: str) -> ModuleType:
    _search_first(Path.cwd())
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        if not f"{module}.".startswith(f"{error.name}."):
            raise
        raise HousewrightError(
            f"There is no module {module!r} in {Path.cwd()} or on Python's path. "
            "Run from the agent's folder, or give its file: path/to/agent.py:function."
        ) from None


def _load_file(path: Path) -> ModuleType:
    if not path.is_file():
        raise HousewrightError(f"There is no agent file at {path}. Check the path.")
    _search_first(path.resolve().parent)
    name = f"housewright_agent_{hashlib.sha256(bytes(path.resolve())).hexdigest()[:8]}"
    sys.modules[name] = module = ModuleType(name)
    module.__file__ = str(path.resolve())
    exec(compile(read_text(path), module.__file__, "exec", dont_inherit=True), vars(module))
    return module


def _search_first(folder: Path) -> None:
    """As Python does for a script, so that an agent can import its neighbours, even lazily.

    The sidebar loads agents in a helper process, so a user's Blender session never sees this.
    """
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
