"""The checks in their order, each with its cure. None can keep the others from being made."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ...base.errors import HousewrightError
from ...base.keys import redact
from ..blender.program import MISSING_LIBRARY, SYSTEM_LIBRARIES
from . import trials

REINSTALL = "Install Housewright again, in a fresh environment or from its zip."
GET_BLENDER = "Run `housewright setup --install-blender`, or set BLENDER_PATH to Blender 4.5."
GET_TASKS = "Run `housewright setup --download-artifacts`, or name other tasks."
GET_VALIDATOR = "Run `housewright setup --download-artifacts`, or `setup --validator FILE`."
GET_CONFINED = "Use Linux 5.13 or later with Landlock and libseccomp, or else a container."
GET_LIBRARIES = f"On Debian or Ubuntu: sudo {SYSTEM_LIBRARIES}"


@dataclass(frozen=True)
class Check:
    name: str
    status: Literal["ok", "failed", "absent", "skipped"]  # only what is optional can be absent
    detail: str
    cure: str = ""


@dataclass(frozen=True)
class Patient:
    """The options of the run that is to work."""

    pack: Path | None = None
    artifacts: Path | None = None
    program: Path | None = None
    timeout: float | None = None
    agent: str | None = None
    server: str | None = None


def examine(patient: Patient) -> Iterator[Check]:
    yield (packages := _check("packages", trials.packages, REINSTALL))
    yield (settings := _check("settings", trials.settings, "Correct that variable, or unset it."))
    yield _check("cache", trials.cache, "Make room, or set HOUSEWRIGHT_HOME to a folder of yours.")
    if "failed" in (packages.status, settings.status):
        yield Check("blender", "skipped", "It and the rest are tried once those above work.")
        return
    checks = list(_blender(patient))
    yield from checks
    yield _check("tasks", lambda: trials.tasks(patient.pack, patient.artifacts), GET_TASKS)
    yield _check("official pack", lambda: trials.official_tasks(patient.artifacts), GET_TASKS)
    if all(check.status != "failed" for check in checks):
        options = patient.artifacts, patient.program, patient.timeout
        yield _check("validator", lambda: trials.validator(*options), GET_VALIDATOR)
    else:
        yield Check("validator", "skipped", "It is tried once Blender works.")
    yield _check("homebench", trials.homebench, "Run `housewright setup --homebench`.")
    cure = "Start the server, or judge here with --server none."
    yield _check("server", lambda: trials.server(patient.server), cure, unasked=True)
    cure = "Check the agent's name, address and key."
    yield _check("agent", lambda: trials.agent(patient.agent), cure, unasked=True)


def _blender(patient: Patient) -> Iterator[Check]:
    from ...validation.frame.judging import judge
    from ..blender.probe import probe

    try:
        found = probe(patient.program, patient.timeout)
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
    yield _check(
        "confinement", lambda: trials.confinement(patient.program, patient.timeout), GET_CONFINED
    )


def _check(name: str, trial: Callable[[], str], cure: str, unasked: bool = False) -> Check:
    try:
        return Check(name, "ok", redact(trial()))
    except trials.Absent as absent:
        if unasked:
            return Check(name, "skipped", str(absent))
        return Check(name, "absent", str(absent), cure)
    except Exception as error:
        return Check(name, "failed", _said(error), cure)


def _said(error: Exception) -> str:
    known = isinstance(error, HousewrightError)
    return redact(str(error) if known else f"{type(error).__name__}: {error}")
