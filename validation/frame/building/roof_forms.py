"""Names a roof by its profile, in sections cut along X and along Y."""

import math
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats, Indices, Table, group_max, group_min, group_sum
from ..model.bays import CELL
from ..model.model import Model
from ..model.surfaces import Use

MAIN_SHARE = 0.3  # of the roof in plan: wings, porches and dormers may have another form
SHED_SHARE = 0.6
HIP_ENDS, HIP_CORNERS = 0.2, 0.05  # of the roof lies under hips
GABLE_END = 0.45  # of the roof's breadth, in rakes above its eaves
KNEE = math.radians(10)
PITCHED = math.radians(1.7)
SALTBOX_DROP = 0.6  # m from the one eave down to the other
A_FRAME_PITCH = math.radians(44.5)
A_FRAME_FOOT = 1.5  # m above the lowest floor: a knee wall at most
STEP = 0.3  # m; a roof that jumps by more than its slope explains is another roof


@dataclass(frozen=True, eq=False)
class _Slopes(Table):
    """Stretches of a section that rise (1), fall (-1), or run along a slope's contour (0)."""

    way: Indices
    length: Floats  # in cells
    eave: Floats
    pitch: Floats
    knee: Floats  # how much steeper it is at the foot than at the head
    goes_on: Indices  # the way of the next stretch, or 9 at the roof's edge
    comes_from: Indices


def roof_forms(model: Model, floor: float) -> list[str]:
    """Every word that fits the roof, the most telling first."""
    place, height, gradient = _cells(model)
    slopes = _Slopes.joined([_profile(place, height, gradient, axis) for axis in (0, 1)])
    way, rows = slopes.way, np.arange(len(slopes))
    head = np.where(way > 0, slopes.goes_on, slopes.comes_from)
    paired, hipped = (way != 0) & (head == -way), (way != 0) & (head == 0)
    mate = np.where(paired, rows + way, rows)

    def share(which: Floats) -> float:
        return float(slopes.length[which].sum() / max(len(height), 1))

    straight = paired & (slopes.knee < KNEE)
    steep = (slopes.pitch >= A_FRAME_PITCH) & (slopes.eave < floor + A_FRAME_FOOT)
    free = np.where(way > 0, slopes.comes_from, slopes.goes_on) == 9
    uneven = free & free[mate] & (np.abs(slopes.eave - slopes.eave[mate]) >= SALTBOX_DROP)
    rakes = ((way == 0) & (slopes.pitch > PITCHED)) * (
        (slopes.goes_on == 9) * 1 + (slopes.comes_from == 9)
    )
    aloft = (slopes.length > 3) & (slopes.eave > np.quantile(np.r_[height, 0], 0.3))
    gable_end = rakes[aloft].sum() >= GABLE_END * math.sqrt(len(height))
    fits = {
        "gambrel": share(paired & ~straight) >= MAIN_SHARE,
        "a-frame": share(straight & steep & steep[mate]) >= MAIN_SHARE,
        "saltbox": share(straight & uneven) >= MAIN_SHARE,
        "hip": share(hipped) >= (HIP_ENDS if gable_end else HIP_CORNERS),
        "gable": share(straight) >= MAIN_SHARE and (gable_end or share(hipped) < HIP_ENDS),
        "shed": share((way != 0) & ~paired & ~hipped) >= SHED_SHARE,
    }
    return [form for form, fit in fits.items() if fit]


def _cells(model: Model) -> tuple[Indices, Floats, Floats]:
    """The roof's cells: their places on the grid, their heights and their rise along X and Y."""
    surfaces = model.surfaces
    bays = surfaces.bays
    regular = surfaces.loaded & bays.parallel & model.common[bays.members].all(axis=1)
    roof = surfaces.patches[(surfaces.use == Use.ROOF) & regular[surfaces.patches.bay]]
    roof = roof[np.unique(roof.cell, return_index=True)[1]]
    # A ridge's top is level, so the steeper side gives the slope.
    faces = surfaces.faces[bays.members[roof.bay]]
    face = faces[np.arange(len(roof)), faces[:, :, 2].argmin(axis=1)]
    return roof.place, roof.height, -face[:, :2] / face[:, 2:].clip(0.05)


def _profile(place: Indices, height: Floats, gradient: Floats, axis: int) -> _Slopes:
    order = np.lexsort((place[:, axis], place[:, 1 - axis]))
    place, height, (rise, aside) = place[order], height[order], gradient[order].T[:: 1 - 2 * axis]
    pitch = np.arctan(np.hypot(rise, aside))
    way = (np.sign(rise) * ((np.abs(rise) > np.abs(aside) * 0.99) & (pitch > PITCHED))).astype(int)
    # A tie's end or a rafter's tip that pokes through the roof is no slope of its own.
    beside = (np.diff(way) == 0) & (np.diff(place[:, 1 - axis]) == 0)
    kept = (np.r_[beside, False] | np.r_[False, beside])[: len(way)]
    place, height, pitch, way = place[kept], height[kept], pitch[kept], way[kept]
    step, steepness = np.diff(place[:, axis]), np.tan(np.maximum(pitch[1:], pitch[:-1]))
    joined = (np.diff(place[:, 1 - axis]) == 0) & (step <= 7)
    joined &= np.abs(np.diff(height)) < STEP + steepness * (step + 1) * CELL
    joined = np.r_[False, joined][: len(way)]
    starts = ~joined | (np.diff(way, prepend=9) != 0)
    stretch, first = np.cumsum(starts) - 1, np.flatnonzero(starts)
    count, length = len(first), np.bincount(stretch)
    upward = (np.arange(len(way)) - first[stretch] + 0.5) / length[stretch]
    upward = np.where(way < 0, 1 - upward, upward)
    foot, head = (group_max(stretch, pitch * part, count) for part in (upward < 0.4, upward > 0.6))
    return _Slopes(
        way[first],
        length,
        group_min(stretch, height, count),
        group_sum(stretch, pitch, count) / length,
        (foot - head) * (head > 0),
        np.r_[np.where(joined, way, 9)[first[1:]], 9][:count],
        np.where(joined[first], way[first - 1], 9),
    )
