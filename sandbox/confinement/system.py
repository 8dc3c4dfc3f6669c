"""Has the operating system confine this process, irreversibly."""

import importlib
import os
import sys
from contextlib import suppress
from pathlib import Path

from ...base.child import LIBRARIES
from ..job import Job
from . import linux, macos
from .access import Places, access_for, installed

_place = os.environ.pop(LIBRARIES, "")


def prepare_worker(blender: Places) -> None:
    with suppress(Exception):  # `confine` meets the same error, and reports it
        installed(blender).whole()
        linux.libraries(_place)


def prepare_fork() -> None:
    with suppress(Exception):
        linux.system_calls(_place)


def confine(job: Job, blender: Places) -> str:
    """Confines this process. Returns why that is not possible here, or "" on success."""
    folder = Path(job.folder).resolve()
    try:
        if sys.platform == "linux":
            linux.confine(access_for(job, blender), folder, _place)
        elif sys.platform == "darwin":
            macos.confine(access_for(job, blender), folder)
        else:
            return "This system has no sandbox that a process can enter by itself."
    except Exception as error:
        return f"{error}."
    importlib.invalidate_caches()  # so that what cannot be read is not found, as if not installed
    return ""
