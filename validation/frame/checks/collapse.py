"""Does anything fall, slide off its support or spread?"""

from collections.abc import Iterator

import numpy as np

from ..geometry.arrays import Indices, Mask, group_best
from ..geometry.boxes import Boxes
from ..geometry.index import near_pairs
from ..model.contacts import Kind
from ..model.joints import GROUND, HARDENING
from ..model.walls import SHORTEST_STUD
from ..roles import STUDS, Role
from ..structure import Structure, once
from ..thresholds import Limits
from ..verdict import DualEndDetails, Finding
from .causes import causes
from .reporting import NOBODY, Named, between, by_cause, finding, mark, named, noun, place

LOOSE = 0.103  # m from a stud's end to the nearest member
AT_BOTH_ENDS = (Role.RAFTER, *STUDS)
POSTS_AND_BEAMS = (Role.POST, Role.BEAM, Role.HEADER, Role.SILL, Role.RIDGE, Role.PURLIN)


def roof_thrust(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """The roof does not push its walls apart."""
    members, cause = structure.members, causes(structure)
    if not len(rafters := np.flatnonzero(cause.spreading)):
        return
    spread, limit = structure.solution.response.spread[rafters].max(), limits.max_spread
    by = f"by {spread * 1000:.0f} mm" if spread < 0.3 else "until the roof falls"
    message = (
        f"{named(members, rafters, 'rafter', 'spreads|spread')} {by}; {limit * 1000:.0f} mm is "
        "allowed. Too little ties their feet or holds up their heads."
    )
    fix = (
        "Join the feet of each pair with one unbroken tie or ceiling joist, or carry their heads "
        "on a beam with a post under each end. A truss needs all of its chords and webs."
    )
    feet = members.boxes[rafters].at(-members.length[rafters] / 2)
    marks = (mark(members, foot[None], "spreads") for foot in feet)
    follows = np.flatnonzero(cause.follows)
    yield finding(members, rafters, spread * 1000, limit * 1000, "mm", message, fix, marks, follows)


def point_load(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """Posts and beams have their supports, and crush nothing."""
    yield from _collapses(structure)["point_load"]


def dual_end_connection(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """Rafters and studs are held at both ends."""
    yield from _collapses(structure)["dual_end_connection"]
    members, model = structure.members, structure.model
    touch, walls = model.contacts.both_ways(), model.walls
    # One that has slid up through its plates bears on neither, but is still of that wall.
    slid = model.mark(touch.a[walls.plates[touch.b]]) & (members.length >= limits.headroom)
    in_a_wall = walls.in_a_row & (members.length > SHORTEST_STUD) | walls.studs & slid
    for way, end, fix in (
        (-1, "lower", "Stand each on a plate or header."),
        (1, "upper", "Run each up to the plate, header or rafter above it."),
    ):
        reaches = way * touch.at[:, 0] + touch.reach[:, 0] > members.length[touch.a] / 2 - LOOSE
        held = model.mark(touch.a[reaches]) | members.grounded & (way < 0)
        studs = np.flatnonzero(in_a_wall & ~held)
        tips = members.boxes[studs].at(way * members.length[studs] / 2)
        tip, other = near_pairs(Boxes.upright(tips, (0, 0, 0)), members.boxes, LOOSE)
        near = (other != studs[tip]) & (members.boxes[other].distance(tips[tip]) <= LOOSE)
        if len(loose := np.setdiff1d(np.arange(len(studs)), tip[near])):
            message = (
                f"{named(members, studs[loose], 'stud', 'is|are')} not held at the {end} end, as "
                f"at {place(members, tips[loose[0]])}."
            )
            marks = (mark(members, tips[i, None], "loose") for i in loose)
            yield finding(members, studs[loose], 1, 2, "ends", message, fix, marks)


def unsupported(structure: Structure) -> Iterator[Finding]:
    """The collapses that are no other test's."""
    yield from _collapses(structure)["load_path"]
    if not structure.solution.converged:
        message = "The analysis found no state of rest for this frame, so it cannot pass."
        fix = "Give each member firm supports, and remove members that are piled in one place."
        yield finding(structure.members, NOBODY, 0, 1, "solutions", message, fix)


def dual_end_details(structure: Structure, findings: list[Finding]) -> DualEndDetails:
    rafters, studs = structure.are(Role.RAFTER), structure.are(*STUDS)
    return ends_counted(structure.members, rafters, studs, findings)


def ends_counted(
    members: Named, rafters: Mask, studs: Mask, findings: list[Finding]
) -> DualEndDetails:
    loose = {
        name for each in findings if each.test == "dual_end_connection" for name in each.members
    }
    failed = np.array([name in loose for name in members.names], bool)
    return DualEndDetails(
        rafters_checked=members.count(rafters),
        rafters_failed=members.count(rafters & failed),
        studs_checked=members.count(studs),
        studs_failed=members.count(studs & failed),
    )


@once
def _collapses(structure: Structure) -> dict[str, list[Finding]]:
    found: dict[str, list[Finding]] = {"load_path": [], "point_load": [], "dual_end_connection": []}
    cause, roles = causes(structure), structure.roles
    falling = np.flatnonzero(cause.falling)
    for group in by_cause(falling, roles[falling].tolist()):
        test = "point_load" if roles[group[0]] in POSTS_AND_BEAMS else "load_path"
        test = "dual_end_connection" if roles[group[0]] in AT_BOTH_ENDS else test
        found[test].append(_falls(structure, group))
    for test, each in _slips(structure, cause.slipping):
        found[test].append(each)
    return found


def _falls(structure: Structure, group: Indices) -> Finding:
    members, beams, solution = structure.members, structure.model.beams, structure.solution
    ends = np.c_[beams.first[group], beams.last[group]]
    moved = np.linalg.norm(solution.response.displacement[ends], axis=2)
    tips = members.boxes[group].at(beams.at[ends[np.arange(len(group)), moved.argmax(axis=1)]])
    drops = solution.drop[group].max() > solution.movement[group].max() / 2
    who = named(
        members, group, noun(structure.roles[group[0]]), "falls|fall" if drops else "sways|sway"
    )
    message = f"{who}: nothing holds the end {between(members, tips)}."
    fix = (
        "Carry that end on a wall, a post, or a beam or header that is itself supported."
        if drops
        else "Brace that end with a diagonal, or prop it on a post."
    )
    marks = (mark(members, tip[None], "falls") for tip in tips)
    follows = np.flatnonzero(causes(structure).follows)
    return finding(members, group, 1, 2, "supports", message, fix, marks, follows)


def _slips(structure: Structure, slipping: Indices) -> Iterator[tuple[str, Finding]]:
    members, joints, solution = structure.members, structure.model.joints, structure.solution
    stretch = solution.response.state.stretch[: 3 * len(joints)].reshape(-1, 3)[slipping]
    way = np.abs(stretch).argmax(axis=1)
    stretch, pairs = stretch[np.arange(len(way)), way], joints.members[slipping]
    limit = np.where(stretch > 0, joints.push[slipping, way], joints.pull[slipping, way])
    force = limit * (1 + np.abs(stretch) / HARDENING)
    crushes = (way == 0) & (stretch > 0)
    lifts = (way == 0) & (joints.kind[slipping] == Kind.BEARING) & ~crushes
    # The strongest joints that give way are the cause; nails nearby only go with them.
    rows = np.flatnonzero(force >= force.max(initial=0) / 3)
    rows = rows[group_best(pairs[rows, 0], force[rows])]
    for group in by_cause(
        rows, zip(crushes[rows], lifts[rows], structure.roles[pairs[rows, 0]], strict=True)
    ):
        worst = group[(force / limit)[group].round(3).argmax()]
        (a, b), points = (
            pairs[worst],
            members.boxes[pairs[group, 0]].at(joints.at[slipping[group], 0]),
        )
        verb, fix = "pulls away from|pull away from", "Seat it on a post, wall or beam."
        if crushes[worst]:
            verb, fix = "crushes|crush", "Widen the bearing, or share the load among more posts."
        elif lifts[worst]:
            verb, fix = "lifts off|lift off", "Shorten its overhang, or support the overhang's end."
        message = (
            f"{named(members, pairs[group, 0], noun(structure.roles[a]), verb)} "
            f"{'the ground' if b == GROUND else members.names[b]} at "
            f"{place(members, points[group == worst][0])}: the joint can carry "
            f"{limit[worst]:.1f} kN."
        )
        marks = (mark(members, point[None], "gives way") for point in points)
        both, follows = (
            pairs[group][pairs[group] != GROUND],
            np.flatnonzero(causes(structure).follows),
        )
        yield (
            "point_load" if crushes[worst] else "load_path",
            finding(members, both, force[worst], limit[worst], "kN", message, fix, marks, follows),
        )
