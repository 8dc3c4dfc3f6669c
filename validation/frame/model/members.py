"""Each box as a piece of timber: its grain, its section and which way is up."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ....base.wording import natural_order
from ..frame import Frame
from ..geometry.arrays import Floats, Indices, Mask, Table, dot, unit
from ..geometry.boxes import Boxes
from ..lumber import WIDEST_TIMBER
from ..thresholds import SLACK

UP = np.array([0.0, 0.0, 1.0])
LEVEL = math.sin(math.radians(1.7))
PLUMB = math.cos(math.radians(6))
LONGEST_BLOCK = 0.45  # m; the longest side of a piece this small need not be its grain
THICKEST_SHEET = 0.032  # m, 1¼ in
THICKEST_BOARD = 0.052  # m
THICKEST_PLATE = 0.12  # m; three plies


@dataclass(frozen=True, eq=False)
class Notches(Table):
    """Stretches of members that have less than their whole section."""

    member: Indices
    at: Floats  # (n, 2), from and to
    sides: Floats  # (n, 2), the width and depth that are left


class Members:
    """The members in name order, in coordinates that follow the house.

    Each box's axes are its length (rising, if it slopes), its width and its depth (upward).
    """

    def __init__(self, frame: Frame, ground: float) -> None:
        self._notches, order = frame.notches, name_order(frame.names)
        # Exact copies share a member's fate, and add nothing.
        self.copies, self.rows = stacked(frame, order, np.zeros(len(frame)))
        self.names = [copies[0] for copies in self.copies]
        world = _along_grain(frame.boxes[self.rows])

        self._turn = _squaring_turn(world)
        turned = Boxes(world.centres @ self._turn, world.axes @ self._turn, world.half)
        self._origin = _middle(turned)
        # Rounding noise would couple the three directions, which makes the solve far slower.
        axes = np.where(np.abs(turned.axes) < 2e-4, 0, turned.axes)
        self.boxes = Boxes(turned.centres - self._origin, _one_way(unit(axes)), world.half)

        self.grain = self.boxes.axes[:, 0].copy()
        self.length, self.width, self.depth = 2 * self.boxes.half.T.copy()
        self.area = self.width * self.depth
        self.bottom = self.boxes.centres[:, 2] - self.boxes.reach[:, 2]
        self.top = self.boxes.centres[:, 2] + self.boxes.reach[:, 2]
        self.grounded = self.bottom < ground - SLACK
        self.level, self.plumb = self.grain[:, 2] < LEVEL, self.grain[:, 2] > PLUMB
        self.sloped = ~self.level & ~self.plumb
        # Plan length per unit of length, and the level direction across the grain.
        self.run = np.linalg.norm(self.grain[:, :2], axis=1)
        across = unit(np.cross(UP, self.grain))
        self.across = np.where(self.plumb[:, None], self.boxes.axes[:, 1], across)

    def __len__(self) -> int:
        return len(self.names)

    def count(self, which: Mask | slice = slice(None)) -> int:
        """How many members these are, copies included."""
        return int(np.array(list(map(len, self.copies)), int)[which].sum())

    def in_world(self, points: Floats) -> Floats:
        return self.turned_back(points + self._origin)

    def in_house(self, points: Floats) -> Floats:
        return points @ self._turn - self._origin

    def boxes_in_world(self, boxes: Boxes) -> Boxes:
        return Boxes(self.in_world(boxes.centres), self.turned_back(boxes.axes), boxes.half)

    def turned_back(self, vectors: Floats) -> Floats:
        return vectors @ self._turn.T

    def extent(self, which: Indices, way: Floats, first: int = 0) -> Floats:
        """Half of each member's size along its `way`; with `first` = 1, of its section alone."""
        axes, half = self.boxes.axes[which, first:], self.boxes.half[which, first:]
        return dot(np.abs(dot(axes, way[:, None])), half)

    @cached_property
    def notches(self) -> Notches:
        cut = [
            (i, self._notches[name]) for i, name in enumerate(self.names) if name in self._notches
        ]
        member = np.array([i for i, corners in cut for _ in corners], int)
        corners = np.concatenate([np.empty((0, 8, 3)), *(corners for _, corners in cut)])
        boxes = self.boxes[member]
        offsets = corners @ self._turn - self._origin - boxes.centres[:, None]
        local = offsets @ boxes.axes.transpose(0, 2, 1)
        sides = np.clip(np.ptp(local[:, :, 1:], axis=1), 1e-3, 2 * boxes.half[:, 1:])
        return Notches(member, np.c_[local[:, :, 0].min(axis=1), local[:, :, 0].max(axis=1)], sides)

    @cached_property
    def flat(self) -> Mask:
        """Boards that lie on their wide face, as plates do."""
        return ~self.plumb & (self.width > self.depth + 0.005) & (self.depth < THICKEST_PLATE)

    @cached_property
    def boards(self) -> Mask:
        """A single ply on edge."""
        return self.width < THICKEST_BOARD

    @cached_property
    def sheets(self) -> Mask:
        thin, wide, _ = 2 * np.sort(self.boxes.half, axis=1).T
        return (thin <= THICKEST_SHEET + SLACK) & (wide > WIDEST_TIMBER + SLACK)

    @cached_property
    def footings(self) -> Mask:
        """What lies on the ground along its whole length, and so cannot bend."""
        return self.grounded & self.level

    @cached_property
    def slabs(self) -> Mask:
        return self.level & ~self.sheets & (self.width > 3 * WIDEST_TIMBER)


@lru_cache(maxsize=1)  # most edits change no name
def name_order(names: tuple[str, ...]) -> Indices:
    keys = list(map(natural_order, names))
    return np.array(sorted(range(len(names)), key=keys.__getitem__), int)


def stacked(frame: Frame, order: Indices, kind: Floats) -> tuple[list[list[str]], Indices]:
    """The names of the members of one kind, shape and place, and the row of the first of each."""
    boxes = frame.boxes[order]
    edges = boxes.axes * boxes.half[:, :, None]
    shape = (edges.transpose(0, 2, 1) @ edges).reshape(-1, 9)  # the same for any order of axes
    places = np.c_[boxes.centres, shape, kind[order]].round(6) + 0.0
    as_bytes = np.ascontiguousarray(places).view(f"V{places.itemsize * places.shape[1]}")
    stacks: dict[bytes, list[int]] = {}
    for row, place in zip(order.tolist(), as_bytes.ravel().tolist(), strict=True):
        stacks.setdefault(place, []).append(row)
    copies = [[frame.names[row] for row in rows] for rows in stacks.values()]
    return copies, np.array([rows[0] for rows in stacks.values()], int)


def _along_grain(boxes: Boxes) -> Boxes:
    rows, half = np.arange(len(boxes)), boxes.half
    rise = np.abs(boxes.axes[:, :, 2])
    steepest = rise.argmax(axis=1)
    short, long = np.sort(np.where(np.arange(3) == steepest[:, None], 0, half), axis=1).T[1:]
    # A pad, shim or squash block passes load straight down, whichever side is its longest.
    block = (2 * long < LONGEST_BLOCK + SLACK) & (long < np.maximum(3 * short, 0.1))
    block &= rise.max(axis=1) > PLUMB
    length = np.where(block, steepest, (half + SLACK * rise).argmax(axis=1))
    # Of an upright's two sides, the wider is its depth.
    upward = np.where(rise[rows, length, None] > PLUMB, 0, rise) + 1e-2 * half
    upward[rows, length] = -1
    depth = upward.argmax(axis=1)
    order = (rows[:, None], np.stack([length, 3 - length - depth, depth], axis=1))
    return Boxes(boxes.centres, boxes.axes[order], half[order])


def _one_way(axes: Floats) -> Floats:
    """Each axis pointing up, or if level towards +X, or else +Y."""
    lean = np.where(np.abs(axes[..., 2]) > 1e-3, axes[..., 2], axes[..., 0] + 1e-2 * axes[..., 1])
    return np.where(lean[..., None] < 0, -axes, axes) + 0.0


def _middle(boxes: Boxes) -> Floats:
    if not len(boxes):
        return np.zeros(3)
    low, high = (boxes.centres - boxes.reach).min(axis=0), (boxes.centres + boxes.reach).max(axis=0)
    return (low + high) / 2 * (1, 1, 0)


def _squaring_turn(boxes: Boxes) -> Floats:
    """The turn about Z that lays most timber along X and Y."""
    headings = (boxes.axes[:, 0, 0] + 1j * boxes.axes[:, 0, 1]) ** 4
    mean = (headings * boxes.half[:, 0]).sum()
    # A few skew members must not turn the rest off the axes.
    near = np.abs(np.angle(headings * mean.conjugate())) < 0.2
    angle = np.angle((headings * boxes.half[:, 0])[near].sum() or mean) / 4
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
