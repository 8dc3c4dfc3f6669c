"""Do two members take up the same space?"""

from collections.abc import Iterator

import numpy as np

from ...analysis.contacts import Contacts, near_ends
from ...checks.reporting import by_cause, finding, mark, named, place
from ...geometry.arrays import Floats, Mask
from ...geometry.intervals import Intervals
from ...geometry.sweep import sweeps
from ...roles import Role
from ...thresholds import SLACK
from ...verdict import Finding
from ..study import Study, studied
from .sections import stairs

BURIED = 0.5  # of a member's length
PAST_THE_FACE = 0.05  # m; an end that sticks out further runs through, and is no tenon


@studied
def clashes(study: Study) -> Iterator[Finding]:
    """No member is a copy of another, and none overlaps another by more than a joint does."""
    members, contacts, limits = study.members, study.structure.contacts, study.limits
    if len(copied := np.flatnonzero([len(names) > 1 for names in members.copies])):
        extra = members.count() - len(members)
        message = f"{named(members, copied, 'member', 'has|have')} exact copies, {extra} in all."
        yield finding(members, copied, extra, 0, "members", message, "Delete the copies.")

    depth, core = _overlaps(study, contacts)
    deep = depth > limits.contact + SLACK
    contacts, depth, core = contacts[deep], depth[deep], core[deep]
    a, b = contacts.member, contacts.other
    length, shared = members.length[a], np.ptp(contacts.touch, axis=1)
    parallel = members.parallel(a, b)
    along = np.minimum(limits.splice, BURIED * np.minimum(length, members.length[b]))
    doubled = parallel & (shared > along + 2 * limits.contact)

    # An end let into another member is a tenon or a mitre; elsewhere only a notch may overlap.
    ends = np.logical_or(*near_ends(contacts.touch, length, PAST_THE_FACE))
    jointed = np.isin(
        a * len(members) + b, np.r_[(a * len(members) + b)[ends], (b * len(members) + a)[ends]]
    )
    notch = np.maximum(
        limits.notch, limits.notch_share * np.maximum(members.depth[a], members.depth[b])
    )
    # A plate is cut to let a post through.
    posts, plates = members.are(Role.POST), members.flat_plates
    jointed |= posts[a] & plates[b] | plates[a] & posts[b]
    # So is a stringer for its treads: its box does not show the cuts.
    in_stairs = stairs(study.structure)
    cut = in_stairs[a] & in_stairs[b]
    jointed |= cut
    crossed = ~parallel & ~jointed & (depth > notch + SLACK)

    inside = Intervals(a, *core.T)[~parallel & (core[:, 0] < core[:, 1])].merged()[0]
    hidden = np.bincount(inside.line, inside.length, len(members))
    buried = (hidden > np.maximum(BURIED * members.length, limits.splice))[a] & ~parallel
    buried &= (core[:, 0] < core[:, 1]) & ~crossed & ~cut

    for which, verb, measure, allowed, fix in (
        (doubled, "runs", shared, along, "Keep one of each pair, or lay them side by side."),
        (crossed, "cuts", depth, notch, "Move one clear of the other, or end it at its face."),
        (buried, "lies", hidden[a], BURIED * length, "Move each out, or delete it."),
    ):
        yield from _report(study, contacts, which, verb, measure, allowed, fix)


def _overlaps(study: Study, contacts: Contacts) -> tuple[Floats, Floats]:
    """How deep each pair overlaps, and the stretch of the first's centre line in the second."""
    boxes, a, b = study.members.boxes, contacts.member, contacts.other
    room = boxes.reach[a] + boxes.reach[b] - np.abs(boxes.centres[a] - boxes.centres[b])
    rows = np.flatnonzero(room.min(axis=1) > study.limits.contact)
    depth, core = np.zeros(len(a)), np.zeros((len(a), 2))
    for batch, sweep in sweeps(boxes, a[rows], boxes, b[rows]):
        part, zero = rows[batch], np.zeros(len(batch))
        depth[part], core[part] = -sweep.gap(), np.stack(sweep.stretch(zero, zero, zero), axis=1)
    return depth, np.clip(core, -boxes.half[a, :1], boxes.half[a, :1])


def _report(
    study: Study,
    pairs: Contacts,
    which: Mask,
    verb: str,
    measure: Floats,
    allowed: Floats,
    fix: str,
) -> Iterator[Finding]:
    members, a, b = study.members, pairs.member, pairs.other
    rows = np.flatnonzero(which)
    kinds = np.sort(members.roles[np.stack([a[rows], b[rows]], axis=1)], axis=1)
    for group in by_cause(rows, map(tuple, kinds.tolist())):
        worst = group[measure[group].round(3).argmax()]
        points = members.boxes[a[group]].at(pairs.touch[group].mean(axis=1))
        both = np.r_[a[group], b[group]]
        message = (
            f"{named(members, both, 'member', 'overlaps|overlap')}: {members.names[a[worst]]} "
            f"{verb} {measure[worst] * 1000:.0f} mm into {members.names[b[worst]]} at "
            f"{place(members, points[group == worst][0])}, where a joint may take "
            f"{allowed[worst] * 1000:.0f} mm."
        )
        marks = (mark(members, point[None], "clash") for point in points)
        yield finding(
            members, both, measure[worst] * 1000, allowed[worst] * 1000, "mm", message, fix, marks
        )
