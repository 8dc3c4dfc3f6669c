"""Compiles a script, executes it under a time limit, and describes what went wrong."""

import ast
import ctypes
import re
import shutil
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from types import CodeType
from typing import Any

from ...sandbox.job import Job, overtime_message
from .surroundings import own_imports, own_surroundings, patched

FILENAME = "<script>"
PLACEHOLDERS = ("COLLECTION_NAME", "__COLLECTION__")
# A predefined list that gets an exception once time is up.
OVERTIME = "__overtime__"

REARM = 0.1  # s

LONGEST_MESSAGE = 2000
DEEPEST_TRACE = 6
CONFINED = (
    "A script may not use the network, other programs, or files outside its working folder, also "
    "through a link. It need only build the house."
)


def compiled(tree: ast.Module, collection: str) -> CodeType:
    placeholder = re.compile("|".join(PLACEHOLDERS))
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = placeholder.sub(lambda _: collection, node.value)
        elif isinstance(node, ast.While | ast.For):
            # A bare `except` inside the loop would swallow the watchdog's exception for ever.
            check = ast.parse(f"if {OVERTIME}: raise {OVERTIME}[0]").body[0]
            for part in ast.walk(check):
                ast.copy_location(part, node)
            node.body.insert(0, check)
    return compile(tree, FILENAME, "exec", dont_inherit=True)


def last_lines(tree: ast.Module) -> set[int]:
    """The lines after which the script, or their function, has nothing left to do."""
    lines: set[int] = set()
    bodies = [
        node.body for node in ast.walk(tree) if isinstance(node, ast.Module | ast.FunctionDef)
    ]
    while bodies:
        match bodies.pop():
            case [*_, ast.If() | ast.Try() | ast.With() as last]:
                handlers = [handler.body for handler in getattr(last, "handlers", [])]
                bodies += [
                    last.body,
                    getattr(last, "orelse", []),
                    getattr(last, "finalbody", []),
                    *handlers,
                ]
            case [*_, ast.Expr() | ast.Raise() as last]:
                lines.update(range(last.lineno, (last.end_lineno or last.lineno) + 1))
    return lines


class Overtime(BaseException):
    """Not an `Exception`, so that a script's `except Exception` lets it through."""


@contextmanager
def watchdog(seconds: float, overtime: list[type[BaseException]]) -> Iterator[None]:
    """Raises `Overtime` in the script, again and again until it ends, and adds it to `overtime`."""
    script_thread, done = threading.get_ident(), threading.Event()
    deadline, sleep = time.monotonic() + seconds, time.sleep

    def watch() -> None:
        wait = min(seconds, threading.TIMEOUT_MAX)
        while not done.wait(wait):
            wait = REARM
            stack = traceback.walk_stack(sys._current_frames()[script_thread])
            if any(frame.f_code.co_filename == FILENAME for frame, _ in stack):
                overtime[:] = [Overtime]
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(script_thread), ctypes.py_object(Overtime)
                )

    def nap(duration: float) -> None:  # an exception cannot wake a sleeping thread
        sleep(min(duration, max(deadline - time.monotonic(), 0) + REARM))

    thread = threading.Thread(target=watch, name="housewright-watchdog", daemon=True)
    thread.start()
    try:
        with patched(time, sleep=nap):
            yield
    finally:
        done.set()
        thread.join()


class ScriptError(Exception):
    def __init__(self, message: str, line: int | None, missed_something: bool = False) -> None:
        super().__init__(message)
        self.line, self.missed_something = line, missed_something


class InternalFault(BaseException):
    """A bug of ours in code that a script called. The script can neither catch it nor be blamed."""


def call_for_script(function: Callable[..., Any], *arguments: Any) -> Any:
    """Calls our code on a script's behalf, so that its errors are not blamed on the script."""
    try:
        return function(*arguments)
    except Exception as error:
        raise InternalFault from error


def parse(script: str) -> ast.Module:
    try:
        tree = ast.parse(script, FILENAME)
        compile(tree, FILENAME, "exec", dont_inherit=True)  # `return` outside a function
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
    """Runs the script, and returns the source of the modules that it imported from beside itself.

    An exception put into `overtime` stops the script, even one that catches everything.
    """
    shutil.rmtree(job.work, ignore_errors=True)  # an earlier try's
    job.work.mkdir(exist_ok=True)
    code = compiled(tree, job.collection)
    namespace: dict[str, Any] = dict.fromkeys(PLACEHOLDERS, job.collection)
    namespace |= {
        "__name__": "__main__",
        "__file__": job.file or str(job.work / "script.py"),
        OVERTIME: overtime,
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
    except InternalFault:
        raise
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno or 0 for frame in frames if frame.filename == FILENAME]
        if not lines and not overtime:
            raise
        # `sys.exit(0)` with nothing left to do is an ordinary end.
        left = isinstance(error, SystemExit) and not error.code
        if overtime or not (left and set(lines) <= last_lines(tree)):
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
