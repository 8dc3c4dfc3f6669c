"""What a carpenter would try for a finding, the likeliest first. Only a solve says which works.

Boxes here are the structure's members': their axes are the length, the width and the depth.
"""

import math
from collections.abc import Iterator

import numpy as np

from ....base.wording import counted
from .. import lumber
from ..checks.overload import larger_section
from ..checks.reporting import noun, section
from ..geometry.arrays import Floats, Indices, dot, group_min
from ..geometry.boxes import Boxes
from ..geometry.index import gaps, near_pairs
from ..roles import CATEGORIES
from ..structure import Structure
from ..verdict import CAPACITY, Finding
from .repair import Repair

NEIGHBOURHOOD = 1.3  # m to the next member of a row
POST, POST_SPACING = 0.14, 1.2  # m
WIDEST_GAP, GAP_STEP = 0.6, 0.01  # m, that is closed by lowering what is over it
LONGEST_EXTENSION = 1.2  # m
SAME = 0.003  # m


def proposals(structure: Structure, found: Finding) -> Iterator[Repair]:
    rows = rows_of(structure, found.members)
    if not len(rows):
        return
    marks = [structure.members.in_house(np.array(each.points)) for each in found.marks]
    if found.test == "gap_detection":
        yield from _filled_gaps(structure, rows, marks)
    elif found.test == "roof_thrust":
        yield from _ties(structure, rows)
    yield from _like_their_neighbours(structure, rows)
    if found.unit == CAPACITY or found.test in ("deflection", "cantilever"):
        yield from _larger(structure, rows, larger_section(structure, rows))
        yield from _posts(structure, [points.mean(axis=0) for points in marks], rows)
        return
    carried = rows_of(structure, [*found.members, *found.consequences])
    roof = np.flatnonzero(structure.are(*CATEGORIES["roof"]) & ~structure.members.plumb)
    yield from _extended(structure, rows)
    if np.isin(rows, roof).all():
        yield from _lowered(structure, roof)
    if not structure.model.reach_ground[carried].any():
        yield from _lowered(structure, carried)
        yield from _posts_under(structure, carried)
    elif found.unit == "supports":
        yield from _posts(structure, [points[0] for points in marks], rows)
    yield from _larger(structure, rows, None)


def rows_of(structure: Structure, names: list[str]) -> Indices:
    wanted = set(names)
    return np.flatnonzero([not wanted.isdisjoint(its) for its in structure.members.copies])


def resized(structure: Structure, rows: Indices, sides: tuple[float, float], keep: int) -> Repair:
    """`keep` is 1 for their tops to stay where they are, and -1 for their undersides."""
    boxes, plumb = structure.members.boxes[rows], structure.members.plumb[rows]
    half = np.c_[boxes.half[:, 0], np.tile(sides, (len(rows), 1)) / 2]
    shift = keep * ~plumb * (boxes.half[:, 2] - half[:, 2])
    after = Boxes(boxes.centres + boxes.axes[:, 2] * shift[:, None], boxes.axes, half)
    return Repair.changing(
        f"Make {_them(structure, rows)} {section(*sides)} mm", structure, rows, after
    )


def _them(structure: Structure, rows: Indices) -> str:
    kind = noun(structure.roles[rows[0]]) if len(set(structure.roles[rows])) == 1 else "member"
    return f"the {kind}" if len(rows) == 1 else counted(len(rows), kind)


def _larger(
    structure: Structure, rows: Indices, enough: tuple[float, float] | None
) -> Iterator[Repair]:
    members = structure.members
    if len(set(structure.roles[rows])) > 1:
        return
    width, depth = members.width[rows].max(), members.depth[rows].max()
    least = enough[1] if enough else depth
    deeper = [(width, each) for each in lumber.DEPTHS if each > least + SAME]
    for sides in filter(None, [enough, *deeper[:3]]):
        yield resized(structure, rows, sides, 1)
        if sides == enough and not members.plumb[rows].all():
            yield resized(structure, rows, sides, -1)


def _like_their_neighbours(structure: Structure, rows: Indices) -> Iterator[Repair]:
    """Each takes the size and level of the next sound member in its row."""
    members, boxes = structure.members, structure.members.boxes
    own, other = near_pairs(boxes[rows], boxes, NEIGHBOURHOOD)
    a = rows[own]
    offset = np.einsum("nkj,nj->nk", boxes.axes[a], boxes.centres[other] - boxes.centres[a])
    beside = (dot(boxes.axes[a], boxes.axes[other]) > 0.999).all(axis=1) & ~np.isin(other, rows)
    beside &= np.abs(members.width[a] - members.width[other]) < 0.04
    beside &= (np.abs(offset[:, 0]) < boxes.half[a, 0] / 2) & (np.abs(offset[:, 2]) < 0.15)
    beside &= np.abs(offset[:, 1]) > members.width[a]
    distance = np.where(beside, np.abs(offset[:, 1]), np.inf)
    nearest = np.flatnonzero(beside & (distance == group_min(own, distance, len(rows))[own]))
    nearest = nearest[np.unique(own[nearest], return_index=True)[1]]
    if len(nearest) < len(rows):
        return
    model = boxes[other[nearest]]
    after = Boxes(model.centres - model.axes[:, 1] * offset[nearest, 1:2], model.axes, model.half)
    if np.abs(after.corners() - boxes[rows].corners()).max() > SAME:
        is_longer = np.abs(after.half - boxes.half[rows])[:, 0].max() > SAME
        is_moved = np.abs(after.half - boxes.half[rows]).max() <= SAME
        size = "level with" if is_moved else "as long as" if is_longer else "as deep as"
        yield Repair.changing(
            f"Make {_them(structure, rows)} {size} the next", structure, rows, after
        )


def _filled_gaps(structure: Structure, rows: Indices, marks: list[Floats]) -> Iterator[Repair]:
    """With copies of the member on one side of each gap, and then of that on the other."""
    boxes, spacing = structure.members.boxes, structure.limits.widest_spacing
    for way in (1, -1):
        copies = []
        for start, end in (points[::way] for points in marks):
            beside = rows[boxes[rows].distance(np.tile(start, (len(rows), 1))).argmin()]
            centre, axes, half = boxes.centres[beside], boxes.axes[beside], boxes.half[beside]
            across = axes[1] * (axes[1] @ (end - start))
            bays = max(math.ceil(np.linalg.norm(across) / (spacing + 0.02)), 2)
            copies += [(centre + across * n / bays, axes, half) for n in range(1, bays)]
        if copies:
            kind = noun(structure.roles[beside])
            new = Boxes(*map(np.array, zip(*copies, strict=True)))
            # One may be there already, but too short or out of line.
            own, there = near_pairs(Boxes(new.centres, new.axes, new.half / 2), boxes)
            there = np.unique(there[(dot(new.axes[own], boxes.axes[there]) > 0.999).all(axis=1)])
            if way == 1 and len(there):
                yield from _like_their_neighbours(structure, there)
                yield from _extended(structure, there)
            yield Repair.adding(
                f"Add {counted(len(new), kind)}", structure, kind.title().replace(" ", ""), new
            )


def _ties(structure: Structure, rows: Indices) -> Iterator[Repair]:
    """From foot to foot of each pair of rafters, beside them, on what they sit on."""
    members, seats = structure.members, structure.model.contacts[structure.model.contacts.seats]
    rafters = np.flatnonzero(structure.model.rafters)
    boxes = members.boxes[rafters]
    feet, heads = (boxes.at(way * boxes.half[:, 0]) for way in (-1, 1))
    tips = Boxes.upright(heads, (0, 0, 0))
    a, b = near_pairs(tips, tips, 0.35)
    opposite = (
        dot(boxes.axes[a, 0, :2], boxes.axes[b, 0, :2])
        < -0.99 * members.run[rafters[a]] * members.run[rafters[b]]
    )
    opposite &= np.abs(dot(heads[a] - heads[b], boxes.axes[a, 1])) < 0.06
    keep = opposite & (a < b) & (np.isin(rafters[a], rows) | np.isin(rafters[b], rows))
    a, b = a[keep], b[keep]
    seat = group_min(seats.a, members.top[seats.b], len(members))[rafters]
    level = np.maximum(seat[a], seat[b])
    a, b, level = a[known := np.isfinite(level)], b[known], level[known]
    for depth in lumber.DEPTHS[1:] if len(a) else ():
        height = level + depth / 2
        start, end = (
            feet[n]
            + boxes.axes[n, 0] * ((level - feet[n, 2]) / boxes.axes[n, 0, 2]).clip(0)[:, None]
            for n in (a, b)
        )
        length = np.linalg.norm((end - start)[:, :2], axis=1)
        along = (end - start) * (1, 1, 0) / length[:, None]
        across = boxes.axes[a, 1]
        across = across * np.where(dot(across, -start) < 0, -1, 1)[:, None]  # towards the middle
        centres = (start + end) / 2 + across * (boxes.half[a, 1:2] + lumber.THICKNESS / 2)
        centres[:, 2] = height
        axes = np.stack([along, across, np.tile((0, 0, 1.0), (len(a), 1))], axis=1)
        half = np.c_[length / 2, np.tile((lumber.THICKNESS / 2, depth / 2), (len(a), 1))]
        title = f"Add {counted(len(a), 'tie')} of {section(lumber.THICKNESS, depth)} mm"
        yield Repair.adding(title, structure, "Tie", Boxes(centres, axes, half))


def _extended(structure: Structure, rows: Indices) -> Iterator[Repair]:
    """Each end that touches nothing runs on to the first member in its way."""
    boxes, steps = structure.members.boxes, np.arange(0, LONGEST_EXTENSION, 0.002)
    if len(rows) > 60:
        return
    longer = np.zeros((len(rows), 2))
    for n, row in enumerate(rows):
        near = np.setdiff1d(near_pairs(boxes[rows[n : n + 1]], boxes, LONGEST_EXTENSION)[1], row)
        for end, way in enumerate((-1, 1)):
            points = boxes.centres[row] + boxes.axes[row, 0] * way * (
                boxes.half[row, 0] + steps[:, None]
            )
            local = np.einsum(
                "nkj,snj->snk", boxes.axes[near], points[:, None] - boxes.centres[near]
            )
            met = (np.abs(local) <= boxes.half[near] + 1e-3).all(axis=2).any(axis=1)
            longer[n, end] = steps[met.argmax()]
    if longer.max() > SAME:
        own = boxes[rows]
        half = own.half + np.outer(longer.sum(axis=1) / 2, (1, 0, 0))
        after = Boxes(own.at((longer[:, 1] - longer[:, 0]) / 2), own.axes, half)
        title = f"Lengthen {_them(structure, rows)} by {longer.max() * 1000:.0f} mm"
        yield Repair.changing(title, structure, rows, after)


def _lowered(structure: Structure, rows: Indices) -> Iterator[Repair]:
    """To where most of what can land has landed, and then to where the first does."""
    boxes, drops = structure.members.boxes, np.arange(GAP_STEP, WIDEST_GAP, GAP_STEP)
    own, rest = boxes[rows], boxes[np.setdiff1d(np.arange(len(boxes)), rows)]
    swept = Boxes.upright(own.centres - (0, 0, WIDEST_GAP / 2), own.reach + (0, 0, WIDEST_GAP / 2))
    a, b = near_pairs(swept, rest)

    def lowered(drop: float) -> Boxes:
        return Boxes(own.centres - (0, 0, drop), own.axes, own.half)

    def gap(drop: float) -> Floats:
        return gaps(Boxes.joined([lowered(drop), rest]), a, b + len(own))

    a, b = a[apart := gap(0) > SAME], b[apart]
    touches = np.array([gap(drop) <= SAME for drop in drops])
    landings = group_min(
        a, np.where(touches.any(axis=0), drops[touches.argmax(axis=0)], np.inf), len(own)
    )
    landings = np.minimum(
        landings,
        np.where(
            structure.members.bottom[rows] < WIDEST_GAP, structure.members.bottom[rows], np.inf
        ),
    )
    if len(landings := landings[np.isfinite(landings) & (landings > SAME)]):
        for drop in dict.fromkeys((float(np.median(landings)), float(landings.min()))):
            if len(rest):  # a whole house that is lowered is no longer the one that was asked for
                title = f"Lower {_them(structure, rows)} by {drop * 1000:.0f} mm"
                yield Repair.changing(title, structure, rows, lowered(drop))


def _posts_under(structure: Structure, island: Indices) -> Iterator[Repair]:
    """Along each of its level members that rest on none of the others."""
    members, seats = structure.members, structure.model.contacts[structure.model.contacts.seats]
    lowest = island[members.level[island] & ~np.isin(island, seats.a)]
    lowest = lowest[members.bottom[lowest] < members.bottom[island].min() + 2]
    lowest = lowest[~structure.model.common[lowest]] if len(lowest) > 1 else lowest
    points = []
    for row in lowest:
        reach = members.length[row] / 2 - POST / 2
        along = np.linspace(-reach, reach, math.ceil(2 * reach / POST_SPACING) + 1)
        points += list(members.boxes.centres[row] + np.outer(along, members.grain[row]))
    yield from _posts(structure, points, lowest)


def _posts(structure: Structure, points: list[Floats], rows: Indices) -> Iterator[Repair]:
    """From the underside of these members at each point, down to what is there or the ground."""
    members, boxes = structure.members, structure.members.boxes
    posts: list[tuple[float, ...]] = []
    if structure.model.common[rows].sum() > 2:  # a row of joists needs a beam, not a post each
        return
    for point in points:
        row = rows[boxes[rows].distance(np.tile(point, (len(rows), 1))).argmin()]
        inset = max(boxes.half[row, 0] - POST / 2, 0)
        x, y, z = boxes.centres[row] + members.grain[row] * np.clip(
            members.grain[row] @ (point - boxes.centres[row]), -inset, inset
        )
        top = z - boxes.half[row, 2] / max(members.run[row], 0.1)
        shaft = Boxes.upright(
            np.array([(x, y, top / 2 - 0.01)]), (POST / 2 - 0.01, POST / 2 - 0.01, abs(top) / 2)
        )
        under = near_pairs(shaft, boxes)[1]
        foot = members.top[under[members.top[under] < top - SAME]].max(initial=0)
        is_taken = any(abs(x - p[0]) < POST and abs(y - p[1]) < POST for p in posts)
        if top - foot > 0.03 and not (members.plumb[row] or is_taken):
            posts.append((x, y, (top + foot) / 2, POST / 2, POST / 2, (top - foot) / 2))
    if posts:
        new = Boxes.upright(*np.hsplit(np.array(posts), 2))
        yield Repair.adding(f"Add {counted(len(new), 'post')}", structure, "Post", new)
