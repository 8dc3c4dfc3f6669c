"""Finds the studs and plates, which must be known before floors and roofs can be."""

import numpy as np

from ..geometry.arrays import Mask, marked
from .contacts import Contacts, Kind
from .members import Members

THICKEST_STUD = 0.07  # m; a 3x4
SHORTEST_STUD = 0.6  # m; a shorter upright may be a floor truss's web


class Walls:
    def __init__(self, members: Members, contacts: Contacts, spacing: float) -> None:
        """Studs that stand less than `spacing` apart are in a row."""
        count, touch = len(members), contacts.both_ways()
        own, other = touch.a, touch.b
        self.studs = members.plumb & (members.width < THICKEST_STUD) & ~members.sheets
        bears, boards = touch.of(Kind.BEARING), members.flat & members.level & ~members.slabs
        chords = marked(own[touch.of(Kind.PLATED)], count)
        tall = members.plumb & (members.length > SHORTEST_STUD)
        plates = boards & marked(own[bears & tall[other]], count)
        for _ in ("cap plate", "third ply"):
            plates |= boards & ~chords & marked(own[bears & touch.parallel & plates[other]], count)
        self.plates: Mask = plates
        # The uprights that a plate or beam ties into a wall, as a gable's studs and props are not.
        capped = bears & (touch.normal[:, 2] < 0) & members.level[other]
        self.capped: Mask = self.studs & marked(own[capped], count)

        held = touch[bears & ~touch.parallel & self.studs[other]]
        held = held[np.lexsort((held.at[:, 0], held.normal[:, 2] > 0, held.a))]
        apart = np.diff(held.at[:, 0])
        near = (np.diff(held.a) == 0) & (np.diff(held.normal[:, 2]) == 0) & (apart < spacing)
        self.in_a_row: Mask = marked(np.r_[held.b[:-1][near], held.b[1:][near]], count)
