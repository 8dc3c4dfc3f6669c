"""Executes a script, and words what went wrong."""

import ast
import shutil
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from ...base.limits import SCRIPT_MEMORY, SCRIPT_TIME
from ..job import Job
from . import source
from .surroundings import own_imports, own_surroundings
from .watchdog import Overtime, watchdog

LONGEST_MESSAGE = 2000
DEEPEST_TRACE = 6
CONFINED = (
    "A script may not use the network, other programs, or files outside its working folder, also "
    "through a link. It need only build the house."
)


class ScriptError(Exception):
    def __init__(self, message: str, line: int | None, missed_something: bool = False) -> None:
        super().__init__(message)
        self.line, self.missed_something = line, missed_something


class HarnessFault(BaseException):
    """A bug of ours in code that a script called. The script can neither catch it nor be blamed."""


def ours(function: Callable[..., Any], *arguments: Any) -> Any:
    """Calls code of ours on a script's behalf."""
    try:
        return function(*arguments)
    except Exception as error:
        raise HarnessFault from error


def overtime_message(seconds: float) -> str:
    return (
        f"The script was stopped at the time limit of {seconds:g} s. Look for an endless loop, or "
        "build with bpy.data, which is faster than bpy.ops. --timeout, "
        f"{SCRIPT_TIME.variable} or the add-on's preferences can raise the limit."
    )


def memory_message(megabytes: float) -> str:
    return (
        f"The script was stopped at the memory limit of {megabytes:,.0f} MB. Build less "
        f"geometry; {SCRIPT_MEMORY.variable}, or the add-on's preferences, can raise it."
    )


def parse(script: str) -> ast.Module:
    try:
        tree = ast.parse(script, source.FILENAME)
        compile(tree, source.FILENAME, "exec", dont_inherit=True)  # `return` outside a function
    except SyntaxError as error:
        where = _quote(script, [error.lineno] if error.lineno else [])
        raise ScriptError(f"{where}{type(error).__name__}: {error.msg}", error.lineno) from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise ScriptError(f"The script cannot be read as Python: {error!r}", None) from None
    return tree


def execute(
    tree: ast.Module,
    job: Job,
    overtime: list[type[BaseException]],
    warnings: list[str],
    guards: AbstractContextManager[None],
) -> list[str]:
    """Returns the source of the modules that it imported from beside itself.

    An exception put into `overtime` stops the script, even one that catches everything.
    """
    shutil.rmtree(job.work, ignore_errors=True)  # an earlier try's
    job.work.mkdir(exist_ok=True)
    code = source.compiled(tree, job.collection)
    namespace: dict[str, Any] = dict.fromkeys(source.PLACEHOLDERS, job.collection)
    namespace |= {
        "__name__": "__main__",
        "__file__": job.file or str(job.work / "script.py"),
        source.OVERTIME: overtime,
    }
    helpers: list[str] = []
    try:
        with (
            own_surroundings(job, warnings),
            own_imports(job, helpers),
            watchdog(job.timeout, overtime),
            guards,
        ):
            exec(code, namespace)
            if overtime:
                raise Overtime
    except HarnessFault:
        raise
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno or 0 for frame in frames if frame.filename == source.FILENAME]
        if not lines and not overtime:
            raise
        # `sys.exit(0)` with nothing left to do is an ordinary end.
        left = isinstance(error, SystemExit) and not error.code
        if overtime or not (left and set(lines) <= source.last_lines(tree)):
            cause = overtime_message(job.timeout) if overtime else _cause(error)
            raise ScriptError(
                _quote(job.script or "", lines) + cause,
                lines[-1] if lines else None,
                isinstance(error, LookupError | AttributeError | RuntimeError) and not overtime,
            ) from None
    finally:
        namespace.clear()  # it may hold gigabytes, and references to Blender's data
    return helpers


def _cause(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return (
            f"SystemExit: the script exited before its end ({error.code}). Let it run to the end."
        )
    if isinstance(error, MemoryError):
        return "MemoryError: the script asked for more memory than there is. Build less geometry."
    said = "".join(traceback.format_exception_only(error)).strip()[:LONGEST_MESSAGE]
    if isinstance(error, FileNotFoundError):
        return f"{said}\nSaving, exporting and rendering are skipped, and so make no file."
    return f"{said}\n{CONFINED}" if isinstance(error, PermissionError) else said


def _quote(script: str, lines: list[int]) -> str:
    """The script's lines that led to an error, outermost first."""
    text = script.split("\n")
    shown = [line for line in dict.fromkeys(lines) if 0 < line <= len(text)][-DEEPEST_TRACE:]
    return "".join(f"line {line}: {text[line - 1].strip()[:200]}\n" for line in shown)
