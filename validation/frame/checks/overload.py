"""Is any member over its capacity, or does any sag too far?"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ..geometry.arrays import Floats, Indices, Mask, group_best
from ..roles import Role
from ..structure import Structure, once
from ..thresholds import SLACK, Limits
from ..verdict import Finding
from .causes import causes
from .cures import larger_section, shorter_span
from .reporting import by_cause, finding, mark, named, noun, place, section

ROWS = (Role.JOIST, Role.RAFTER, Role.COLLAR, Role.PURLIN, Role.LOOKOUT)
AXIAL = ("buckling", "tension")
MOST_CURED = 12  # findings; the rest get general advice
GENERAL_CURE = "Use a larger section, or add supports."


def span_limits(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """Joists and rafters are strong enough for their spans."""
    yield from _overloads(structure)["span_limits"]


def capacity(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """So are all other members, for what they carry."""
    yield from _overloads(structure)["capacity"]


def deflection(structure: Structure, limits: Limits) -> Iterator[Finding]:
    yield from _overloads(structure)["deflection"]


def cantilever(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """Overhangs are strong and stiff enough, and a floor's no longer than the rules allow."""
    yield from _overloads(structure)["cantilever"]
    members, beams = structure.members, structure.model.beams
    spans = structure.solution.response.spans
    reach = (beams.at[spans.end] - beams.at[spans.start]) * members.run[beams.owner]
    reach -= np.maximum(beams.seat[spans.start, 1], beams.seat[spans.end, 0])
    judged = structure.are(Role.JOIST, Role.BEAM, Role.SILL) & ~causes(structure).follows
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
    found: defaultdict[str, list[Finding]] = defaultdict(list)
    members, limits, response = structure.members, structure.limits, structure.solution.response
    owner = structure.model.beams.owner
    elements, overhang = np.flatnonzero(causes(structure).overloaded[owner]), _overhangs(structure)
    sections = np.c_[structure.roles, members.width * 1000, members.depth * 1000].round()
    for sags, ratio, limit in (
        (False, response.stress, limits.span_tolerance**2),
        (True, response.sag, limits.deflection_tolerance),
    ):
        worst = elements[group_best(owner[elements], ratio[elements].round(4))]
        worst = worst[ratio[worst] > limit]
        worst = worst[np.argsort(-ratio[worst].round(3), kind="stable")]
        kinds = np.c_[sections[owner[worst]], overhang[worst]].tolist()
        for group in by_cause(worst, map(tuple, kinds)):
            test = "span_limits" if structure.are(*ROWS)[owner[group[0]]] else "capacity"
            test = "cantilever" if overhang[group[0]] else "deflection" if sags else test
            cure = sum(map(len, found.values())) < MOST_CURED
            fix = _fix(structure, group, overhang[group[0]]) if cure else GENERAL_CURE
            found[test].append(_finding(structure, group, sags, limit, fix))
    return found


def _overhangs(structure: Structure) -> Mask:
    """By element. An overhang bends its member as much just behind the support."""
    model, response = structure.model, structure.solution.response
    owner, overhang, stress = model.beams.owner, response.spans.overhang, response.stress
    found = overhang.copy()
    for way in (-1, 1):
        beside = np.roll(overhang, way) & (np.roll(owner, way) == owner)
        found |= beside & (np.roll(stress, way) > 0.95 * stress)
    return found & (structure.members.level | model.rafters)[owner]


def _finding(
    structure: Structure, elements: Indices, sags: bool, limit: float, fix: str
) -> Finding:
    """`elements` has the worst of each member, and the worst of all first."""
    members, beams, response = structure.members, structure.model.beams, structure.solution.response
    group, worst, spans = beams.owner[elements], elements[0], response.spans[elements]
    starts, ends = (members.boxes[group].at(beams.at[each]) for each in (spans.start, spans.end))
    size = f"{section(*beams.sides[:, worst])} mm"
    if (left := _left_of(structure, worst)) is not None:
        size += f" cut to {section(*left)}"
    mode, length = structure.solution.modes[worst], np.linalg.norm((ends - starts)[0, :2])
    where = f"over {'an overhang' if spans.overhang[0] else 'a span'} of {length:.2f} m"
    if members.plumb[group[0]] or (mode in AXIAL and not sags):
        where = f"over a free length of {structure.model.free_lengths[worst]:.2f} m"

    if sags:
        unit, allowed = "mm", response.allowed_sag[worst] * 1000
        measured, limit = response.sag[worst] * allowed, limit * allowed
        verb, label = "sags|sag", f"{measured:.0f} mm"
        told = f"{label} {where}; {limit:.0f} mm is allowed"
    else:
        unit, measured = "× capacity", response.stress[worst]
        verb, label = "carries|carry", f"{measured:.2f} ×"
        told = f"{measured:.2f} times the load that {size} can, in {mode} {where}"
    who = named(members, group, noun(structure.roles[group[0]]), verb)
    message = f"{who} {told}." if not sags else f"{who} {told}, and the section is {size}."
    marks = (mark(members, np.array(pair), label) for pair in zip(starts, ends, strict=True))
    follows = np.flatnonzero(causes(structure).follows & (not causes(structure).collapses))
    return finding(members, group, measured, limit, unit, message, fix, marks, follows)


def _left_of(structure: Structure, element: int) -> Floats | None:
    """The width and depth at an element's deepest notch, if that takes a fifth of its strength."""
    beams = structure.model.beams
    left = beams.cuts[beams.cuts.element == element].left
    strength = left.prod(axis=1) * left[:, 1]
    return beams.sides[:, element] * left[strength.argmin()] if (strength < 0.8).any() else None


def _fix(structure: Structure, elements: Indices, overhang: bool) -> str:
    members, model, worst = structure.members, structure.model, elements[0]
    beams, mode = model.beams, structure.solution.modes[worst]
    group, span = beams.owner[elements], structure.solution.response.spans[elements[:1]]
    first, middle = group[0], (beams.at[span.start] + beams.at[span.end]) / 2
    there = place(members, members.boxes[group[:1]].at(middle)[0])
    if mode == "sideways bending" and not model.common[first] and members.level[first]:
        return f"Tie back what pushes it sideways, near {there}."
    if model.trim[first]:
        return f"A plate, rim or fascia is no beam: put a stud or a header under it near {there}."
    cures = ["leave the section whole"] if _left_of(structure, worst) is not None else []
    if larger := larger_section(structure, group):
        cures.append(f"use {section(*larger)} mm{'' if members.plumb[first] else ' on edge'}")
    if members.plumb[first] or mode in AXIAL:
        cures.append("share the load among more members")
    elif overhang:
        cures.append("shorten the overhang or support its end")
    elif (apart := shorter_span(structure, group)) >= 0.3:
        cures.append(f"add supports at most {apart:.1f} m apart, as near {there}")
    text = ", or ".join(cures) or f"carry the load on a post of its own, near {there}"
    return f"{text[0].upper()}{text[1:]}."
