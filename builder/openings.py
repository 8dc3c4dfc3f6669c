"""Places a generated house's doors and windows, anywhere that a wall has room."""

from dataclasses import replace
from random import Random

from .framing import lay_out
from .house import FACES, Face, House, ImpossibleHouse, Opening, Openings, Range
from .layout import Layout
from .measures import around, inset, middle, shared, size, without
from .walls import JAMBS, free_stretches

WIDTHS = (0.8, 0.9, 1.0, 1.2, 1.5)  # m, of windows
SILLS = (0.6, 0.8, 0.9, 1.1)  # m
DOOR, PATIO_DOOR, GARAGE_DOOR = 0.9, 1.6, 2.4  # m
SHORTEST_BAY = 2.0  # m of wall for one window
BLANK = 0.15  # the share of bays with no window
ALIGNED = 0.7  # the share of upper walls whose windows lie over those below


class _Wall:
    """One face of one storey, with its openings so far and the stretches that are still free."""

    def __init__(self, layout: Layout, layouts: list[Layout], face: Face, storey: int) -> None:
        self.block, self.face, self.storey = layout.block, face, storey
        self.openings: list[Opening] = []
        others = [each for each in layouts if each is not layout]
        self.free = free_stretches(layout, others, face, storey)[0] * _is_outside(
            layout, face, storey
        )

    def fits(self, centre: float, width: float) -> bool:
        low, high = around(centre, width + JAMBS - 1e-3)
        return any(start <= low and high <= end for start, end in self.free)

    def add(self, centre: float, width: float, sill: float = 0) -> None:
        self.openings.append(Opening(round(centre, 3), width, sill, self.face, self.storey))
        self._take([around(centre, width + JAMBS)])

    def add_door(self, width: float, random: Random, within: Range | None = None) -> bool:
        pieces = (shared(piece, within or piece) for piece in self.free)
        if size(piece := max(pieces, key=size, default=(0, 0))) < width + JAMBS:
            return False
        self.add(_somewhere(piece, width, random), width)
        return True

    def add_garage_doors(self) -> bool:
        piece = max(self.free, key=size, default=(0, 0))
        for bay in _bays(piece, int(size(piece) // (GARAGE_DOOR + JAMBS))):
            self.add(middle(bay), GARAGE_DOOR)
            self.free = []
        return bool(self.openings)

    def _take(self, runs: list[Range]) -> None:
        self.free = [left for piece in self.free for left in without(piece, runs)]


def with_openings(house: House, usual: Openings, random: Random) -> House:
    layouts = lay_out(house)
    walls = [
        _Wall(layout, layouts, face, storey)
        for face in FACES
        for layout in layouts
        for storey in layout.storeys or [0]
    ]
    _add_doors(house, [wall for wall in walls if not wall.storey], random)
    _add_windows(walls, usual, random)
    blocks = (
        replace(block, openings=tuple(o for w in walls if w.block is block for o in w.openings))
        for block in house.blocks
    )
    return replace(house, blocks=tuple(blocks))


def _add_doors(house: House, walls: list[_Wall], random: Random) -> None:
    """One to each porch, the garage's, and an entrance that is in front if there is room."""
    for wall in walls:
        for porch in (each for each in wall.block.porches if each.face == wall.face):
            widths = (DOOR,) if porch.roofed else (PATIO_DOOR, DOOR)
            any(wall.add_door(width, random, porch.run) for width in widths)
    for garage in (block for block in house.blocks if block.slab):
        if not any(wall.add_garage_doors() for wall in walls if wall.block is garage):
            raise ImpossibleHouse("The garage has no wall for its door.")
    walls = [wall for wall in walls if not wall.block.slab]
    has_entrance = any(wall.openings for wall in walls if wall.face == "front")
    if not (has_entrance or any(wall.add_door(DOOR, random) for wall in walls)):
        raise ImpossibleHouse("There is no wall for a door.")


def _add_windows(walls: list[_Wall], usual: Openings, random: Random) -> None:
    common, rare = random.sample(sorted(WIDTHS, key=lambda w: abs(w - usual.window))[:4], 2)
    sill, bay = random.choice(SILLS), usual.bay * random.uniform(1.0, 1.3)
    for below, wall in zip([None, *walls], walls, strict=False):
        if below and wall.storey and random.random() < ALIGNED:
            for opening in below.openings:
                if wall.fits(opening.centre, width := opening.width if opening.sill else common):
                    wall.add(opening.centre, width, sill)
        for piece in list(wall.free):
            for room in _bays(
                piece, max(int(size(piece) / bay + 0.3), size(piece) >= SHORTEST_BAY)
            ):
                width = random.choice((common, common, rare))
                if size(room) >= width + JAMBS and random.random() > BLANK:
                    wall.add(_somewhere(room, width, random), width, sill)


def _is_outside(layout: Layout, face: Face, storey: int) -> bool:
    block = layout.block
    if face in block.ends:
        return layout.ends[block.ends.index(face)].walled
    is_under_roof = (block.roof, face, storey) == ("saltbox", block.eaves[1], block.storeys - 1)
    return bool(layout.storeys) and not is_under_roof


def _bays(piece: Range, count: int) -> list[Range]:
    width = size(piece) / max(count, 1)
    return [(piece[0] + n * width, piece[0] + (n + 1) * width) for n in range(count)]


def _somewhere(room: Range, width: float, random: Random) -> float:
    """Nearer the middle than the ends, on a whole decimetre if there is the play."""
    low, high = inset(room, (width + JAMBS) / 2)
    return min(max(round(random.triangular(low, high), 1), low), high)
