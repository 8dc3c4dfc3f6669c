"""Clads a house: the panels that its views show, and the envelope that a likeness compares."""

from dataclasses import dataclass
from itertools import pairwise

from ..validation.frame.likeness.envelope import (
    Envelope,
    FloorArea,
    Material,
    Panel,
    Point,
    Quad,
    RoofPlane,
    WallOpening,
)
from ..validation.frame.lumber import timber_volume
from . import dormers, porches
from .framing import frame_layouts, lay_out
from .house import FACES, Dormer, House, Porch, Range
from .joins import Finish
from .layout import Layout
from .measures import PLY, WALL, around, inset, middle, size
from .profile import Slope
from .timbers import RoughOpening, as_frame

BAND, FASCIA = 0.2, 0.14  # m deep
PROUD = 0.02  # m that each layer stands out from the one behind it
RAKE = 0.08  # m that a roof oversails its gable
CASING = 0.07  # m around an opening


@dataclass(frozen=True)
class Cladding:
    envelope: Envelope
    panels: list[Panel]


def clad(house: House) -> Cladding:
    layouts = lay_out(house)
    timbers = frame_layouts(layouts)
    boxes = as_frame(timbers.all).boxes
    volume, length = timber_volume(boxes), float(2 * boxes.half.max(axis=1).sum())
    skin = _Skin(Cladding(Envelope(timber=round(volume, 3), length=round(length, 1)), []))
    for layout in layouts:
        skin.ridge = layout.block.ridge
        _walls(skin, layout)
        _roof(skin, layout)
        for slope in layout.slopes:
            for dormer in layout.dormers_on(slope):
                _dormer(skin, layout, slope, dormer)
        for porch in layout.block.porches:
            _porch(skin, layout, porch)
    floors = {floor.height for floor in skin.cladding.envelope.floors}
    for opening in timbers.openings:
        _opening(skin, opening, is_compared=round(opening.floor, 3) in floors)
    return skin.cladding


class _Skin:
    """Takes coordinates along the ridge, across it and up, as `Timbers` does."""

    def __init__(self, cladding: Cladding) -> None:
        self.cladding, self.ridge = cladding, "x"

    def panel(self, material: Material, *corners: Point) -> Quad:
        a, b, c, d = (
            (round(x, 3), round(y, 3), round(z, 3))
            if self.ridge == "x"
            else (round(y, 3), round(x, 3), round(z, 3))
            for x, y, z in (*corners, corners[-1])[:4]
        )
        self.cladding.panels.append(Panel(material, (a, b, c, d)))
        return a, b, c, d

    def box(self, material: Material, along: Range, across: Range, up: Range) -> None:
        ring = [(along[i], across[j]) for i, j in ((0, 0), (1, 0), (1, 1), (0, 1))]
        for a, b in pairwise([*ring, ring[0]]):
            self.panel(material, (*a, up[0]), (*b, up[0]), (*b, up[1]), (*a, up[1]))
        self.panel(material, *((*corner, up[1]) for corner in ring))

    def floor(self, kind: str, along: Range, across: Range, height: float) -> None:
        x, y = (along, across) if self.ridge == "x" else (across, along)
        area = {"kind": kind, "x": x, "y": y, "height": round(height, 3)}
        self.cladding.envelope.floors.append(FloorArea.model_validate(area))

    def roof(self, kind: str, *corners: Point) -> None:
        plane = {"kind": kind, "corners": self.panel("roof", *corners)}
        self.cladding.envelope.roofs.append(RoofPlane.model_validate(plane))
        for a, b in pairwise([*corners, corners[0]]):
            self.panel("fascia", a, b, (*b[:2], b[2] - FASCIA), (*a[:2], a[2] - FASCIA))


def _walls(skin: _Skin, layout: Layout) -> None:
    block, along, lowest = layout.block, layout.block.along, layout.across(0)
    skin.box("base", inset(along, PROUD), inset(lowest, PROUD), (0, block.floor - PROUD))
    for storey in layout.storeys or [0]:
        floor, across = layout.floor(storey), layout.across(storey)
        skin.floor("storey", along, across, floor)
        skin.box("band", inset(along, -PROUD), inset(across, -PROUD), (floor - BAND, floor))
    foot = layout.floor(1) if block.overhang else block.floor
    skin.box("wall", along, lowest, (block.floor - PROUD, foot - PROUD))
    for slope, reach in _reaches(layout):
        start, end = max(reach[0], 0), min(reach[1], slope.run)
        (a, low), (b, high) = (
            _on(slope, d, layout.rafter, layout.plate - PROUD) for d in (start, end)
        )
        for at, its in zip(along, layout.ends, strict=True):
            top = low if its.finish in (Finish.HIP, Finish.VALLEY) else high
            skin.panel("wall", (at, a, foot), (at, b, foot), (at, b, top), (at, a, low))
        for at, top in ((a, low), (b, high)):
            if any(abs(at - face) < 1e-6 for face in block.across):
                skin.panel(
                    "wall",
                    *(
                        (s, at, z)
                        for s, z in zip(_round(along), (foot, foot, top, top), strict=True)
                    ),
                )


def _roof(skin: _Skin, layout: Layout) -> None:
    def ends(distance: float) -> Range:
        moves = {Finish.HIP: distance, Finish.VALLEY: -distance}
        first, last = (moves.get(end.finish, -RAKE) for end in layout.ends)
        return layout.block.along[0] + first, layout.block.along[1] - last

    for slope, (near, far) in _reaches(layout):
        foot, head = (_on(slope, d, layout.rafter, layout.plate) for d in (near, far))
        (a, b), (c, d) = ends(near), ends(far)
        skin.roof("roof", (a, *foot), (b, *foot), (d, *head), (c, *head))
    for side, end in enumerate(layout.ends):
        if end.finish is Finish.HIP:
            slope = layout.slopes[0]
            feet = (_on(each, -slope.tail, layout.rafter, layout.plate) for each in layout.slopes)
            apex = ends(slope.run)[side], *_on(slope, slope.run, layout.rafter, layout.plate)
            skin.roof("roof", *((ends(-slope.tail)[side], *foot) for foot in feet), apex)


def _reaches(layout: Layout) -> list[tuple[Slope, Range]]:
    """Each slope with its distances from eave to head. A gambrel's meet where their tops do."""
    slopes, depth = layout.slopes, layout.rafter
    if not layout.profile.knees:
        oversails = layout.profile.ridge is None
        return [(each, (-each.tail, each.run + each.tail * oversails)) for each in slopes]
    reaches = []
    for lower, upper in (slopes[:2], slopes[2:]):
        start = lower.distance(upper.foot)
        past = (upper.top(0, depth) - lower.top(start, depth)) / (lower.pitch - upper.pitch)
        reaches += [(lower, (-lower.tail, start + past)), (upper, (past, upper.run))]
    return reaches


def _dormer(skin: _Skin, layout: Layout, slope: Slope, dormer: Dormer) -> None:
    plate, run, wall = layout.plate, dormer.run, slope.foot - slope.inward * PROUD / 2
    if dormer.roof == "shed":
        own = dormers.shed_slope(slope)
        eave, meeting = plate + own.top(0, layout.rafter), slope.run
        foot, head = (_on(own, d, layout.rafter, plate + PROUD) for d in (-own.tail, own.run))
        a, b = inset(run, -RAKE)
        skin.roof("dormer", (a, *foot), (b, *foot), (b, *head), (a, *head))
    else:
        meeting = dormers.cheek_length(layout, slope)
        for own in dormers.gable_slopes(slope, dormer):
            eave = plate + own.top(0, dormers.RAFTER)
            (a, low), (b, high) = (_on(own, t, dormers.RAFTER, plate) for t in (-own.tail, own.run))
            front, near, far = (
                slope.foot + slope.inward * d
                for d in (-RAKE, meeting - own.tail, meeting + own.run)
            )
            skin.roof("dormer", (a, front, low), (a, near, low), (b, far, high), (b, front, high))
            skin.panel("wall", (own.foot, wall, eave), (b, wall, eave), (b, wall, high))
    skin.panel(
        "wall",
        *((s, wall, z) for s, z in zip(_round(run), (plate, plate, eave, eave), strict=True)),
    )
    for cheek in run:
        back = cheek, *_on(slope, meeting, layout.rafter, plate - PROUD)
        skin.panel("wall", (cheek, wall, plate), (cheek, wall, eave - PROUD), back)


def _porch(skin: _Skin, layout: Layout, porch: Porch) -> None:
    place, floor = porches.PorchLayout(layout, porch), layout.block.floor
    skin.ridge, out = place.ridge, place.between(0, porch.depth)
    skin.floor("porch" if porch.roofed else "deck", porch.run, out, floor)
    skin.box("deck", porch.run, out, (floor - BAND, floor))
    slope, line = place.slope, place.between(porch.depth - WALL - PLY, porch.depth - PLY)
    for post in place.posts:
        skin.box(
            "post", around(post, WALL), line, (0, slope.seat if porch.roofed else floor - PROUD)
        )
    if porch.roofed:
        foot, head = (_on(slope, d, porches.RAFTER, 0) for d in (-slope.tail, slope.run))
        a, b = inset(porch.run, -RAKE)
        skin.roof("porch roof", (a, *foot), (b, *foot), (b, *head), (a, *head))
        skin.box("post", porch.run, line, (slope.seat - PLY, slope.seat + PROUD))


def _opening(skin: _Skin, opening: RoughOpening, is_compared: bool) -> None:
    """A dormer's window belongs to no floor, and is only drawn."""
    axis, side = FACES[opening.face]
    skin.ridge, outward = "xy".replace(axis, ""), 2 * side - 1
    sill, head = (round(z - opening.floor, 3) for z in opening.up)
    layers: list[tuple[Material, float]] = [("band", -CASING), ("window" if sill else "door", 0)]
    for layer, (material, border) in enumerate(layers, 1):
        at = opening.line + outward * (WALL / 2 + (layer + 0.5) * PROUD)
        (low, high), run = inset(opening.up, border), inset(opening.run, border)
        low = max(low, opening.floor)
        skin.panel(
            material,
            *((s, at, z) for s, z in zip(_round(run), (low, low, high, high), strict=True)),
        )
    if is_compared:
        centre, facing = (round(middle(opening.run), 3), round(opening.line, 3)), (0, outward)
        way = 1 if axis == "y" else -1
        skin.cladding.envelope.openings.append(
            WallOpening.model_validate(
                {
                    "centre": centre[::way],
                    "facing": facing[::way],
                    "width": round(size(opening.run), 3),
                }
                | {"floor": round(opening.floor, 3), "sill": sill, "head": head}
            )
        )


def _on(slope: Slope, distance: float, depth: float, base: float) -> tuple[float, float]:
    """Across and up, on the rafters' tops."""
    return slope.foot + slope.inward * distance, base + slope.top(distance, depth)


def _round(run: Range) -> tuple[float, ...]:
    """A rectangle's corners in turn."""
    return run[0], run[1], run[1], run[0]
