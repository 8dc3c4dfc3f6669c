"""Where a house is seen from, and which of its members a picture is fitted to."""

from typing import NamedTuple

import numpy as np

from ..validation.frame.geometry.arrays import Floats
from ..validation.frame.geometry.boxes import Boxes

NOTE_KEY = "Housewright camera"  # a PNG text chunk, which spares the likeness a search
# Another, in a clad view. An elevation's has its pixels to the metre, and the origin's pixel.
SCALE_KEY = "Housewright scale"
STRAY_SHARE = 0.02  # of the members, that may lie far out on each side
STRAY_DISTANCE = 1.0  # longest sides of the rest of the house
REACH = 0.55  # diagonals from the middle along each of a member's axes; the house ends at 0.5


class Camera(NamedTuple):
    """Looks at the middle of the house."""

    turn: float  # degrees from the front, which is -Y, towards the right, which is +X
    tilt: float = 0.0  # degrees above the horizon
    closeness: float = 0.0  # the house's diagonal over the distance; 0 is orthographic

    @property
    def axes(self) -> Floats:
        """Its right, its up and the way towards it, as columns."""
        turn, tilt = np.radians([self.turn, self.tilt])
        right = np.cos(turn), np.sin(turn), 0
        up = -np.sin(turn) * np.sin(tilt), np.cos(turn) * np.sin(tilt), np.cos(tilt)
        toward = np.sin(turn) * np.cos(tilt), -np.cos(turn) * np.cos(tilt), np.sin(tilt)
        return np.array([right, up, toward]).T.round(12)

    @property
    def note(self) -> str:
        return " ".join(f"{value:g}" for value in self)

    @classmethod
    def from_note(cls, note: object) -> "Camera | None":
        try:
            turn, tilt, closeness = map(float, str(note).split())
        except ValueError:
            return None
        sensible = abs(turn) <= 360 and abs(tilt) <= 90 and 0 <= closeness <= 1
        return cls(turn, tilt, closeness) if sensible else None


# As in DreamHouse's pack, `top` is a close front-right perspective.
CAMERAS = {
    "front": Camera(0),
    "back": Camera(180),
    "left": Camera(-90),
    "right": Camera(90),
    "top": Camera(45, 24, 0.75),
}


def house_bounds(boxes: Boxes) -> tuple[Floats, Floats]:
    """The lowest and highest corner, without the few strays that would shrink a house to a dot."""
    low, high = boxes.centres - boxes.reach, boxes.centres + boxes.reach
    spare = max(int(STRAY_SHARE * len(boxes)), 1) if len(boxes) > 10 else 0
    inner = np.sort(low, axis=0)[spare], np.sort(high, axis=0)[-1 - spare]
    margin = STRAY_DISTANCE * (inner[1] - inner[0]).max()
    near = ((low >= inner[0] - margin) & (high <= inner[1] + margin)).all(axis=1)
    return low[near].min(axis=0), high[near].max(axis=0)


def centred(boxes: Boxes) -> tuple[Boxes, Floats]:
    """The boxes about the house's middle, in its diagonals, and the house's sides in these."""
    low, high = house_bounds(boxes)
    diagonal = np.linalg.norm(high - low)
    centres, half = (boxes.centres - (low + high) / 2) / diagonal, boxes.half / diagonal
    # A runaway member is cut off, as what lies behind the camera cannot be projected.
    # One that is wholly out of reach is left with no size.
    along = np.einsum("nkj,nj->nk", boxes.axes, centres)
    start, end = (along - half).clip(-REACH, REACH), (along + half).clip(-REACH, REACH)
    centres = centres + np.einsum("nk,nkj->nj", (start + end) / 2 - along, boxes.axes)
    half = (end - start) / 2 * (end > start).all(axis=1, keepdims=True)
    return Boxes(centres, boxes.axes, half), (high - low) / diagonal
