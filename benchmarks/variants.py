"""Changed copies of a frame, for likeness.py."""

import numpy as np
from housewright.validation.frame.frame import Frame
from housewright.validation.frame.geometry.arrays import unit
from housewright.validation.frame.geometry.boxes import Boxes

PANEL = 0.62  # m, enough to close any bay


def named(frame, *words):
    return np.array([any(word in name.lower() for word in words) for name in frame.names])


def stretched(frame, factors):
    """Scaled along X, Y and Z, with the timbers' sections kept."""
    order = np.argsort(-frame.boxes.half, axis=1)
    half = np.take_along_axis(frame.boxes.half, order, axis=1)
    axes = np.take_along_axis(frame.boxes.axes, order[:, :, None], axis=1)
    grain = axes[:, 0] * factors
    half[:, 0] *= np.linalg.norm(grain, axis=1)
    slabs = half[:, 1] > 0.3
    half[slabs, 1] *= np.linalg.norm(axes[slabs, 1] * factors, axis=1)
    across = unit(np.cross(grain, axes[:, 1]))
    axes = np.stack([unit(grain), np.cross(across, unit(grain)), across], axis=1)
    return Frame(frame.names, Boxes(frame.boxes.centres * factors, axes, half))


def turned(frame):
    quarter = np.array([(0, 1, 0), (-1, 0, 0), (0, 0, 1.0)])
    boxes = frame.boxes
    return Frame(frame.names, Boxes(boxes.centres @ quarter, boxes.axes @ quarter, boxes.half))


def roofless(frame):
    kept = np.flatnonzero(~named(frame, "rafter", "ridge", "hip", "valley", "gable", "collar"))
    return Frame(tuple(frame.names[i] for i in kept), frame.boxes[kept])


def clad(frame):
    """Studs and rafters widened into wall and roof panels."""
    boxes = frame.boxes
    centres, half = boxes.centres.copy(), boxes.half.copy()
    for word in ("stud", "rafter"):
        if not len(rows := np.flatnonzero(named(frame, word))):
            continue
        low = (boxes.centres - boxes.reach)[rows].min(axis=0)
        high = (boxes.centres + boxes.reach)[rows].max(axis=0)
        half[rows, half[rows].argmin(axis=1)] = PANEL / 2
        reach = Boxes(centres, boxes.axes, half).reach[rows]
        centres[rows] = centres[rows].clip(low + reach, high - reach)
    return Frame(frame.names, Boxes(centres, boxes.axes, half))
