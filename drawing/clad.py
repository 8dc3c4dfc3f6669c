"""The five views of a clad house, on a grid that gives their scale.

All that is no part of the house is pure grey, by which `silhouette.py` tells the two apart.
"""

import io
import math
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import get_args

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from ..validation.frame.geometry.arrays import Floats, Indices, unit
from ..validation.frame.likeness.envelope import Material, Panel
from .camera import CAMERAS, NOTE_KEY, SCALE_KEY, Camera
from .raster import nearest_quads

WIDTH, BORDER = 1024, 36  # pixels. An elevation is as high as its house needs
SCALES = (80, 64, 56, 48, 40, 36, 32, 28, 24, 20, 16, 12, 8, 4, 2, 1)  # pixels to the metre
PLAN_TOP = 500  # the row of `top` at which the perspective ends and the plan begins
PLAN = Camera(0, 90)
LIGHT = unit(np.array((-0.3, -0.7, 0.65)))
COLOURS: dict[Material, tuple[int, int, int]] = {
    "wall": (226, 200, 152),
    "base": (150, 132, 120),
    "band": (255, 250, 232),
    "roof": (168, 84, 66),
    "fascia": (120, 70, 52),
    "window": (84, 146, 204),
    "door": (52, 110, 84),
    "deck": (176, 130, 84),
    "post": (244, 232, 204),
}
MATERIALS = get_args(Material)
# A picture has a palette: greys, and then for each material a ramp from its outline to full light.
GREYS, SHADES, DARKEST = 32, 24, 0.3
DEPTH_CUE, GRID_SHADES = 7, 2  # steps of a ramp
PAPER, GRID_GREY, INK = 255, 222, 60


def draw_clad(panels: Sequence[Panel], views: Iterable[str] = tuple(CAMERAS)) -> dict[str, bytes]:
    house = _House(panels)
    return {view: _top(house) if view == "top" else _elevation(house, view) for view in views}


class _House:
    def __init__(self, panels: Sequence[Panel]) -> None:
        self.quads = np.array([panel.corners for panel in panels])
        self.material = np.array([MATERIALS.index(panel.material) for panel in panels])
        quads = self.quads
        self.normals = unit(np.cross(quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1]))
        leading = np.take_along_axis(self.normals, np.abs(self.normals).argmax(1)[:, None], 1)
        normals = self.normals * np.sign(leading)
        planes = np.c_[self.material, normals, (normals * quads[:, 0]).sum(axis=1)].round(2) + 0.0
        # Panels of one material in one plane have no line between them.
        self.surface = np.unique(planes, axis=0, return_inverse=True)[1].ravel()
        self.reach = np.abs(quads).max(axis=(0, 1))

    def painted(self, seen: Floats, camera: Camera, size: tuple[int, int]) -> Indices:
        """Palette entries for quads given in pixels, with 0 where there is no house."""
        toward = camera.axes[:, 2]
        normals = self.normals * np.sign(self.normals @ toward)[:, None]
        if camera.closeness or camera.tilt:
            shade = 9 + 14 * (normals @ LIGHT * 0.75 + 0.4).clip(0, 1)
        else:  # the farther, the darker
            depth = seen[:, :, 2].min(axis=1)
            shade = SHADES - 1 - DEPTH_CUE * (depth - depth.min()) / max(np.ptp(depth), 1)
        ramp = GREYS + SHADES * self.material
        low = np.floor(seen[:, :, :2].min(axis=(0, 1))).clip(1, None).astype(int) - 1
        high = np.minimum(np.ceil(seen[:, :, :2].max(axis=(0, 1))).astype(int) + 2, size)
        shown = nearest_quads(seen - (*low, 0), *(high - low))
        entries = np.append(ramp + shade.round(), 0).astype(np.uint8).take(shown)
        surface = np.append(self.surface, -1).astype(np.int16).take(shown)
        edge = np.zeros(shown.shape, bool)
        edge[1:] = surface[1:] != surface[:-1]
        edge[:, 1:] |= surface[:, 1:] != surface[:, :-1]
        entries[edge] = GREYS + SHADES * MATERIALS.index("fascia")
        picture = np.zeros(size[::-1], np.uint8)
        picture[low[1] : high[1], low[0] : high[0]] = entries
        return picture


def _elevation(house: _House, view: str) -> bytes:
    most = min((WIDTH / 2 - BORDER) / house.reach[:2].max(), (WIDTH - 4 * BORDER) / house.reach[2])
    scale, camera = _scale(most), CAMERAS[view]
    ground = math.ceil(house.reach[2]) * scale + BORDER
    seen = house.quads @ camera.axes * (scale, -scale, -1) + (WIDTH / 2, ground, 0)
    picture = house.painted(seen, camera, (WIDTH, ground + BORDER))
    for lines in (np.s_[:, WIDTH // 2 % scale :: scale], np.s_[ground % scale : ground : scale]):
        its = picture[lines]
        its[(its >= GREYS) & ((its - GREYS) % SHADES >= GRID_SHADES)] -= GRID_SHADES
    right = camera.axes[:2, 0]
    names = "xy"[int(np.abs(right).argmax())], "z"
    paper = _paper(
        f"{view.capitalize()} elevation",
        ground + BORDER,
        ground,
        ground,
        scale,
        names,
        int(right.sum()),
    )
    return _png(np.where(picture > 0, picture, paper), view, f"{scale} {WIDTH // 2} {ground}")


def _top(house: _House) -> bytes:
    """A perspective, above a plan of the roofs in which recesses can be measured."""
    camera, middle = CAMERAS["top"], house.reach * (0, 0, 0.5)
    seen = (house.quads - middle) @ camera.axes / np.linalg.norm(house.reach * (2, 2, 1))
    seen = seen / (1 - camera.closeness * seen[:, :, 2:])
    low, high = seen.min(axis=(0, 1)), seen.max(axis=(0, 1))
    zoom = ((WIDTH - BORDER, PLAN_TOP - BORDER / 2) / (high - low)[:2]).min()
    seen = (seen - (low + high) / 2) * (zoom, -zoom, -1) + (WIDTH / 2, PLAN_TOP / 2, 0)
    perspective = house.painted(seen, camera, (WIDTH, PLAN_TOP))
    height = WIDTH - PLAN_TOP
    bottom = height - 24
    scale = _scale(min((WIDTH / 2 - BORDER) / house.reach[0], (bottom / 2 - 4) / house.reach[1]))
    seen = house.quads @ PLAN.axes * (scale, -scale, -1) + (WIDTH / 2, bottom // 2, 0)
    plan = house.painted(seen, PLAN, (WIDTH, height))
    paper = _paper("Plan", height, bottom // 2, bottom, scale, ("x", "y"), 1)
    greys = (_palette()[:, 1] * 1.2 + 100).clip(0, 240).astype(np.uint8) // (256 // GREYS)
    greys[GREYS::SHADES] = INK // (256 // GREYS)
    picture = np.r_[
        np.where(perspective > 0, perspective, GREYS - 1), np.where(plan > 0, greys[plan], paper)
    ]
    return _png(picture.astype(np.uint8), "top", "")


def _scale(most: float) -> int:
    return next((scale for scale in SCALES if scale <= most), SCALES[-1])


@lru_cache(maxsize=64)
def _paper(
    title: str, height: int, zero: int, bottom: int, scale: int, names: tuple[str, str], way: int
) -> Indices:
    """A 1 m grid down to the row `bottom`, with the origin in the middle of the row `zero`."""
    picture = Image.new("L", (WIDTH, height), PAPER)
    pen, font, every = ImageDraw.Draw(picture), _font(), math.ceil(28 / scale)
    for n in range(-(WIDTH // 2 // scale), WIDTH // 2 // scale + 1):
        if BORDER / 2 < (x := WIDTH // 2 + n * scale) < WIDTH - 10:
            pen.line((x, 0, x, bottom), GRID_GREY)
            if not n % every:
                pen.text((x, bottom + 5), str(n * way), INK, font, anchor="mt")
    for n in range(-((bottom - zero) // scale), zero // scale + 1):
        pen.line((BORDER / 2, y := zero - n * scale, WIDTH, y), INK if y == bottom else GRID_GREY)
        if not n % every and y > 30:
            pen.text((2, y), str(n), INK, font, anchor="lm")
    caption = f"{title}: {names[0]} across, {names[1]} up, in metres"
    pen.rectangle((0, 0, pen.textlength(caption, font) + 8, 20), PAPER)
    pen.text((2, 3), caption, INK, font)
    return np.asarray(picture) // (256 // GREYS)


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(14)


@cache
def _palette() -> Indices:
    greys = np.linspace(0, 255, GREYS)[:, None].repeat(3, axis=1)
    ramps = np.array(list(COLOURS.values()))[:, None] * np.linspace(DARKEST, 1, SHADES)[:, None]
    return np.r_[greys, ramps.reshape(-1, 3)].round().astype(np.uint8)


def _png(entries: Indices, view: str, scale: str) -> bytes:
    picture, png, notes = Image.fromarray(entries), io.BytesIO(), PngInfo()
    picture.putpalette(_palette().tobytes())
    notes.add_text(NOTE_KEY, CAMERAS[view].note)
    notes.add_text(SCALE_KEY, scale)
    picture.save(png, "PNG", compress_level=4, pnginfo=notes)
    return png.getvalue()
