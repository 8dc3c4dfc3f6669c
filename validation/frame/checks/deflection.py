"""Do the joists, beams and rafters sag too far under live load?"""

from collections.abc import Iterator

import numpy as np

from .. import lumber
from ..analysis.joints import GROUND, Kind
from ..analysis.sag import carried_sag, own_width, stiffening
from ..analysis.structure import Structure
from ..geometry.arrays import Floats, Mask, group_max, group_min, matching
from ..geometry.intervals import Intervals
from ..lumber import PSF, PSI
from ..thresholds import SLACK, Limits
from ..verdict import Finding
from .reporting import by_section, finding, named, section, spans
from .tracing import traced


def deflection(structure: Structure, limits: Limits) -> Iterator[Finding]:
    """Each clear span, taken as simply supported, sags no more than its share of its length."""
    members, rows = structure.members, structure.rows
    pressure = np.zeros(len(members))
    for _, which, loading in structure.loadings():
        pressure[which] = loading.live * PSF
    line_load = pressure[rows.member] * rows.spacing
    own = limits.species.elasticity * PSI * members.width * members.depth**3 / 12
    stiffness = own[rows.member] + stiffening(structure, own)

    from_joists = carried_sag(structure, line_load, structure.joists, structure.beams)
    own_load = pressure[rows.member] * own_width(structure, limits.max_gap)
    sag = (5 * own_load * rows.span**4 / 384 + from_joists) / stiffness
    beams = ("beam", structure.beams & ~structure.joists, limits.floor)
    for noun, which, loading in (beams, *structure.loadings()):
        yield from _findings(structure, limits, noun, which, sag, loading)

    sag = carried_sag(structure, line_load, structure.rafters, structure.roof_beams) / stiffness
    slack = structure.mark(rows.member[sag > _allowed(structure, limits, limits.roof)])
    if slack.any():
        needed = _needed(structure, limits, slack)
        yield from _findings(structure, limits, "roof beam", needed, sag, limits.roof)


def _allowed(structure: Structure, limits: Limits, loading: lumber.Loading) -> Floats:
    return limits.deflection_tolerance * structure.rows.span / loading.deflection_ratio


def _findings(
    structure: Structure,
    limits: Limits,
    noun: str,
    which: Mask,
    sag: Floats,
    loading: lumber.Loading,
) -> Iterator[Finding]:
    members, rows, allowed = structure.members, structure.rows, _allowed(structure, limits, loading)
    over = which[rows.member] & (sag > allowed)
    for group, worst in by_section(structure, over, sag / np.where(over, allowed, 1)):
        sagging, measured, limit = rows.member[group], sag[worst] * 1000, allowed[worst] * 1000
        message = (
            f"{named(members, sagging, noun, 'sags|sag up to')} {measured:.1f} mm under live "
            f"load; {section(members, rows.member[worst])} over {rows.span[worst]:.2f} m may "
            f"sag {limit:.1f} mm (L/{loading.deflection_ratio:.0f})."
        )
        reach = np.floor(rows.span[worst] * np.cbrt(limit / measured) * 100) / 100
        prop = "posts" if noun.endswith("beam") else "supports"
        fix = f"Put {prop} at most {reach:.2f} m apart, or use a deeper section on edge."
        marks = spans(members, rows, group)
        found = finding(members, sagging, measured, limit, "mm", message, fix, marks)
        yield traced(structure, limits, sagging, found)


def _needed(structure: Structure, limits: Limits, slack: Mask) -> Mask:
    """The slack roof beams that a rafter cannot do without. A light, idle purlin is no fault."""
    members, rows, count = structure.members, structure.rows, len(structure.members)
    joints = structure.supports.all[structure.rafters[structure.supports.all.member]]
    gives = (joints.carrier != GROUND) & slack[joints.carrier] & (joints.kind != Kind.BRACED)
    lost, kept = joints[gives], joints[~gives]
    firm, _ = Intervals(kept.member, *kept.stretch.T).merged(SLACK)
    position, run = lost.stretch.mean(axis=1), members.run[lost.member]

    before = group_min(firm.line, firm.start, count)[lost.member] - position
    after = position - group_max(firm.line, firm.end, count)[lost.member]
    needed = np.maximum(before, after) > limits.eave / np.maximum(run, SLACK)

    clear, _ = firm.between()
    joint, span = matching(lost.member, clear.line)
    rafter, clear = lost.member[joint], clear[span]
    spacing = group_max(rows.member, rows.spacing, count)[rafter]
    table = lumber.table_span(
        members.width[rafter], members.depth[rafter], spacing, limits.roof, limits.species
    )
    too_long = clear.length * run[joint] > table * limits.span_tolerance + SLACK
    needed[joint[too_long & (np.abs(position[joint] - clear.middle) < clear.length / 2)]] = True
    return structure.mark(lost.carrier[needed])
