"""How like a task's views a frame is. docs/likeness.md has the method and the measurements."""

from collections.abc import Mapping
from pathlib import Path
from statistics import fmean

import numpy as np

from ..base.errors import HousewrightError
from ..validation.frame.frame import Frame
from ..validation.frame.likeness_report import Likeness
from .camera import CAMERAS, Camera
from .hints import TURNS, size_hint, turn_hint, view_hint
from .matching import fitted_cameras
from .outline import Outline, outline_of_pixels
from .silhouette import read_silhouette
from .wireframe import Wireframe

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


class References:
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
        outlines = References(pictures)._outlines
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
