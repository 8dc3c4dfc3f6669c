"""The floors, the walls that stand round them and the room between, as shapes in plan."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from ..geometry.arrays import Mask, group_sum
from ..geometry.boxes import Boxes
from ..geometry.index import near_pairs
from ..geometry.intervals import Intervals
from ..model.surfaces import STANDING_ROOM, Use
from ..roles import Role
from ..structure import Structure, once
from .openings import framed
from .outlines import (
    Shape,
    closed,
    filled,
    grown,
    in_rows,
    patches,
    plan_of,
    rectangles,
    shared,
    wider_than,
)

# Heights above a floor, in metres.
WALL_BAND = (1.7, 2.3)  # a wall is a row of studs that reach into this
SILL_BAND = (0.3, 1.1)  # … of what lies under a window
LINTEL_BAND = (1.5, 4.2)  # … and of headers, up to a barn door's
KERB = 0.3  # what is lower can be stepped over
ONE_LEVEL = 0.1  # m between the tops of one floor's joists
NARROWEST = 1.2  # m; a narrower strip is no part of the plan
STEEP = 0.7  # sine; rafters of 45° that stand on the floor are its walls
MOST_LEVELS = 24  # the largest are looked at; a split-level house has five
UNDER_NO_SLOPE = 0.9  # of a floor has full height: it is a storey, not a loft
EDGE = 0.05  # m from a bay's outer member to the edge of its sheathing


@dataclass(frozen=True)
class Level:
    height: float
    lowest: bool  # no other floor lies under most of it
    floor: Shape
    walls: Shape  # all but their doors, grown until the studs of one wall join
    walled: Shape  # out to the walls' outer faces
    high: Shape  # the roofed floor with full height
    needs_walls: bool  # as a loft does not

    @cached_property
    def indoors(self) -> Shape:
        return shared(self.floor, self.walled)


class Storeys:
    def __init__(self, structure: Structure) -> None:
        self._structure, self._members, self._limits = (
            structure,
            structure.members,
            structure.limits,
        )
        self._surfaces = surfaces = structure.model.surfaces
        covered = (surfaces.share(surfaces.use == Use.ROOF) > 0) & ~self._bare_ceilings()
        self.roof = grown(
            self._plan(covered & (surfaces.sheathed | framed(structure))), self._limits.rafter_cover
        )
        self.floors: list[Level] = []
        for height, deck in self._decks():
            if level := self._level(height, deck):
                self.floors.append(level)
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
            self._tallest([shared(level.floor, self.walled) for level in habitable]),
        )

    def room(self, level: Level) -> Shape:
        """The floor indoors that is high and wide enough to live on."""
        members, reach = self._members, self._limits.room_width / 2
        heights = level.height + KERB, level.height + self._limits.room_height
        cramped = plan_of(members, ~members.sheets, heights=heights, beyond=reach)
        return grown(grown(level.walled, -reach) - cramped, reach) & level.floor

    def _tallest(self, floors: list[Shape]) -> int:
        stacks = [self.walled]  # where there are at least 0, 1, 2 … floors
        for floor in floors:
            risen = [shared(stack, floor) for stack in stacks]
            stacks = [stacks[0], *map(shapely.union, stacks[1:], risen), risen[-1]]
        return sum(stack.area > self._limits.min_storey * self.walled.area for stack in stacks[1:])

    def _bare_ceilings(self) -> Mask:
        """By bay. Joists that lie under a roof for some of their row are no flat roof elsewhere."""
        surfaces, areas = self._surfaces, self._structure.model.surface_areas
        row, count = surfaces.row + 1, len(surfaces.row) + 1
        under, out = (group_sum(row, areas[use], count) for use in (Use.CEILING, Use.ROOF))
        ceilings = (under > out / 4)[row] & (row > 0)
        return ceilings[surfaces.bays.members].all(axis=1) & ~surfaces.bays.sloped

    def _plan(self, bays: Mask) -> Shape:
        """Bays are cut in rows along their sections, so those are joined first."""
        chosen = self._surfaces.bays[bays]
        ranges, along_y = np.stack([chosen.cover, chosen.position], axis=1), chosen.line % 2 == 1
        return rectangles(np.r_[in_rows(ranges[~along_y]), in_rows(ranges[along_y])[:, ::-1]])

    def _decks(self) -> list[tuple[float, Mask]]:
        members = self._members
        rows = np.flatnonzero(
            self._surfaces.floors | members.slabs & self._structure.are(Role.FOUNDATION)
        )
        top = members.top[rows]
        levels, level_of = Intervals(members.slabs[rows] * 1, top, top).merged(ONE_LEVEL)
        sizes = group_sum(level_of, members.length[rows], len(levels)).round(3)
        largest = np.argsort(-sizes, kind="stable")[:MOST_LEVELS]
        return [
            (float(levels.end[i]), self._structure.model.mark(rows[level_of == i]))
            for i in largest[np.argsort(levels.end[largest], kind="stable")]
        ]

    def _level(self, height: float, deck: Mask) -> Level | None:
        surfaces, limits = self._surfaces, self._limits
        if (deck & self._members.slabs).any():
            floor = self._bare_slab(height, plan_of(self._members, deck))
            high = floor & self.roof
        else:
            own = deck[surfaces.bays.members].any(axis=1)
            own &= surfaces.loaded | framed(self._structure)
            on_floor = surfaces.use == Use.FLOOR
            share = surfaces.share(on_floor)
            floor = grown(self._plan(own & (share > 0)), EDGE)
            floor = wider_than(closed(floor, limits.max_gap), NARROWEST)
            roomy = on_floor & ~surfaces.outermost & (surfaces.headroom >= limits.headroom)
            high = grown(self._plan(own & (surfaces.share(roomy) > share / 2)), EDGE)
        if floor.is_empty:
            return None
        below = shapely.union_all([level.floor for level in self.floors])
        lowest = (floor & below).area < floor.area / 2
        loft = high.area < UNDER_NO_SLOPE * floor.area or self._steep(height).any()
        walls, walled = self._walls(height, lowest, floor)
        return Level(height, lowest, floor, walls, walled, high, lowest or not loft)

    def _steep(self, height: float) -> Mask:
        """The rafters that rise from a floor as its walls would."""
        members = self._members
        rises = (members.bottom < height + LINTEL_BAND[0]) & (members.top > height + WALL_BAND[0])
        return self._structure.model.rafters & (members.grain[:, 2] >= STEEP) & rises

    def _bare_slab(self, height: float, slab: Shape) -> Shape:
        """A slab under joists is their foundation. What is left of it indoors is still a floor."""
        surfaces, limits = self._surfaces, self._limits
        low = surfaces.bays.height[:, 0] < height + limits.headroom
        raised = self._plan(low & (surfaces.share(surfaces.use == Use.FLOOR) > 0))
        if (slab & raised).area == 0:
            return slab
        indoors = slab & self._walls(height, True, slab)[1]
        return wider_than(indoors - closed(raised, limits.max_gap), NARROWEST)

    def _walls(self, height: float, lowest: bool, floor: Shape) -> tuple[Shape, Shape]:
        """A lintel closes a wall if it runs from stud to stud, as a porch's beams do not."""
        structure, members = self._structure, self._members
        reach, model = self._limits.max_gap / 2, structure.model

        def within(low: float, high: float) -> Mask:
            return (members.top > height + low) & (members.bottom < height + high)

        def band(which: Mask, low: float, high: float) -> Shape:
            return plan_of(members, which, heights=(height + low, height + high), beyond=reach)

        uprights = members.plumb & ~structure.are(Role.FOUNDATION) & ~members.sheets
        walls = band(uprights, *WALL_BAND)
        if lowest:
            walls |= band(self._steep(height), 0, WALL_BAND[1])
        touch = model.contacts.both_ways()
        standing = uprights & within(-np.inf, LINTEL_BAND[0])
        on_this_floor = model.mark(touch.a[standing[touch.b]])
        lintels = members.level & on_this_floor & ~model.common & within(*LINTEL_BAND)
        # A loft's purlins do not make it a storey.
        lintels &= lowest | model.walls.plates | ~model.mark(touch.a[model.rafters[touch.b]])
        between_studs = self._between(lintels, model.walls.studs & within(*WALL_BAND))
        for closing in (between_studs, lintels):
            walled = self._enclosed(walls | band(closing, *LINTEL_BAND), floor)
            if (walled & floor).area >= self._limits.min_walled * floor.area:
                break
        # A wall may also be of girts, and goes on under and over a window.
        parts = uprights | members.level & on_this_floor & ~model.common
        parts &= ~(members.plumb & within(*WALL_BAND))
        return walls | band(parts, *SILL_BAND) & band(parts, SILL_BAND[1], WALL_BAND[1]), walled

    def _between(self, lintels: Mask, studs: Mask) -> Mask:
        members, rows = self._members, np.flatnonzero(lintels).repeat(2)
        ends = members.boxes[rows].at(members.length[rows] * np.resize([-0.5, 0.5], len(rows)))
        flat = [
            Boxes.upright(each * (1, 1, 0), (0, 0, 0))
            for each in (ends, members.boxes.centres[studs])
        ]
        near = (
            np.bincount(near_pairs(flat[0], flat[1], self._limits.max_gap)[0], minlength=len(rows))
            > 0
        )
        return self._structure.model.mark(rows[::2][near.reshape(-1, 2).all(axis=1)])

    def _enclosed(self, ring: Shape, floor: Shape) -> Shape:
        reach = self._limits.max_gap / 2
        walled = grown(shell := filled(ring), -reach)
        for space in patches(shell - ring):
            inland = shapely.distance(space, shapely.boundary(walled)) > NARROWEST
            if inland and (space & (floor | self.roof)).area < space.area / 2:  # a courtyard
                walled -= grown(filled(space), reach)
        return wider_than(walled, NARROWEST)


storeys = once(Storeys)
