"""A user's own agent: a function, or a conversational class."""

import copy
import hashlib
import importlib
import inspect
import json
import sys
from dataclasses import asdict, replace
from pathlib import Path
from types import ModuleType
from typing import Any

from ..base.errors import HousewrightError, describe_raised
from ..base.files import read_text
from ..base.wording import listed
from .agent import Agent, AgentRaised, AgentUnusable, Question, Reply, UserFunction

SIGNATURE = "(prompt, images, feedback)"

USAGE = ("input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens")
METHODS = {"start_session": ("system_prompt",), "generate": ("prompt", "images")}
PLAIN_SYSTEM = "Do as the user asks."  # some APIs refuse an empty system prompt


def function_agent(function: UserFunction) -> Agent:
    def ask(question: Question) -> Reply:
        question = with_tools_as_text(question)
        prompt = question.prompt + (f"\n\n# Now\n{question.request}" if question.request else "")
        images = question.images + [i for last in question.exchanges[-1:] for i in last.images]
        try:
            text = function(prompt, images, copy.deepcopy(question.history))
        except (Exception, SystemExit) as error:
            raise AgentRaised(f"The agent raised {describe_raised(error)}") from None
        return as_reply(text)

    return ask


def with_tools_as_text(question: Question) -> Question:
    """Puts the system prompt and the tools into the prompt, since a user's agent gets neither."""
    if not question.tools:
        return question
    example = max(question.tools, key=lambda tool: bool(tool.parameters["required"]))
    call = {"name": example.name, "arguments": dict.fromkeys(example.parameters["required"], "...")}
    tools = "\n".join(json.dumps(asdict(tool)) for tool in question.tools)
    how = (
        f"To call tools, reply with nothing but a JSON list of calls, such as\n{json.dumps([call])}"
    )
    sections = question.system, f"# Tools\n{tools}\n\n{how}", f"# Request\n{question.prompt}"
    return replace(question, prompt="\n\n".join(filter(None, sections)), system="", tools=[])


def as_reply(returned: object) -> Reply:
    """A user's agent returns its text, or a pair of that and its token counts."""
    text, usage = returned if isinstance(returned, tuple) and len(returned) == 2 else (returned, {})
    if not isinstance(text, str):
        raise AgentRaised(
            f"The agent returned {type(text).__name__}. It must return its reply as a string."
        )
    is_counts = isinstance(usage, dict) and all(
        name in USAGE and type(count) is int and 0 <= count < 2**53 for name, count in usage.items()
    )
    if not is_counts:  # the reply may have been paid for, so it is kept
        cure = f"Give a dict of whole numbers, with keys among {', '.join(USAGE)}."
        return Reply(text, warning=f"The agent's token counts are left out. {cure}")
    return Reply(text, usage=dict(usage))


def load_own(location: str, name: str) -> Any:
    """Loads a user's function or class from a .py file, or from an importable module."""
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
    """Returns the agent's source file, or None if it comes from an installed package."""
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
    """Puts a folder first on `sys.path`, so that an agent can import its neighbours, even lazily.

    The sidebar loads agents in a helper process, so a user's Blender session never sees this.
    """
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    importlib.invalidate_caches()


class Conversation:
    """An agent for one episode, backed by an instance of a user's conversational class."""

    def __init__(self, backend: type) -> None:
        self._backend = backend
        self._instance: Any = None
        self._expected: tuple[str, str, int] | None = None

    def __call__(self, question: Question) -> Reply:
        question = with_tools_as_text(question)
        instance = self._instance = (
            self._new_instance() if self._instance is None else self._instance
        )
        opening, turn = (question.system, question.prompt), len(question.exchanges)
        # After an error, what the instance remembers is unknown.
        goes_on, self._expected = self._expected == (*opening, turn), None
        last = question.exchanges[-1] if goes_on else None
        text, images = (last.told, last.images) if last else _conversation_as_prompt(question)
        try:
            if not goes_on:
                instance.start_session(question.system or PLAIN_SYSTEM)
            answer = instance.generate(text, [Path(image) for image in images])
        except (Exception, SystemExit) as error:
            raise AgentRaised(f"The agent raised {describe_raised(error)}") from None
        reply = as_reply(answer)
        self._expected = (*opening, turn + 1)
        return reply

    def _new_instance(self) -> Any:
        try:
            return self._backend()
        except (Exception, SystemExit) as error:
            raise AgentUnusable(
                f"{self._backend.__name__}() raised {describe_raised(error)}"
            ) from None


def check_backend(backend: type) -> None:
    """Checks a class's methods without making an instance, which may load a model."""
    for name, parameters in METHODS.items():
        method = inspect.getattr_static(backend, name, None)
        arguments = len(parameters) + inspect.isfunction(method)  # a plain one takes `self` too
        abstract = getattr(method, "__isabstractmethod__", False)
        if abstract or not takes(getattr(backend, name, None), arguments):
            raise HousewrightError(
                f"The class {backend.__name__} needs a method "
                f"`def {name}(self, {', '.join(parameters)})`."
            )
    if not takes(backend, 0):
        raise HousewrightError(
            f"{backend.__name__}() must work with no arguments. Give each one a default."
        )


def _conversation_as_prompt(question: Question) -> tuple[str, list[str]]:
    """Joins all earlier turns into one prompt, since a new session cannot be given them."""
    text, images = question.prompt, list(question.images)
    for number, exchange in enumerate(question.exchanges, 1):
        text += f"\n\n# Your reply {number}\n{exchange.reply.text}"
        text += f"\n\n# The answer to reply {number}\n{exchange.told}"
        images += exchange.images
    return text, images
