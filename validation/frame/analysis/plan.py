"""Looks straight up and down from points, for members that pass over or under them."""

import numpy as np

from ..geometry.arrays import Floats, Mask, dot, marked
from ..geometry.boxes import Boxes
from ..geometry.index import near_pairs
from .members import Members

ANY_HEIGHT = 50.0  # m


def passed_by(
    members: Members,
    which: Mask,
    points: Floats,
    *,
    aside: float,
    beyond: float = 0.0,
    heights: tuple[float, float] = (-ANY_HEIGHT, ANY_HEIGHT),
) -> Mask:
    """Which points lie, in plan, within `aside` of such a member and `beyond` its ends.

    `heights` bounds how far above the point that member may be.
    """
    if not len(points):
        return np.zeros(0, bool)
    (low, high), among = heights, np.flatnonzero(which)
    reach = aside + beyond
    columns = Boxes.upright(points + (0, 0, (low + high) / 2), (reach, reach, (high - low) / 2))
    point, found = near_pairs(columns, members.boxes[among])
    member = among[found]
    offset, run = (
        points[point] - members.boxes.centres[member],
        np.maximum(members.run[member], 1e-3),
    )
    along = dot(offset[:, :2], members.grain[member, :2]) / run
    above = along / run * members.grain[member, 2] - offset[:, 2]
    near = np.abs(dot(offset, members.across[member])) <= aside
    near &= np.abs(along) <= members.length[member] / 2 * run + beyond
    return marked(point[near & (low <= above) & (above <= high)], len(points))
