import io

import numpy as np
import pytest
from housewright.builder.cladding import clad
from housewright.builder.house import Block, House, Opening
from housewright.drawing.clad import draw_clad
from housewright.drawing.silhouette import read_silhouette
from housewright.tracks.frame.prompt import scale_of
from PIL import Image

OPENINGS = Opening(2.5, 1.2, 0.9), Opening(1.0, 1.0, 0.6, "left")
HOUSE = House((Block((-4.8, 4.8), (-3, 3), floor=1.0, openings=OPENINGS),), openings=None)
VIEWS = draw_clad(clad(HOUSE).panels)


@pytest.mark.parametrize(
    ("view", "run", "sill"), [("front", (1.9, 3.1), 1.9), ("left", (-1.5, -0.5), 1.6)]
)
def test_a_window_can_be_measured_at_the_scale_that_the_prompt_states(view, run, sill):
    pixels = np.asarray(Image.open(io.BytesIO(VIEWS[view])).convert("RGB")).astype(int)[::-1]
    rows, columns = np.nonzero(pixels[..., 2] > pixels[..., 0] + 40)
    ground, scale = np.flatnonzero(read_silhouette(VIEWS[view]).house.any(1))[0], scale_of(VIEWS)
    across = (np.array([columns.min(), columns.max()]) - pixels.shape[1] / 2) / scale
    assert across == pytest.approx(run, abs=0.05)
    assert (rows.min() - ground) / scale == pytest.approx(sill, abs=0.05)


def test_the_grid_is_no_part_of_the_outline():
    width = read_silhouette(VIEWS["front"]).house.any(axis=0).sum() / scale_of(VIEWS)
    assert width == pytest.approx(9.6, abs=0.5)
