"""Frames a gable house from the ground up, with every member sized from the span rules."""

import math
from itertools import pairwise

from ..validation.frame import lumber
from ..validation.frame.lumber import THICKNESS as T
from . import walls
from .house import House
from .timbers import Range, Timber, Timbers, around, spaced
from .walls import SPACING

POST, POST_HEIGHT, POST_SPACING = 0.140, 0.35, 1.6
BEAM_DEPTH = 0.235
WALL = 0.089
LONGEST_JOIST = 4.6  # m; a wider house gets another line of beams and bearing walls
LONGEST_RAFTER = 6.0  # m in plan; a longer one rests on purlins over those lines
EAVE = 0.35


def frame_house(house: House) -> list[Timber]:
    framer = _Framer(house)
    level = framer.foundation()
    for storey in range(house.storeys):
        level = framer.storey(framer.floor(level), entrance=storey == 0)
    framer.ceiling(level)
    framer.roof(level)
    return framer.timbers.all


def _depth_for(span: float, loading: lumber.Loading) -> float:
    return next(d for d in lumber.DEPTHS[1:] if lumber.table_span(T, d, SPACING, loading) >= span)


class _Framer:
    """Each step takes the height that it starts from, and gives the height that it ends at."""

    def __init__(self, house: House) -> None:
        self.timbers = Timbers(ridge_along_x=house.width > house.depth)
        self.add = self.timbers.add
        self.span, self.length = sorted((house.width, house.depth))
        self.pitch = house.pitch
        self.lines = spaced(0, self.span, LONGEST_JOIST)
        self.inner = self.lines[1:-1]
        self.stations = spaced(T / 2, self.length - T / 2, SPACING)

    def foundation(self) -> float:
        up = (POST_HEIGHT, POST_HEIGHT + BEAM_DEPTH)
        beams = [POST / 2, *self.inner, self.span - POST / 2]
        for line in beams:
            self.add(
                "CenterBeam" if line in self.inner else "Sill",
                around(line, POST),
                (0, self.length),
                up,
            )
            for along in spaced(POST / 2, self.length - POST / 2, POST_SPACING):
                self.add("Post", around(line, POST), around(along, POST), (0, POST_HEIGHT))
        for end in (around(POST / 2, POST), around(self.length - POST / 2, POST)):
            for left, right in pairwise(beams):
                self.add("Sill", (left + POST / 2, right - POST / 2), end, up)
                for across in spaced(left, right, POST_SPACING)[1:-1]:
                    self.add("Post", around(across, POST), end, (0, POST_HEIGHT))
        return up[1]

    def floor(self, base: float) -> float:
        up = (base, base + _depth_for(self.lines[1], lumber.FLOOR))
        for edge in ((0, T), (self.span - T, self.span)):
            self.add("Rim", edge, (0, self.length), up)
        for bay in pairwise([T, *self.inner, self.span - T]):
            for station in self.stations:
                self.add("FloorJoist", bay, around(station), up)
        return up[1]

    def storey(self, floor: float, entrance: bool) -> float:
        def wall(lengthwise: bool, line: float, run: Range, door: bool, windows: bool) -> None:
            def place(kind: str, reach: Range, up: Range) -> None:
                plan = (around(line, WALL), reach) if lengthwise else (reach, around(line, WALL))
                self.add(kind, *plan, up)

            walls.frame_wall(place, run, floor, walls.openings(run, door=door, windows=windows))

        for line in (WALL / 2, self.span - WALL / 2):
            wall(True, line, (0, self.length), door=entrance and line < WALL, windows=True)
        for line in (WALL / 2, self.length - WALL / 2):
            wall(False, line, (WALL, self.span - WALL), door=False, windows=True)
        for line in self.inner:
            wall(True, line, (WALL, self.length - WALL), door=True, windows=False)
        return floor + walls.HEIGHT

    def ceiling(self, plate: float) -> None:
        up = (plate, plate + _depth_for(self.lines[1], lumber.CEILING))
        for bay in pairwise(self.lines):
            for station in self.stations[1:-1]:
                self.add("CeilingJoist", bay, around(station + T), up)

    def roof(self, plate: float) -> None:
        middle, angle = self.span / 2, math.atan(self.pitch)
        props = (
            [line for line in self.inner if abs(line - middle) > 1]
            if middle > LONGEST_RAFTER
            else []
        )
        depth = _depth_for(self.lines[1] + 1 if props else middle, lumber.ROOF)
        plumb = depth / math.cos(angle)

        def underside(across: float) -> float:
            """The rafters are notched to sit on the outer half of the plate."""
            return plate + (min(across, self.span - across) - WALL / 2) * self.pitch

        ridge = around(underside(middle - T / 2) + plumb / 2, max(depth, BEAM_DEPTH))
        self.add("Ridge", around(middle), (0, self.length), ridge)
        run = middle - T / 2 + EAVE
        centre = run / 2 - EAVE
        for n, station in enumerate(self.stations):
            for across, slope in ((centre, angle), (self.span - centre, -angle)):
                up = around(underside(centre) + plumb / 2, depth)
                self.add(
                    "Rafter", around(across, run / math.cos(angle)), around(station), up, slope
                )
            if n % 2 and n < len(self.stations) - 1:
                tie = around(underside(middle * 2 / 3) + plumb / 2, 0.089)
                self.add("Collar", around(middle, middle * 2 / 3), around(station - T), tie)
        for line in props:
            purlin = (underside(line) - BEAM_DEPTH, underside(line))
            self.add("Purlin", around(line, WALL), (WALL, self.length - WALL), purlin)
            for station in self.stations[1:-1:4] + self.stations[-2:-1] * bool(
                (len(self.stations) - 3) % 4
            ):
                self.add(
                    "RoofPost", around(line, WALL), around(station - WALL, WALL), (plate, purlin[0])
                )
        reach = int((middle - 0.4) / SPACING)
        for end in ((0, WALL), (self.length - WALL, self.length)):
            for step in range(-reach, reach + 1):
                across = middle + step * SPACING
                self.add(
                    "GableStud",
                    around(across),
                    end,
                    (plate, underside(across) if step else ridge[0]),
                )
