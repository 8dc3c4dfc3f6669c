"""The roof, the floors and the ceilings: which bays are sheathed, and as what."""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ..geometry.arrays import (
    Floats,
    Indices,
    Mask,
    Table,
    components,
    counting,
    group_max,
    group_min,
    group_sum,
    marked,
)
from ..roles import words
from ..thresholds import SLACK, Limits
from .bays import CELL, Bays, find_bays, top_faces
from .contacts import Contacts, Kind
from .members import Members
from .walls import Walls

ONE_LAYER = 0.05  # m between bays that are one surface
CRAWL_SPACE = 1.0  # m; a deck that lies less under another carries nothing of its own
ROOMY_SHARE = 0.8  # of a floor has headroom; an attic is low along its eaves
STANDING_ROOM = 2.0  # m² with headroom, that a loft needs
STEP = 0.3  # m between a floor and its balcony


class Use(IntEnum):
    FLOOR = 0
    CEILING = 1
    ROOF = 2
    NONE = 3


@dataclass(frozen=True, eq=False)
class Patches(Table):
    """Each bay cut into the cells of the plan's grid, by cell and from the top down."""

    bay: Indices
    cell: Indices
    place: Indices  # (n, 2), on the grid
    height: Floats
    share: Floats  # of the bay, that spans this way


class Surfaces:
    def __init__(
        self,
        members: Members,
        contacts: Contacts,
        walls: Walls,
        building: Indices,
        limits: Limits,
        storeys: float = 0,
    ) -> None:
        self._members, self._limits = members, limits
        self.faces = top_faces(members, contacts)
        lying = ~members.plumb & ~members.sheets & ~members.slabs & ~walls.plates
        self.bays = bays = find_bays(members, self.faces, lying, limits.max_gap + SLACK)
        self.sheathed = bays.width <= limits.max_gap + SLACK
        near = bays.width <= limits.neighbourhood
        self.loaded = near
        self.row = _rows(members, bays, near)
        in_a_row = (self.row[bays.members] >= 0).any(axis=1)
        patches = _patches(bays, np.flatnonzero(bays.sloped | in_a_row), self.sheathed)

        # What is too wide to sheathe hides nothing, unless it is a hole in the roof.
        sloped, solid = bays.sloped[patches.bay], self.sheathed[patches.bay]
        cells = patches.cell.max(initial=-1) + 1
        hole = sloped & ~solid & ~marked(patches.cell[sloped & solid], cells)[patches.cell]
        hole &= patches.height > _highest(patches, solid)
        kept = solid | hole | ~sloped
        self.patches, sloped, solid, hole = patches[kept], sloped[kept], solid[kept], hole[kept]
        patches = self.patches
        self.headroom = _clearance(patches, solid | hole, 1)
        self.outermost = np.isinf(self.headroom)
        decks = ~sloped & (_clearance(patches, solid & ~sloped, 1) >= CRAWL_SPACE)
        decks &= solid | (_clearance(patches, solid & ~sloped, -1) >= CRAWL_SPACE)

        self.floors = self._floors(contacts, walls, building, decks & near[patches.bay], storeys)
        on_floor = self.floors[bays.members[patches.bay]]
        floor = decks & np.where(solid, on_floor.any(axis=1), on_floor.all(axis=1))
        roof = self.outermost & ~floor & (sloped | decks & near[patches.bay])
        # Of the ties and collars under one roof, the lowest carry the ceiling.
        chords = marked(contacts.both_ways().a[np.tile(contacts.of(Kind.PLATED), 2)], len(members))
        vaulted = sloped & chords[bays.members[patches.bay]].all(axis=1)
        vaulted &= _clearance(patches, floor, -1) >= limits.headroom
        ceiling = (decks | vaulted) & solid & ~floor & ~self.outermost
        ceiling &= _clearance(patches, ceiling, -1) >= _clearance(patches, floor, -1)
        self.use = np.select([floor, ceiling, roof], [Use.FLOOR, Use.CEILING, Use.ROOF], Use.NONE)

    def share(self, which: Mask) -> Floats:
        """How much of each bay these patches are."""
        return group_sum(self.patches.bay[which], self.patches.share[which], len(self.bays))

    def area_by_member(self, which: Mask) -> Floats:
        """Each member's half of these patches, in m² of plan."""
        area = self.share(which) * self.bays.area / 2
        return group_sum(self.bays.members.ravel(), area.repeat(2), len(self._members))

    def _floors(
        self, contacts: Contacts, walls: Walls, building: Indices, decks: Mask, storeys: float
    ) -> Mask:
        """The members of the decks that people live on."""
        members, limits, count = self._members, self._limits, len(self._members)
        row = np.where(self.row < 0, count, self.row)

        def by_row(values: Floats) -> Floats:
            return np.r_[group_sum(row, values, count + 1)[:count], 0][row]

        area = self.area_by_member(decks)
        covered = self.area_by_member(decks & ~self.outermost)
        roomy = self.area_by_member(decks & ~self.outermost & (self.headroom >= limits.headroom))
        joists = (area > 0) & (self.row >= 0)
        tall = walls.capped & (members.length >= limits.headroom)
        base = np.select([joists | members.slabs, tall], [members.top, members.bottom], np.inf)
        # A slab need not touch the frame that stands round it.
        slab = members.top[members.slabs].min(initial=np.inf)
        base = np.minimum(group_min(building, base, count)[building], slab)
        lowest = members.top < base + limits.headroom

        indoors = by_row(covered) > by_row(area) / 3
        walled = self._walled(contacts, tall)
        lived_on = (by_row(roomy) >= ROOMY_SHARE * by_row(covered)) | walled
        named = np.zeros(count, bool)
        named[joists] = [_says_floor(members.names[i]) for i in np.flatnonzero(joists)]
        floors = joists & (lowest | indoors & (lived_on & (roomy > 0) | (by_row(named) > 0)))
        # Ties that go on from a loft's last joist, too far apart to sheathe, are no part of it.
        sheathed = self.area_by_member(decks & self.sheathed[self.patches.bay])
        floors &= lowest | walled | (sheathed > 0) | (by_row(sheathed) == 0)
        if storeys > self._storeys(floors, decks):
            room = by_row(roomy) * (joists & ~floors)
            floors |= room >= max(STANDING_ROOM, room.max() / 2)

        # Out of doors, a deck is a balcony if it is level with a floor, and a roof if over one.
        on_floor = decks & floors[self.bays.members[self.patches.bay]].any(axis=1)
        over = self.area_by_member(decks & np.isfinite(_clearance(self.patches, on_floor, -1)))
        levels = np.unique(members.top[floors].round(2))
        level = (np.abs(members.top[:, None] - levels) < STEP).any(axis=1)
        return floors | joists & ~indoors & level & (by_row(over) < by_row(area) / 3)

    def _walled(self, contacts: Contacts, tall: Mask) -> Mask:
        """The rows on which a room stands: walls that run two ways, and not a line of props."""
        count = len(self._members)
        on = contacts[contacts.of(Kind.BEARING)]
        on = on[self.row[on.a] < 0]
        ways = np.abs(self._members.across[:, :2]) * tall[:, None] > 0.6
        for _ in ("plate", "joist"):
            ways |= np.stack([marked(on.b[way[on.a]], count) for way in ways.T], axis=1)
        walled = [marked(self.row[way & (self.row >= 0)], count + 1) for way in ways.T]
        return (walled[0] & walled[1])[self.row]

    def _storeys(self, floors: Mask, decks: Mask) -> int:
        patches = self.patches
        lived_on = decks & floors[self.bays.members[patches.bay]].any(axis=1)
        lived_on &= self.headroom >= self._limits.headroom
        cell, height = patches.cell[lived_on], patches.height[lived_on]
        new = np.r_[True, (np.diff(cell) != 0) | (-np.diff(height) > ONE_LAYER)][: len(cell)]
        stacks = np.bincount(np.bincount(cell[new]), minlength=1)[1:]
        found = int((np.cumsum(stacks[::-1]) > self._limits.min_storey * stacks.sum()).sum())
        return found + bool(self._members.slabs.any() and height.min(initial=math.inf) > 2)


def _says_floor(name: str) -> bool:
    said = words(name)
    return ("floor" in said or "loft" in said) and "ceiling" not in said


def _rows(members: Members, bays: Bays, near: Mask) -> Indices:
    """A label for each row of three or more level members of one depth, side by side; else -1."""
    count, (a, b) = len(members), bays.members.T
    linked = near & ~bays.sloped & bays.parallel
    joined = components(count, a[linked], b[linked])
    spaced = linked & (bays.width > 0.1)
    line = bays.line - bays.line.min(initial=0)
    sections, many = np.unique(line[spaced] * count + joined[a[spaced]], return_counts=True)
    linked &= np.abs(members.depth[a] - members.depth[b]) < 0.01
    is_row = marked(sections[many > 1] % max(count, 1), count)[joined]
    return np.where(is_row, components(count, a[linked], b[linked]), -1)


def _patches(bays: Bays, rows: Indices, sheathed: Mask) -> Patches:
    """Sheathing spans the short way, so where bays cross in one layer the narrower counts."""
    start, end = bays.position[rows].T / CELL - 0.5
    inside = (np.floor(end) - np.floor(start)).astype(int)
    row, step = counting(np.maximum(inside, 1))
    bay, slim = rows[row], inside[row] == 0
    along = np.where(slim, np.round((start + end) / 2)[row], np.floor(start)[row] + 1 + step)
    part = np.clip((along - start[row]) / (end - start)[row], 0, 1)
    height = bays.height[bay, 0] + part * np.diff(bays.height)[bay, 0]
    strip, axis = np.divmod(bays.line[bay], 2)
    grid = np.where(axis[:, None], np.c_[strip, along], np.c_[along, strip]).astype(int)
    place = grid[:, 0] * 2**26 + grid[:, 1]
    order = np.lexsort((-height, place))
    bay, slim, height, axis = bay[order], slim[order], height[order], axis[order]
    new_cell = np.diff(place[order], prepend=place[order][:1] - 1) != 0
    layer = np.cumsum(new_cell | (-np.diff(height, prepend=0) > ONE_LAYER)) - 1
    layer = 2 * layer + bays.sloped[bay]

    layers, cover = layer.max(initial=-1) + 1, np.diff(bays.cover)[bay, 0] / CELL
    # A slim bay, as between plies, holds no cell's middle, and goes with the bays beside it.
    width = np.where(slim | (cover < 0.3) & ~sheathed[bay], 9, bays.width[bay])
    narrowest = group_min(2 * layer + axis, width, 2 * layers).reshape(-1, 2)
    wins = narrowest[layer, axis] <= narrowest.min(axis=1)[layer] + 0.02
    wins &= sheathed[bay] | ~marked(layer[sheathed[bay] & ~slim], layers)[layer]
    shared = np.maximum(group_sum(layer, wins * ~slim * cover, layers), 1)
    share = 1 / shared[layer] / np.maximum(inside, 1)[row[order]]
    return Patches(bay, np.cumsum(new_cell) - 1, grid[order], height, share)[wins]


def _highest(patches: Patches, which: Mask) -> Floats:
    cells = patches.cell.max(initial=-1) + 1
    return group_max(patches.cell[which], patches.height[which], cells)[patches.cell]


def _clearance(patches: Patches, which: Mask, way: int) -> Floats:
    """From each patch up (1) or down (-1) to the next of these in another layer."""
    rank = patches.cell * 1e4 - np.clip(patches.height, -4e3, 4e3)
    others, cell = np.r_[rank[which], np.inf], np.r_[patches.cell[which], -1]
    found = np.searchsorted(others, rank - way * ONE_LAYER) - (way > 0)
    return np.where(cell[found] == patches.cell, np.abs(others[found] - rank), np.inf)
