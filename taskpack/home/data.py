"""Chooses the data: a folder that is named, else the download, else the starter data."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ...base.errors import HousewrightError
from ...base.places import Place, homebench_folder
from ...validation.home.home import Sample
from .homebench import HOMES, SPLITS, read_homes, read_samples
from .starter import starter_samples

STARTER, HOMEBENCH = "starter", "homebench"
ALL = -1
CURE = "Run `housewright setup --homebench`, or choose a folder that has it."

Source = Place | None


@dataclass(frozen=True)
class Data:
    name: str  # `starter`, `starter:SEED`, or `homebench` for any files in its format
    split: str
    samples: list[Sample]
    folder: Path | None = None

    @property
    def title(self) -> str:
        return data_title(self.name, self.split) + (f", in {self.folder}" if self.folder else "")


def data_title(name: str, split: str) -> str:
    if name == HOMEBENCH:
        return f"HomeBench's files, {split} split"
    seed = name.partition(":")[2]
    return f"starter data{f' of seed {seed}' if seed else ''}, {split} split"


def default_source() -> Path | str:
    return homebench_folder() if (homebench_folder() / HOMES).is_file() else STARTER


def load_data(source: Source = None, split: str = "test", max_samples: int = ALL) -> Data:
    """`source` is a folder, `starter` or `starter:SEED`."""
    if (split := str(split).strip().lower()) not in SPLITS:
        raise HousewrightError(f"There is no split {split!r}. Give train, valid or test.")
    if type(max_samples) is not int or (max_samples < 1 and max_samples != ALL):
        raise HousewrightError(
            f"The number of samples is {max_samples!r}. Give 1 or more, or -1 for all."
        )
    source = source or default_source()
    if starter := re.fullmatch(rf"{STARTER}(?::(\d{{1,18}}))?", str(source).strip(), re.I):
        seed, folder = int(starter[1] or 0), None
        name, samples = f"{STARTER}:{seed}" if seed else STARTER, starter_samples(split, seed)
    else:
        folder = _holding_files(Path(source).expanduser().absolute())
        name, samples = HOMEBENCH, _from_files(folder, split)
    if not (chosen := list(samples if max_samples == ALL else islice(samples, max_samples))):
        raise HousewrightError(f"The {split} split in {folder} holds no samples. {CURE}")
    return Data(name, split, chosen, folder)


def fingerprint(source: Source) -> int:
    """Returns a value that changes when the data's files do, after a download or an edit."""
    try:
        folder = _holding_files(Path(source or homebench_folder()).expanduser())
        return hash(tuple(file.stat().st_mtime_ns for file in folder.glob("*.jsonl")))
    except (HousewrightError, OSError, RuntimeError):
        return 0


def _holding_files(folder: Path) -> Path:
    """Returns the folder with the data's files, which is `dataset/` in a clone of HomeBench."""
    if not folder.is_dir():
        raise HousewrightError(
            f"{folder} is not a folder. Give the folder that holds {HOMES}, or `starter`."
        )
    return folder / "dataset" if (folder / "dataset" / HOMES).is_file() else folder


def _from_files(folder: Path, split: str) -> Iterator[Sample]:
    for name in (HOMES, *SPLITS[split]):
        if not (folder / name).exists():
            raise HousewrightError(f"{folder} has no {name}, which the {split} split needs. {CURE}")
    return read_samples([folder / name for name in SPLITS[split]], read_homes(folder / HOMES))
