"""Is each member a piece of timber that could be bought, and put where it is?"""

from collections.abc import Iterator

import numpy as np

from ....base.wording import listed
from ..geometry.arrays import Mask, group_sum
from ..lumber import WIDEST_TIMBER
from ..model.capacities import RUNS_ON
from ..model.contacts import overlap
from ..roles import Role
from ..structure import Structure
from ..thresholds import SLACK, Limits
from ..verdict import Finding
from .reporting import finding, mark, named, place, section

THINNEST = 0.017  # m; a 1x board is 19 mm
LONGEST_GUSSET, NARROWEST_GUSSET = 1.2, 0.08  # m; a gusset or a shim may be thinner
STRINGERS = 6  # so many sloping members on the ground may be steps
BURIED = 0.5  # of a member's volume
UNTIDY = 0.05  # of the members may be buried, as where two walls share a stud
RELIED_ON = 0.5  # utilisation


def lumber_dimensions(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """Any section can be ripped from stock, down to a board's thickness."""
    members = structure.members
    thin, wide, long = 2 * np.sort(members.boxes.half, axis=1).T
    gussets = (long <= LONGEST_GUSSET) & (wide >= NARROWEST_GUSSET)
    if len(odd := np.flatnonzero((thin < THINNEST - SLACK) & ~gussets & ~members.sheets)):
        worst = odd[thin[odd].round(4).argmin()]
        message = (
            f"{named(members, odd, 'member', 'is|are')} thinner than any lumber: "
            f"{members.names[worst]} is {section(thin[worst], wide[worst])} mm."
        )
        fix = "Build at full size, in metres, from lumber that is 38 mm thick or more."
        yield finding(members, odd, thin[worst] * 1000, THINNEST * 1000, "mm", message, fix)


def roles(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """Each member is part of a frame, and only the foundation touches the ground."""
    members, model = structure.members, structure.model
    _, wide, long = 2 * np.sort(members.boxes.half, axis=1).T
    subfloor = members.level & members.flat & _near_a_floor(structure)
    on_the_ground = members.grounded & model.common
    masonry = structure.are(Role.FOUNDATION)
    for which, fault, fix in (
        (
            members.sheets & ~subfloor & (long > LONGEST_GUSSET),
            "sheathing",
            "Build the frame only: no sheets but a subfloor.",
        ),
        (
            (wide > WIDEST_TIMBER + SLACK) & ~members.sheets & ~masonry,
            f"over {WIDEST_TIMBER:g} m wide both ways",
            "Frame it from joists, studs or rafters. Only a foundation may be solid.",
        ),
        (
            on_the_ground & (members.level | ((on_the_ground & members.sloped).sum() > STRINGERS)),
            "part of a floor or roof, and on the ground",
            "Raise the house on sills, piers or a foundation.",
        ),
    ):
        if len(rows := np.flatnonzero(which)):
            message = f"{named(members, rows, 'member', 'is|are')} {fault}."
            yield finding(members, rows, len(rows), 0, "members", message, fix)


def clashes(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """Timber is not stuffed into other timber. Ends and crossings may overlap, as joints do."""
    members, model = structure.members, structure.model
    pairs = model.contacts[model.contacts.gap < -SLACK].both_ways()
    pairs = pairs[~structure.are(Role.FOUNDATION)[pairs.b] & (members.length[pairs.a] > 0.45)]
    a, b, boxes = pairs.a, pairs.b, members.boxes
    shares = [overlap(members, a, b, boxes.axes[a, k]) / boxes.half[a, k] / 2 for k in range(3)]
    inside = group_sum(a, np.clip(shares, 0, 1).prod(axis=0) * pairs.parallel, len(members))
    copies = np.array([len(names) - 1 for names in members.copies], int)
    # Joists cannot run through a beam at its own depth, as an end can into it.
    runs_on = (np.abs(pairs.at) < members.length[np.c_[a, b]] / 2 - RUNS_ON).all(axis=1)
    through = runs_on & ~pairs.parallel & members.level[a] & members.level[b]
    through &= (shares[2] > 2 / 3) & ~members.flat[a] & ~members.flat[b]
    buried = (inside > BURIED) | (np.bincount(a[through], minlength=len(members)) > 3)
    buried |= model.mark(a[through & buried[b]])
    extra, allowed = copies.sum() + buried.sum(), int(UNTIDY * len(members))
    # An exact copy adds no strength. A member that is nearly one would.
    if not (extra > allowed or (structure.solution.utilisation[buried] > RELIED_ON).any()):
        return
    rows = np.flatnonzero(buried | (copies > 0))
    message = (
        f"{named(members, rows, 'member', 'shares its|share their')} place with copies or other "
        f"members, as at {place(members, boxes.centres[rows[0]])}."
    )
    marks = (mark(members, boxes.centres[i, None], "clash") for i in rows)
    fix = "Keep one member in each place, or lay them side by side."
    yield finding(members, rows, extra, allowed * (extra > allowed), "members", message, fix, marks)


def exact_copies(structure: Structure) -> Iterator[str]:
    return copies_warning(structure.members.copies)


def copies_warning(copies: list[list[str]]) -> Iterator[str]:
    if names := [name for each in copies for name in each[1:]]:
        yield (
            f"Exact copies of others, {len(names):,} in all: {listed(names, 4)}. "
            "They add no strength; delete the old members before building them again."
        )


def _near_a_floor(structure: Structure) -> Mask:
    members, model = structure.members, structure.model
    tops = np.unique(members.top[model.common & members.level].round(2))
    return (np.abs(members.bottom[:, None] - tops) < 2 * structure.limits.contact).any(axis=1)
