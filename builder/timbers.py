"""A growing list of named timbers, as a frame or as a Blender script."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from ..validation.frame.frame import Frame
from ..validation.frame.geometry.boxes import Boxes
from .house import Face, Range
from .measures import middle, size

Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Timber:
    name: str
    centre: Triple
    size: Triple
    rotation: Triple  # radians about X, Y and Z, as Blender's default Euler; the first is zero
    phase: str  # of the building work

    @property
    def kind(self) -> str:
        return self.name.rpartition("_")[0]


@dataclass(frozen=True)
class RoughOpening:
    """A door or window as it was framed."""

    face: Face
    line: float  # the world's X or Y of its wall's centre
    run: Range
    up: Range
    floor: float


class Timbers:
    """Takes coordinates along the ridge, across it and up, and stores the world's."""

    def __init__(self) -> None:
        self.all: list[Timber] = []
        self.openings: list[RoughOpening] = []  # in outside walls
        self.ridge, self.phase = "x", ""
        self._counts: Counter[str] = Counter()

    def box(self, kind: str, along: Range, across: Range, up: Range) -> None:
        centre = self._in_world((middle(along), middle(across), middle(up)))
        self._add(kind, centre, self._in_world((size(along), size(across), size(up))), (0, 0, 0))

    def sloped(self, kind: str, foot: Triple, head: Triple, width: float, depth: float) -> None:
        """A timber on edge, between the two ends of its centre line."""
        (x, y, z), (u, v, w) = self._in_world(foot), self._in_world(head)
        rise, heading = math.atan2(w - z, math.hypot(u - x, v - y)), math.atan2(v - y, u - x)
        centre = (x + u) / 2, (y + v) / 2, (z + w) / 2
        self._add(kind, centre, (math.dist(foot, head), width, depth), (0, -rise, heading))

    def note_openings(
        self, face: Face, line: float, floor: float, built: list[tuple[Range, Range]]
    ) -> None:
        self.openings += [RoughOpening(face, line, run, up, floor) for run, up in built]

    def _in_world(self, point: Triple) -> Triple:
        along, across, up = point
        return point if self.ridge == "x" else (across, along, up)

    def _add(self, kind: str, centre: Triple, extent: Triple, rotation: Triple) -> None:
        self._counts[kind] += 1
        name = f"{kind}_{self._counts[kind]:02d}"
        self.all.append(Timber(name, centre, extent, rotation, self.phase))


def as_frame(timbers: list[Timber]) -> Frame:
    centres, sizes, rotations = (
        np.array([getattr(timber, field) for timber in timbers], float)
        for field in ("centre", "size", "rotation")
    )
    (_, cos_y, cos_z), (_, sin_y, sin_z) = np.cos(rotations).T, np.sin(rotations).T
    grain = np.stack([cos_y * cos_z, cos_y * sin_z, -sin_y], axis=1)
    across = np.stack([-sin_z, cos_z, np.zeros(len(timbers))], axis=1)
    axes = np.stack([grain, across, np.cross(grain, across)], axis=1)
    return Frame(tuple(timber.name for timber in timbers), Boxes(centres, axes, sizes / 2))


TEMPLATE = '''"""{title}"""
from collections import Counter
from math import radians

import bpy

CORNERS = [(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]
FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]

house = bpy.data.collections.get("COLLECTION_NAME")
if house is None:
    house = bpy.data.collections.new("COLLECTION_NAME")
    bpy.context.scene.collection.children.link(house)
{clearing}made = Counter()


def timber(kind, centre, size, slope=0, heading=0, count=1, step=(0, 0, 0)):
    """A box or a row of them, in metres. Its X axis rises `slope` degrees towards `heading`."""
    corners = [[c * s for c, s in zip(corner, size)] for corner in CORNERS]
    for n in range(count):
        made[kind] += 1
        mesh = bpy.data.meshes.new(f"{{kind}}_{{made[kind]:02d}}")
        mesh.from_pydata(corners, [], FACES)
        member = bpy.data.objects.new(f"{{kind}}_{{made[kind]:02d}}", mesh)
        member.location = [c + n * s for c, s in zip(centre, step)]
        member.rotation_euler = 0, -radians(slope), radians(heading)
        house.objects.link(member)

{parts}
'''


def as_script(title: str, timbers: list[Timber], *, replace: bool) -> str:
    """With `replace`, the script first removes what earlier ones built."""
    lines = []
    for phase, its in groupby(timbers, lambda timber: timber.phase):
        lines += ["", f"# Phase: {phase}", *map(_call, _rows(list(its)))]
    clearing = "bpy.data.batch_remove(list(house.all_objects))\n" if replace else ""
    return TEMPLATE.format(title=title, clearing=clearing, parts="\n".join(lines))


def _rows(timbers: list[Timber]) -> Iterator[list[Timber]]:
    """Runs of like timbers, evenly spaced. Each kind keeps its order, and so its names."""
    for kind in dict.fromkeys(timber.kind for timber in timbers):
        row: list[Timber] = []
        for timber in (timber for timber in timbers if timber.kind == kind):
            if row and not _continues(row, timber):
                yield row
                row = []
            row.append(timber)
        yield row


def _continues(row: list[Timber], timber: Timber) -> bool:
    alike = math.dist(row[0].size + row[0].rotation, timber.size + timber.rotation) < 1e-6
    in_step = len(row) < 2 or math.dist(_step(row[0], row[1]), _step(row[-1], timber)) < 1e-6
    return alike and in_step


def _step(first: Timber, second: Timber) -> Triple:
    (x, y, z), (u, v, w) = first.centre, second.centre
    return u - x, v - y, w - z


def _call(row: list[Timber]) -> str:
    first = row[0]
    arguments = [f'"{first.kind}"', _numbers(first.centre), _numbers(first.size)]
    if any(first.rotation):
        slope, heading = -math.degrees(first.rotation[1]), math.degrees(first.rotation[2])
        arguments += [f"slope={_number(slope)}", f"heading={_number(heading)}"]
    if len(row) > 1:
        arguments += [f"count={len(row)}", f"step={_numbers(_step(first, row[1]), 6)}"]
    return f"timber({', '.join(arguments)})"


def _numbers(values: Triple, digits: int = 4) -> str:
    return f"({', '.join(_number(value, digits) for value in values)})"


def _number(value: float, digits: int = 4) -> str:
    return f"{round(value, digits) + 0.0:.10g}"
