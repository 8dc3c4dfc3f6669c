"""Reads HomeBench's files of JSON lines, and normalises their irregularities."""

import json
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from ...base.errors import HousewrightError
from ...base.files import read_text
from ...base.limits import HOME_FILE_SIZE
from ...validation.home.commands import NO_ROOM, read_commands
from ...validation.home.home import Device, Home, Sample, category_of

Item = TypeVar("Item")
Json = dict[str, Any]
KIND_NAMES = {str: "text", int: "a whole number", list: "a list", dict: "an object"}

HOMES = "home_status_method.jsonl"
SPLITS = {
    "train": ("train_data_part1.jsonl", "train_data_part2.jsonl"),
    "valid": ("valid_data.jsonl",),
    "test": ("test_data.jsonl",),
}


class BadLine(Exception):
    def __init__(self, fault: str, cure: str = "Mend that line, or remove it.") -> None:
        super().__init__(f"{fault}. {cure}")


def read_lines(path: Path, read: Callable[[Json], Item]) -> Iterator[Item]:
    text = read_text(path, HOME_FILE_SIZE)
    for number, line in enumerate(re.finditer(r"^.*", text, re.MULTILINE), 1):
        if content := line[0].lstrip("\ufeff").strip():  # files that were joined keep their marks
            try:
                yield read(_object(content))
            except BadLine as fault:
                raise HousewrightError(f"{path}, line {number}: {fault}") from None


def field(data: Any, name: str, *kinds: type) -> Any:
    if not isinstance(data, dict) or name not in data:
        raise BadLine(f'"{name}" is missing')
    if type(data[name]) not in kinds:
        raise BadLine(f'"{name}" must be {" or ".join(KIND_NAMES[kind] for kind in kinds)}')
    return data[name]


def identifier(data: Json, name: str) -> str:
    if isinstance(number := data.get(name), float) and number.is_integer():  # as pandas writes
        return str(int(number))
    return str(field(data, name, str, int)).strip()


def _object(line: str) -> Json:
    try:
        data = json.loads(line)
    except json.JSONDecodeError as error:
        fault = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise BadLine(f"it is not one whole JSON object ({fault})") from None
    except (ValueError, RecursionError):
        raise BadLine("it is nested too deeply, or a number is too long") from None
    if not isinstance(data, dict):
        raise BadLine("it is not a JSON object, and each line must be one")
    return data


def read_homes(path: Path) -> dict[str, Home]:
    homes: dict[str, Home] = {}

    def read(line: Json) -> Home:
        if (home := _home(line)).id in homes:
            raise BadLine(f"an earlier line has the home_id {home.id} too")
        return home

    for home in read_lines(path, read):
        homes[home.id] = home
    if not homes:
        raise HousewrightError(f"{path} holds no homes. Copy it again, or choose another folder.")
    return homes


def read_samples(paths: Sequence[Path], homes: Mapping[str, Home]) -> Iterator[Sample]:
    seen: set[str] = set()

    def read(line: Json) -> Sample:
        if (sample := _sample(line, homes)).id in seen:
            raise BadLine(f"an earlier line has the id {sample.id!r} too")
        seen.add(sample.id)
        return sample

    for path in paths:
        yield from read_lines(path, read)


def _sample(line: Json, homes: Mapping[str, Home]) -> Sample:
    name, home, request = identifier(line, "id"), identifier(line, "home_id"), _words(line, "input")
    if not name:
        raise BadLine('"id" is empty')
    if home not in homes:
        raise BadLine(f"{HOMES} has no home_id {home}")
    if not (category := category_of(kind := _words(line, "type").lower())):
        raise BadLine(
            f"the type {kind!r} is none of normal, unexist_*, multiN_normal, multiN_unexist_* "
            "and multiN_mix"
        )
    if not (gold := read_commands(field(line, "output", str, list))):
        raise BadLine('"output" holds no command')
    if unreadable := [command for command in gold if not command.is_readable]:
        raise BadLine(f'{str(unreadable[0])!r} in "output" is not a command')
    return Sample(name, request, tuple(gold), homes[home], category)


def _home(line: Json) -> Home:
    rooms: dict[str, dict[str, Device]] = {}
    status = field(line, "home_status", dict)
    for name in status:
        held = field(status, name, dict)
        if "state" in held or "attributes" in held:  # a device among the rooms: VacuumRobot
            device = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
            rooms.setdefault(NO_ROOM, {})[device] = _device(held)
        else:
            devices = {key: _device(field(held, key, dict)) for key in held if key != "room_name"}
            rooms.setdefault(name, {}).update(devices)
    for method in field(line, "method", list):
        name, operation = _words(method, "device_name"), _words(method, "operation")
        room = _words(method, "room_name") if method.get("room_name") else NO_ROOM
        parameters = field(method, "parameters", list) if "parameters" in method else []
        methods = rooms.setdefault(room, {}).setdefault(name, Device(None, {}, {})).methods
        methods[operation] = parameters
    return Home(identifier(line, "home_id"), rooms)


def _device(status: Json) -> Device:
    given = field(status, "attributes", dict) if status.get("attributes") else {}
    attributes = {name.strip(): _attribute(field(given, name, dict)) for name in given}
    return Device(None if status.get("state") is None else str(status["state"]), attributes, {})


def _attribute(given: Json) -> Json:
    if "options" in given:
        field(given, "options", list)
    return given | {key: _bound(given[key]) for key in ("lowest", "highest") if key in given}


def _bound(given: Any) -> float:
    try:
        number = float(given)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise BadLine(f"the bound {given!r} is not a number")
    return int(number) if number.is_integer() else number


def _words(data: Any, name: str) -> str:
    if not (text := field(data, name, str).strip()):
        raise BadLine(f'"{name}" is empty')
    return str(text)
