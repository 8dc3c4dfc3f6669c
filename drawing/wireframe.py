"""A frame's outline from any camera, traced from its members' edges without drawing a picture."""

import numpy as np

from ..validation.frame.frame import Frame
from ..validation.frame.geometry.arrays import Floats, Mask, counting
from ..validation.frame.geometry.boxes import FACES
from .camera import CAMERAS, Camera, centred, house_bounds
from .outline import CELLS, Outline, outline_of_cells

# Twelve pairs of corners.
EDGES = np.unique(np.sort(np.dstack([FACES, np.roll(FACES, 1, axis=1)]).reshape(-1, 2)), axis=0)
MOST_MEMBERS = 10_000  # of a larger frame, the longest are traced


class Wireframe:
    def __init__(self, frame: Frame) -> None:
        boxes, self._diagonal = frame.boxes, 0.0
        if len(frame):
            self._diagonal = float(np.linalg.norm(np.subtract(*house_bounds(boxes))))
            boxes = centred(boxes)[0]
        length = boxes.half.max(axis=1)
        longest = np.argsort(-length, kind="stable")[:MOST_MEMBERS]
        self._corners = boxes[longest[length[longest] > 0]].corners().transpose(2, 1, 0).copy()
        self._outlines: dict[Camera, Outline] = {}

    def outline(self, camera: Camera) -> Outline:
        camera = camera._replace(turn=camera.turn % 360)
        if camera not in self._outlines:
            seen = np.einsum("kj,kcn->jcn", camera.axes, self._corners)
            cells = _traced(seen[:2] / (1 - camera.closeness * seen[2]))
            self._outlines[camera] = outline_of_cells(cells)
        return self._outlines[camera]

    def plan_area(self) -> float:
        """The front outline's width times the side's, in m². Sticks that jut out add nothing."""
        if not self._corners.size:
            return 0.0
        x, y, z = np.ptp(self._corners, axis=(1, 2)) * self._diagonal / CELLS
        front, side = self.outline(CAMERAS["front"]), self.outline(CAMERAS["right"])
        return float(front.width * max(x, z) * side.width * max(y, z))


def _traced(corners: Floats) -> Mask:
    """The cells that the edges cross, for corners given as (x or y, corner, member)."""
    if not corners.size:
        return np.zeros((CELLS, CELLS), bool)
    corners = corners - corners.min(axis=(1, 2), keepdims=True)
    x, y = (corners * ((CELLS - 0.01) / max(corners.max(), 1e-12))).astype(np.int32)
    marked, cells = np.zeros((y.max() + 1, CELLS), bool), y * CELLS + x
    marked.ravel()[cells] = True
    # Most edges of a house have no cell between their ends, or fall on another's cells.
    one, other = EDGES.T
    long = np.maximum(np.abs(x[one] - x[other]), np.abs(y[one] - y[other])) > 1
    edges = (cells[one].astype(np.int64) * CELLS**2 + cells[other]).take(np.flatnonzero(long))
    first, last = (np.array(np.divmod(end, CELLS)) for end in np.divmod(np.unique(edges), CELLS**2))
    length = np.abs(last - first).max(axis=0)
    step = counting(length)[1].astype(np.float32)
    pace, first = ((last - first) / length).astype(np.float32), (first + 0.5).astype(np.float32)
    rows, columns = (first.repeat(length, 1) + pace.repeat(length, 1) * step).astype(np.int32)
    marked.ravel()[rows * CELLS + columns] = True
    return marked[:, : x.max() + 1]
