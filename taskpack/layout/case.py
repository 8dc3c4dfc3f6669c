"""A brief, and the ground truth that a plan for it is scored against."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ...base.errors import HousewrightError
from ...base.formats import require_readable
from ...base.wording import encodable
from ...validation.layout.reading import values
from ...validation.layout.reading.truths import read_truth
from ...validation.layout.truth import Truth
from .documents import naming

FORMAT_VERSION = 1
LONGEST_BRIEF = 20_000  # characters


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
