"""Picks the validator that suits Blender's Python, and installs it in our cache."""

from pathlib import Path

from ...base.bytecode import compiled_for
from ...base.errors import HousewrightError
from ...base.files import write_file
from ...base.installed import note_installed
from ...base.limits import script_time
from ...base.places import cache_folder
from ...base.wording import listed
from ..blender.probe import Probe
from ..frame.official import Validator
from .wishes import BLENDER_VERSION

USUAL_PYTHON = "Python 3.11"  # Blender 4.5's


def install_validator(files: list[Path], blender: Probe | None, program: Path | None) -> Path:
    """With a working Blender, it is loaded there first."""
    python = blender.python_series if blender else USUAL_PYTHON
    kinds = {file: _kind(file) for file in files}
    suited = [file for wanted in (python, "source") for file in files if kinds[file] == wanted]
    if not suited:
        raise HousewrightError(
            f"No validator was installed: Blender has {python}, and "
            f"{listed(f'{file.name} is {_described(kind)}' for file, kind in kinds.items())}. "
            f"Get the one for {python}, or set up with Blender {BLENDER_VERSION}: "
            "--install-blender fetches it, and BLENDER_PATH chooses it over any other."
        )
    if blender:
        validator = Validator(suited[0], script_time(None), program)
        try:
            validator.check()
        finally:
            validator.close()
    copy = cache_folder() / "validator" / f"validation{suited[0].suffix.lower()}"
    write_file(copy, suited[0].read_bytes())
    note_installed("validator", copy)
    return copy


def _kind(file: Path) -> str | None:
    """By its content, since a name may mislead."""
    if not file.is_file() or file.suffix.lower() not in (".py", ".pyc"):
        raise HousewrightError(
            f"{file} is not a validator. Give DreamHouse's validation.pyc, or a .py file."
        )
    return "source" if file.suffix.lower() == ".py" else compiled_for(file.read_bytes()[:4])


def _described(kind: str | None) -> str:
    return f"for {kind}" if kind else "not compiled Python"
