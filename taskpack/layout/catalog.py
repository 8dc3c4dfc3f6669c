"""A case is a brief and its ground truth. Finds ours, or those in a user's file or folder."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Any

from ...base.errors import HousewrightError
from ...base.formats import require_readable
from ...base.wording import encodable
from ...validation.layout.reading import values
from ...validation.layout.reading.truths import read_truth
from ...validation.layout.truth import Truth
from .briefs import generated_case
from .documents import YAML, documents, naming

FORMAT_VERSION = 1
LONGEST_BRIEF = 20_000  # characters
DESIGN = "design"  # the id of a brief in the user's own words

BUILT_IN = Path(__file__).parent / "cases"
GROUPS = ("simple", "medium", "complex", "special")
SUFFIXES = (*YAML, ".json", ".py")


@dataclass(frozen=True)
class LayoutCase:
    id: str
    prompt: str  # the brief
    group: str
    title: str
    ground_truth: dict[str, Any] = field(repr=False)
    reference: dict[str, Any] | None = field(default=None, repr=False)  # a plan that meets it

    @cached_property
    def truth(self) -> Truth:
        return read_truth(self.ground_truth)

    @property
    def digest(self) -> str:
        content = json.dumps([self.prompt, self.ground_truth], sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()

    def to_json(self) -> dict[str, Any]:
        names = ("id", "group", "title", "prompt", "ground_truth")
        return {"format_version": FORMAT_VERSION} | {name: getattr(self, name) for name in names}


def read_case(data: Any, default_id: str | None = None) -> LayoutCase:
    require_readable(data, FORMAT_VERSION, "case")
    table = values.fields(data, "a case")
    id = values.name(table.get("id", default_id), "the id of a case")
    with naming(f"case {id}"):
        brief = values.first(table, "prompt", "brief")
        if not isinstance(brief, str) or not 0 < len(brief.strip()) <= LONGEST_BRIEF:
            raise values.wrong(
                '"prompt"', brief, f"the brief, in up to {LONGEST_BRIEF:,} characters"
            )
        if "groundtruth" not in table:
            raise HousewrightError('It has no "ground_truth". Add one.')
        read_truth(table["groundtruth"])
        return LayoutCase(
            id,
            encodable(brief.strip()),
            values.name(table.get("group", "own"), '"group"'),
            values.name(values.first(table, "title", "name", default=id), '"title"'),
            table["groundtruth"],
            table.get("reference"),
        )


def case_of(brief: str) -> LayoutCase:
    """Free words have no ground truth, so only livability is scored."""
    if not 0 < len(brief.strip()) <= LONGEST_BRIEF:
        raise HousewrightError(
            f'Say what the house should have, as in "two bedrooms and an office", in up to '
            f"{LONGEST_BRIEF:,} characters."
        )
    return read_case({"id": DESIGN, "prompt": brief, "ground_truth": {"nodes": []}})


def load_cases(source: Path | None = None) -> list[LayoutCase]:
    """Loads the cases, sorted by group, and within a group in the order of their files."""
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
    """Selects cases by id, pattern or group. An empty `wanted` selects every case."""
    chosen, cases = set(), list(cases)
    for name in wanted:
        key = name.strip().casefold()
        matches = {case.id for case in cases if case.id.casefold() == key} or {
            case.id
            for case in cases
            if fnmatchcase(case.id.casefold(), key) or case.group.casefold() == key
        }
        if not matches:
            cases.append(find_case(cases, name))
            matches = {cases[-1].id}
        chosen |= matches
    return [case for case in cases if case.id in chosen or not chosen]


def find_case(cases: list[LayoutCase], id: str) -> LayoutCase:
    """One of these, or the generated case that the id stands for."""
    for case in cases:
        if case.id.casefold() == id.strip().casefold():
            return case
    if generated := generated_case(id.strip().casefold()):
        return read_case(generated)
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
