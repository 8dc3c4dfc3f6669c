import io

import numpy as np
import pytest
from frames import box, frame
from housewright.drawing.raster import nearest_quads
from housewright.drawing.views import draw_view
from PIL import Image

# A low slab with a tower on its +X, +Y corner.
TOWER = frame(box("Slab", (0, 10), (0, 5), (0, 1)), box("Tower", (9, 10), (4, 5), (1, 4)))


def timber(view):
    return np.asarray(Image.open(io.BytesIO(draw_view(TOWER, view))))[:, :, 2] < 220


@pytest.mark.parametrize(
    ("view", "metres", "tower_on_the_right"),
    [("front", 10, True), ("back", 10, False), ("right", 5, True), ("left", 5, False)],
)
def test_elevations_share_a_scale_and_face_the_right_way(view, metres, tower_on_the_right):
    rows, columns = np.nonzero(timber(view))
    pixels_a_metre = 512 * 0.9 / 10
    assert (np.ptp(columns), np.ptp(rows)) == pytest.approx(
        (metres * pixels_a_metre, 4 * pixels_a_metre), abs=2
    )
    assert (columns[rows == rows.min() + 5].mean() > 256) == tower_on_the_right


def test_the_perspective_fits_the_picture():
    rows, columns = np.nonzero(timber("top"))
    assert 20 < columns.min() < 30 and 480 < columns.max() < 492 and rows.min() > 20


def test_crossing_quads_are_sorted_pixel_by_pixel():
    square = np.array([(0, 0), (8, 0), (8, 8), (0, 8)])
    quads = np.array([np.c_[square, square[:, 0]], np.c_[square, 8 - square[:, 0]]], float)
    assert nearest_quads(quads, 10)[3].tolist() == [0, 0, 0, 0, 1, 1, 1, 1, -1, -1]
