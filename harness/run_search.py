"""Finds the runs under a folder, and the files that a run names, without leaving either."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

from ..base.errors import HousewrightError
from ..base.files import read_json
from ..base.wording import natural_order


@dataclass
class Found:
    runs: list[Path] = field(default_factory=list)
    batches: list[Path] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # why, by the path from the top folder


def find_runs(top: Path, track: str = "frame") -> Found:
    """In natural order. Hidden folders and the insides of a run are not searched."""
    if not top.is_dir():
        cause = f"{top} is a file" if top.is_file() else f"There is no folder at {top}"
        raise HousewrightError(f"{cause}. Give a run folder, or a folder that holds some.")
    found = Found()

    def skip(path: str, why: str) -> None:
        found.skipped[name_under(top, Path(path))] = why

    for place, folders, files in os.walk(
        top, onerror=lambda error: skip(error.filename, f"It cannot be read: {error.strerror}.")
    ):
        folder = Path(place)
        attempted = "attempts" in folders and (
            "summary.json" in files or any(folder.glob("attempts/attempt_*"))
        )
        is_in_doubt = "batch.json" in files or (
            "summary.json" in files and "task.json" not in files
        )
        if is_in_doubt and (other := track_of(folder)) != track:
            skip(place, f"It is of the {other} track. Report on that folder by itself.")
            folders.clear()
            continue
        if "batch.json" in files:
            found.batches.append(folder)
        if attempted or "summary.json" in files:
            found.runs.append(folder)
        shown = [] if attempted else [name for name in folders if not name.startswith(".")]
        folders[:] = sorted(shown, key=natural_order)
        for link in filter(os.path.islink, (os.path.join(place, name) for name in folders)):
            skip(link, "It is a link, and links are not followed.")
    return found


def track_of(folder: Path) -> str:
    """Of a batch or an episode. DreamHouse's runs, and folders of runs, name none."""
    for name in ("batch.json", "summary.json"):
        with suppress(HousewrightError, AttributeError):
            if (track := read_json(folder / name).get("track")) in ("layout", "home"):
                return str(track)
    return "frame"


def name_under(top: Path, path: Path) -> str:
    return path.relative_to(top).as_posix()


def steps_inward(name: str | None) -> tuple[str, ...]:
    """The parts of a path stored on any system; none if it is absolute or climbs."""
    path = PureWindowsPath(name or "")
    return () if path.anchor or ".." in path.parts else path.parts


def file_in(folder: Path, name: str | None) -> Path | None:
    """The file that a stored path names, unless it is missing, outside, or behind a link."""
    path, steps = str(folder), steps_inward(name)
    for step in steps:
        if os.path.islink(path := os.path.join(path, step)):
            return None
    return folder.joinpath(*steps) if os.path.isfile(path) else None


def no_runs(top: Path, found: Found) -> HousewrightError:
    skipped = "".join(f"\n  {name}: {why}" for name, why in list(found.skipped.items())[:10])
    if (track := track_of(top)) != "frame":
        return HousewrightError(f"{top} is of the {track} track, which has no frames to judge.")
    return HousewrightError(
        f"There is no run that can be read under {top}. Give a run folder, or a folder that "
        f"holds some.{skipped}"
    )
