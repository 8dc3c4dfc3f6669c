"""Finds the house in a picture, and an elevation's scale from where the house meets the ground."""

import io
import math
import warnings
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps
from PIL.PngImagePlugin import PngImageFile

from ..base.errors import HousewrightError
from ..validation.frame.geometry.arrays import Indices, Mask
from .camera import NOTE_KEY, SCALE_KEY, Camera

LARGEST = 5000**2  # pixels in a file
WORKING_SIZE = 1400  # pixels a side; a larger picture is shrunk
CONTRAST = 12  # of 255, against a background without noise
OPAQUE = 32  # of 255
BASE_SHARE = 0.05  # of the house's height


class Silhouette(NamedTuple):
    house: Mask  # bottom row first
    camera: Camera | None  # known for our own pictures


class Scale(NamedTuple):
    per_metre: int  # pixels
    origin: tuple[float, float]  # from the lower left, in 0 to 1
    longer_side: float  # m


def noted_scale(source: bytes | Path) -> Scale | None:
    """An elevation of ours says what its scale is."""
    file = io.BytesIO(source) if isinstance(source, bytes) else source
    with suppress(OSError, SyntaxError, ValueError, ArithmeticError), PngImageFile(file) as png:
        per_metre, column, row = map(int, png.info.get(SCALE_KEY, "").split())
        origin = column / png.width, 1 - row / png.height
        return Scale(per_metre, origin, max(png.size) / per_metre)
    return None


def read_silhouette(source: bytes | Path) -> Silhouette:
    """What differs from a transparent or plain background."""
    picture = _opened(source)
    pixels = np.asarray(picture.reduce(math.ceil(max(picture.size) / WORKING_SIZE)))
    clear = pixels[:, :, 3] < OPAQUE
    if SCALE_KEY in picture.info:  # a clad house, on a grey grid
        house = np.ptp(pixels[:, :, :3], axis=2) > 0
    else:
        house = _opaque_part(clear) if clear.mean() > 0.01 else _coloured_part(pixels[:, :, :3])
    house = _without_specks(house)
    if not house.any():
        raise HousewrightError("it is blank")
    # A ground or a gradient spans the picture. So does a closely cropped house, up to the top.
    if (house[:, 0] & house[:, -1]).mean() > 0.1 and not house[:2].any():
        raise HousewrightError("its background is neither plain nor transparent")
    return Silhouette(house[::-1], Camera.from_note(picture.info.get(NOTE_KEY)))


def true_scale(file: Path, base_width: float) -> tuple[float, tuple[float, float]] | None:
    """The picture's longer side in metres, and the base's middle from its lower left, in 0 to 1."""
    if noted := noted_scale(file):
        return noted.longer_side, noted.origin
    try:
        house = read_silhouette(file).house
    except HousewrightError:
        return None
    rows, columns = np.nonzero(house)
    base = columns[rows <= rows.min() + BASE_SHARE * np.ptp(rows)]
    height, width = house.shape
    anchor = (base.min() + base.max() + 1) / 2 / width, rows.min() / height
    return base_width * max(height, width) / (np.ptp(base) + 1), anchor


def _opened(source: bytes | Path) -> Image.Image:
    too_large = HousewrightError(f"it has over {LARGEST // 10**6} million pixels")
    file = io.BytesIO(source) if isinstance(source, bytes) else source
    try:
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(file, formats=("PNG", "JPEG", "WEBP")) as stored,
        ):
            if stored.width * stored.height > LARGEST:
                raise too_large
            return _eight_bit(ImageOps.exif_transpose(stored))
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError):  # Pillow's three words for a damaged file
        raise HousewrightError("it cannot be read as a picture") from None


def _eight_bit(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # 16-bit grey, which Pillow would clip
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    return picture.convert("RGBA")


def _opaque_part(clear: Mask) -> Mask:
    """DreamHouse's published views are transparent inside an opaque border, which is no house."""
    rows, columns = np.flatnonzero(clear.any(axis=1)), np.flatnonzero(clear.any(axis=0))
    window = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    inside = clear[window]
    if np.concatenate([inside[0], inside[-1], inside[:, 0], inside[:, -1]]).mean() < 0.98:
        return ~clear
    house = np.zeros_like(clear)
    house[window] = ~inside
    return house


def _coloured_part(colours: Indices) -> Mask:
    """The upper corners show the background, however closely a roof is cropped."""
    reach = max(colours.shape[1] // 16, 1)
    sky = np.concatenate([colours[:2, :reach], colours[:2, -reach:]], axis=1).reshape(-1, 3)
    background = np.median(sky, axis=0).astype(np.int16)
    noise = np.percentile(np.abs(sky - background).max(axis=1), 90)
    stands_out = np.abs(np.arange(256) - background[:, None]) > max(CONTRAST, 2.5 * noise)
    red, green, blue = (stands_out[n].take(colours[:, :, n]) for n in range(3))
    return red | green | blue


def _without_specks(mask: Mask) -> Mask:
    """The pixels with two neighbours or more, which those of the thinnest line have."""
    padded = np.pad(mask, 1).astype(np.uint8)
    columns = padded[:-2] + padded[1:-1] + padded[2:]
    return mask & (columns[:, :-2] + columns[:, 1:-1] + columns[:, 2:] > 2)
