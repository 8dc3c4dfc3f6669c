"""A block's cross-section: where its bearing lines stand, and how its roof slopes between them."""

import math
from dataclasses import dataclass

from ..validation.frame.lumber import DEPTHS, FLOOR
from .house import Block, ImpossibleHouse, Range, require
from .measures import CEILING_JOIST, PLY, WALL, WALL_HEIGHT, divided, inset, is_among, middle, size
from .sizing import joist_span

EAVE = 0.4  # m in plan
EAVE_DROP = 0.35  # m; a steep roof's eave is shorter
DEEPEST_SEAT = 0.03  # m
LONGEST_RAFTER = 5.2  # m in plan, without a purlin
WIDEST_HIP = (8.6, 10.4)  # m of span: without posts under the hips, and with them
KNEE_SHARE = 0.2  # of the span, from a gambrel's wall to its knee
KNEE_PITCH = 2.0
KNEE_TAIL = 0.08  # m
SALTBOX_DROP = WALL_HEIGHT + CEILING_JOIST  # from the front eave to the back one


@dataclass(frozen=True)
class Slope:
    """The plane of a row of rafters' undersides. Heights are above the block's highest plate."""

    foot: float  # across: the outer face of what it is seated on
    head: float  # across: the centre line of what it rises to
    seat: float
    pitch: float
    tail: float

    @property
    def inward(self) -> int:
        return 1 if self.head > self.foot else -1

    @property
    def run(self) -> float:
        return abs(self.head - self.foot)

    @property
    def notch(self) -> float:
        """How deep a birdsmouth is, for a seat one ply long."""
        return min(PLY * self.pitch, DEEPEST_SEAT)

    def underside(self, distance: float) -> float:
        """At a distance in plan from the foot."""
        return self.seat - self.notch + self.pitch * distance

    def centre(self, distance: float, depth: float) -> float:
        return self.underside(distance) + depth / 2 * math.hypot(1, self.pitch)

    def top(self, distance: float, depth: float) -> float:
        return self.underside(distance) + depth * math.hypot(1, self.pitch)

    def distance(self, across: float) -> float:
        return (across - self.foot) * self.inward

    def covers(self, across: float) -> bool:
        return 0 <= self.distance(across) <= self.run

    def bearing(self, line: float) -> float:
        """The top of a beam or wall on this line that seats the rafters."""
        return self.underside(self.distance(line) - WALL / 2) + self.notch


@dataclass(frozen=True)
class Profile:
    lines: list[float]  # the centres of walls or beams that carry joists, outside walls included
    top_storey: Range  # narrower than the block under a saltbox
    ridge: float | None
    knees: list[float]
    purlins: list[float]
    hip_props: list[float]

    @property
    def ridge_beam(self) -> bool:
        """With a line under it, the ridge stands on posts; else it is a board between rafters."""
        return self.ridge is not None and is_among(self.ridge, self.lines)


def profile_of(block: Block, spacing: float, has_valleys: bool) -> Profile:
    top = _top_storey(block)
    bay = joist_span(DEPTHS[-1], spacing, FLOOR)
    ridge = None if block.roof == "shed" else middle(top)
    knees = list(inset(block.across, KNEE_SHARE * block.span)) if block.roof == "gambrel" else []
    hip_props = []
    if block.roof == "hip":
        require("The span of a hip roof", block.span, (3.6, WIDEST_HIP[1]))
        hip_props = list(inset(top, block.span / 4)) if block.span > WIDEST_HIP[0] else []
    if knees:
        require("The span of a gambrel roof", block.span, (5, 16))

    fixed = [*inset(block.across, WALL / 2), top[1] - WALL / 2, *knees, *hip_props]
    between_seats = knees[1] - knees[0] if knees else size(top) - WALL
    needs_beam = has_valleys or block.roof in ("hip", "saltbox") or between_seats > bay
    needs_beam |= bool(block.dormers or block.overhang)
    if block.roof == "a-frame":  # its lines lie under the floor alone, clear of the ridge
        return Profile(divided(fixed, bay), top, ridge, [], [], [])
    lines = divided([*fixed, ridge] if needs_beam and ridge is not None else fixed, bay)
    longest = size(top) if ridge is None else between_seats / 2
    inner = [t for t in lines if top[0] + WALL < t < top[1] - WALL]
    purlins = [t for t in inner if not is_among(t, [*fixed, ridge])]
    return Profile(lines, top, ridge, knees, purlins * (longest > LONGEST_RAFTER), hip_props)


def slopes_of(block: Block, profile: Profile, rafter: float) -> list[Slope]:
    front, back = block.across

    def from_wall(foot: float, head: float, pitch: float = block.pitch, seat: float = 0) -> Slope:
        return Slope(foot, head, seat, pitch, min(EAVE, EAVE_DROP / pitch))

    if profile.ridge is None:
        return [from_wall(back, front)]
    if not profile.knees:
        drop = SALTBOX_DROP if block.roof == "saltbox" else 0
        return [from_wall(front, profile.ridge), from_wall(back, profile.ridge, seat=-drop)]
    slopes = []
    for wall, knee in zip(block.across, profile.knees, strict=True):
        lower = from_wall(wall, knee, KNEE_PITCH)
        seat = lower.centre(lower.run - WALL / 2, rafter) + rafter / 2
        foot = knee - lower.inward * WALL / 2
        slopes += [lower, Slope(foot, profile.ridge, seat, block.pitch, KNEE_TAIL)]
    return slopes


def _top_storey(block: Block) -> Range:
    front, back = block.across
    if block.roof != "saltbox":
        return front, back
    if block.storeys < 2:
        raise ImpossibleHouse("A saltbox roof slopes down a whole storey. Give it two or more.")
    lean_to = SALTBOX_DROP / block.pitch
    require("The span of a saltbox at this pitch", block.span, (lean_to + 3.6, lean_to + 10))
    return front, back - lean_to
