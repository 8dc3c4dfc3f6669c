"""Is each member what its name says?"""

from collections.abc import Iterator

import numpy as np

from ...analysis.members import PLUMB, STUB
from ...checks.reporting import by_cause, finding, mark, named, place
from ...geometry.arrays import Mask
from ...roles import CATEGORIES, UPRIGHTS, Role
from ...thresholds import SLACK
from ...verdict import Finding
from ..loads.trusses import scissor_chords
from ..study import Study, studied
from .sections import masonry, sheathing

SLAB = 0.4  # m; no timber is this large both ways
PEBBLE = 0.3  # m; nothing shorter spans anything
TALLEST_FOUNDATION = 3.0  # m, a cellar wall
LEVEL_ROLES = (
    Role.JOIST,
    Role.RIM,
    Role.SILL,
    Role.BEAM,
    Role.HEADER,
    Role.RIDGE,
    Role.PURLIN,
    Role.COLLAR,
)

Fault = tuple[Mask, str, str]  # the members, what is wrong with one and with several, the cure


@studied
def roles(study: Study) -> Iterator[Finding]:
    """Shape, pose and place agree with the name. A member is blamed for its first fault."""
    members = study.members
    blamed = np.zeros(len(members), bool)
    for faulty, fault, fix in (*_shapes(study), *_places(study)):
        rows = np.flatnonzero(faulty & ~blamed)
        blamed |= faulty
        for group in by_cause(rows, members.roles[rows].tolist()):
            first, role = group[0], Role(members.roles[group[0]])
            noun = "member" if role is Role.NONE else role.name.lower()
            size = " × ".join(f"{side * 2000:.0f}" for side in members.boxes.half[first])
            example = f"{members.names[first]} is " if len(group) > 1 else ""
            message = (
                f"{named(members, group, noun, fault)}: {example}{size} mm, at "
                f"{place(members, members.boxes.centres[first])}."
            )
            marks = (mark(members, members.boxes.centres[[i]], f"no {noun}") for i in group)
            yield finding(members, group, len(group), 0, "members", message, fix, marks)


def _shapes(study: Study) -> Iterator[Fault]:
    members, structure, slopes = study.members, study.structure, study.slopes
    _, second, longest = 2 * np.sort(members.boxes.half, axis=1).T
    rename = "Build it as its name says, or name it for what it is."
    yield sheathing(members), "is sheathing|are sheathing", "Delete it, and build the frame only."
    yield (
        (second > SLAB) & ~masonry(members),
        "is a slab|are slabs",
        "Frame it from single timbers.",
    )
    spanning = members.are(*LEVEL_ROLES, Role.RAFTER, Role.HIP, Role.VALLEY)
    joints = structure.supports.joints
    # Jacks, blocking and the tails at an opening may be short, if something holds them.
    filler = members.are(Role.JOIST, Role.RIM, Role.SILL) & (structure.supports.borne_length > 0)
    filler |= (
        slopes.jacks | structure.blocking | (np.bincount(joints.member, minlength=len(members)) > 1)
    )
    yield (
        spanning & (longest < PEBBLE) & ~filler,
        "is too short to span|are too short to span",
        rename,
    )
    plumb = members.grain[:, 2] > PLUMB
    lying = ~plumb | (longest > np.maximum(members.length + SLACK, STUB))
    yield members.are(*UPRIGHTS) & lying, "does not stand upright|do not stand upright", rename
    tilted = ~members.level & ~scissor_chords(structure) & ~structure.blocking
    yield members.are(*LEVEL_ROLES) & tilted, "does not lie level|do not lie level", rename
    yield slopes.hips & members.level, "does not slope|do not slope", rename
    on_end = members.are(Role.RAFTER, Role.HIP, Role.VALLEY, Role.PLATE, Role.LOOKOUT) & plumb
    yield on_end, "stands on end|stand on end", rename


def _places(study: Study) -> Iterator[Fault]:
    members, structure, storeys = study.members, study.structure, study.storeys
    contacts, sloped = structure.contacts, structure.rafters | study.slopes.hips
    lift = "Stand the house on z = 0, on sills, posts or a foundation."
    may_sink = members.are(Role.POST) | masonry(members)
    # A stringer or brace is cut level at its foot, where a corner of its box then dips lower.
    cut = ~members.level & ~members.upright
    foot = members.bottom + cut * members.depth * members.run
    sunk = (
        np.where(may_sink | members.are(Role.SILL), members.top, foot)
        < -study.limits.ground - SLACK
    )
    yield sunk & ~may_sink, "lies under the ground|lie under the ground", lift
    footing = members.are(*CATEGORIES["foundation"], Role.BEAM, Role.NONE)
    # A sole plate on the ground is a mudsill by another name.
    on_ground = members.grounded & ~footing & ~members.flat_plates
    yield on_ground, "stands on the bare ground|stand on the bare ground", lift
    stone = masonry(members)
    founded = members.grounded | structure.mark(
        contacts.member[(stone & members.grounded)[contacts.other]]
    )
    yield (
        stone & (~founded | (members.top > TALLEST_FOUNDATION)),
        "is above the base of the house|are above the base of the house",
        "Keep the foundation on the ground, and frame the rest in timber.",
    )
    meets_rafter = structure.mark(contacts.member[structure.rafters[contacts.other]])
    yield (
        members.are(Role.RIDGE, Role.HIP, Role.VALLEY, Role.PURLIN)
        & ~meets_rafter
        & structure.rafters.any(),
        "meets no rafter|meet no rafter",
        "Frame rafters into it, or name it for what it is.",
    )
    if storeys.floors:
        under_floor = sloped & (members.top < storeys.floors[0].height + SLACK)
        yield under_floor, "lies under the floor|lie under the floor", "Put the roof on the walls."
    for level in storeys.levels:
        if level.ceiling and storeys.is_storey(level):
            yield (
                level.deck & structure.ceilings,
                "is no ceiling but a storey's floor|are no ceiling but a storey's floor",
                "Name and size them as floor joists.",
            )
