"""Each member as the paper's tests take it: with the role that its name gives it."""

import math
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import product

import numpy as np

from ....base.wording import counted, listed
from ..checks.timber import copies_warning
from ..geometry.arrays import Floats, Indices, Mask, components, marked
from ..geometry.boxes import Boxes
from ..geometry.index import near_pairs
from ..model.members import name_order, stacked
from ..roles import SLOPED, STUDS, UPRIGHTS, Role, roles_of, words
from ..structure import Structure, once
from ..thresholds import SLACK

LEVEL = math.sin(math.radians(5))
PLUMB = math.cos(math.radians(15))
STUB = 0.45  # m; the longest side of a piece this small need not be its grain


class NamedMembers:
    """The members in name order. Each box's first axis is its length, rising if it slopes."""

    def __init__(self, structure: Structure) -> None:
        frame, phrases = structure.frame, dict[tuple[str, ...], int]()
        phrase = np.array(
            [phrases.setdefault(words(name), len(phrases)) for name in frame.names], int
        )
        self.copies, self.rows = stacked(frame, name_order(frame.names), phrase)
        self.names = [copies[0] for copies in self.copies]
        self.roles = _roles(list(phrases), phrase[self.rows], frame.boxes[self.rows])
        self.boxes = _along_grain(frame.boxes[self.rows], self.roles)

    def __len__(self) -> int:
        return len(self.names)

    def count(self, which: Mask | slice = slice(None)) -> int:
        """How many members these are, copies included."""
        return int(np.array(list(map(len, self.copies)), int)[which].sum())

    def are(self, *roles: Role) -> Mask:
        return marked(np.array(roles, int), len(Role))[self.roles]

    def in_world(self, points: Floats) -> Floats:
        return points


named_members = once(NamedMembers)


def warnings(structure: Structure) -> Iterator[str]:
    members = named_members(structure)
    if names := [members.names[i] for i in np.flatnonzero(members.are(Role.NONE))]:
        yield (
            f"No role keyword in the name of {counted(len(names), 'member')}: {listed(names)}. "
            "Such members touch and carry others, but count as no part of the house."
        )
    yield from copies_warning(members.copies)


def _roles(phrases: list[tuple[str, ...]], phrase: Indices, boxes: Boxes) -> Indices:
    """Where a name holds several keywords (`Post_Sill_3`, `Trimmer_Joist`), the pose decides."""
    rise = np.abs(boxes.axes[np.arange(len(phrase)), boxes.half.argmax(axis=1), 2])
    _, second, longest = 2 * np.sort(boxes.half, axis=1).T
    stubby = longest < np.minimum(STUB, 3 * second)
    pose = (rise >= LEVEL) * 1 + (rise > PLUMB)
    chosen = [_by_pose(roles_of(each)) for each in phrases]
    return np.array(chosen, int).reshape(-1, 2, 3)[phrase, stubby * 1, pose]


@lru_cache(maxsize=4096)
def _by_pose(roles: tuple[Role, ...]) -> list[Role]:
    """The role of a long piece and then of a stub, each level, sloping and plumb."""
    poses = ((False, False), (True, False), (True, True))
    return [_fitting(roles, stubby, *pose) for stubby, pose in product((False, True), poses)]


def _fitting(roles: tuple[Role, ...], stubby: bool, slopes: bool, plumb: bool) -> Role:
    def fits(role: Role) -> bool:
        if role in STUDS and Role.NONE in roles:  # a block between studs is a stub too
            return plumb
        if role in UPRIGHTS:
            return plumb or stubby
        return role is Role.NONE or slopes == (role in SLOPED)

    if roles == (Role.TRIMMER,):  # floors and roofs have trimmers too, beside their openings
        roles += (Role.JOIST, Role.RAFTER)
    return next(filter(fits, roles), roles[0] if roles else Role.NONE)


def _along_grain(boxes: Boxes, roles: Indices) -> Boxes:
    rows = np.arange(len(roles))
    rise = np.abs(boxes.axes[:, :, 2])
    steepest = rise.argmax(axis=1)
    # A short block of joist or rafter may be deeper than it is long.
    block = (2 * boxes.half.max(axis=1) < STUB) & (roles != Role.NONE)
    not_grain = block[:, None] & (np.arange(3) == steepest[:, None])
    length = np.where(not_grain, 0, boxes.half).argmax(axis=1)
    length = np.where(np.isin(roles, UPRIGHTS), steepest, length)
    rise[rows, length] = -1
    depth = (rise + 1e-4 * boxes.half / boxes.half.max(axis=1, keepdims=True)).argmax(axis=1)
    order = (rows[:, None], np.stack([length, 3 - length - depth, depth], axis=1))
    axes = boxes.axes[order]
    return Boxes(boxes.centres, np.where(axes[:, :, 2:] < 0, -axes, axes), boxes.half[order])


DECIMALS = 6  # of a metre; the noise of moving a house lies below this


class Bounds:
    """In the order of `named_members`, and in plan from the house's own corner."""

    def __init__(self, structure: Structure) -> None:
        boxes, self._limits = structure.frame.boxes[named_members(structure).rows], structure.limits
        low, high = boxes.centres - boxes.reach, boxes.centres + boxes.reach
        self.origin = low.min(axis=0) * (1, 1, 0) if len(low) else np.zeros(3)
        self.low, self.high = ((each - self.origin).round(DECIMALS) for each in (low, high))
        plan = (self.high - self.low)[:, :2]
        self.run, self.along = plan.max(axis=1), plan.round(DECIMALS).argmax(axis=1)
        # From the member's own box: the upright box of a rafter is as deep as the roof is high.
        self.width, self.depth, _ = np.sort(2 * boxes.half, axis=1).round(DECIMALS).T

    def near(self, low: Floats, high: Floats, margin: float) -> tuple[Indices, Indices]:
        """Each of these boxes, with each member that is within `margin` of it on every axis."""
        return near_pairs(_boxes(low, high), _boxes(self.low, self.high), margin + SLACK)

    @cached_property
    def reach_ground(self) -> Mask:
        count = len(self.low)
        clusters = components(count, *self.near(self.low, self.high, self._limits.contact))
        return marked(clusters[self.low[:, 2] < self._limits.ground - SLACK], count)[clusters]


bounds_of = once(Bounds)


def runs(groups: Indices, start: Floats, end: Floats) -> Indices:
    """A label for each chain of overlapping intervals within a group, rising with its start."""
    count = len(groups)
    opens = np.repeat([1, -1], count)
    order = np.lexsort((-opens, np.r_[start, end].round(DECIMALS), np.tile(groups, 2)))
    closed = np.cumsum(opens[order]) == 0
    labels = np.empty(2 * count, int)
    labels[order] = np.cumsum(closed)
    return labels[:count]


def _boxes(low: Floats, high: Floats) -> Boxes:
    return Boxes.upright((low + high) / 2, (high - low) / 2)
