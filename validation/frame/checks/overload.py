"""Is any member over its capacity, or does any sag too far?"""

from collections.abc import Iterator

import numpy as np

from ..geometry.arrays import Floats, Indices, group_best
from ..roles import Role
from ..structure import Structure, once
from ..thresholds import SLACK, Limits
from ..verdict import Finding
from .causes import causes
from .cures import larger_section, shorter_span
from .reporting import between, by_cause, finding, mark, named, noun, place, section

ROWS = (Role.JOIST, Role.RAFTER, Role.COLLAR, Role.PURLIN, Role.LOOKOUT)
MOST_CURED = 12  # findings; the rest get general advice


def span_limits(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """Joists and rafters are strong enough for their spans."""
    yield from _overloads(structure)["span_limits"]


def capacity(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """So are all other members, for what they carry."""
    yield from _overloads(structure)["capacity"]


def deflection(structure: Structure, limits: Limits) -> Iterator[Finding]:
    yield from _overloads(structure)["deflection"]


def cantilever(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """Overhangs are strong and stiff enough, and no longer than the rules allow."""
    yield from _overloads(structure)["cantilever"]
    members, beams = structure.members, structure.model.beams
    spans = structure.solution.response.spans
    reach = (beams.at[spans.end] - beams.at[spans.start]) * members.run[beams.owner]
    reach -= np.maximum(beams.seat[spans.start, 1], beams.seat[spans.end, 0])
    judged = structure.are(*ROWS, Role.BEAM, Role.SILL) & ~causes(structure).follows
    long = np.flatnonzero(
        spans.overhang & judged[beams.owner] & (reach > limits.max_overhang + SLACK)
    )
    for group in by_cause(long, structure.roles[beams.owner[long]].tolist()):
        which, most = beams.owner[group], reach[group].max()
        message = (
            f"{named(members, which, noun(structure.roles[which[0]]), 'overhangs|overhang')} by "
            f"{most:.2f} m; {limits.max_overhang:g} m is allowed."
        )
        fix = "Cut the overhang back, or support its end."
        yield finding(members, which, most, limits.max_overhang, "m", message, fix)


@once
def _overloads(structure: Structure) -> dict[str, list[Finding]]:
    """By test. Members of one role and section that fail in one way share a finding."""
    found: dict[str, list[Finding]] = {
        test: [] for test in ("span_limits", "capacity", "deflection", "cantilever")
    }
    members, limits, cause = structure.members, structure.limits, causes(structure)
    response, owner = structure.solution.response, structure.model.beams.owner
    elements, cured = np.flatnonzero(cause.overloaded[owner]), 0
    for sags, ratio, limit in (
        (False, response.stress, limits.span_tolerance**2),
        (True, response.sag, limits.deflection_tolerance),
    ):
        worst = elements[group_best(owner[elements], ratio[elements].round(4))]
        worst = worst[ratio[worst] > limit]
        overhang = _in_an_overhang(structure, worst)
        kinds = np.c_[
            structure.roles[owner], members.width[owner] * 500, members.depth[owner] * 500
        ]
        for group in by_cause(worst, map(tuple, np.c_[kinds[worst], overhang].round().tolist())):
            group = group[np.argsort(-ratio[group].round(3), kind="stable")]
            test = "span_limits" if structure.are(*ROWS)[owner[group[0]]] else "capacity"
            test = "deflection" if sags else test
            test = "cantilever" if _in_an_overhang(structure, group[:1])[0] else test
            cured += 1
            found[test].append(_finding(structure, group, sags, limit, cured <= MOST_CURED))
    return found


def _in_an_overhang(structure: Structure, elements: Indices) -> Floats:
    """An overhang bends a member most at its support, on the side of the span as well."""
    beams, response = structure.model.beams, structure.solution.response
    spans, stress = response.spans, response.stress
    found = spans.overhang[elements]
    for beside in (elements - 1, elements + 1):
        beside = beside.clip(0, len(stress) - 1)
        same = (beams.owner[beside] == beams.owner[elements]) & spans.overhang[beside]
        found = found | same & (stress[beside] > 0.95 * stress[elements])
    return (
        found & structure.members.level[beams.owner[elements]]
        | found & structure.model.rafters[beams.owner[elements]]
    )


def _finding(
    structure: Structure, elements: Indices, sags: bool, limit: float, cure: bool
) -> Finding:
    """`elements` has the worst of each member, and the worst of all first."""
    members, beams, response = structure.members, structure.model.beams, structure.solution.response
    group, worst = beams.owner[elements], elements[0]
    first, spans = group[0], response.spans[elements]
    ends = [members.boxes[group].at(beams.at[nodes]) for nodes in (spans.start, spans.end)]
    size = f"{section(members.width[first], members.depth[first])} mm"
    if len(left := beams.cuts[beams.cuts.element == worst].left):
        size += f" cut to {section(*beams.sides[:, worst] * left[left.prod(axis=1).argmin()])}"
    who = named(members, group, noun(structure.roles[first]), "{}|{}")
    ratio, mode = response.stress[worst], structure.solution.modes[worst]
    length = np.linalg.norm(ends[1][0, :2] - ends[0][0, :2])
    where = f"over {'an overhang' if spans.overhang[0] else 'a span'} of {length:.2f} m"
    if members.plumb[first] or mode in ("buckling", "tension") and not sags:
        where = f"over a free length of {structure.model.free_lengths[worst]:.2f} m"

    one = len(np.unique(group)) == 1
    if sags:
        unit, limit = "mm", response.allowed_sag[worst] * limit * 1000
        measured = response.sag[worst] * response.allowed_sag[worst] * 1000
        told = f"{'sags' if one else 'sag'} {measured:.0f} mm {where}; {limit:.0f} mm is allowed"
    else:
        unit, measured = "× capacity", ratio
        told = f"{'carries' if one else 'carry'} {ratio:.2f} times what {'it' if one else 'they'} can, in {mode}, {where}"
    message = f"{who.removesuffix(' {}')}, of {size}, {told}."
    label = f"{measured:.0f} mm" if sags else f"{ratio:.2f} ×"
    marks = (mark(members, np.array(pair), label) for pair in zip(*ends, strict=True))
    fix = (
        _fix(structure, group, mode, spans.overhang[0], (ends[0] + ends[1]) / 2)
        if cure
        else "Use a larger section, or add supports."
    )
    cause = causes(structure)
    follows = cause.follows & ~(cause.spreading.any() or cause.falling.any())
    return finding(
        members, group, measured, limit, unit, message, fix, marks, np.flatnonzero(follows)
    )


def _fix(structure: Structure, group: Indices, mode: str, overhang: bool, middles: Floats) -> str:
    members, model, first = structure.members, structure.model, group[0]
    if mode == "sideways bending" and (model.walls.plates[first] or members.boards[first]):
        return f"Tie back what pushes it sideways, near {place(members, middles[0])}."
    if model.walls.plates[first] or model.wall_rims[first]:
        return (
            "A plate or rim is no beam: put a stud or a strong enough header under it near "
            f"{place(members, middles[0])}."
        )
    cures = []
    if np.isin(group, model.members.notches.member).any():
        cures.append("leave the section whole")
    if larger := larger_section(structure, group):
        cures.append(f"use {section(*larger)} mm{'' if members.plumb[first] else ' on edge'}")
    if members.plumb[first] or mode in ("buckling", "tension"):
        cures.append("share the load among more members")
    elif overhang:
        cures.append("shorten the overhang or support its end")
    elif (span := shorter_span(structure, group)) >= 0.3:
        cures.append(
            f"add supports at most {span:.1f} m apart, in the span {between(members, middles)}"
        )
    text = ", or ".join(cures) or "carry the load on a post of its own"
    return f"{text[0].upper()}{text[1:]}."
