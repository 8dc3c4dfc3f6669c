"""The five reference views of a frame."""

import io

import numpy as np
from PIL import Image

from ..validation.frame.frame import Frame
from ..validation.frame.geometry.arrays import dot, unit
from ..validation.frame.geometry.boxes import FACES
from .raster import nearest_quads

VERSION = 1  # raise it when the pictures change, so that cached ones are drawn again
SIZE, OVERSAMPLING, MARGIN = 512, 2, 0.05
# From the house towards the camera. As in DreamHouse's pack, `top` is a front-right perspective.
CAMERAS = {
    "front": (0, -1, 0),
    "back": (0, 1, 0),
    "left": (-1, 0, 0),
    "right": (1, 0, 0),
    "top": (0.8, -1, 0.55),
}
CAMERA_DISTANCE = 2.0  # diagonals of the house
TIMBER, BACKGROUND = np.array((214, 166, 104)), np.array((255, 255, 255))
LIGHT = unit(np.array((-0.35, 0.6, 0.72)))  # right, up and towards the camera
HAZE, OUTLINE = 0.55, 0.6  # how far distant timber fades, and how dark edges are


def draw_view(frame: Frame, view: str) -> bytes:
    """A PNG. The four elevations share one scale."""
    toward = unit(np.array(CAMERAS[view], float))
    right = unit(np.cross((0, 0, 1.0), toward))
    camera = np.stack([right, np.cross(toward, right), toward], axis=1)
    corners = frame.boxes.corners()
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    quads = ((corners - (low + high) / 2) @ camera)[:, FACES].reshape(-1, 4, 3)
    normals = (frame.boxes.axes @ camera).repeat(2, axis=1).reshape(-1, 3) * np.tile(
        (-1, 1), 3 * len(frame)
    )[:, None]
    farness = (quads[:, :, 2].max() - quads[:, :, 2].mean(axis=1)) / np.ptp(quads[:, :, 2])

    extent, facing = (high - low).max(), normals[:, 2] > 1e-6
    if view == "top":
        distance = CAMERA_DISTANCE * np.linalg.norm(high - low)
        facing = dot(normals, (0, 0, distance) - quads[:, 0]) > 0
        nearness = distance / (distance - quads[:, :, 2:])
        quads = np.concatenate([quads[:, :, :2] * nearness, nearness], axis=2)
        low, high = quads.min(axis=(0, 1)), quads.max(axis=(0, 1))
        quads, extent = quads - (low + high) / 2, (high - low)[:2].max()

    size = SIZE * OVERSAMPLING
    scale = size * (1 - 2 * MARGIN) / extent
    shown = nearest_quads(quads[facing] * (scale, -scale, -1) + (size / 2, size / 2, 0), size)
    lit = TIMBER * (0.55 + 0.5 * np.clip(normals @ LIGHT, 0, 1))[:, None]
    colours = lit + (BACKGROUND - lit) * HAZE * farness[:, None]
    palette = np.r_[
        colours[facing], [BACKGROUND], colours[facing] * OUTLINE, [BACKGROUND * OUTLINE]
    ]
    edge = (shown != np.roll(shown, 1, axis=0)) | (shown != np.roll(shown, 1, axis=1))
    count = facing.sum() + 1
    pixels = palette.astype(np.uint8)[shown % count + edge * count]
    png = io.BytesIO()
    Image.fromarray(pixels).reduce(OVERSAMPLING).save(png, "PNG")
    return png.getvalue()
