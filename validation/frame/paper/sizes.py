"""Sections, spacing, spans and sag. A span is the whole member's run: no support shortens it."""

from collections.abc import Iterator

import numpy as np

from .. import lumber
from ..checks.reporting import by_cause, finding, named
from ..geometry.arrays import Floats, Indices, Mask, group_max, group_min
from ..roles import Role
from ..structure import Structure
from ..thresholds import SLACK
from ..verdict import Finding
from .members import Bounds, bounds_of, named_members, runs
from .thresholds import SPACINGS, WIDTHS, PaperLimits


def span_limits(structure: Structure, limits: PaperLimits) -> Iterator[Finding]:
    """Joists and rafters are within the IRC's spans; any purlin halves every rafter's."""
    members, bounds = named_members(structure), bounds_of(structure)
    kinds = (
        ("joist", Role.JOIST, limits.floor, 1.0),
        ("rafter", Role.RAFTER, limits.roof, 0.5 if members.are(Role.PURLIN).any() else 1.0),
    )
    for noun, role, loading, share in kinds:
        span = bounds.run * share
        allowed = limits.span_tolerance * lumber.table_span(
            bounds.width, bounds.depth, limits.table_spacing, loading, limits.species
        )
        over = members.are(role) & (span > allowed + SLACK)
        for group, worst in _by_section(bounds, over, span):
            message = (
                f"{named(members, group, noun, 'spans|span')} {span[worst]:.2f} m; "
                f"{_section(bounds, worst)} may span {allowed[worst]:.2f} m."
            )
            fix = "Use a deeper section, or shorter pieces that meet over a support."
            yield finding(members, group, span[worst], allowed[worst], "m", message, fix)


def deflection(structure: Structure, limits: PaperLimits) -> Iterator[Finding]:
    """Each joist's sag under one fixed line load is within L/360."""
    members, bounds = named_members(structure), bounds_of(structure)
    stiffness = limits.elasticity * 1e9 * bounds.width * bounds.depth**3 / 12
    sag = 1000 * 5 * limits.line_load * bounds.run**4 / (384 * stiffness)
    allowed = 1000 * limits.deflection_tolerance * bounds.run / limits.deflection_ratio
    for group, worst in _by_section(bounds, members.are(Role.JOIST) & (sag > allowed), sag):
        message = (
            f"{named(members, group, 'joist', 'sags|sag')} {sag[worst]:.1f} mm, being "
            f"{_section(bounds, worst)} and {bounds.run[worst]:.2f} m long; "
            f"{allowed[worst]:.1f} mm is allowed."
        )
        fix = "Use a deeper section, or shorter pieces that meet over a beam."
        yield finding(members, group, sag[worst], allowed[worst], "mm", message, fix)


def lumber_dimensions(structure: Structure, limits: PaperLimits) -> Iterator[Finding]:
    """Every member's two smallest dimensions are a standard width and depth."""
    members, bounds = named_members(structure), bounds_of(structure)
    wide, deep = _off(bounds.width, WIDTHS), _off(bounds.depth, lumber.DEPTHS)
    odd_width = wide > limits.width_tolerance + SLACK
    odd = odd_width | (deep > limits.depth_tolerance + SLACK)
    off = 1000 * np.where(odd_width, wide, deep)
    fix = f"Make each {_choices(WIDTHS)} mm wide and {_choices(lumber.DEPTHS)} mm deep."
    for group, worst in _by_section(bounds, odd, off):
        limit = 1000 * (limits.width_tolerance if odd_width[worst] else limits.depth_tolerance)
        message = (
            f"{named(members, group, 'member', 'is|are')} {_section(bounds, worst)} mm, which is "
            f"{off[worst]:.0f} mm from a standard {'width' if odd_width[worst] else 'depth'}."
        )
        yield finding(members, group, off[worst], limit, "mm", message, fix)


def oc_spacing(structure: Structure, limits: PaperLimits) -> Iterator[Finding]:
    """The median bay of each group of joists is a standard spacing."""
    members, bounds = named_members(structure), bounds_of(structure)
    joists = np.flatnonzero(members.are(Role.JOIST))
    groups, lines, across = _joist_lines(bounds, joists, limits.contact)
    for rows in by_cause(np.arange(len(joists)), groups.tolist()):
        if not len(bays := np.diff(across[np.unique(lines[rows])])):
            continue
        spacing = float(np.median(bays))
        nearest = min(SPACINGS, key=lambda standard: abs(standard - spacing))
        if abs(spacing - nearest) > limits.spacing_tolerance + SLACK:
            message = (
                f"{named(members, joists[rows], 'joist', 'lies|lie')} {spacing * 1000:.0f} mm "
                "apart on centre."
            )
            fix = f"Space them {_choices(SPACINGS)} mm on centre."
            yield finding(members, joists[rows], spacing * 1000, nearest * 1000, "mm", message, fix)


def _joist_lines(
    bounds: Bounds, joists: Indices, contact: float
) -> tuple[Indices, Indices, Floats]:
    """Each joist's group and line, and where each line lies. Touching plies make one line."""
    along, low, high = bounds.along[joists], bounds.low, bounds.high
    top, quarter = high[joists, 2], bounds.run[joists] / 4
    levels = runs(along, top, top + contact + SLACK)
    groups = runs(levels, low[joists, along] + quarter, high[joists, along] - quarter)
    near, far = low[joists, 1 - along], high[joists, 1 - along]
    lines = runs(groups, near, far + contact + SLACK)
    count = lines.max(initial=-1) + 1
    return groups, lines, (group_min(lines, near, count) + group_max(lines, far, count)) / 2


def _by_section(bounds: Bounds, failing: Mask, badness: Floats) -> Iterator[tuple[Indices, int]]:
    rows = np.flatnonzero(failing)
    for group in by_cause(rows, (_section(bounds, i) for i in rows)):
        yield group, group[badness[group].round(3).argmax()]


def _section(bounds: Bounds, member: int) -> str:
    return f"{bounds.width[member] * 1000:.0f} × {bounds.depth[member] * 1000:.0f}"


def _off(sizes: Floats, standards: tuple[float, ...]) -> Floats:
    return np.abs(sizes[:, None] - standards).min(axis=1)


def _choices(sizes: tuple[float, ...]) -> str:
    *others, last = (f"{size * 1000:.0f}" for size in sizes)
    return f"{', '.join(others)} or {last}"
