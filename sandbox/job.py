"""What a sandbox is asked, and what it answers. Importable without Blender."""

import json
from base64 import b64encode
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, Self

from ..base.limits import SCRIPT_MEMORY, SCRIPT_TIME
from ..base.wording import encodable
from ..validation.frame.frame import Frame
from ..validation.frame.geometry.boxes import Boxes

Failure = Literal["blender_error", "export_empty", "submit_failed", "harness_error"]

COLLECTION_WITHOUT_TASK = "House"
NOT_WRITTEN = "Blender cannot write its files: the disk is full, or they are too large for it."


@dataclass(frozen=True)
class Job:
    """Run `script` on top of the house in `base`; or, with no script, read `base` as it is.

    With a `validator`, call that on `submission` instead.
    """

    folder: str  # an empty folder for this job's files
    script: str | None
    task_id: str | None
    base: str | None
    timeout: float
    validator: str | None = None
    fast_operators: bool = True
    file: str | None = None  # where the script or the scene lies, if it is the user's own
    in_worker: bool = False  # so Blender holds nothing of the user's
    confined: bool = False  # by the operating system

    @classmethod
    def read(cls, folder: str) -> Self:
        return cls(**json.loads(Path(folder, "job.json").read_text()))

    def write(self) -> None:
        Path(self.folder, "job.json").write_text(json.dumps(asdict(self)))

    @property
    def submission(self) -> Path:
        return Path(self.folder, "submission.json")

    @property
    def blend(self) -> Path:
        return Path(self.folder, "house.blend")

    @property
    def work(self) -> Path:
        """The script's working folder."""
        return Path(self.folder, "work")

    @property
    def output(self) -> Path:
        return Path(self.folder, "output.txt")

    @property
    def running(self) -> Path:
        """A marker file that exists while the script itself runs."""
        return Path(self.folder, "running")

    @property
    def answer(self) -> Path:
        return Path(self.folder, "build.json")

    @property
    def collection(self) -> str:
        return self.task_id or COLLECTION_WITHOUT_TASK


@dataclass(frozen=True)
class Build:
    """The members and the scene that holds them, or why there are none."""

    frame: Frame | None = None
    failure: Failure | None = None
    error: str = ""
    line: int | None = None  # of the script, where it raised
    output: str = ""
    blend: bytes = b""  # the scene, as a file
    versions: dict[str, str] = field(default_factory=dict)
    unconfined: str | None = None  # why the system did not confine it; empty if it did

    def to_json(self) -> dict[str, Any]:
        data = {"failure": self.failure, "error": encodable(self.error), "line": self.line}
        if self.frame is None:
            return data
        boxes = {each.name: _packed(getattr(self.frame.boxes, each.name)) for each in fields(Boxes)}
        notches = {name: _packed(corners) for name, corners in self.frame.notches.items()}
        frame = {"names": self.frame.names, "warnings": self.frame.warnings, "notches": notches}
        return data | {"frame": frame | boxes}


def _packed(array: Any) -> str:
    """Encodes an array in base64. As digits, a house would take 15 ms to write and read."""
    return b64encode(array.astype(float).tobytes()).decode()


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
