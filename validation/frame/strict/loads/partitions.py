"""A wall that is built tight under joists need not carry them, if they can span over it."""

import numpy as np

from ...analysis.joints import GROUND
from ...analysis.structure import Structure
from ...geometry.arrays import Mask
from ...roles import Role
from .bearings import Bearings

TALLEST_WALL = 8  # members on one another, from sole plate to cap plate


def partitions_on(structure: Structure, bearings: Bearings, joists: Mask) -> Mask:
    """The walls that stand in a span of these joists, over a joist's depth from its ends."""
    members = structure.members
    links = bearings.links[bearings.links.carrier != GROUND]
    a, b = links.member, links.carrier
    feet = links[members.flat_plates[a] & (joists & (bearings.count > 0))[b]]
    at = members.boxes[feet.carrier].along(members.boxes[feet.member].at(feet.stretch.mean(axis=1)))
    before, after = bearings.around(feet.carrier, at)
    in_span = np.minimum(at - before, after - at) > members.depth[feet.carrier]
    walls = structure.mark(feet.member[in_span])

    # A cap plate that laps from a crossing wall is of that wall.
    in_wall = members.upright[a] | members.upright[b] | members.parallel(a, b)
    in_wall &= (members.upright | members.are(Role.PLATE, Role.HEADER))[a]
    for _ in range(TALLEST_WALL):
        walls[a[in_wall & walls[b]]] = True
    return walls
