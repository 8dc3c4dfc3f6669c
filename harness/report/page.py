"""Renders a track's template in the page's frame, with every value escaped."""

import base64
import hashlib
from functools import cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...base.version import VERSION
from ...base.wording import counted, listed
from .compiled import CompiledTemplates

HERE = Path(__file__).parent


@cache
def templates(folder: Path) -> Environment:
    """Those in `folder`, which may extend `page.html` and import `charts.html`."""
    environment = Environment(
        loader=FileSystemLoader([folder, HERE]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=CompiledTemplates(),
    )
    environment.filters |= {
        "percent": percent,
        "number": number,
        "counted": counted,
        "listed": listed,
        "link": link,
    }
    script = (HERE / "page.js").read_text("utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    environment.globals |= {"version": VERSION, "script": script, "script_digest": digest}
    return environment


def percent(share: float) -> str:
    """With no sign. Only none reads as 0.0, and only all as 100.0."""
    return f"{min(max(share * 100, 0.1), 99.9) if 0 < share < 1 else share * 100:.1f}"


def number(value: float | None, decimals: int = 0) -> str:
    return "–" if value is None else f"{value:,.{decimals}f}"


def link(path: str) -> str:
    """To a file beside the page, whatever its name looks like."""
    return "./" + quote(path, errors="surrogateescape")


def clipped(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    return f"{text[:most]}… [{len(text) - most:,} more characters]"
