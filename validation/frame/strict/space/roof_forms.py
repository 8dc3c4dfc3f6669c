"""Names a roof by the way its rafters meet."""

import math

import numpy as np

from ...analysis.members import Members
from ...geometry.arrays import Floats, Mask
from ...geometry.boxes import Boxes
from ...geometry.index import near_pairs
from ...roles import Role
from ..slopes import NONE, SAME_JOINT, Slopes

MAIN_SHARE = 0.3  # of the roof in plan: wings, porches and dormers may have another form
SHED_SHARE = 0.6
HIPPED_SHARE = 0.1  # of the roof lies on hips
KNEE = math.radians(10)
SALTBOX_DROP = 0.6  # m from the one eave down to the other
A_FRAME_PITCH = 0.99  # 45°
A_FRAME_FOOT = 1.5  # m above the lowest floor: a knee wall at most
LONGEST_CHAIN = 4  # rafters end to end in one slope


def roof_forms(members: Members, slopes: Slopes, nearest: Floats, floor: float) -> list[str]:
    """Every word that fits the roof, the most telling first."""
    rafters = members.are(Role.RAFTER)
    run = members.length * members.run * rafters
    strip = np.where(np.isinf(nearest), 0, nearest).sum(axis=1) / 2
    area = run * strip

    # Each topmost rafter stands for the slope down to its eave.
    last, sloped_area, knee = np.arange(len(members)), area.copy(), np.zeros(len(members), bool)
    angle = np.arctan(slopes.pitch)
    for _ in range(LONGEST_CHAIN):
        lower = slopes.below[last]
        goes_on = lower != NONE
        knee |= goes_on & (angle[lower] - angle[last] > KNEE)
        sloped_area += goes_on * area[lower]
        last = np.where(goes_on, lower, last)
    top = rafters & ~np.isin(np.arange(len(members)), slopes.below)

    def share(which: Mask) -> float:
        return float(sloped_area[top & which].sum() / max(sloped_area[top].sum(), 1e-9))

    mate, eave = slopes.mate, slopes.foot[last, 2]
    paired = mate != NONE
    common = paired & ~slopes.jacks & ~slopes.jacks[mate]
    straight = paired & ~knee & ~slopes.hip_jacks
    wide = run >= run[rafters].max(initial=0) / 3
    gable_end = (common & wide & np.isinf(nearest).any(axis=1)).any()
    hips = np.flatnonzero(slopes.true_hips)
    heads = Boxes.upright(slopes.head[hips], (0, 0, 0))
    hip_end = np.not_equal(*near_pairs(heads, heads, 2 * SAME_JOINT)).any()
    steep = (slopes.pitch >= A_FRAME_PITCH) & (eave < floor + A_FRAME_FOOT)
    fits = {
        "gambrel": share(paired & knee) >= MAIN_SHARE,
        "a-frame": share(straight & steep & steep[mate]) >= MAIN_SHARE,
        "saltbox": share(straight & common & (np.abs(eave - eave[mate]) >= SALTBOX_DROP))
        >= MAIN_SHARE,
        "hip": share(slopes.hip_jacks) >= HIPPED_SHARE and (hip_end or not gable_end),
        "gable": share(straight) >= MAIN_SHARE and (gable_end or not hip_end),
        "shed": share(~paired & ~slopes.jacks & slopes.pitched) >= SHED_SHARE,
    }
    return [form for form, fit in fits.items() if fit]
