"""Is it a whole house, and does it hang together?"""

from collections.abc import Iterator

import numpy as np

from ..geometry.arrays import Indices, Mask, group_min
from ..geometry.boxes import Boxes
from ..geometry.index import gaps, near_pairs
from ..model.surfaces import Use
from ..roles import CATEGORIES
from ..structure import Structure, once
from ..thresholds import Limits
from ..verdict import Finding, StabilityDetails
from .collapse import unsupported
from .reporting import NOBODY, by_cause, finding, mark, named

PARTS = {
    "foundation": "Stand sills, piers or a foundation on z = 0.",
    "floor": "Lay a row of level joists on the sills.",
    "walls": "Stand rows of studs on the floor.",
    "roof": "Cover the house with rows of rafters.",
}
LOOK_DOWN = 1.0  # m under what floats, for what should carry it


def completeness(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """Foundation, floor, walls and roof each have a member."""
    for part, there in _parts(structure).items():
        if not there:
            message = f"No member belongs to the {part}."
            yield finding(structure.members, NOBODY, 0, 1, "members", message, PARTS[part])


def load_path(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """Every load has a way to the ground."""
    yield from _nothing_above_the_foundation(structure)
    yield from floating(structure, limits)
    yield from unsupported(structure)


def floating(structure: Structure, limits: Limits) -> Iterator[Finding]:
    members = structure.members
    for group, lowest, gap, under in _islands(structure):
        how = f"is {gap * 1000:.0f} mm from {under}"
        if gap <= limits.contact:
            gap, below = _drop(structure, lowest[0])
            how = f"only grazes {under}, and is {gap * 1000:.0f} mm above {below}"
        message = (
            f"{named(members, lowest, 'member', 'rests|rest')} on nothing: "
            f"{members.names[lowest[0]]} {how}."
        )
        if len(group) > len(lowest):
            message += f" So {named(members, group, 'member')} have no path to the ground."
        fix = (
            f"Close the gap to within {limits.contact * 1000:.0f} mm, with at least "
            f"{limits.least_bearing * 1000:.0f} mm of bearing, or add what should carry the load."
        )
        marks = (mark(members, members.boxes.centres[i, None], "floats") for i in lowest)
        yield finding(members, lowest, gap, limits.contact, "m", message, fix, marks, group)


def stability_score(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """The members are connected to the ground."""
    members, score = structure.members, stability_details(structure, limits).score
    yield from _nothing_above_the_foundation(structure)
    if len(members) and score < limits.min_stability:
        least = limits.min_stability
        for group, lowest, *_ in _islands(structure):
            message = (
                f"{named(members, group, 'member', 'is|are')} not connected to the ground: "
                f"{score:.1%} are, and {least:.0%} must be."
            )
            fix = f"Close the gap below z = {members.bottom[group].min():.2f} m, or remove strays."
            yield finding(members, lowest, score, least, "share", message, fix, (), group)


def stability_details(structure: Structure, limits: Limits) -> StabilityDetails:
    members = structure.members
    total, grounded = members.count(), members.count(~_adrift(structure))
    return StabilityDetails(
        score=grounded / max(total, 1), total_members=total, grounded_members=grounded
    )


@once
def _islands(structure: Structure) -> list[tuple[Indices, Indices, float, str]]:
    """Those that float at one height, such as a row of loose joists, share a cause."""
    members, model = structure.members, structure.model
    rows = np.flatnonzero(_adrift(structure))
    base = group_min(model.building, members.bottom, len(members))[model.building]
    groups = sorted(by_cause(rows, base[rows].round(1).tolist()), key=lambda each: base[each[0]])
    return [(group, *_nearest_support(structure, group)) for group in groups]


def _adrift(structure: Structure) -> Mask:
    return ~structure.model.reach_ground & ~structure.members.sheets


def _parts(structure: Structure) -> dict[str, bool]:
    """A slab is a floor, and the rafters of an A-frame are its walls."""
    members, areas = structure.members, structure.model.surface_areas
    tall = members.plumb & (members.length >= structure.limits.headroom)
    steep = structure.model.rafters & (members.grain[:, 2] > 0.7)
    return {
        "foundation": bool(
            members.grounded.any() or structure.are(*CATEGORIES["foundation"]).any()
        ),
        "floor": bool(areas[Use.FLOOR].any() or members.slabs.any()),
        "walls": bool((structure.model.walls.in_a_row | tall | steep).any()),
        "roof": bool(areas[Use.ROOF].any()),
    }


def _nothing_above_the_foundation(structure: Structure) -> Iterator[Finding]:
    if not any(list(_parts(structure).values())[1:]):
        message = "There is no floor, wall or roof."
        fix = "Build the floor, walls and roof on the foundation."
        yield finding(structure.members, NOBODY, 0, 1, "members", message, fix)


def _nearest_support(structure: Structure, group: Indices) -> tuple[Indices, float, str]:
    """The members of an island that come nearest to what stands, how near, and to what."""
    members, standing = structure.members, np.flatnonzero(structure.model.reach_ground)
    boxes: Boxes = members.boxes
    low = group[members.bottom[group] < members.bottom[group].min() + LOOK_DOWN]
    for margin in (0.1, LOOK_DOWN):
        i, j = near_pairs(boxes[low], boxes[standing], margin)
        gap = gaps(boxes, low[i], standing[j]).clip(0).round(3)
        if (gap <= margin).any() and gap.min() < members.bottom[low].min():
            best = gap.argmin()
            nearest = np.r_[
                low[i[best]], np.setdiff1d(low[i[gap <= gap[best] + 0.005]], low[i[best]])
            ]
            return nearest, float(gap[best]), members.names[standing[j[best]]]
    lowest = low[members.bottom[low] < members.bottom[low].min() + 0.005]
    return lowest, float(members.bottom[lowest[0]]), "the ground"


def _drop(structure: Structure, member: int) -> tuple[float, str]:
    """How far a member's middle lies above what stands, and what that is."""
    members, foot = structure.members, float(structure.members.bottom[member])
    x, y, _ = members.boxes.centres[member]
    plumb_line = Boxes.upright(np.array([[x, y, foot / 2]]), (0.001, 0.001, abs(foot) / 2))
    _, below = near_pairs(plumb_line, members.boxes)
    below = below[structure.model.reach_ground[below] & (members.top[below] < foot)]
    if not len(below):
        return foot, "the ground"
    highest = below[members.top[below].argmax()]
    return foot - float(members.top[highest]), members.names[highest]
