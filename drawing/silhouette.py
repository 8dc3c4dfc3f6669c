"""Finds the scale of an elevation from the width of the house where it meets the ground."""

from pathlib import Path

import numpy as np
from PIL import Image

BASE_SHARE = 0.05  # of the house's height
CONTRAST = 24  # of 255, against the corner pixel


def true_scale(file: Path, base_width: float) -> tuple[float, tuple[float, float]] | None:
    """The picture's longer side in metres, and the base's middle from its lower left, in 0 to 1."""
    try:
        with Image.open(file) as picture:
            pixels = np.asarray(picture.convert("RGBA"), int)[::-1]
    except OSError:
        return None
    pixels[pixels[:, :, 3] == 0] = 0
    rows, columns = np.nonzero(np.abs(pixels - pixels[-1, 0]).max(axis=2) > CONTRAST)
    if not len(rows):
        return None
    base = columns[rows <= rows.min() + BASE_SHARE * np.ptp(rows)]
    height, width = pixels.shape[:2]
    anchor = (base.min() + base.max() + 1) / 2 / width, rows.min() / height
    return base_width * max(height, width) / (np.ptp(base) + 1), anchor
