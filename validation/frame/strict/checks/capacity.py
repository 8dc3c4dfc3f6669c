"""Does every member carry its load, and does all the load reach the ground?"""

from collections.abc import Iterator

import numpy as np

from ...analysis.structure import Structure
from ...checks.reporting import by_cause, distances, finding, mark, named, place, section
from ...load_report import Loads
from ...roles import Role
from ...thresholds import Limits
from ...verdict import Finding
from ..loads.columns import upright_slenderness
from ..loads.sizing import Mode
from ..study import Study, studied, study_of

LOST = 1e-3  # of the load; less is rounding
LEAST_LIVE_LOAD = 1.0  # N; an upright with less carries no floor, ceiling or roof
CURES = {
    Mode.BENDING: "Shorten the span with a post, stud or wall, or use a deeper or doubled section.",
    Mode.SHEAR: "Put a support directly under the heavy load, or use a larger section.",
    Mode.DEFLECTION: "Shorten the span with a post or wall, or use a deeper section on edge.",
    Mode.BUCKLING: "Use a thicker section, or share the load among more of them.",
    Mode.CRUSHING: "Seat the whole end, or use a post or more studs, to bear on a larger area.",
    Mode.TIPPING: "Support the free end, or run the member back to a second support.",
    Mode.NAILS: "Stand it on a post, wall or beam: it only hangs on what it touches.",
}
# A flat plate is no beam, and is not made deeper.
PLATE_CURE = (
    "Put blocking, a joist or a stud directly under each stud, post or joist that stands on it."
)
BRACE_CURE = "Support both ends, or stand it at 45° or steeper to carry load as a strut."


@studied
def capacity(study: Study) -> Iterator[Finding]:
    """No member is loaded beyond its NDS capacity, and the ground takes the whole load."""
    members, sizing, limit = study.members, study.sizing, study.limits.max_utilisation
    yield from _lost_load(study)
    yield from _too_slender(study)
    over = np.flatnonzero(sizing.utilisation > limit)
    causes = ((members.roles[i], section(members, i), sizing.governs[i]) for i in over)
    for group in by_cause(over, causes):
        # Plies share one utilisation, and the one that takes the load in tells most.
        load = sizing.carried[group].sum(axis=1).round()
        worst = group[np.lexsort((-load, -sizing.utilisation[group]))[0]]
        mode, role = Mode(sizing.governs[worst]), Role(members.roles[worst])
        boxes, stretch = members.boxes[group], sizing.worst_span[group]
        if mode in (Mode.BUCKLING, Mode.CRUSHING, Mode.NAILS):
            stretch = members.length[group, None] * (-0.5, 0.5)
            lengths, extent = members.length[group], "is {:.2f} m long"
        else:
            lengths = np.ptp(stretch, axis=1) * members.run[group]
            extent = "has {:.2f} m unsupported"
        at = int(np.flatnonzero(group == worst)[0])
        middle = boxes.at(stretch.mean(axis=1))[at]
        noun = "member" if role is Role.NONE else role.name.lower()
        shown = max(sizing.utilisation[worst], limit + 0.01)  # not rounded down to the limit
        message = (
            f"{named(members, group, noun, 'is loaded to|are loaded to up to')} "
            f"{shown:.2f} × capacity in {mode.name.lower()}. "
            f"{members.names[worst]}, {section(members, worst)}, carries "
            f"{sizing.carried[worst].sum() / 1000:.1f} kN and {extent.format(lengths[at])}, at "
            f"{place(members, middle)}."
        )
        marks = distances(members, boxes.at(stretch[:, 0]), boxes.at(stretch[:, 1]), lengths)
        measured = sizing.utilisation[worst]
        bent_plate = members.flat_plates[worst] and mode <= Mode.DEFLECTION
        low_brace = role is Role.NONE and mode is Mode.TIPPING and not members.level[worst]
        fix = PLATE_CURE if bent_plate else BRACE_CURE if low_brace else CURES[mode]
        yield finding(members, group, measured, limit, "× capacity", message, fix, marks)


def _too_slender(study: Study) -> Iterator[Finding]:
    members, sizing, limit = study.members, study.sizing, study.limits.max_slenderness
    slenderness = upright_slenderness(study.structure, sizing.paths.links, study.limits).round(1)
    bearing = sizing.carried[:, 1:].sum(axis=1) > LEAST_LIVE_LOAD
    over = np.flatnonzero(bearing & (slenderness > limit))
    for group in by_cause(over, ((members.roles[i], section(members, i)) for i in over)):
        worst = group[slenderness[group].argmax()]
        message = (
            f"{named(members, group, 'upright', 'is|are')} too slender to bear load. "
            f"{members.names[worst]}, {section(members, worst)}, stands free for "
            f"{slenderness[worst]:.1f} times its thickness, at "
            f"{place(members, members.boxes.centres[worst])}; {limit:g} is allowed."
        )
        fix = "Use a deeper stud or a thicker post, or brace it with a floor."
        marks = (mark(members, members.boxes.centres[[i]], "too slender") for i in group)
        yield finding(members, group, slenderness[worst], limit, "L/d", message, fix, marks)


def _lost_load(study: Study) -> Iterator[Finding]:
    members, sizing = study.members, study.sizing
    applied, reactions = sizing.takedown.applied.force.sum(), sizing.takedown.reactions.sum()
    if not len(members):
        yield finding(
            members, np.empty(0), 0, 1, "members", "There is no member.", "Build a house."
        )
    elif abs(applied - reactions) > LOST * applied:
        stranded = np.flatnonzero(sizing.stranded)
        bottom = members.bottom[stranded]
        lowest = stranded[bottom <= bottom.min(initial=np.inf) + study.limits.hanger_reach]
        message = f"Of {applied / 1000:.1f} kN of load, {reactions / 1000:.1f} kN reach the ground."
        if len(lowest):
            message += f" {named(members, lowest, 'member', 'stands|stand')} on nothing."
        fix = "Stand each on a member that is itself supported, down to the ground."
        marks = (mark(members, members.boxes.centres[[i]], "no support") for i in lowest)
        yield finding(members, lowest, reactions / 1000, applied / 1000, "kN", message, fix, marks)


def loads(structure: Structure, limits: Limits) -> Loads:
    study = study_of(structure, limits)
    sizing, modes = study.sizing, [mode.name.lower() for mode in Mode]
    columns = (sizing.carried.sum(axis=1) / 1000).round(3), sizing.utilisation, sizing.governs
    rows = zip(study.members.copies, *(column.tolist() for column in columns), strict=True)
    return Loads.model_validate(
        {
            "applied": round(sizing.takedown.applied.force.sum() / 1000, 3),
            "reactions": round(sizing.takedown.reactions.sum() / 1000, 3),
            "members": {
                name: {"load": load, "utilisation": utilisation, "governs": modes[mode]}
                for names, load, utilisation, mode in rows
                for name in names
            },
        }
    )
