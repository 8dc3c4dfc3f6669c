"""Takes a modelled subfloor out of the frame. Its weight is part of the floor's dead load."""

from dataclasses import replace
from itertools import compress

import numpy as np

from ..analysis.contacts import exists
from ..analysis.structure import Structure
from ..geometry.arrays import group_max
from ..roles import Role
from ..thresholds import SLACK
from .limits import StrictLimits

THICKEST_SHEET = 0.032  # m, 1¼ in
NARROWEST_SHEET = 0.4  # m; a narrower piece is a board, unless its name says otherwise


def without_subfloor(structure: Structure, limits: StrictLimits) -> Structure:
    """What stood on a sheet now reaches across its thickness, to the joists under it."""
    members, frame = structure.members, structure.frame
    wide = (members.width > NARROWEST_SHEET) | members.say("sub", "sheet", "plywood", "osb")
    sheets = (
        members.are(Role.NONE) & members.level & wide & (members.depth <= THICKEST_SHEET + SLACK)
    )
    if not sheets.any():
        return structure
    stacked = structure.contacts[exists(structure.contacts.under)]
    upper, lower = stacked.member, stacked.other
    sheets &= structure.mark(upper[members.are(Role.JOIST, Role.RIM)[lower]])
    on = sheets[lower]
    underlay = group_max(upper[on], members.depth[lower[on]], len(members), empty=0)
    gone = {name for i in np.flatnonzero(sheets) for name in members.copies[i]}
    kept = np.array([name not in gone for name in frame.names])
    rest = replace(frame, names=tuple(compress(frame.names, kept)), boxes=frame.boxes[kept])
    raised = {members.names[i]: underlay[i] for i in np.flatnonzero(underlay)}
    return Structure(rest, limits, structure.constraints, raised)
