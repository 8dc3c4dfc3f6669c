"""Each member as a carpenter sees it: its role, its grain and which way is up."""

import math
from functools import cached_property, lru_cache
from itertools import product

import numpy as np

from ..frame import Frame
from ..geometry.arrays import Floats, Indices, Mask, dot, marked, unit
from ..geometry.boxes import Boxes
from ..keywords import roles_of
from ..roles import SLOPED, STUDS, UPRIGHTS, Role
from ..thresholds import SLACK, Limits
from .naming import read_names, stacks

LEVEL = math.sin(math.radians(5))
PLUMB = math.cos(math.radians(15))
STUB = 0.45  # m; the longest side of a piece this small need not be its grain
THICKEST_PLATE = 0.12  # m; three plies


class Members:
    """The members in name order, in coordinates that follow the house.

    Each box's axes are its length (rising, if it slopes), its width and its depth (upward).
    """

    def __init__(self, frame: Frame, limits: Limits) -> None:
        order, self._phrases, phrase = read_names(frame.names)
        stack = stacks(frame.boxes[order], phrase[order])
        # The names of each member and of its exact copies, which share its fate but add nothing.
        self._copy_count = np.bincount(stack)
        self.copies: list[list[str]] = [[] for _ in range(len(self._copy_count))]
        for i, its in zip(order.tolist(), stack.tolist(), strict=True):
            self.copies[its].append(frame.names[i])
        self.names = [copies[0] for copies in self.copies]
        order = order[np.unique(stack, return_index=True)[1]]
        self._phrase = phrase[order]
        self._parallel = math.cos(math.radians(limits.parallel_degrees))
        world = frame.boxes[order]
        self.roles = _roles(self._phrases, self._phrase, world)
        world = _along_grain(world, self.roles)

        self._origin = world.centres.sum(axis=0) / max(len(order), 1) * (1, 1, 0)
        self._turn = _squaring_turn(world)
        centres = (world.centres - self._origin) @ self._turn
        self.boxes = Boxes(centres, world.axes @ self._turn, world.half)

        self.grain = self.boxes.axes[:, 0].copy()
        self.length, self.width, self.depth = 2 * self.boxes.half.T.copy()
        self.bottom = centres[:, 2] - self.boxes.reach[:, 2]
        self.top = centres[:, 2] + self.boxes.reach[:, 2]
        self.grounded = self.bottom < limits.ground - SLACK
        # The thickness of the subfloor that each stands on, where that was left out of the frame.
        self.underlay = np.zeros(len(order))
        self.level = self.grain[:, 2] < LEVEL
        self.upright = self.are(*UPRIGHTS) | (self.grain[:, 2] > PLUMB) & ~self.are(*SLOPED)
        # Plan length per unit of length, and the level direction across the grain.
        self.run = np.linalg.norm(self.grain[:, :2], axis=1)
        across = unit(np.cross((0.0, 0.0, 1.0), self.grain))
        self.across = np.where((self.run > 1e-3)[:, None], across, self.boxes.axes[:, 1])

    def __len__(self) -> int:
        return len(self.names)

    def count(self, which: Mask | slice = slice(None)) -> int:
        """How many members these are, copies included."""
        return int(self._copy_count[which].sum())

    def are(self, *roles: Role) -> Mask:
        return marked(np.array(roles, int), len(Role))[self.roles]

    def say(self, *wanted: str) -> Mask:
        """Which members have one of these words in their name."""
        lacks = set(wanted).isdisjoint
        return ~np.array([lacks(phrase) for phrase in self._phrases], bool)[self._phrase]

    def parallel(self, a: Indices, b: Indices) -> Mask:
        return np.abs(dot(self.grain.take(a, 0), self.grain.take(b, 0))) >= self._parallel

    def parallel_in_plan(self, a: Indices, b: Indices) -> Mask:
        return np.abs(dot(self.across.take(a, 0), self.across.take(b, 0))) >= self._parallel

    def in_world(self, points: Floats) -> Floats:
        return points @ self._turn.T + self._origin

    @cached_property
    def flat_plates(self) -> Mask:
        lying_flat = (self.width > self.depth + SLACK) & (self.depth < THICKEST_PLATE)
        return self.are(Role.PLATE) & self.level & lying_flat

    @cached_property
    def girders(self) -> Mask:
        """Members that are named as beams, whether or not the name gives them a role."""
        named = self.are(Role.NONE, Role.FOUNDATION) & self.say("beam", "girder", "lintel")
        return self.are(Role.BEAM) | named & self.level

    @cached_property
    def roof_boards(self) -> Mask:
        """Purlins and fascias, which run along a row of rafters."""
        return self.level & (self.are(Role.PURLIN) | self.say("fascia", "subfascia"))

    @cached_property
    def bearers(self) -> Mask:
        """Members whose name says that they are there to carry others across a span."""
        return self.girders | self.are(Role.SILL, Role.HEADER, Role.PLATE, Role.PURLIN)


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


def _squaring_turn(boxes: Boxes) -> Floats:
    """The turn about Z that lays most timber along X and Y, which keeps bounds tight."""
    headings = boxes.axes[:, 0, 0] + 1j * boxes.axes[:, 0, 1]
    angle = np.angle((headings**4 * boxes.half[:, 0]).sum()) / 4
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
