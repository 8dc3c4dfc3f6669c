"""Small pictures to embed: a task's views, and a stored house with its failing members red."""

import base64
import hashlib
import io
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from PIL import Image, WebPImagePlugin  # noqa: F401 (or Pillow loads all its formats to find it)

from ...base.errors import HousewrightError
from ...base.files import write_file
from ...drawing import views
from ...evaluation.search import file_in
from ...validation.frame.deformation import Deformation
from ...validation.frame.frame import Frame
from ...validation.frame.judging import analyse
from ...validation.frame.recovery import recover_slopes
from ...validation.frame.reward import COLLAPSES
from ...validation.frame.rule_sets import rule_set
from ...validation.frame.strict import STRICT
from ...validation.frame.thresholds import Limits
from ...validation.frame.verdict import CAPACITY, Verdict
from .sources import read_submission_file

CACHE = ".report-pictures"
MOVING = (*COLLAPSES, "deflection")
QUALITY = 60  # WebP's
MOST_PIXELS = 25e6  # in a reference, as for the likeness


class Pictures:
    """Gives `data:` addresses by view. A picture that cannot be made is left out."""

    def __init__(self, side: int, keep_in: Path | None) -> None:
        self._side, self._home = side, keep_in

    def references(self, run: Path, wanted: Sequence[str]) -> dict[str, str]:
        found = {}
        for view in wanted:
            if path := file_in(run, f"images/{view}.png"):
                with suppress(OSError, ValueError, SyntaxError, Image.DecompressionBombError):
                    png = path.read_bytes()
                    found[view] = self._address(png, "reference", partial(_on_white, png))
        return found

    def house(self, path: Path, failing: Collection[str], wanted: Sequence[str]) -> dict[str, str]:
        frame = cache(lambda: as_built(read_submission_file(path)))

        def address(source: bytes, view: str) -> str:
            variant = ascii((views.VERSION, view, sorted(failing)))
            return self._address(
                source, variant, lambda: views.pictures(frame(), failing, [view])[view]
            )

        with suppress(OSError, HousewrightError):
            source = path.read_bytes()
            return {view: address(source, view) for view in wanted}
        return {}

    def deformed(self, path: Path, verdict: Verdict) -> str | None:
        """Under its load, if a member of it falls or is overloaded."""
        if not any(f.unit == CAPACITY or f.test in MOVING for f in verdict.findings if f.members):
            return None

        def draw() -> Image.Image:
            # Its own settings, such as snow; but never its rules file, which is code.
            settings = verdict.rules.partition(",")[2]
            rules = rule_set(",".join(filter(None, [STRICT.name, settings])))
            shape = Deformation.of(analyse(read_submission_file(path), rules, None))
            owners = [shape.names[row] for row in shape.pieces.member]
            pieces = Frame(tuple(map(str, range(len(owners)))), shape.boxes())
            failing = verdict.failing_members
            red = [str(n) for n, owner in enumerate(owners) if owner in failing]
            return views.pictures(pieces, red, ["top"])["top"]

        with suppress(OSError, HousewrightError):
            variant = ascii((views.VERSION, "deformed", verdict.rules))
            return self._address(path.read_bytes(), variant, draw) if verdict.loads else None
        return None

    def _address(self, source: bytes, variant: str, draw: Callable[[], Image.Image]) -> str:
        digest = hashlib.sha256(source + f"{variant} {self._side} {QUALITY}".encode()).hexdigest()
        name = f"{CACHE}/{digest[:32]}.webp"
        kept = self._home and file_in(self._home, name)
        webp = kept.read_bytes() if kept else _small(draw(), self._side)
        if self._home and not kept and not (self._home / CACHE).is_symlink():
            with suppress(HousewrightError):  # it only costs the drawing time
                write_file(self._home / name, webp)
        return f"data:image/webp;base64,{base64.b64encode(webp).decode()}"


def as_built(frame: Frame) -> Frame:
    return frame if frame.oriented else recover_slopes(frame, Limits())


def _on_white(png: bytes) -> Image.Image:
    with Image.open(io.BytesIO(png), formats=["PNG"]) as stored:
        if stored.width * stored.height > MOST_PIXELS:
            raise ValueError("too large")
        if not stored.has_transparency_data:
            return stored.convert("RGB")
        picture = stored.convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)


def _small(picture: Image.Image, side: int) -> bytes:
    picture = picture.convert("RGB")
    picture.thumbnail((side, side))
    webp = io.BytesIO()
    picture.save(webp, "WEBP", quality=QUALITY, method=2)
    return webp.getvalue()
