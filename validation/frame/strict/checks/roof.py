"""Is the roof whole, is it kept from spreading, and are its eaves short enough?"""

from collections.abc import Iterator

import numpy as np
import shapely

from ...checks import bearing
from ...checks.reporting import by_cause, distances, ends, finding, named, place
from ...roles import Role
from ...thresholds import SLACK
from ...verdict import Finding
from ..study import Study, studied
from .places import largest, outlined


@studied
def roof_coverage(study: Study) -> Iterator[Finding]:
    """Nearly all of the walled area lies near a rafter in plan."""
    members, storeys, needed = study.members, study.storeys, study.limits.min_roof_coverage
    # Where walls are missing, `enclosure` says so, and the floor stands in for them here.
    walled = not storeys.walled.is_empty
    area = (storeys.walled if walled else storeys.floored).area
    if not area:
        message = "There is no floor to cover: no row of joists."
        yield finding(members, np.empty(0), 0, needed, "share", message, "Build one, then roof it.")
        return
    bare = shapely.union_all(
        [(level.walled if walled else level.floor) - level.roof for level in storeys.floors]
    )
    if (covered := max(1 - bare.area / area, 0)) < needed:
        height = storeys.floors[-1].height
        covered = round(covered, 4)  # as `measured` is, so that the two read alike
        message = (
            f"The roof covers {covered:.1%} of the {area:.1f} m² within the walls, and must cover "
            f"{needed:.0%}. The largest bare patch is {largest(members, bare, height)}."
        )
        fix = f"Add rafters over it, at most {study.limits.widest_spacing * 1000:.0f} mm apart."
        under = (
            shapely.intersects_xy(bare, *members.boxes.centres[:, :2].T) & study.structure.joists
        )
        marks = outlined(members, bare, height, "bare")
        yield finding(members, np.flatnonzero(under), covered, needed, "share", message, fix, marks)


@studied
def cantilever(study: Study) -> Iterator[Finding]:
    """The default test, and no eave or rake overhangs too far."""
    yield from bearing.cantilever(study.structure, study.limits)
    members, supports, eave = study.members, study.structure.supports, study.limits.eave
    half = members.length / 2
    # A lookout may seem to hang on the fly rafter that it carries; the load paths know better.
    bearings, links = study.sizing.bearings, study.sizing.paths.links
    rakes = members.are(Role.LOOKOUT) & study.structure.mark(links.carrier[links.carrier >= 0])
    first = np.where(rakes, bearings.first, supports.first)
    last = np.where(rakes, bearings.last, supports.last)
    root, tip = np.where(first + last >= 0, (first, -half), (last, half))
    overhang = np.abs(tip - root) * members.run
    # With one support, a rafter is `dual_end_connection`'s to blame.
    eaves = study.structure.rafters & (supports.count > 1)
    over = np.flatnonzero((eaves | rakes) & (overhang > eave + SLACK))
    for group in by_cause(over, rakes[over].tolist()):
        worst, boxes = group[overhang[group].round(3).argmax()], members.boxes[group]
        noun = "lookout" if rakes[worst] else "rafter"
        message = (
            f"{named(members, group, noun, 'overhangs|overhang up to')} {overhang[worst]:.2f} m in "
            f"plan, as at {place(members, members.boxes.at(tip)[worst])}; {eave} m is allowed."
        )
        fix = "Shorten the eave, or carry it on a beam on posts."
        marks = distances(members, boxes.at(root[group]), boxes.at(tip[group]), overhang[group])
        yield finding(members, group, overhang[worst], eave, "m", message, fix, marks)


@studied
def roof_thrust(study: Study) -> Iterator[Finding]:
    """Rafters that lean on each other are tied, or a ridge beam holds their heads up."""
    members, sizing, slopes, limits = study.members, study.sizing, study.slopes, study.limits
    paths, mark = sizing.paths, study.structure.mark
    links, forces = paths.links, sizing.takedown.through.sum(axis=1)
    weak = members.are(Role.RIDGE) & (sizing.utilisation > limits.max_utilisation)
    on_ridge = (links.carrier >= 0) & weak[links.carrier]
    at_head = on_ridge | paths.thrusting
    # The plates at a corner tie a hip or valley, so only rafters are asked.
    untied = np.flatnonzero(mark(links.member[at_head]) & slopes.pitched & ~paths.tied)
    thrust = np.bincount(links.member, forces * at_head, len(members)) / np.maximum(
        slopes.pitch, 0.01
    )
    flat = slopes.pitch[untied] < limits.least_tied_pitch - SLACK
    for group in by_cause(untied, flat.tolist()):
        worst = group[thrust[group].round().argmax()]
        message = (
            f"{named(members, group, 'rafter', 'pushes|push')} outward with up to "
            f"{thrust[worst] / 1000:.1f} kN, as at {place(members, slopes.foot[worst])}, with no "
            "tie and no ridge beam that can hold the roof up."
        )
        fix = "Carry the ridge as a beam on posts"
        if slopes.pitch[worst] < limits.least_tied_pitch - SLACK:
            fix += f": ties do not hold a pitch under {limits.least_tied_pitch * 12:.0f}:12."
        else:
            fix += (
                ", or run joists or ties across to the opposite rafters, in the lowest third of "
                f"the roof and at most {2 * limits.widest_spacing:.2f} m apart. Lap their pieces "
                f"by {limits.tie_lap * 1000:.0f} mm, or butt them over a support."
            )
        marks = ends(members, group, -1, "no tie")
        yield finding(members, group, thrust[worst] / 1000, 0, "kN", message, fix, marks)
