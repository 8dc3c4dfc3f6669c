"""Notices a house that is not in metres with Z up, since all its findings then mislead."""

import numpy as np

from .frame import Frame

FEWEST = 3  # members
# What the usual member's thinnest side, 19 to 150 mm, comes to in each, and the metres in one.
UNITS = {
    "inches": (0.7, 3.6, 0.0254),
    "centimetres": (3.6, 15, 0.01),
    "millimetres": (15, 400, 0.001),
}
ALONG = 0.99  # the cosine at which a member runs along an axis
WRONG_UNIT, WRONG_UP = "The numbers look like", "The house seems to stand along Y"


def slips(frame: Frame) -> list[str]:
    if len(frame) < FEWEST:
        return []
    thinnest, _, length = np.median(np.sort(2 * frame.boxes.half), axis=0)
    said, unit = [], 1.0
    for name, (least, most, metres) in UNITS.items():
        if least <= thinnest < most and length > 5 * thinnest:
            unit = metres
            said.append(
                f"{WRONG_UNIT} {name}: the usual member is {thinnest:,.4g} m thick and "
                f"{length:,.5g} m long. Build in metres: multiply all by {metres:g}."
            )
    if _is_y_up(frame, unit):
        said.append(f"{WRONG_UP}, and Z is up. Turn it by +90° about X: (x, y, z) to (x, -z, y).")
    return said


def is_slip(warning: str) -> bool:
    return warning.startswith((WRONG_UNIT, WRONG_UP))


def _is_y_up(frame: Frame, unit: float) -> bool:
    """Its rafters lie towards +Y and not +Z; or, with none, its studs run along Y."""
    boxes = frame.boxes
    runs = np.abs(boxes.axes[np.arange(len(frame)), boxes.half.argmax(axis=1)])
    low, high = (boxes.centres - boxes.reach).min(axis=0), (boxes.centres + boxes.reach).max(axis=0)
    length = 2 * boxes.half.max(axis=1) * unit
    sloped = (runs.max(axis=1) < ALONG) & (length > 1)
    if abs(low[1]) * unit > 1:  # it stands on no ground that way either
        return False
    if sloped.sum() >= 2 * FEWEST:
        place = (boxes.centres[sloped].mean(axis=0) - low) / (high - low)
        return bool(
            place[1] > 0.65 and place[1] > place[2] + 0.1 and (runs[sloped, 1] > 0.03).all()
        )
    along_y, along_z = ((runs[:, k] > ALONG) & (length > 1.8) & (length < 3.3) for k in (1, 2))
    return bool(along_y.sum() > max(2 * along_z.sum(), 0.2 * len(frame)) and low[2] * unit < -1)
