"""Is any member over its capacity, or does any sag too far, and what would cure it?"""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from .. import lumber
from ..geometry.arrays import Floats, Indices, Mask, group_best, group_max
from ..model.design_values import design_values
from ..roles import Role
from ..structure import Structure, once
from ..thresholds import SLACK, Limits
from ..verdict import CAPACITY, Finding
from .causes import causes
from .reporting import by_cause, finding, mark, named, noun, place, section

if TYPE_CHECKING:
    from ..solver.response import Response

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
        unit, measured = CAPACITY, response.stress[worst]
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


MARGIN = 0.9  # of its capacity, that a cured member carries
DEPTHS = (*lumber.DEPTHS, 0.337)
BEAMS = [
    (width, depth)
    for width, depth in product((0.038, 0.076, 0.089, 0.114, 0.152), DEPTHS)
    if depth > width and (depth < 0.3 or width > 0.08)
]
POSTS = [(0.038, 0.14), (0.038, 0.184), *((side, side) for side in lumber.DEPTHS)]
SIMPLE_SPAN = 0.85  # of a continuous span, that is as strong if the member is cut at its supports


def larger_section(structure: Structure, group: Indices) -> tuple[float, float] | None:
    """The least lumber that serves, as thin as may be: a member's width is the harder to change."""
    model, members, first = structure.model, structure.members, group[0]
    choices = np.array(POSTS if members.plumb[first] else BEAMS)
    own = np.sort([members.width[first], members.depth[first]])
    same = np.abs(choices - (members.width[first], members.depth[first])).max(axis=1) < 0.002
    choices = choices[(choices >= own - 0.002).all(axis=1) & ~same]
    serves = np.ones(len(choices), bool)
    for response in _states(structure):
        elements = np.flatnonzero(np.isin(model.beams.owner, group))
        measures = np.vstack([response.terms, response.stress, response.sag])
        worst = np.unique(elements[measures[:, elements].argmax(axis=1)])
        rows, sides = np.tile(worst, len(choices)), choices.repeat(len(worst), axis=0).T
        stress = structure.solution.stress_with(response, rows, sides)
        sag = response.sag[rows] * _flexibility(structure, response, rows, sides)
        serves &= (np.maximum(stress, sag) <= MARGIN).reshape(-1, len(worst)).all(axis=1)
    return tuple(choices[serves][0].tolist()) if serves.any() else None


def shorter_span(structure: Structure, group: Indices) -> float:
    """In plan. Under an even load bending goes with the span's square; otherwise with the span."""
    model, count, longest = structure.model, len(structure.members), math.inf
    beams, power = model.beams, np.where(model.common[group], 0.5, 0.75)
    for response in _states(structure):
        spans, measures = response.spans, (response.stress, response.sag, response.terms[-1])
        length = (beams.at[spans.end] - beams.at[spans.start]) * (
            np.maximum(*measures[:2]) > MARGIN
        )
        span, stress, sag, shear = (
            group_max(beams.owner, each, count, 0)[group] for each in (length, *measures)
        )
        over = np.max(
            [(stress / MARGIN) ** power, (sag / MARGIN) ** (1 / 3), shear / MARGIN], axis=0
        )
        shorter = span * structure.members.run[group] / over.clip(1)
        longest = min(longest, shorter[span > 0].min(initial=math.inf))
    return math.floor(longest * SIMPLE_SPAN * 10) / 10 if math.isfinite(longest) else 0.0


def _states(structure: Structure) -> list["Response"]:
    """A cure must serve for the load that a member has, and for what it will draw when stiffer."""
    return [each for each in (structure.solution.response, causes(structure).cured) if each]


def _flexibility(
    structure: Structure, response: "Response", elements: Indices, sides: Floats
) -> Floats:
    """How many times as much each element would sag. A truss sags as its chords stretch."""
    model = structure.model
    owner, own = model.beams.owner[elements], model.beams.sides[:, elements]
    values = design_values(sides, model.repetitive[owner], structure.limits.species)
    stretch = model.design_values.elasticity[owner] / values.elasticity * (own / sides).prod(axis=0)
    chords = model.trussed[owner] & (response.terms[:, elements].argmax(axis=0) == 0)
    return stretch * np.where(chords, 1, (own[1] / sides[1]) ** 2)
