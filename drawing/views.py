"""The five views of a frame."""

import io
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngImageFile, PngInfo

from ..validation.frame.frame import Frame
from ..validation.frame.geometry.arrays import Floats, Indices, Mask, dot, unit
from ..validation.frame.geometry.boxes import FACES, Boxes
from .camera import CAMERAS, NOTE_KEY, SCALE_KEY, Camera, centred
from .raster import nearest_quads

VERSION = 4  # raise it when the pictures change, so that cached ones are drawn again
SIZE, OVERSAMPLING, MARGIN = 512, 2, 0.05
MOST_PIXELS = 4e7  # filled for one view, far more than a house's; a denser heap is drawn coarser
LIGHT = unit(np.array((-0.55, 0.72, 0.42)))  # right, up and towards the camera
# A picture is drawn in one channel, the tone, from 0 for the darkest edge to 255 for the paper.
PAPER = 255
# In shade and in full light. Roof, walls and floors differ, or they would merge in a perspective.
SLOPED, UPRIGHT, LEVEL = (15, 135), (105, 215), (175, 225)
SLOPES = np.sin(np.radians((4, 86)))  # between which a member is sloped
HAZE = 0.3  # how far the most distant timber fades towards the paper
TIMBER = {0: (58, 36, 18), 100: (168, 120, 70), 185: (232, 196, 142), PAPER: (255, 255, 255)}
RED = {0: (190, 0, 0), 120: (235, 15, 15), PAPER: (255, 40, 40)}
SHOW_THROUGH = 170  # of 255: how red a failing member makes what hides it, and its halo


def draw_view(frame: Frame, view: str, failing: Collection[str] = ()) -> bytes:
    return draw_views(frame, failing, [view])[view]


def draw_views(
    frame: Frame, failing: Collection[str] = (), views: Iterable[str] = tuple(CAMERAS)
) -> dict[str, bytes]:
    """A PNG a view, with the members named in `failing` red. The elevations share one scale."""
    drawn = pictures(frame, failing, views)
    return {view: _png(picture, CAMERAS[view]) for view, picture in drawn.items()}


def draw_from(frame: Frame, camera: Camera, failing: Collection[str] = ()) -> bytes:
    names = set(failing)
    red = np.array([name in names for name in frame.names])
    return _png(_picture(*centred(frame.boxes), red, camera), camera)


def is_ours(path: Path) -> bool:
    with suppress(OSError, SyntaxError, ValueError), PngImageFile(path) as png:
        return NOTE_KEY in png.info and SCALE_KEY not in png.info  # and no task's view
    return False


def pictures(
    frame: Frame, failing: Collection[str], views: Iterable[str]
) -> dict[str, Image.Image]:
    """The same, not yet encoded."""
    if not len(frame):
        return {view: Image.new("L", (SIZE, SIZE), PAPER) for view in views}
    names = set(failing)
    red = np.array([name in names for name in frame.names])
    boxes, sides = centred(frame.boxes)
    return {view: _picture(boxes, sides, red, CAMERAS[view]) for view in views}


def _picture(boxes: Boxes, sides: Floats, red: Mask, camera: Camera) -> Image.Image:
    quads, members, tones = _faces(boxes, camera)
    if camera.closeness:
        whole = (np.abs(boxes.centres) + boxes.reach <= sides / 2 + 1e-6).all(axis=1)
        points = quads[whole[members]].reshape(-1, 3)
        quads = quads - (points.min(axis=0) + points.max(axis=0)) / 2
        quads *= (1 - 2 * MARGIN) / np.ptp(points[:, :2], axis=0).max()
    else:
        quads *= (1 - 2 * MARGIN) / sides.max()
    size = _affordable_size(quads)
    quads = quads * (size, -size, -1) + (size / 2, size / 2, 0)
    shown = nearest_quads(quads, size, size)
    picture = _shrunk(_outlined(shown, tones))
    timber = _coloured(picture, TIMBER)
    if not red.any():
        return timber
    anywhere = _shrunk(
        (nearest_quads(quads[red[members]], size, size) >= 0) * np.uint8(SHOW_THROUGH)
    )
    in_front = _shrunk((np.append(red[members], False) * np.uint8(255)).take(shown))
    paint, result = _coloured(picture, RED).convert("RGB"), timber.convert("RGB")
    result.paste(paint, mask=_with_halo(anywhere))
    result.paste(paint, mask=in_front)
    return result


def _faces(boxes: Boxes, camera: Camera) -> tuple[Floats, Indices, Floats]:
    """The faces turned to the camera, as right, up and nearness; their members; their tones."""
    seen = Boxes(boxes.centres @ camera.axes, boxes.axes @ camera.axes, boxes.half)
    eye = (0, 0, 1) - camera.closeness * seen.centres  # the way to it, in its distances
    along = dot(seen.axes, eye[:, None])
    members, axes = np.nonzero(np.abs(along) > camera.closeness * seen.half + 1e-9)
    outward = along[members, axes] > 0
    quads = seen.corners()[members[:, None], FACES[2 * axes + outward]]
    normals = seen.axes[members, axes] * np.where(outward, 1, -1)[:, None]
    depth = quads[:, :, 2].mean(axis=1)
    rise = np.abs(boxes.axes[members, boxes.half.argmax(axis=1)[members], 2])
    shade, lit = np.array([LEVEL, SLOPED, UPRIGHT])[np.digitize(rise, SLOPES)].T
    tones = shade + (lit - shade) * (normals @ LIGHT).clip(0, 1)
    tones += (PAPER - tones) * HAZE * (depth.max() - depth) / max(np.ptp(depth), 1e-3)
    return quads / (1 - camera.closeness * quads[:, :, 2:]), members, tones


def _affordable_size(quads: Floats) -> int:
    """The side of the canvas, for quads that are given in its sides."""
    a, b = quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1]
    area = np.abs(a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]).sum() / 2
    return int(min(SIZE * OVERSAMPLING, np.sqrt(MOST_PIXELS / max(area, 1))))


def _outlined(shown: Indices, tones: Floats) -> Indices:
    """Each pixel's tone. Where two faces meet, the darker takes the line, so lit edges stay."""
    plain = np.append(tones, PAPER).astype(np.uint8).take(shown)
    edge = np.zeros(shown.shape, bool)
    for one, other in ((np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1])):
        meet, darker = shown[one] != shown[other], plain[one] < plain[other]
        edge[one] |= meet & darker
        edge[other] |= meet & ~darker
    return plain - plain // 3 * edge


def _shrunk(channel: Indices) -> Image.Image:
    picture = Image.fromarray(channel.astype(np.uint8, copy=False))
    if picture.width == SIZE * OVERSAMPLING:
        return picture.reduce(OVERSAMPLING)
    return picture.resize((SIZE, SIZE), Image.Resampling.BILINEAR)


def _with_halo(mask: Image.Image) -> Image.Image:
    """A pixel wider all round, as by Pillow's `MaxFilter(3)` in a twentieth of its time."""
    padded = np.pad(np.asarray(mask), 1)
    rows = np.maximum(np.maximum(padded[:-2], padded[1:-1]), padded[2:])
    return Image.fromarray(np.maximum(np.maximum(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:]))


def _coloured(tones: Image.Image, ramp: dict[int, tuple[int, int, int]]) -> Image.Image:
    channels = [
        np.interp(range(256), list(ramp), each) for each in zip(*ramp.values(), strict=True)
    ]
    picture = tones.copy()
    picture.putpalette(np.stack(channels, axis=1).astype(np.uint8).tobytes())
    return picture


def _png(picture: Image.Image, camera: Camera) -> bytes:
    png, notes = io.BytesIO(), PngInfo()
    notes.add_text(NOTE_KEY, camera.note)
    picture.save(png, "PNG", compress_level=3, pnginfo=notes)
    return png.getvalue()
