"""What holds each member against buckling, and which short spans the sheathing helps with."""

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask, components, counting, dot, marked, matching
from .beams import Beams
from .contacts import Contacts
from .joints import GROUND, Joints
from .members import Members


def free_lengths(members: Members, beams: Beams, joints: Joints) -> Floats:
    """For each element, the length between the braced nodes around it.

    Pieces that are stacked or butted with nothing to brace the joint buckle as one.
    """
    ends, nodes, count = joints.members, beams.joint_nodes, len(beams.at)
    # A block that hangs on one member alone braces nothing.
    pairs = np.unique(
        np.r_[ends @ (len(members) + 1, 1), ends @ (1, len(members) + 1)] + len(members) + 2
    )
    fixed = np.bincount(pairs // (len(members) + 1), minlength=len(members) + 1) > 1
    fixed = np.r_[fixed[1:] | members.grounded, True]
    in_line = joints.parallel & (np.abs(dot(joints.axes[:, 0], members.grain[ends[:, 0]])) > 0.9)
    in_line &= members.area[ends].max(axis=1) < 2 * members.area[ends].min(axis=1)
    bracing = (~joints.parallel | (nodes == GROUND).any(axis=1))[:, None] & fixed[ends[:, ::-1]]
    braced = marked(nodes[bracing & (nodes != GROUND)], count)

    elements = np.arange(len(beams.start))
    node, element = np.r_[beams.start, beams.start + 1], np.r_[elements, elements] + count
    butts = nodes[in_line & (nodes != GROUND).all(axis=1)]
    butts = butts[~braced[butts].any(axis=1)]
    free = ~braced[node]
    run = components(
        count + len(elements), np.r_[node[free], butts[:, 0]], np.r_[element[free], butts[:, 1]]
    )
    return np.bincount(run[count:], beams.length, len(run))[run[count:]]


def within_a_bay(members: Members, contacts: Contacts, beams: Beams, bay: float) -> Mask:
    """The elements of flat boards that lie between two studs or joists at most `bay` apart."""
    boards = members.flat & members.level & ~members.footings
    under = contacts[contacts.seats & boards[contacts.a]]
    stacked, seats = under[under.parallel & boards[under.b]], under[~under.parallel]
    board, at = seats.a, seats.at[:, 0]
    beams_under = under[under.parallel & ~boards[under.b]]
    parts = np.ceil(2 * beams_under.reach[:, 0] / bay).astype(int) + 1
    row, step = counting(parts + 1)
    board = np.r_[board, beams_under.a[row]]
    at = np.r_[at, beams_under.at[row, 0] + (2 * step / parts[row] - 1) * beams_under.reach[row, 0]]
    lower, where = board, at
    for _ in ("cap plate", "third ply"):
        row, seat = matching(stacked.b, lower)
        points = members.boxes[lower[seat]].at(where[seat])
        lower = stacked.a[row]
        where = members.boxes[lower].along(points)
        board, at = np.r_[board, lower], np.r_[at, where]
    # A board's end may run on a little past its last stud.
    tips = np.unique(board)
    board, at = (
        np.r_[board, tips, tips],
        np.r_[at, -members.length[tips] / 2, members.length[tips] / 2],
    )

    offset = np.cumsum(members.length + 4 * bay) - members.length / 2
    places = np.sort(
        np.r_[
            -np.inf,
            offset[board] + at.clip(-members.length[board] / 2, members.length[board] / 2),
            np.inf,
        ]
    )
    middle: Indices = offset[beams.owner] + beams.at[beams.start] + beams.length / 2
    after = np.searchsorted(places, middle)
    return places[after] - places[after - 1] <= bay
