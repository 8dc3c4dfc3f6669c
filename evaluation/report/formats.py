"""The report's files: pages and CSV in which text stays text, and never over a user's file."""

import base64
import csv
import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined, Template

from ...base.files import replacing, require_ours
from ...base.version import VERSION
from ...base.wording import counted
from ..record import OUTCOMES

HERE = Path(__file__).parent
PAGE_START = r"\s*<!doctype html>.* · Housewright</title>"
STARTS = {
    ".html": PAGE_START,
    ".json": r'\{\s*"format_version": \d+,\s*("track": "\w+",\s*)?"housewright":',
    ".csv": r"folder,group,agent,model,|agent,(case,group,sample|id,data,split),",  # or as in 0.1.0
    ".leaderboard.csv": r"group,conditions,",
    ".leaderboard.tex": r"% Written by Housewright",
}
ELSEWHERE_FOR_A_REPORT = "choose another folder"
# Where a cell can start: a spreadsheet in much of Europe splits at semicolons too.
_FORMULA = re.compile(r"""(^|;)(?=[ "]*[=+\-@＝＋－＠])""")
_BREAKS = re.compile(r"[\s\x00-\x1f]+")


def require_replaceable(folder: Path, stem: str = "report") -> None:
    for suffix, start in STARTS.items():
        require_ours(folder / f"{stem}{suffix}", start, ELSEWHERE_FOR_A_REPORT)


@cache
def templates(folder: Path) -> Environment:
    """Those in `folder` come before ours."""
    environment = Environment(
        loader=FileSystemLoader([folder, HERE]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=FileSystemBytecodeCache(),  # compiling takes longer than a run's page
    )
    environment.filters |= {
        "percent": percent,
        "number": number,
        "counted": counted,
        "link": link,
        "words": lambda name: str(name).replace("_", " "),
    }
    script = (HERE / "page.js").read_text("utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    environment.globals |= {"version": VERSION, "script": script, "script_digest": digest}
    environment.globals["OUTCOMES"] = OUTCOMES
    return environment


def write_page(path: Path, template: Template, values: Mapping[str, Any]) -> None:
    require_ours(path, PAGE_START, ELSEWHERE_FOR_A_REPORT)
    with replacing(path) as draft:  # in pieces: whole, it takes much memory
        stream = template.stream(values)
        stream.enable_buffering(200)
        stream.dump(str(draft), "utf-8", "backslashreplace")


def write_csv(path: Path, rows: Callable[[], Iterable[Mapping[str, object]]]) -> None:
    """One line a row, and a column for every key that any row has."""
    columns = list(dict.fromkeys(key for row in rows() for key in row))
    with (
        replacing(path) as draft,
        draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(map(_cell, columns))
        writer.writerows([_cell(row.get(column)) for column in columns] for row in rows())


def percent(share: float) -> str:
    """With no sign. Only none reads as 0.0, and only all as 100.0."""
    return f"{min(max(share * 100, 0.1), 99.9) if 0 < share < 1 else share * 100:.1f}"


def number(value: float | None, decimals: int = 0) -> str:
    return "–" if value is None else f"{value:,.{decimals}f}"


def link(path: str) -> str:
    """To a file beside the page, whatever its name looks like."""
    return "./" + quote(path, errors="surrogateescape")


def _cell(value: object) -> object:
    if isinstance(value, str):
        return _FORMULA.sub(r"\1'", _BREAKS.sub(" ", value).strip())
    if isinstance(value, float):
        return f"{value:.6f}".rstrip("0").rstrip(".")
    return int(value) if isinstance(value, bool) else value
