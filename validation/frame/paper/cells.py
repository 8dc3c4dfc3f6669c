"""The footprint's cells, and how many lie under a rafter."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ....base.errors import FrameError
from ..checks.reporting import finding
from ..geometry.arrays import Floats
from ..roles import CATEGORIES, Role
from ..structure import Structure
from ..thresholds import SLACK
from ..verdict import Finding, Mark
from .members import bounds_of, named_members
from .thresholds import PaperLimits

MOST_STEPS = 200_000_000  # of the sweep; a house takes a few thousand


@dataclass(frozen=True)
class Cells:
    total: int = 0
    bare: int = 0
    first_bare: tuple[float, float, float] = (0, 0, 0)  # its centre, in the world


def roof_coverage(structure: Structure, limits: PaperLimits) -> Iterator[Finding]:
    """Enough of the footprint's cells lie under a rafter."""
    cells, limit = _cells(structure, limits), limits.min_roof_coverage
    share = (cells.total - cells.bare) / max(cells.total, 1)
    if not cells.total or share < limit:
        words = f"Rafters cover {share:.1%} of the footprint's cells, and must cover {limit:.0%}"
        yield _finding(structure, cells, share, limit, words)


def gap_detection(structure: Structure, limits: PaperLimits) -> Iterator[Finding]:
    """Few of those cells are uncovered."""
    cells, limit = _cells(structure, limits), limits.bare_share
    share = cells.bare / cells.total if cells.total else 1.0
    if not cells.total or share > limit:
        words = f"{share:.1%} of the footprint's cells are uncovered, and {limit:.0%} may be"
        yield _finding(structure, cells, share, limit, words)


def _finding(structure: Structure, cells: Cells, share: float, limit: float, words: str) -> Finding:
    x, y, _ = cells.first_bare
    message = f"{words}: {cells.bare:,} of {cells.total:,} are bare, as at ({x:.2f}, {y:.2f})."
    fix, marks = "Add rafters over them.", [Mark(points=[cells.first_bare], label="bare")]
    if not cells.total:
        message, fix, marks = "There is no footprint.", "Build sills or a floor.", []
    return finding(
        named_members(structure), np.empty(0), share, limit, "share", message, fix, marks
    )


@lru_cache(maxsize=1)  # two tests ask
def _cells(structure: Structure, limits: PaperLimits) -> Cells:
    """The grid is centred on the footprint, so that it moves and mirrors with the house."""
    members, bounds, side = named_members(structure), bounds_of(structure), limits.cell
    floor, roof = members.are(Role.SILL, *CATEGORIES["floor"]), members.are(Role.RAFTER)
    if not floor.any():
        return Cells()
    low, high = bounds.low[:, :2], bounds.high[:, :2]
    least, most = low[floor].min(axis=0), high[floor].max(axis=0)
    corner = (least + most - np.ceil((most - least - SLACK) / side).clip(1) * side) / 2

    def in_cells(points: Floats) -> Floats:
        return ((points - corner) / side).round(9)

    # Ranges of cells: those that a floor member enters, and those whose centre a rafter covers.
    floors = np.c_[np.floor(in_cells(low + SLACK)), np.ceil(in_cells(high - SLACK))][floor]
    cover = limits.rafter_cover + SLACK
    roofs = np.c_[np.ceil(in_cells(low - cover) - 0.5), np.floor(in_cells(high + cover) + 0.5)][
        roof
    ]
    total, bare, first = _sweep(floors, roofs)
    x, y = (bounds.origin[:2] + corner + (first + 0.5) * side).round(3) + 0.0
    return Cells(total, bare, (float(x), float(y), float(bounds.high[floor, 2].max())))


def _sweep(floors: Floats, roofs: Floats) -> tuple[int, int, Floats]:
    """The area of the floors' union, the part under no roof, and a corner of that part.

    Rows are (x0, y0, x1, y1). No cell is visited, since a frame may be 2,000 km across.
    """
    layers = [
        np.unique(rows[(rows[:, 2:] > rows[:, :2]).all(1)], axis=0) for rows in (floors, roofs)
    ]
    ys = np.unique(np.concatenate(layers)[:, [1, 3]])
    events = [
        (x, layer, step, *rows)
        for layer, ranges in enumerate(layers)
        for xs, rows in zip(
            ranges[:, [0, 2]], ys.searchsorted(ranges[:, [1, 3]]).tolist(), strict=True
        )
        for x, step in zip(xs.tolist(), (1, -1), strict=True)
    ]
    if sum(end - start for *_, start, end in events) > MOST_STEPS:
        raise FrameError("The floor is too vast and scattered to judge. Check the members' sizes.")
    heights = np.diff(ys).astype(np.int64)
    depth = np.zeros((2, len(heights)), np.int32)

    def measure(rows: slice) -> tuple[int, int]:
        floored = heights[rows] * (depth[0, rows] > 0)
        return int(floored.sum()), int(floored[depth[1, rows] == 0].sum())

    total = bare = floored_now = bare_now = 0
    last, first = 0.0, np.zeros(2)
    for x, layer, step, start, end in sorted(events):
        if bare_now and not bare and x > last:
            first = np.array([last, ys[((depth[0] > 0) & (depth[1] == 0)).argmax()]])
        total, bare = total + floored_now * int(x - last), bare + bare_now * int(x - last)
        last, before = x, measure(slice(start, end))
        depth[layer, start:end] += step
        after = measure(slice(start, end))
        floored_now, bare_now = floored_now + after[0] - before[0], bare_now + after[1] - before[1]
    return total, bare, first
