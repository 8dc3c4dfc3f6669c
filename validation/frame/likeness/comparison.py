"""Compares a frame's walls, roof and openings with those that its task's views show.

Each feature gets a match from 0 to 1, by its error over its tolerance. The score is half the mean
match and half the worst, so that a house with any one feature plainly wrong is not alike.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np
import shapely

from ..geometry.arrays import Floats, Indices, Mask, Table, counting, unit
from .envelope import Envelope
from .exterior import GRID, Apertures, Edges, Exterior, RoofPoints, as_drawn, roof_points

THRESHOLD = 0.75
# An error of this size has a match of THRESHOLD, and one of half this size costs nothing.
LENGTH_TOLERANCE = 0.3  # m, of walls, floor levels and openings
HEIGHT_TOLERANCE = 0.5  # m, of a roof, whose rafters and heels may be deeper or shallower
PITCH_TOLERANCE = 4.0  # degrees; 6 and 8 in 12 are 7° apart
STRETCH = 0.05  # by which the whole house may be too large or small, as `matches_task` allows
SMALLEST_PATCH = 3  # points of the grid each way; a narrower fault in a roof is an eave or a ridge
STRAY_FLOOR = 1.2  # m outside the plan, from which a floor is one too many
SAMPLE_STEP = 0.5  # m along a wall
FARTHEST_OPENING = 1.5  # m; one that lies further off is another opening
BEYOND_AN_OVERHANG = 0.8  # m out from a wall
EAVES = 0.1  # m beside an opening that must be clear to see it
MARGIN = 3.0  # m of grid around the task's roof
WEIGHTS = {"walls": 0.35, "roof": 0.35, "openings": 0.3}


def match(error: Floats) -> Floats:
    """For errors in tolerances. Its long tail tells a near miss from a far one."""
    return 1 / (1 + np.maximum(np.minimum(error, 1e6) - 0.5, 0) ** 2 * 4 / 3)


@dataclass(frozen=True, eq=False)
class WallPoints(Table):
    """Along the edges that can be seen from outside."""

    place: Floats
    height: Floats
    walled: Mask
    edge: Indices


@dataclass(frozen=True)
class WallErrors:
    """For each of the target's points, to the built edge that fits it best."""

    distance: Floats
    step: Floats  # how much higher that edge's floor is
    matches: Floats
    strays: Floats  # (n, 2), on floors that the target does not have


@dataclass(frozen=True)
class RoofErrors:
    """On the target's grid. Heights are NaN where there is no roof."""

    height: Floats
    rise: Floats
    matches: Floats
    judged: Mask


@dataclass(frozen=True)
class OpeningErrors:
    partner: Indices  # for each of the target's, the built one, or -1
    matches: Floats  # of the target's that can be seen, and then a 0 for each extra one
    extra: Indices


@dataclass(frozen=True)
class Differences:
    built: Exterior  # laid over the target
    walls: WallErrors
    roof: RoofErrors
    openings: OpeningErrors

    @property
    def matches(self) -> dict[str, Floats]:
        walls = np.r_[self.walls.matches, np.zeros(len(self.walls.strays))]
        roof = self.roof.matches[self.roof.judged]
        return dict(zip(WEIGHTS, (walls, roof, self.openings.matches), strict=True))

    @property
    def parts(self) -> dict[str, float]:
        return {name: float(its.mean()) if len(its) else 1.0 for name, its in self.matches.items()}

    @property
    def score(self) -> float:
        mean = sum(WEIGHTS[name] * part for name, part in self.parts.items())
        return (mean + min(float(its.min(initial=1)) for its in self.matches.values())) / 2


class Target:
    """A task's envelope, made ready to compare many frames with."""

    def __init__(self, envelope: Envelope) -> None:
        self.envelope, self.exterior = envelope, as_drawn(envelope)
        boxes = {
            kind: [
                shapely.box(f.x[0], f.y[0], f.x[1], f.y[1])
                for f in envelope.floors
                if f.kind == kind
            ]
            for kind in ("storey", "porch", "deck")
        }
        self._walled = shapely.union_all(boxes["storey"])
        self._plan = shapely.union_all([box for its in boxes.values() for box in its])
        shapely.prepare(self._walled)
        low, high = np.reshape(self._plan.bounds, (2, 2))
        self.origin = np.floor((low - MARGIN) / GRID) * GRID
        self._shape = tuple(np.ceil((high + MARGIN - self.origin) / GRID).astype(int))
        points, planes = roof_points(envelope)
        self.height, self.rise = self._on_grid(points)
        self.plane = np.full(self._shape, -1)
        self.plane[self._cells(points.place)] = planes
        cells = self.places(np.ones(self._shape, bool))
        self._over_plan = shapely.contains_xy(self._plan, *cells.T).reshape(self._shape)
        self.points = self._wall_points(self.exterior.edges)
        self.visible = self._can_be_seen(self.exterior.openings)

    def differences(self, built: Exterior) -> Differences:
        built = self.laid_over(built)
        return Differences(
            built, self.walls(built.edges), self._roof(built.roof), self.openings(built.openings)
        )

    def laid_over(self, built: Exterior) -> Exterior:
        """Moved and a little stretched to fit. A side that is far off is fitted by one end."""
        own, wanted = built.bounds, self.exterior.bounds
        scale = np.ptp(wanted, axis=0) / np.maximum(np.ptp(own, axis=0), 1e-6)
        fits = np.abs(1 / scale - 1) <= STRETCH
        scale = np.where(fits, scale, 1)
        ends = wanted - own * scale
        choices = [ends[:1, n] if fits[n] else (0, *ends[:, n], ends[:, n].mean()) for n in (0, 1)]

        def fit(shift: tuple[float, ...]) -> float:
            edges = Edges(built.edges.ends * scale + shift, built.edges.height, built.edges.walled)
            return round(float(self._wall_matches(edges)[2].sum()), 3)

        shifts = list(product(*choices))
        return built.mapped(
            np.diag(scale), np.array(max(shifts, key=fit) if shifts[1:] else shifts[0])
        )

    def walls(self, built: Edges) -> WallErrors:
        middles = built.ends.mean(axis=1)[~built.walled]
        strays = middles[shapely.distance(self._plan, shapely.points(middles)) > STRAY_FLOOR]
        return WallErrors(*self._wall_matches(built), strays)

    def openings(self, built: Apertures) -> OpeningErrors:
        wanted = self.exterior.openings
        offset = built.place - wanted.place[:, None]
        along = np.abs(
            offset[..., 0] * wanted.facing[:, 1:] - offset[..., 1] * wanted.facing[:, :1]
        )
        sizes = [
            np.abs(getattr(built, n) - getattr(wanted, n)[:, None])
            for n in ("width", "sill", "head")
        ]
        error = np.max([along, *sizes], axis=0) / LENGTH_TOLERANCE
        # A wall or a floor that is out of place is counted where walls are, and not again here.
        apart = np.linalg.norm(offset, axis=2) + np.abs(built.floor - wanted.floor[:, None])
        is_rival = (wanted.facing @ built.facing.T > 0.9) & (apart < FARTHEST_OPENING)
        partner, taken = np.full(len(wanted), -1), np.zeros(len(built), bool)
        rows, columns = np.nonzero(is_rival)
        for n in np.argsort(apart[rows, columns], kind="stable"):
            if partner[rows[n]] < 0 and not taken[columns[n]]:
                partner[rows[n]], taken[columns[n]] = columns[n], True
        matches, paired = np.zeros(len(wanted)), partner >= 0
        matches[paired] = match(error[paired, partner[paired]])
        extra = np.flatnonzero(~taken)[self._can_be_seen(built[~taken])]
        return OpeningErrors(partner, np.r_[matches[self.visible], np.zeros(len(extra))], extra)

    def places(self, cells: Mask) -> Floats:
        return self.origin + (np.argwhere(cells) + 0.5) * GRID

    def _wall_matches(self, built: Edges) -> tuple[Floats, Floats, Floats]:
        points, count = self.points, len(self.points)
        if not len(built):
            return np.full(count, np.inf), np.zeros(count), np.zeros(count)
        (x, y), (dx, dy) = built.ends[:, 0].T, (built.ends[:, 1] - built.ends[:, 0]).T
        x, y = points.place[:, :1] - x, points.place[:, 1:] - y
        share = ((x * dx + y * dy) / np.maximum(dx**2 + dy**2, 1e-12)).clip(0, 1)
        distance = np.hypot(x - share * dx, y - share * dy)
        distance[points.walled[:, None] != built.walled] = np.inf
        step = built.height - points.height[:, None]
        error = np.maximum(distance, np.abs(step))
        best = np.arange(count), (error + distance / 100).argmin(axis=1)
        return distance[best], step[best], match(error[best] / LENGTH_TOLERANCE)

    def _roof(self, built: RoofPoints) -> RoofErrors:
        height, rise = self._on_grid(built)
        normals = [unit(np.dstack([-each, np.ones(self._shape)])) for each in (rise, self.rise)]
        angle = np.degrees(np.arccos((normals[0] * normals[1]).sum(axis=2).clip(-1, 1)))
        gap = np.abs(height - self.height) * normals[1][..., 2]
        matches = match(np.fmax(angle / PITCH_TOLERANCE, gap / HEIGHT_TOLERANCE))
        judged = np.isfinite(height) | np.isfinite(self.height) & self._over_plan  # not its eaves
        matches = np.where(np.isfinite(gap), matches, ~judged)
        return RoofErrors(height, rise, _swept(_swept(matches, np.maximum), np.minimum), judged)

    def _cells(self, places: Floats) -> tuple[Indices, ...]:
        """What lies off the grid falls on its border."""
        cells = np.floor((places - self.origin) / GRID).clip(0, np.subtract(self._shape, 1))
        return tuple(np.moveaxis(cells.astype(int), -1, 0))

    def _on_grid(self, roof: RoofPoints) -> tuple[Floats, Floats]:
        roof = roof[np.argsort(roof.height, kind="stable")]  # so that the highest is written last
        height, rise = np.full(self._shape, np.nan), np.zeros((*self._shape, 2))
        cells = self._cells(roof.place)
        to_middle = self.origin + (np.stack(cells, axis=1) + 0.5) * GRID - roof.place
        height[cells] = roof.height + (to_middle.clip(-GRID, GRID) * np.nan_to_num(roof.rise)).sum(
            axis=1
        )
        rise[cells] = roof.rise
        return height, rise

    def _is_indoors(self, places: Floats, heights: Floats) -> Mask:
        inside = shapely.contains_xy(self._walled, places[..., 0], places[..., 1])
        return inside & (self.height[self._cells(places)] > heights)

    def _wall_points(self, edges: Edges) -> WallPoints:
        run = edges.ends[:, 1] - edges.ends[:, 0]
        counts = np.ceil(np.linalg.norm(run, axis=1) / SAMPLE_STEP).astype(int)
        edge, step = counting(counts)
        place = edges.ends[edge, 0] + run[edge] * ((step + 0.5) / counts[edge])[:, None]
        outward = unit(run[edge, ::-1] * (1, -1))
        points = WallPoints(place, edges.height[edge], edges.walled[edge], edge)
        # A wall in another block's attic is hidden. A floor's edge counts only out of doors.
        is_hidden = self._is_indoors(place + outward * BEYOND_AN_OVERHANG, points.height + 1)
        is_a_wall = shapely.dwithin(self._walled, shapely.points(place), BEYOND_AN_OVERHANG)
        return points[np.where(points.walled, ~is_hidden, ~is_a_wall)]

    def _can_be_seen(self, openings: Apertures) -> Mask:
        """Whole, in the elevation that looks straight at it."""
        side = openings.facing[:, ::-1] * (1, -1) * (openings.width[:, None] / 2 + EAVES)
        reach = np.arange(BEYOND_AN_OVERHANG, max(self._shape) * GRID, 2 * GRID)
        rays = openings.facing[:, None] * reach[:, None]
        sill = (openings.floor + openings.sill)[:, None]
        hidden = [
            self._is_indoors((openings.place + s * side)[:, None] + rays, sill) for s in (-1, 0, 1)
        ]
        return ~np.any(hidden, axis=(0, 2))


def _swept(values: Floats, combine: np.ufunc) -> Floats:
    """Each cell combined with all of the patch around it."""
    padded = np.pad(values, SMALLEST_PATCH // 2, mode="edge")
    for axis in (0, 1):
        padded = combine.reduce(_shifted(padded, axis))
    return padded


def _shifted(values: Floats, axis: int) -> list[Floats]:
    length = values.shape[axis] - SMALLEST_PATCH + 1
    return [values.take(range(n, n + length), axis) for n in range(SMALLEST_PATCH)]


def target_for(envelope: Envelope) -> Target:
    return _read_target(envelope.model_dump_json())


@lru_cache(maxsize=16)
def _read_target(envelope: str) -> Target:
    return Target(Envelope.model_validate_json(envelope))
