"""Do posts, beams and joists stand on something, and not too far from it?"""

from collections.abc import Iterator

import numpy as np

from ..analysis.structure import Structure
from ..geometry.arrays import Indices, Mask, group_min
from ..roles import Role
from ..thresholds import SLACK, Limits
from ..verdict import Finding
from .reporting import between, by_cause, distances, ends, finding, named
from .tracing import traced


def point_load(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """Each post stands over a support, and each beam has two."""
    yield from _posts(structure, limits)
    members, supports = structure.members, structure.supports
    enough = (supports.count >= 2) | (supports.borne_length >= members.length / 2 - SLACK)
    short = np.flatnonzero(structure.beams & ~enough)
    for group in by_cause(short, ((supports.count[i], structure.causes.follows[i]) for i in short)):
        count = supports.count[group[0]]
        message = (
            f"{named(members, group, 'beam', 'has|have')} {'only one' if count else 'no'} support."
        )
        fix = "Put a post under each end."
        found = finding(members, group, count, 2, "supports", message, fix)
        yield traced(structure, limits, group, found)


def _posts(structure: Structure, limits: Limits) -> Iterator[Finding]:
    members, supports = structure.members, structure.supports
    posts = members.are(Role.POST) & ~members.grounded
    feet = supports.joints[posts[supports.joints.member]]
    base = feet.carrier
    position = members.boxes[base].along(feet.points(members))
    made_for_it = (structure.beams | members.girders | members.are(Role.HEADER) | members.upright)[
        base
    ]
    away = np.where(made_for_it, 0, supports.distance(base, position) * members.run[base])
    offset = group_min(feet.member, away, len(members))

    for loose in _by_origin(structure, posts & np.isinf(offset)):
        message = (
            f"{named(members, loose, 'post', 'stands|stand')} on nothing that reaches the ground."
        )
        fix = "Run each down to z = 0, or stand it on a supported beam."
        marks = ends(members, loose, -1, "loose")
        found = finding(members, loose, 0, 1, "supports", message, fix, marks)
        yield traced(structure, limits, loose, found)
    if len(
        off := np.flatnonzero(posts & np.isfinite(offset) & (offset > limits.post_offset + SLACK))
    ):
        worst = offset[off].max()
        message = (
            f"{named(members, off, 'post', 'stands|stand up to')} {worst:.2f} m from the nearest "
            f"support below; {limits.post_offset} m is allowed."
        )
        fix = "Move each over a support, or put a beam or another post under it."
        yield finding(
            members,
            off,
            worst,
            limits.post_offset,
            "m",
            message,
            fix,
            ends(members, off, -1, "no support"),
        )


def cantilever(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """A floor member overhangs at most a quarter of its backspan, and never more than 24 in."""
    members, supports = structure.members, structure.supports
    raised_sills = members.are(Role.SILL) & ~members.grounded & ~structure.window_sills
    half, backspan = members.length / 2, supports.last - supports.first
    overhang = np.maximum(supports.first + half, half - supports.last)
    allowed = np.clip(backspan * limits.overhang_share, limits.free_overhang, limits.max_overhang)
    beams = structure.beams & ~structure.joists & ~raised_sills
    at_end = supports.first + supports.last < 0
    root = members.boxes.at(np.where(at_end, supports.last, supports.first))
    free_end = members.boxes.at(np.where(at_end, half, -half))

    ties = structure.tie_beams & ~beams
    kinds = ("sill", raised_sills), ("beam", beams), ("joist", structure.joists), ("tie", ties)
    for noun, which in kinds:
        for loose in _by_origin(structure, which & ~supports.held):
            message = (
                f"{named(members, loose, noun, 'has|have')} no support that reaches the ground."
            )
            fix = "Rest both ends on a post, sill, beam or plate that is itself supported."
            found = finding(members, loose, 0, 1, "supports", message, fix)
            yield traced(structure, limits, loose, found)
        over = np.flatnonzero(which & supports.held & (overhang > allowed + SLACK))
        causes = ((overhang[i].round(1), structure.causes.follows[i]) for i in over)
        for group in by_cause(over, causes):
            worst = group[overhang[group].round(3).argmax()]
            message = (
                f"{named(members, group, noun, 'overhangs|overhang')} {overhang[worst]:.2f} m, "
                f"{between(members, free_end[group])}; a backspan of {backspan[worst]:.2f} m "
                f"allows {allowed[worst]:.2f} m."
            )
            fix = (
                "Put a beam on posts, or a wall, under these free ends, or shorten them."
                if len(group) > 1
                else "Support the free end with a post, beam or wall, or shorten it."
            )
            marks = distances(members, root[group], free_end[group], overhang[group])
            found = finding(
                members, group, overhang[worst], allowed[worst], "m", message, fix, marks
            )
            yield traced(structure, limits, group, found)


def _by_origin(structure: Structure, which: Mask) -> list[Indices]:
    rows = np.flatnonzero(which)
    return by_cause(rows, (structure.causes.follows[i] for i in rows))
