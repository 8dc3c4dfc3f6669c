"""Where the 3D viewports look."""

import math
from typing import Any

import numpy as np
from mathutils import Euler

from ..validation.frame.geometry.boxes import Boxes
from .undo import viewports
from .units import unit

CORNER = Euler((math.radians(68), 0, math.radians(30)))  # from the front right, a little above
DISTANCE = 1.5  # of the house's diagonal, at which a 50 mm lens shows it whole
NEAREST = 1.2  # likewise, and still outside its walls


def show_house(house: Boxes) -> None:
    centre, diagonal = _extent(house)
    for view in _views():
        if view.view_perspective == "CAMERA":
            view.view_perspective = "PERSP"
        view.view_location, view.view_distance = centre, DISTANCE * diagonal
        if not view.is_orthographic_side_view:
            view.view_rotation = CORNER.to_quaternion()


def show_part(part: Boxes, house: Boxes) -> None:
    centre, diagonal = _extent(part)
    for view in _views():
        view.view_location = centre
        view.view_distance = max(DISTANCE * diagonal, NEAREST * _extent(house)[1])


def _views() -> list[Any]:
    return [space.region_3d for space in viewports()]


def _extent(boxes: Boxes) -> tuple[list[float], float]:
    low, high = (boxes.centres - boxes.reach).min(axis=0), (boxes.centres + boxes.reach).max(axis=0)
    return ((low + high) / 2 / unit()).tolist(), float(np.linalg.norm(high - low)) / unit()
