"""A task, what its house is compared with, and what a source of tasks offers."""

from dataclasses import dataclass
from typing import Any, Protocol

from pydantic import BaseModel

from ...builder.house import House
from ...validation.frame.likeness.envelope import Envelope

VIEWS = ("front", "back", "left", "right", "top")


class Task(BaseModel):
    id: str
    style: str
    description: str
    constraints: dict[str, Any]

    @property
    def footprint(self) -> tuple[float, float] | None:
        x, y = (self.constraints.get(name) for name in ("footprint_x", "footprint_y"))
        return (x, y) if isinstance(x, int | float) and isinstance(y, int | float) else None


@dataclass(frozen=True)
class Reference:
    """A task that has only pictures has no envelope, and is compared by its outlines."""

    views: dict[str, bytes]
    envelope: Envelope | None = None


class Source(Protocol):
    name: str  # for a report

    def styles(self) -> dict[str, str]:
        """The style of every task, by id, in listing order."""

    def task(self, task_id: str) -> Task: ...

    def view(self, task_id: str, view: str) -> bytes | None:
        """A PNG, if the task has this view."""

    def envelope(self, task_id: str) -> Envelope | None:
        return None

    def house(self, task_id: str) -> House | None:
        """What the task's own frame is built from."""
        return None


def describe(style: str, constraints: dict[str, Any]) -> str:
    """In the words that the official tasks use."""
    storeys = f"{constraints['stories']}-story " if "stories" in constraints else ""
    sentences = [f"Generate a {storeys}{style} timber-frame structure."]
    if {"footprint_x", "footprint_y"} <= constraints.keys():
        sentences.append(
            f"Footprint: {constraints['footprint_x']}m x {constraints['footprint_y']}m."
        )
    if "roof_type" in constraints:
        sentences.append(f"Roof type: {constraints['roof_type']}.")
    return " ".join(sentences)
