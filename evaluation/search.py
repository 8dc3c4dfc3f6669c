"""Finds the runs under a folder, and the files that a run names, without leaving either."""

import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

from ..base.errors import HousewrightError
from ..base.files import read_json
from ..base.formats import Stored, read_record
from ..base.wording import natural_order
from .folders import EPISODES, MANIFEST

UNNAMED_TRACK = "frame"  # DreamHouse's runs name no track, nor do the frame runs of 0.1.0


@dataclass
class Found:
    """The runs and batches of one track, in natural order."""

    top: Path
    skipped: dict[str, str]  # why, by the path from the top; shared by all tracks
    runs: list[Path] = field(default_factory=list)
    batches: list[Path] = field(default_factory=list)

    def name(self, path: Path) -> str:
        return path.relative_to(self.top).as_posix()

    def nothing(self) -> HousewrightError:
        skipped = "".join(f"\n  {name}: {why}" for name, why in list(self.skipped.items())[:10])
        return HousewrightError(
            f"There is no run that can be read under {self.top}. Give a run folder, or a folder "
            f"that holds some.{skipped}"
        )


def find_runs(top: Path) -> defaultdict[str, Found]:
    """Finds runs and batches, by track. It skips hidden folders and the insides of a run."""
    if not top.is_dir():
        cause = f"{top} is a file" if top.is_file() else f"There is no folder at {top}"
        raise HousewrightError(f"{cause}. Give a run folder, or a folder that holds some.")
    skipped: dict[str, str] = {}
    found: defaultdict[str, Found] = defaultdict(lambda: Found(top, skipped))
    batch_tracks: dict[Path, str] = {}  # by the folder of its episodes

    def skip(path: str, why: str) -> None:
        skipped[Path(path).relative_to(top).as_posix()] = why

    for place, folders, files in os.walk(
        top, onerror=lambda error: skip(error.filename, f"It cannot be read: {error.strerror}.")
    ):
        folder = Path(place)
        if MANIFEST in files:
            batch_tracks[folder / EPISODES] = track = track_of(folder)
            found[track].batches.append(folder)
        attempted = "attempts" in folders and (
            "summary.json" in files or any(folder.glob("attempts/attempt_*"))
        )
        if attempted or "summary.json" in files:
            track = batch_tracks.get(folder.parent.parent.parent) or track_of(folder)
            found[track].runs.append(folder)
        shown = [] if attempted else [name for name in folders if not name.startswith(".")]
        folders[:] = sorted(shown, key=natural_order)
        for link in filter(os.path.islink, (os.path.join(place, name) for name in folders)):
            skip(link, "It is a link, and links are not followed.")
    return found


def track_of(folder: Path) -> str:
    """Returns the name of the track that a batch's or an episode's folder belongs to."""
    for name in (MANIFEST, "summary.json"):
        with suppress(HousewrightError, AttributeError):
            if isinstance(track := read_json(folder / name).get("track"), str):
                return track
    return UNNAMED_TRACK


def steps_inward(name: str | None) -> tuple[str, ...]:
    """Splits a path stored on any system. Returns no parts if it is absolute or has `..`."""
    path = PureWindowsPath(name or "")
    return () if path.anchor or ".." in path.parts else path.parts


def file_in(folder: Path, name: str | None) -> Path | None:
    """The file that a stored path names, unless it is missing, outside, or behind a link."""
    path, steps = str(folder), steps_inward(name)
    for step in steps:
        if os.path.islink(path := os.path.join(path, step)):
            return None
    return folder.joinpath(*steps) if os.path.isfile(path) else None


def read_stored(folder: Path, name: str, kind: type[Stored], newest: int = 1) -> Stored:
    """Reads a run's JSON file. Errors leave out the folder's path, since they go into reports."""
    if not (path := file_in(folder, name)):
        raise HousewrightError(f"{name} is missing, or is a link.")
    try:
        return read_record(path, kind, newest, "leave its run out")
    except HousewrightError as error:
        raise type(error)(str(error).replace(str(path), name)) from None
