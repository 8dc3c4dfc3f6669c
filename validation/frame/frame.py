"""A timber frame as plain data: one named, oriented box per member."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...base.errors import FrameError
from ...base.limits import MEMBERS
from ...base.wording import listed
from .geometry.arrays import Floats, Mask
from .geometry.boxes import Boxes
from .roles import named_roles

FARTHEST = 1e6  # m from the origin
THINNEST = 5e-4  # m

SUBMISSION_VERSION = 1


@dataclass(frozen=True, eq=False)
class Frame:
    names: tuple[str, ...]
    boxes: Boxes
    # False for DreamHouse's exports, where a sloped member may be a fat world-aligned box.
    oriented: bool = True
    warnings: tuple[str, ...] = ()
    # By name, the corners (n, 8, 3) of what is left where a member is cut to less than its box.
    notches: Mapping[str, Floats] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if repeated := [name for name, count in Counter(self.names).items() if count > 1]:
            raise FrameError(
                f"Member names are repeated: {listed(repeated)}. Give each member its own name."
            )
        extent = np.abs(self.boxes.centres) + self.boxes.reach
        astray = {name for name, its in self.notches.items() if not (abs(its) < FARTHEST).all()}
        self._refuse(
            ~(extent < FARTHEST).all(axis=1)
            | (np.isin(self.names, [*astray]) if astray else False),
            "have NaN or infinite coordinates, or lie over 1,000 km away",
            "Check the arithmetic that places them.",
        )
        self._refuse(is_flat(self.boxes), "have zero size", "Give them a size or remove them.")
        for array in (self.boxes.centres, self.boxes.axes, self.boxes.half):
            array.setflags(write=False)

    def __len__(self) -> int:
        return len(self.names)

    def _refuse(self, faulty: Mask, fault: str, cure: str) -> None:
        if faulty.any():
            names = listed(self.names[i] for i in np.flatnonzero(faulty))
            raise FrameError(f"These members {fault}: {names}. {cure}")


def is_flat(boxes: Boxes) -> Mask:
    return 2 * boxes.half.min(axis=1) < THINNEST


def solid_frame(
    names: list[str],
    boxes: Boxes,
    *,
    oriented: bool = True,
    warnings: tuple[str, ...] = (),
    notches: Mapping[str, Floats] | None = None,
) -> Frame:
    """A frame without its sheets: a ground plane is scenery, where a flat stud is a fault."""
    # Here, where members come in: a lowered limit must not refuse a task's own reference house.
    MEMBERS.enforce(len(names), "The frame", FrameError)
    sheets = is_flat(boxes)
    sheets[sheets] = [not named_roles(names[i]) for i in np.flatnonzero(sheets)]
    if sheets.any():
        left_out = listed(names[i] for i in np.flatnonzero(sheets))
        warnings += (f"Left out, having no thickness and no role: {left_out}.",)
    kept = np.flatnonzero(~sheets)
    return Frame(tuple(names[i] for i in kept), boxes[kept], oriented, warnings, notches or {})


def write_submission(frame: Frame) -> dict[str, Any]:
    """Each member's true box, with a rigid matrix so that DreamHouse's server sees the same."""
    boxes = frame.boxes.right_handed()
    matrices = np.tile(np.eye(4), (len(frame), 1, 1))
    matrices[:, :3, :3], matrices[:, :3, 3] = boxes.axes.transpose(0, 2, 1), boxes.centres
    columns = {
        "location": boxes.centres,
        "dimensions": 2 * boxes.half,
        "bbox_world_corners": boxes.corners(),
        "matrix_world": matrices,
    }
    rows = zip(
        frame.names, *((column.round(9) + 0.0).tolist() for column in columns.values()), strict=True
    )
    members = [dict(zip(("name", *columns), row, strict=True)) for row in rows]
    for member in members:
        if member["name"] in frame.notches:
            member["notches"] = (frame.notches[member["name"]].round(9) + 0.0).tolist()
    # Without a version, a reader knows that slopes may still need recovering.
    return (
        {"format_version": SUBMISSION_VERSION, "members": members}
        if frame.oriented
        else {"members": members}
    )
