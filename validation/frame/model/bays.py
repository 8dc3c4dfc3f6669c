"""The bays that sheathing would span, found by cutting sections through the house.

A section is cut every `CELL` along X and along Y. Where it passes through two neighbours whose top
faces lie in one plane, the space between them is a bay.
"""

from dataclasses import dataclass

import numpy as np

from ....base.errors import FrameError
from ..geometry.arrays import Floats, Indices, Mask, Table, counting, dot
from ..lumber import THICKNESS
from .contacts import Contacts, Kind
from .members import LEVEL, UP, Members

CELL = 0.197  # m; no round number, so that a house's own dimensions never fall on the grid
WIDEST_BAY = 2.7  # m; members further apart have nothing to do with each other
LEVEL_TOPS, SLOPING_TOPS = 0.03, 0.07  # m that a top may lie out of its neighbour's plane
SLIVER = 0.0043  # m
MOST_CUTS, CUTS_A_MEMBER = 500_000, 40


@dataclass(frozen=True, eq=False)
class _Cuts(Table):
    """Where a section passes through a member."""

    member: Indices
    line: Indices  # which section: twice its number, plus 0 if it runs along X and 1 along Y
    position: Floats  # along the section
    cover: Floats  # (n, 2), from and to, across it: a member may end within a section's strip
    at: Floats  # along the member
    top: Floats  # (n, 3)


@dataclass(frozen=True, eq=False)
class Bays(Table):
    """One bay's strip of one section. Columns of two are for the member at each side."""

    members: Indices
    at: Floats
    position: Floats
    height: Floats
    line: Indices
    cover: Floats
    width: Floats  # on centre, were the members 38 mm thick
    sloped: Mask
    parallel: Mask

    @property
    def area(self) -> Floats:
        """In plan."""
        return np.diff(self.position)[:, 0] * np.diff(self.cover)[:, 0]

    def bounds(self) -> Floats:
        """(n, 2, 2): from and to, along X and along Y."""
        along_x = np.stack([self.position, self.cover], axis=1)
        return np.where(self.line[:, None, None] % 2 == 0, along_x, along_x[:, ::-1])


def top_faces(members: Members, contacts: Contacts) -> Floats:
    """The way that sheathing on each member would face. A purlin follows the rafters under it."""
    faces = members.boxes.axes[:, 2].copy()
    on = contacts[contacts.of(Kind.BEARING, Kind.HANGER)]
    on = on[members.level[on.a] & members.sloped[on.b]]
    on = on[np.abs(dot(members.grain[on.a], faces[on.b])) < LEVEL]
    total = np.zeros_like(faces)
    np.add.at(total, on.a, faces[on.b])
    size, count = np.linalg.norm(total, axis=1), np.bincount(on.a, minlength=len(faces))
    one_slope = size > 0.99 * np.maximum(count, 1)
    faces[one_slope] = total[one_slope] / size[one_slope, None]
    return faces


def find_bays(members: Members, faces: Floats, which: Mask, widest_sheet: float) -> Bays:
    cuts = _Cuts.joined([_cuts(members, np.flatnonzero(which), axis) for axis in (0, 1)])
    cuts = cuts[np.lexsort((cuts.top[:, 2].round(3), cuts.position.round(4), cuts.line))]
    tilted = faces[:, 2] < np.sqrt(1 - LEVEL**2)
    play = np.where(tilted, SLOPING_TOPS, LEVEL_TOPS)
    pairs = _neighbours(members, cuts, faces, play[cuts.member])
    ends, top = cuts.member[pairs], cuts.top[pairs]
    line, position, covers = cuts.line[pairs[:, 0]], cuts.position[pairs], cuts.cover[pairs]

    across = members.across[ends]
    squareness = np.abs(np.take_along_axis(across, line[:, None, None] % 2, axis=2)).min(
        axis=(1, 2)
    )
    width = np.diff(position)[:, 0] * squareness - members.width[ends].mean(axis=1) + THICKNESS
    parallel = np.abs(dot(across[:, 0], across[:, 1])) > 0.98
    bays = Bays(
        ends,
        cuts.at[pairs],
        position,
        top[:, :, 2],
        line,
        np.stack([covers[:, :, 0].max(axis=1), covers[:, :, 1].min(axis=1)], axis=1),
        width,
        tilted[ends].any(axis=1),
        parallel,
    )
    # Far apart, only two of one row make a bay: anything might lie in a plane by chance.
    in_a_row = parallel & (dot(faces[ends[:, 0]], faces[ends[:, 1]]) > 0.999)
    return bays[in_a_row | (width <= widest_sheet)]


def _cuts(members: Members, rows: Indices, axis: int) -> _Cuts:
    rows = rows[np.abs(members.across[rows, axis]) > 0.3]
    centre, way = members.boxes.centres[rows, 1 - axis], members.grain[rows, 1 - axis]
    reach = np.abs(way) * members.length[rows] / 2
    first, last = (np.floor(each / CELL) for each in (centre - reach, centre + reach))
    if (last - first).sum() > MOST_CUTS + CUTS_A_MEMBER * len(members):
        raise FrameError("The frame has too much timber to judge. Build it in metres.")
    row, step = counting((last - first + 1).astype(int))
    strip = first[row] + step
    low = np.maximum(strip * CELL, (centre - reach)[row])
    high = np.minimum((strip + 1) * CELL, (centre + reach)[row])
    member, at = rows[row], ((low + high) / 2 - centre[row]) / way[row]
    top = members.boxes.centres[member] + members.grain[member] * at[:, None]
    up = np.broadcast_to(UP, (len(rows), 3))
    top[:, 2] += (members.extent(rows, up, 1) / members.run[rows] ** 2)[row]
    line = 2 * strip.astype(int) + axis
    return _Cuts(member, line, top[:, axis], np.c_[low, high], at, top)[high - low > SLIVER]


def _neighbours(members: Members, cuts: _Cuts, faces: Floats, play: Floats) -> Indices:
    """Each cut with the nearest on either side that lies in its plane, or it in theirs."""
    count, found = len(cuts), [np.empty(0, int)]
    member, faces = cuts.member, faces[cuts.member]
    level, across, lying = dot(cuts.top, faces), members.across[member], members.level[member]
    # Far apart on one axis, so that one comparison tells the section and the distance.
    place = np.cumsum(np.r_[0, np.where(np.diff(cuts.line), 9, np.diff(cuts.position).clip(0, 9))])
    place = np.r_[place[:count], np.inf]
    (x, y, z), (fx, fy, fz), (low, high) = (each.T.copy() for each in (cuts.top, faces, cuts.cover))
    for way in (1, -1):
        i, step = np.arange(count), way
        while len(i := i[np.abs(place[i + step] - place[i]) <= WIDEST_BAY]):
            k = i + step
            fits = np.abs(x[k] * fx[i] + y[k] * fy[i] + z[k] * fz[i] - level[i]) <= play[i]
            fits |= np.abs(x[i] * fx[k] + y[i] * fy[k] + z[i] * fz[k] - level[k]) <= play[k]
            near = np.flatnonzero(fits)
            a, b = i[near], k[near]
            beside = np.minimum(high[a], high[b]) - np.maximum(low[a], low[b]) > SLIVER
            # A web or tie passes through the plane of the chords beside it, and is no part of it.
            alike = (dot(faces[a], faces[b]) > 0.99) | lying[a] & lying[b]
            alike |= np.abs(dot(across[a], across[b])) < 0.98
            fits[near] = beside & alike & (np.abs(place[a] - place[b]) > SLIVER)
            found.append(np.minimum(i, k)[fits] * count + np.maximum(i, k)[fits])
            i, step = i[~fits], step + way
    return np.stack(np.divmod(np.unique(np.concatenate(found)), max(count, 1)), axis=1)
