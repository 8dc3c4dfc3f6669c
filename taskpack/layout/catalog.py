"""Finds cases: the 20 that come with Housewright, or those in a user's file or folder."""

from collections.abc import Iterable
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path

from ...base.errors import HousewrightError
from .case import LayoutCase, read_case
from .documents import YAML, documents, naming

BUILT_IN = Path(__file__).parent / "cases"
GROUPS = ("simple", "medium", "complex", "special")
SUFFIXES = (*YAML, ".json", ".py")


def load_cases(source: Path | None = None) -> list[LayoutCase]:
    """By group, and within one in the order of their files."""
    cases: dict[str, LayoutCase] = {}
    for file in _files(source or BUILT_IN):
        found = documents(file, "prompt|brief|ground.?truth")
        with naming(file):
            for data in found:
                case = read_case(data, file.stem if len(found) == 1 else None)
                if cases.setdefault(case.id.casefold(), case) is not case:
                    raise HousewrightError(f"Two cases have the id {case.id}. Rename one.")
    if not cases:
        raise HousewrightError(
            f'{source} holds no cases. Each is an object with "id", "prompt" and "ground_truth", '
            f"in a file that ends in {', '.join(SUFFIXES)}."
        )
    return sorted(cases.values(), key=lambda case: group_order(case.group))


def group_order(group: str) -> tuple[int, str]:
    return GROUPS.index(group) if group in GROUPS else len(GROUPS), group


def chosen_cases(cases: list[LayoutCase], wanted: Iterable[str]) -> list[LayoutCase]:
    """Each of `wanted` is an id, a pattern or a group. None at all is every case."""
    chosen = set()
    for name in wanted:
        key = name.strip().casefold()
        matches = {case.id for case in cases if case.id.casefold() == key} or {
            case.id
            for case in cases
            if fnmatchcase(case.id.casefold(), key) or case.group.casefold() == key
        }
        if not matches:
            raise _unknown(cases, name)
        chosen |= matches
    return [case for case in cases if case.id in chosen or not chosen]


def find_case(cases: list[LayoutCase], id: str) -> LayoutCase:
    for case in cases:
        if case.id.casefold() == id.strip().casefold():
            return case
    raise _unknown(cases, id)


def _unknown(cases: list[LayoutCase], name: str) -> HousewrightError:
    close = get_close_matches(name, [case.id for case in cases], 1)
    hint = f"Did you mean {close[0]}? " if close else ""
    return HousewrightError(f"There is no case {name!r}. {hint}`housewright layout list` has them.")


def _files(source: Path) -> list[Path]:
    if not source.is_dir():
        return [source]
    return sorted(
        file
        for file in source.glob("*")
        if file.suffix.lower() in SUFFIXES and not file.name.startswith((".", "_"))
    )
