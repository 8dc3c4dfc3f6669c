"""Reads a run's file. Its errors name no folder, as they go into reports."""

from pathlib import Path

from ...base.errors import HousewrightError
from ...base.formats import Record, read_record
from ..run_search import file_in


def read_stored(folder: Path, name: str, kind: type[Record], newest: int = 1) -> Record:
    if not (path := file_in(folder, name)):
        raise HousewrightError(f"{name} is missing, or is a link.")
    try:
        return read_record(path, kind, newest, "leave its run out")
    except HousewrightError as error:
        raise type(error)(str(error).replace(str(path), name)) from None
