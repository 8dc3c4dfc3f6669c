"""A house's filled outline, which its bare frame and its cladding share."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from ..validation.frame.frame import Frame
from ..validation.frame.geometry.arrays import Floats, Mask, counting
from ..validation.frame.geometry.boxes import FACES
from .camera import CAMERAS, Camera, centred, house_bounds

CELLS = 240  # along the longer side
ROOF_GAP = 37  # cells: the widest gap between rafters that is bridged, 0.6 m on a 4 m house
CRACK = 3  # cells: the widest gap that is bridged anywhere
THIN = 9  # cells: what is narrower is a post or a rafter's tail, and is trimmed
# Outlines are compared at one area and about one centroid. The unit is the area's square root.
SAMPLES, HALF_FIELD = 150, 2.0  # in one unit; units from the centroid
STATIONS, CHORD = 49, 6  # across the width, and how many of them a slope is measured over


@dataclass(frozen=True, eq=False)
class Outline:
    mask: Mask  # bottom row first
    width: int  # cells; 0 if there is nothing but sticks
    height: int
    roofline: Floats  # its slope in degrees, from left to right

    def overlap(self, other: "Outline") -> float:
        """The area that both cover, over the area that either does."""
        either = np.count_nonzero(self.mask | other.mask)
        return np.count_nonzero(self.mask & other.mask) / max(either, 1)

    def roof_error(self, other: "Outline") -> float:
        """The mean angle between the rooflines, in degrees."""
        return float(np.abs(self.roofline - other.roofline).mean())


def outline_of_cells(marked: Mask) -> Outline:
    """Around what is marked on a grid of at most CELLS a side."""
    body = _filled(marked)
    rows, columns = body.sum(axis=1), body.sum(axis=0)
    steps = np.arange(-HALF_FIELD, HALF_FIELD, 1 / SAMPLES)
    if not (area := rows.sum()):
        return Outline(np.zeros((len(steps), len(steps)), bool), 0, 0, np.zeros(STATIONS - CHORD))
    row, column = (
        (counts @ np.arange(len(counts)) / area + steps * np.sqrt(area) + 1.5)
        .clip(0, len(counts) + 1)
        .astype(int)
        for counts in (rows, columns)
    )
    mask = _padded(body, 1, 1).take(column, axis=1).take(row, axis=0)
    return Outline(mask, np.count_nonzero(columns), np.count_nonzero(rows), _roofline(body))


def outline_of_pixels(house: Mask) -> Outline:
    """Around a picture's house, which is found first so that a far caption costs no detail."""
    house = house[_bounds(house)]
    body = _filled(_cells(house))
    if body.any():
        pixels = max(house.shape) / CELLS
        near = _bounds(_swept(body, ROOF_GAP, np.logical_or))
        house = house[tuple(slice(int(s.start * pixels), int(s.stop * pixels) + 1) for s in near)]
    return outline_of_cells(_cells(house[_bounds(house)]))


def _roofline(body: Mask) -> Floats:
    columns = np.flatnonzero(body.any(axis=0))
    x = np.linspace(columns[0], columns[-1], STATIONS)
    y = np.interp(x, columns, -body[::-1, columns].argmax(axis=0))
    return np.degrees(np.arctan2(y[CHORD:] - y[:-CHORD], x[CHORD:] - x[:-CHORD]))


def _bounds(mask: Mask) -> tuple[slice, ...]:
    used = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return tuple(slice(each[0], each[-1] + 1) for each in used)


def _cells(pixels: Mask) -> Mask:
    height, width = (max(round(side * CELLS / max(pixels.shape)), 1) for side in pixels.shape)
    shares = Image.fromarray(pixels.astype(np.float32)).resize(
        (width, height), Image.Resampling.BOX
    )
    return np.asarray(shares) > 0


def _filled(marked: Mask) -> Mask:
    """The cells with timber above, below, left and right of them."""
    marked = _padded(marked, CRACK, CRACK)
    marked = _swept(_swept(marked, CRACK, np.logical_or), CRACK, np.logical_and)
    marked = marked[CRACK:-CRACK, CRACK:-CRACK]
    above = _padded(_behind(marked[::-1])[::-1].T, ROOF_GAP - 1, 0)
    above = _runs(_runs(above, ROOF_GAP, np.logical_or), ROOF_GAP, np.logical_and).T
    body = above & _behind(marked) & (_behind(marked.T) & _behind(marked.T[::-1])[::-1]).T
    return _swept(_swept(body, THIN, np.logical_and), THIN, np.logical_or)


def _behind(marked: Mask) -> Mask:
    """Each column from its first mark on."""
    first = np.where(marked.any(axis=0), marked.argmax(axis=0), len(marked))
    return np.arange(len(marked), dtype=np.int16)[:, None] >= first.astype(np.int16)


def _padded(mask: Mask, rows: int, columns: int) -> Mask:
    """`np.pad` takes longer to read its arguments than this does to finish."""
    height, width = mask.shape
    padded = np.zeros((height + 2 * rows, width + 2 * columns), bool)
    padded[rows : rows + height, columns : columns + width] = mask
    return padded


def _swept(mask: Mask, side: int, combine: np.ufunc) -> Mask:
    """Dilated by a square with `logical_or`, or eroded with `logical_and`."""
    padded = _padded(mask, side // 2, side // 2)
    return _runs(_runs(padded, side, combine).T, side, combine).T


def _runs(mask: Mask, length: int, combine: np.ufunc) -> Mask:
    """Every run of `length` rows, combined."""
    done = 1
    while done < length:
        step = min(done, length - done)
        mask, done = combine(mask[step:], mask[:-step]), done + step
    return mask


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
