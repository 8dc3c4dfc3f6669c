"""Stud walls with their doors and windows, and the walls and beams of a storey."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

from ..validation.frame.lumber import DEPTHS, FLOOR
from .house import FACES, SPACINGS, Face, Opening, Openings, Range
from .joins import contact
from .layout import Layout
from .measures import PLY, WALL, WALL_HEIGHT, around, inset, middle, shared, size, stations, without
from .sizing import STUD_CAPACITY, beam_depth, beam_span
from .timbers import Timbers

HEAD = 2.05  # m from the floor to the underside of a header
UNEVEN_LOAD = 1.5
SHORTEST_CRIPPLE = 0.15  # m; with less room, the header goes up against the plate

# Puts a timber in a wall's plane: its kind, its range along the wall, and its range of height.
Place = Callable[[str, Range, Range], None]


def along_ridge(timbers: Timbers, line: float) -> Place:
    return lambda kind, run, up: timbers.box(kind, run, around(line, WALL), up)


def across_ridge(timbers: Timbers, along: float) -> Place:
    return lambda kind, run, up: timbers.box(kind, around(along, WALL), run, up)


def frame_wall(
    place: Place,
    run: Range,
    up: Range,
    stations: Sequence[float],
    openings: Sequence[Opening] = (),
    posts: Sequence[float] = (),
    load: float = 0.0,
) -> list[tuple[Range, Range]]:
    """Returns each opening's run and heights, as built.

    Leaves room for the posts, which come up through the floor to the top plates.
    """
    foot, crown = up[0] + PLY, up[1] - 2 * PLY
    framed = [_Framed(opening, load) for opening in openings]
    doorways = [each.clear for each in framed if not each.sill]
    soles = without(run, [*doorways, *(around(post, WALL) for post in posts)])
    for sole in soles:
        place("SolePlate", sole, (up[0], foot))
    for n in range(2):
        place("TopPlate", run, (crown + n * PLY, crown + (n + 1) * PLY))

    taken = [*(around(post, WALL) for post in posts), *(each.outside for each in framed)]
    for piece in without(run, taken, least=PLY):
        for centre in _studs(piece, run, stations):
            place("Stud", around(centre), (foot, crown))
    return [(each.clear, each.cut(place, up[0], crown, stations)) for each in framed]


class _Framed:
    """An opening with the header and trimmers that its load needs."""

    def __init__(self, opening: Opening, load: float) -> None:
        width = min(opening.width, beam_span(WALL, DEPTHS[-1], load, FLOOR) - 2 * PLY)
        self.sill, self.clear = opening.sill, around(opening.centre, width)
        self.trimmers = math.ceil(load * (width / 2 + 2 * PLY) / STUD_CAPACITY)
        self.header = inset(self.clear, -self.trimmers * PLY)
        self.outside = inset(self.header, -PLY)
        self.depth = beam_depth(WALL, width + 2 * PLY, load, FLOOR) or DEPTHS[-1]

    def cut(self, place: Place, floor: float, crown: float, stations: Sequence[float]) -> Range:
        foot, head = floor + PLY, floor + HEAD
        if crown - head - self.depth < SHORTEST_CRIPPLE:
            head = crown - self.depth
        for centre in inset(self.outside, PLY / 2):
            place("King", around(centre), (foot, crown))
        for n in range(self.trimmers):
            for centre in inset(self.header, (n + 0.5) * PLY):
                place("Trimmer", around(centre), (foot, head))
        place("Header", self.header, (head, head + self.depth))
        if crown - head - self.depth > PLY:
            for centre in _within(self.header, stations):
                place("Cripple", around(centre), (head + self.depth, crown))
        if self.sill:
            under = floor + self.sill - PLY
            place("WindowSill", self.clear, (under, under + PLY))
            first, last = inset(self.clear, PLY / 2)
            for centre in (first, *_within(inset(self.clear, PLY), stations), last):
                place("Cripple", around(centre), (foot, under))
        return floor + self.sill, head


def _studs(piece: Range, wall: Range, stations: Sequence[float]) -> list[float]:
    """For a piece of wall that ends at posts, kings or the wall's own ends."""
    ends = _within(piece, inset(wall, PLY / 2))
    inner = [s for s in _within(piece, stations) if all(abs(s - end) > PLY for end in ends)]
    if not ends and not inner and size(piece) > SPACINGS[-1] - PLY:
        return [middle(piece)]
    return sorted([*ends, *inner])


def _within(run: Range, stations: Sequence[float]) -> list[float]:
    """The stations whose plies lie wholly in the run."""
    return [s for s in stations if abs(2 * s - run[0] - run[1]) <= size(run) - PLY + 1e-6]


INSIDE_DOOR = 0.8  # m
JAMBS = 0.6  # m of a bay beside its opening, for trimmers and kings


def free_stretches(
    layout: Layout, others: Sequence[Layout], face: Face, storey: int
) -> tuple[list[Range], list[Opening]]:
    """Where an outside wall could have an opening, and its doors into the next blocks."""
    block, floor = layout.block, layout.floor(storey)
    lines = layout.lines(storey)[1:-1] if face in block.ends and layout.storeys else []
    run = layout.across(storey) if face in block.ends else block.along
    if not layout.storeys:
        run = layout.a_frame_wall
    rooms = without(inset(run, WALL), [around(t, WALL) for t in lines if layout.is_wall(t)])
    doors, hidden = [], []
    for other in others:
        stretch = contact(block, other.block, *FACES[face])
        if stretch and other.block.floor - WALL_HEIGHT < floor < other.plate + other.rise:
            hidden.append(stretch)
            if other.block.floor - WALL_HEIGHT / 2 < floor < other.attic - WALL_HEIGHT / 2:
                doors += _passage(stretch, rooms)
    return [piece for room in rooms for piece in without(room, hidden)], doors


def outside_openings(
    layout: Layout, others: Sequence[Layout], face: Face, storey: int
) -> list[Opening]:
    free, doors = free_stretches(layout, others, face, storey)
    if not (style := layout.house.openings):
        return [*doors, *layout.listed_openings(face, storey)]
    is_front = layout.block == layout.house.blocks[0] and face == "front"
    return [*doors, *spread(free, style, is_front, storey)]


def spread(pieces: Sequence[Range], style: Openings, is_front: bool, storey: int) -> list[Opening]:
    """One opening in the middle of each bay. The bays are the same on every storey."""
    bays = []
    for piece in pieces:
        count = round(size(piece) / style.bay)
        if is_front and len(pieces) == 1 and (count - style.doors) % 2:  # to centre the doors
            count += -1 if count > style.doors else 1
        count = max(count, is_front)
        width = size(piece) / max(count, 1)
        if width >= INSIDE_DOOR + JAMBS:
            bays += [(piece[0] + (n + 0.5) * width, width - JAMBS) for n in range(count)]
    centre = middle((pieces[0][0], pieces[-1][1])) if pieces else 0
    bays.sort(key=lambda bay: round(abs(bay[0] - centre), 4))
    doors = style.doors if is_front and storey == 0 else 0
    return [
        *(Opening(at, min(style.door, room)) for at, room in bays[:doors]),
        *(Opening(at, min(style.window, room), style.sill) for at, room in bays[doors:]),
    ]


def inside_door(run: Range, posts: Sequence[float]) -> list[Opening]:
    widest = max(without(run, [around(s, WALL) for s in posts]), key=lambda p: round(size(p), 4))
    return [Opening(middle(widest), INSIDE_DOOR)] * (size(widest) >= INSIDE_DOOR + JAMBS)


def _passage(stretch: Range, rooms: Sequence[Range]) -> list[Opening]:
    """A door to the next block, at one side to miss that block's own middle wall."""
    for room in rooms:
        start, end = shared(room, inset(stretch, WALL))
        if end - start >= INSIDE_DOOR + JAMBS:
            return [Opening(start + (INSIDE_DOOR + JAMBS) / 2, INSIDE_DOOR)]
    return []


def frame_storey(timbers: Timbers, layout: Layout, others: Sequence[Layout], storey: int) -> None:
    block, lines = layout.block, layout.lines(storey)
    up = layout.floor(storey), layout.floor(storey) + WALL_HEIGHT
    # Where openings do not lie over one another, a trimmer may stand on the middle of a header.
    uneven = UNEVEN_LOAD if layout.house.openings is None and storey < block.storeys - 1 else 1
    for face, line in zip(block.eaves, (lines[0], lines[-1]), strict=True):
        under_roof = line not in (layout.profile.lines[0], layout.profile.lines[-1])
        openings = [] if under_roof else outside_openings(layout, others, face, storey)
        at, load = layout.position(line, storey), layout.wall_load(line, storey) * uneven
        built = frame_wall(
            along_ridge(timbers, at), block.along, up, layout.stations, openings, load=load
        )
        timbers.note_openings(face, at, up[0], built)
    run = inset(layout.across(storey), WALL)
    for face, along, end in zip(block.ends, inset(block.along, WALL / 2), layout.ends, strict=True):
        if end.walled:
            openings = outside_openings(layout, others, face, storey)
            studs, load = (
                stations(block.across, layout.house.spacing),
                layout.wall_load(None, storey),
            )
            built = frame_wall(
                across_ridge(timbers, along), run, up, studs, openings, load=load * uneven
            )
            timbers.note_openings(face, along, up[0], built)
    for line in lines[1:-1]:
        _frame_line(timbers, layout, line, storey)


def _frame_line(timbers: Timbers, layout: Layout, line: float, storey: int) -> None:
    floor, place, posts = layout.floor(storey), along_ridge(timbers, line), layout.posts(line)
    top = floor + WALL_HEIGHT
    if layout.is_wall(line):
        door, load = inside_door(layout.indoors, posts), layout.wall_load(line, storey)
        frame_wall(place, layout.indoors, (floor, top), layout.stations, door, posts, load)
        depth = 2 * PLY
    else:
        span = max(map(size, pairwise(posts)))
        depth = beam_depth(WALL, span, layout.deck_load(line, FLOOR), FLOOR) or DEPTHS[-1]
        place("CenterBeam", layout.indoors, (top - depth, top))
    for post in posts:
        place("Post", around(post, WALL), (floor - layout.sections.joist, top - depth))
