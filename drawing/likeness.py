"""How like a task's views a frame is. docs/likeness.md has the method and the measurements."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..base.errors import HousewrightError
from ..validation.frame.frame import Frame
from ..validation.frame.verdict import Likeness
from .camera import CAMERAS, Camera
from .outline import Outline, Wireframe, outline_of_pixels
from .silhouette import read_silhouette

THRESHOLD = 0.75  # from the distributions in docs/likeness.md
OVERLAPS = (0.5, 1.0)  # that score 0 and 1; almost any two houses reach the first
ROOF_ERRORS = (
    3.0,
    23.0,
)  # degrees that score 1 and 0: the noise, and a flat roof for a pitched one
FULL_SIZE = 0.75  # of the footprint's area; a smaller house loses in proportion
CLEAR_GAIN = 0.1  # of score, for which turning the house is advised
SMALLEST = 24  # pixels across the house

Pictures = Mapping[str, bytes | Path | None]


class Outlines:
    """A task's views, read once. `footprint`, in metres, gives the scale that they lack."""

    def __init__(self, pictures: Pictures, footprint: tuple[float, float] | None = None) -> None:
        self.warnings: list[str] = []
        self._area = footprint[0] * footprint[1] if footprint else 0.0
        self._outlines: dict[str, Outline] = {}
        self._cameras: dict[str, Camera] = {}
        for view in CAMERAS:
            if (picture := pictures.get(view)) is not None:
                try:
                    self._read(view, picture)
                except HousewrightError as error:
                    self.warnings.append(f"The likeness leaves out the {view} view: {error}.")
        if not self._outlines:
            self.warnings.append("There is no likeness, as the task has no usable view.")

    def likeness(self, frame: Frame) -> Likeness | None:
        """None if no view is usable."""
        if not self._outlines:
            return None
        wireframe = Wireframe(frame)
        unknown = {view: each for view, each in self._outlines.items() if view not in self._cameras}
        cameras = self._cameras | fitted_cameras(wireframe, unknown)

        def outline(view: str, turn: int) -> Outline:
            return wireframe.outline(cameras[view]._replace(turn=cameras[view].turn + turn))

        def turned_score(turn: int) -> float:
            """Or a bound on it, as soon as that is too low: each `top` takes a new outline."""
            views = dict.fromkeys(self._outlines, 1.0)
            for view, reference in self._outlines.items():
                if _overall(views) >= THRESHOLD:
                    views[view] = _view_score(outline(view, turn), reference)
            return _overall(views)

        shape = self.compare({view: outline(view, 0) for view in cameras})
        share = wireframe.plan_area() / self._area if 0 < self._area < float("inf") else 1.0
        score, hint = round(shape.score * min(share / FULL_SIZE, 1), 3), shape.hint
        if not shape.alike:
            scores = {turn: turned_score(turn) for turn in TURNS}
            best = max(scores, key=scores.__getitem__)
            if scores[best] >= max(THRESHOLD, shape.score + CLEAR_GAIN):
                hint = turn_hint(best)
        elif score < THRESHOLD:
            hint = size_hint(share)
        return shape.model_copy(update={"score": score, "alike": score >= THRESHOLD, "hint": hint})

    def likeness_of_pictures(self, pictures: Pictures) -> Likeness | None:
        """The same measure for a house that is known by pictures from the references' cameras."""
        outlines = Outlines(pictures)._outlines
        return self.compare(outlines) if outlines.keys() & self._outlines.keys() else None

    def compare(self, outlines: Mapping[str, Outline]) -> Likeness:
        """By shape alone."""
        views = {
            view: _view_score(outlines[view], reference)
            for view, reference in self._outlines.items()
            if view in outlines
        }
        worst, score = min(views, key=views.__getitem__), _overall(views)
        alike = score >= THRESHOLD
        hint = "" if alike else view_hint(worst, outlines[worst], self._outlines[worst])
        return Likeness(score=score, threshold=THRESHOLD, alike=alike, views=views, hint=hint)

    def _read(self, view: str, picture: bytes | Path) -> None:
        house, camera = read_silhouette(picture)
        if max(house.any(axis=0).sum(), house.any(axis=1).sum()) < SMALLEST:
            raise HousewrightError(f"the house in it is under {SMALLEST} pixels across")
        if not (outline := outline_of_pixels(house)).width:
            raise HousewrightError("it shows no house")
        self._outlines[view] = outline
        if camera:
            self._cameras[view] = camera


def _overall(views: Mapping[str, float]) -> float:
    """The worst view counts half, as a wrong roof or a missing wing may show from one side only."""
    return round((fmean(views.values()) + min(views.values())) / 2, 3)


def _view_score(house: Outline, reference: Outline) -> float:
    """Overlap sees proportions and wings. Roofs differ too little in area, so slopes count too."""
    massing = np.interp(house.overlap(reference), OVERLAPS, (0, 1))
    return round(float(massing * np.interp(house.roof_error(reference), ROOF_ERRORS, (1, 0))), 3)


# For each field of a camera: the least, the most, and the first step of the search.
Ranges = Mapping[str, tuple[float, float, float]]
CORNER: Ranges = {"tilt": (8, 40, 8), "turn": (25, 65, 8), "closeness": (0, 1, 0.25)}
# A distant camera may not tilt, as that cannot be told from taller walls.
SIDE: Ranges = {"tilt": (0, 24, 8), "closeness": (0.4, 1, 0.2)}
SIDE_START = Camera(0, 8, 0.6)
ROOF_WEIGHT = 0.01  # of overlap, for a degree of the roofline
EXACT = 0.95  # a fit that ends the search for the elevations' camera
PLAN, PLAN_FIT = Camera(0, 90), 0.9  # `top` is taken at its word if it then fits so well
REFINEMENTS = (1, 0.4)  # of the first step


def fitted_cameras(frame: Wireframe, references: Mapping[str, Outline]) -> dict[str, Camera]:
    """The elevations share a camera, which is orthographic or a perspective."""

    def fit(cameras: Mapping[str, Camera]) -> float:
        return fmean(_fit(frame.outline(cameras[view]), references[view]) for view in cameras)

    sides = [view for view in references if view != "top"]
    # Opposite views say much the same about the camera, so one of each pair is enough.
    probes = list({CAMERAS[view].turn % 180: view for view in sides}.values())

    def around(camera: Camera, views: list[str]) -> dict[str, Camera]:
        return {view: camera._replace(turn=CAMERAS[view].turn) for view in views}

    cameras: dict[str, Camera] = {}
    if sides and fit(cameras := around(Camera(0), sides)) < EXACT:
        close = _climb(lambda camera: fit(around(camera, probes)), SIDE_START, SIDE)
        cameras = max(cameras, around(close, sides), key=fit)
    if "top" in references:
        cameras["top"] = _climb(lambda camera: fit({"top": camera}), CAMERAS["top"], CORNER)
        if fit({"top": PLAN}) > max(PLAN_FIT, fit({"top": cameras["top"]})):
            cameras["top"] = PLAN
    return cameras


def _fit(house: Outline, reference: Outline) -> float:
    """Unlike the score, it still has a slope to climb when the camera is far off."""
    return house.overlap(reference) - ROOF_WEIGHT * house.roof_error(reference)


def _climb(fit: Callable[[Camera], float], best: Camera, ranges: Ranges) -> Camera:
    """Steps along one field after another while the fit improves."""
    fit = cache(fit)
    for share in REFINEMENTS:
        for field, (least, most, step) in ranges.items():
            for change in (share * step, -share * step):
                while True:
                    value = round(min(max(getattr(best, field) + change, least), most), 6)
                    if fit(trial := best._replace(**{field: value})) <= fit(best):
                        break
                    best = trial
    return best


HEIGHT_ERROR, ROOF_ERROR = 0.1, 5.0  # worth a word: a share of the height, and degrees
STRETCH = 7  # of a roofline's slopes
ROWS, COLUMNS = ("lower", "upper"), ("left", "middle", "right")
TURNS = {
    90: "a quarter turn clockwise, seen from above",
    180: "a half turn",
    270: "a quarter turn anticlockwise, seen from above",
}


def turn_hint(turn: int) -> str:
    return f"The house faces the wrong way: give it {TURNS[turn]}. The front view looks along +Y."


def size_hint(share: float) -> str:
    return f"The house covers only {share:.0%} of the task's footprint. Build it at full size."


def view_hint(view: str, house: Outline, reference: Outline) -> str:
    seen = "In the top view" if view == "top" else f"From the {view}"
    if not house.width:
        return f"{seen}, the members enclose no house."
    # A corner view mixes height with depth, and slopes with the plan.
    faults = [] if view == "top" else [*_height(house, reference), *_roof(house, reference)]
    return f"{seen}, {', and '.join(faults) or _place(house, reference)}."


def _height(house: Outline, reference: Outline) -> Iterator[str]:
    error = (house.height / house.width) / (reference.height / reference.width) - 1
    if abs(error) >= HEIGHT_ERROR:
        way = "high" if error > 0 else "low"
        yield f"the house is about {_fives(100 * error)}% too {way} for its width"


def _roof(house: Outline, reference: Outline) -> Iterator[str]:
    if house.roof_error(reference) < ROOF_ERROR:
        return
    # The stretch that differs most, so that a step a little out of place is not taken for a slope.
    stretches = sliding_window_view(house.roofline - reference.roofline, STRETCH)
    at = int(np.abs(stretches).min(axis=1).argmax()) + STRETCH // 2
    place = COLUMNS[at * len(COLUMNS) // len(house.roofline)]
    built, wanted = _slope(house.roofline[at]), _slope(reference.roofline[at])
    if built != wanted:
        yield f"at the {place} the roofline {built} where the reference's {wanted}"


def _slope(degrees: float) -> str:
    way = "rises" if degrees > 0 else "falls"
    return f"{way} about {_fives(degrees)}° to the right" if _fives(degrees) else "is level"


def _fives(value: float) -> int:
    return 5 * round(abs(value) / 5)


def _place(house: Outline, reference: Outline) -> str:
    either = house.mask | reference.mask
    excess = (house.mask.astype(int) - reference.mask)[either.any(axis=1)][:, either.any(axis=0)]
    parts = {
        f"{row} {column}": int(part.sum())
        for row, band in zip(ROWS, np.array_split(excess, len(ROWS)), strict=True)
        for column, part in zip(COLUMNS, np.array_split(band, len(COLUMNS), axis=1), strict=True)
    }
    place = max(parts, key=lambda place: abs(parts[place]))
    way = "stands out beyond" if parts[place] > 0 else "falls short of"
    return f"the house {way} the reference at the {place}"
