"""The episodes' rows and transcripts, written as they are read, so that memory stays flat."""

import html
import json
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from jinja2 import Environment, Template
from markupsafe import Markup

from ....base.files import replacing
from ....base.limits import MEGABYTE
from ....base.ownership import require_ours
from ....validation.home.reward import WEIGHTS
from ...report.files import CURE, PAGE
from ...report.page import clipped
from ..summary import Summary

TRANSCRIPTS = "transcripts"
MOST_EMBEDDED = 300  # episodes; with more, the transcripts get pages of their own
A_PAGE = 100  # transcripts
LONGEST_TEXT = 4000  # characters of a reply, arguments or a result; summary.json has the rest

Listed = tuple[Summary, str]  # with its folder, from the report's


class Listing:
    def __init__(
        self, top: Path, pages: Environment, episodes: int, room_mb: float, spool: IO[str]
    ) -> None:
        self._top, self._pages, self._spool, self._room = top, pages, spool, room_mb * MEGABYTE
        self._macros: Any = pages.get_template("episode.html").module
        self.is_embedded = episodes <= MOST_EMBEDDED and room_mb > 0
        self.count = self.listed = 0
        self.first_ids: list[str] = []  # of each page of transcripts

    def add(self, episodes: list[Listed]) -> None:
        """At most a page of them."""
        if not self.is_embedded:
            self.first_ids.append(episodes[0][0].id)
            page = self._pages.get_template("transcripts.html")
            path = self._top / page_name(len(self.first_ids))
            write_page(path, page, episodes=episodes, before=self.count, stem="../report")
        for summary, folder in episodes:
            self.count += 1
            if self.is_embedded:
                self._keep(self._macros.folded(summary, folder, self.count))
            elif self._room > 0:
                self._keep(self._macros.linked(summary, page_name(len(self.first_ids)), self.count))

    def rows(self) -> Iterator[Markup]:
        self._spool.seek(0)
        return map(Markup, self._spool)

    def remove_stale_pages(self) -> None:
        number = len(self.first_ids) + 1
        while (stale := self._top / page_name(number)).is_file():
            require_ours(stale, PAGE, CURE)
            stale.unlink()
            number += 1

    def _keep(self, row: str) -> None:
        self._room -= self._spool.write(row)
        self.listed += 1


def page_name(number: int) -> str:
    return f"{TRANSCRIPTS}/{number}.html"


def write_page(path: Path, page: Template, **values: Any) -> None:
    require_ours(path, PAGE, CURE)
    with replacing(path) as draft:  # in pieces: whole, it takes much memory
        stream = page.stream({"notes": [], "skipped": {}} | values)
        stream.enable_buffering(200)
        stream.dump(str(draft), "utf-8", "backslashreplace")


def shown(value: Any) -> Markup:
    """For the text of an element, where quotes need no escaping. Results are mostly quotes."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return Markup(html.escape(clipped(text, LONGEST_TEXT), quote=False))


def episode_row(summary: Summary, folder: str) -> dict[str, object]:
    """For the CSV. Every row has every column, since the rows are written a page at a time."""
    return {
        "agent": summary.agent,
        "id": summary.id,
        "data": summary.data,
        "split": summary.split,
        "category": summary.category,
        "status": summary.status,
        "ending": summary.ending,
        "reward": summary.reward,
        **{key: summary.rewards.get(key) for key in WEIGHTS},
        "mistakes": " ".join(dict.fromkeys(each.kind for each in summary.mistakes)),
        "contradictions": " ".join(dict.fromkeys(each.kind for each in summary.contradictions)),
        "turns": len(summary.turns),
        "input_tokens": summary.usage.get("input_tokens"),
        "output_tokens": summary.usage.get("output_tokens"),
        "request": summary.request,
        "commands": ", ".join(summary.commands),
        "gold": ", ".join(summary.gold),
        "error": summary.error,
        "folder": folder,
    }
