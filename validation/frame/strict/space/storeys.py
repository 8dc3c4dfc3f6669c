"""The floors, the walls that stand round them and the room between, as shapes in plan."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from ...analysis.structure import Structure
from ...geometry.arrays import Floats, Mask
from ...geometry.intervals import Intervals
from ...roles import STUDS, Role
from ..limits import StrictLimits
from ..slopes import Slopes
from .outlines import Shape, closed, filled, grown, patches, plan_of, wider_than

# Heights above a floor, in metres.
WALL_BAND = (1.7, 2.3)  # a wall is a row of studs that reach into this
LINTEL_BAND = (1.5, 4.2)  # … and of headers, up to a barn door's
KERB = 0.3  # what is lower can be stepped over
ONE_LEVEL = 0.1  # m between the tops of one floor's joists
NARROWEST = 1.2  # m; a narrower strip is no part of the plan
STEEP = 0.99  # rise over run; rafters of 45° that stand on the floor are its walls
MOST_LEVELS = 24  # the largest are looked at; a split-level house has five
STANDING_ROOM = 2.0  # m² of full height make a loft habitable
UNDER_NO_SLOPE = 0.9  # of a floor has full height: it is a storey, not a loft
FLOOR, NAMED_CEILING, CEILING = range(3)  # the second are loaded as floors


@dataclass(frozen=True)
class Level:
    height: float
    deck: Mask  # its joists and rims
    ceiling: bool
    lowest: bool  # no other floor lies under most of it
    floor: Shape
    walls: Shape  # the studs, grown until those of one wall join
    walled: Shape  # out to the walls' outer faces
    roof: Shape  # the cover of the rafters above it
    high: Shape  # the roofed floor with full height

    @cached_property
    def indoors(self) -> Shape:
        return self.floor & self.walled

    @property
    def needs_walls(self) -> bool:
        return self.lowest or self.high.area >= UNDER_NO_SLOPE * self.floor.area


class Storeys:
    def __init__(
        self, structure: Structure, slopes: Slopes, nearest: Floats, limits: StrictLimits
    ) -> None:
        self._structure, self._members = structure, structure.members
        self._slopes, self._limits = slopes, limits
        self._strips = np.where(np.isinf(nearest), 0, nearest / 2)
        self._covers: dict[bytes, Shape] = {}
        self.levels: list[Level] = []
        for height, deck, duty in self._decks():
            if level := self._level(height, deck, duty):
                self.levels.append(level)
        self.floors = [level for level in self.levels if not level.ceiling]
        self.floored = shapely.union_all([level.floor for level in self.floors])
        self.walled = shapely.union_all([level.walled for level in self.floors])

    def is_storey(self, level: Level) -> bool:
        return level.indoors.area > self._limits.min_storey * self.walled.area

    @cached_property
    def counts(self) -> tuple[int, int]:
        """The storeys of the highest stack: without lofts, and with them."""
        habitable = [level for level in self.floors if level.high.area >= STANDING_ROOM]
        return (
            self._tallest([level.indoors for level in habitable]),
            self._tallest([level.floor & self.walled for level in habitable]),
        )

    def room(self, level: Level) -> Shape:
        """The floor indoors that is high and wide enough to live on."""
        members, reach = self._members, self._limits.room_width / 2
        heights = level.height + KERB, level.height + self._limits.room_height
        cramped = plan_of(members, np.ones(len(members), bool), heights=heights, beyond=reach)
        return grown(grown(level.walled, -reach) - cramped, reach) & level.floor

    def _tallest(self, floors: list[Shape]) -> int:
        stacks = [self.walled]  # where there are at least 0, 1, 2 … floors
        for floor in floors:
            risen = [stack & floor for stack in stacks]
            stacks = [stacks[0], *map(shapely.union, stacks[1:], risen), risen[-1]]
        return sum(stack.area > self._limits.min_storey * self.walled.area for stack in stacks[1:])

    def _decks(self) -> list[tuple[float, Mask, int]]:
        structure, members = self._structure, self._members
        slabs = members.grounded & (members.width > NARROWEST) & members.level
        decks = (structure.joists | members.are(Role.RIM)) & members.level | slabs
        rows = np.flatnonzero(decks)
        # A wing's ceiling may be level with the next floor of the house, and joined to it.
        named = members.say("ceiling") & (members.top > WALL_BAND[0])
        duty = np.select([structure.ceilings, named], [CEILING, NAMED_CEILING], FLOOR)
        top = members.top[rows]
        levels, level_of = Intervals(duty[rows], top, top).merged(ONE_LEVEL)
        sizes = np.bincount(level_of, members.length[rows]).round(3)
        largest = np.argsort(-sizes, kind="stable")[:MOST_LEVELS]
        return [
            (float(levels.end[i]), structure.mark(rows[level_of == i]), int(levels.line[i]))
            for i in largest[np.argsort(levels.end[largest], kind="stable")]
        ]

    def _level(self, height: float, deck: Mask, duty: int) -> Level | None:
        structure, members, limits = self._structure, self._members, self._limits
        flush = structure.beams & (np.abs(members.top - height) <= ONE_LEVEL)
        floor = plan_of(members, deck | flush, beyond=limits.contact, aside=self._strips)
        floor = wider_than(closed(floor, limits.max_gap), NARROWEST)
        if not (deck & members.are(Role.JOIST, Role.RIM)).any():
            floor = self._bare_slab(height, floor)
        if floor.is_empty:
            return None
        below = shapely.union_all([level.floor for level in self.levels if not level.ceiling])
        lowest = duty == FLOOR and (floor & below).area < floor.area / 2
        roof = self._cover(height)
        overhead = structure.rafters | structure.joists
        heights = height + KERB, height + limits.headroom
        low = plan_of(members, overhead, heights=heights, beyond=limits.contact, aside=self._strips)
        walls, walled = self._walls(height, lowest, floor | roof)
        high = (floor & roof) - low
        lived_on = duty == NAMED_CEILING and (floor & walled).area >= limits.room_area
        ceiling = duty != FLOOR and not lived_on
        return Level(height, deck, ceiling, lowest, floor, walls, walled, roof, high)

    def _bare_slab(self, height: float, slab: Shape) -> Shape:
        """A slab under joists is their foundation. What is left of it indoors is still a floor."""
        members, limits = self._members, self._limits
        joists = self._structure.joists & ~self._structure.ceilings
        heights = height, height + limits.headroom
        raised = plan_of(members, joists, heights=heights, aside=self._strips)
        if (slab & raised).area == 0:
            return slab
        indoors = slab & self._walls(height, True, slab)[1]
        return wider_than(indoors - closed(raised, limits.max_gap), NARROWEST)

    def _cover(self, height: float) -> Shape:
        members = self._members
        roof = self._structure.rafters | self._slopes.jacked | self._structure.outriggers
        roof &= members.top > height
        if (key := roof.tobytes()) not in self._covers:
            self._covers[key] = plan_of(members, roof, beyond=self._limits.rafter_cover)
        return self._covers[key]

    def _walls(self, height: float, lowest: bool, built: Shape) -> tuple[Shape, Shape]:
        members, reach = self._members, self._limits.max_gap / 2

        def band(which: Mask, low: float, high: float) -> Shape:
            return plan_of(members, which, heights=(height + low, height + high), beyond=reach)

        walls = band(members.are(*STUDS), *WALL_BAND)
        if lowest:
            steep = self._slopes.pitched & (self._slopes.pitch >= STEEP)
            walls |= band(steep & (members.bottom < height + LINTEL_BAND[0]), 0, WALL_BAND[1])
        lintels = (members.are(Role.HEADER) | members.girders) & members.level
        ring = walls | band(lintels, *LINTEL_BAND) | band(members.are(Role.POST), *WALL_BAND)
        walled = grown(shell := filled(ring), -reach)
        for space in patches(shell - ring):
            inland = shapely.distance(space, shapely.boundary(walled)) > NARROWEST
            if inland and (space & built).area < space.area / 2:  # a courtyard
                walled -= grown(filled(space), reach)
        return walls, wider_than(walled, NARROWEST)
