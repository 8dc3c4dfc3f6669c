"""Chooses the episodes that the page shows in full, as far as there is room."""

import hashlib
from collections import Counter
from contextlib import suppress
from pathlib import Path

from markupsafe import Markup

from ...base.errors import HousewrightError
from ...base.files import require_ours
from ...base.limits import MEGABYTE
from .formats import ELSEWHERE_FOR_A_REPORT, PAGE_START, templates, write_page
from .section import Row, Section

FEW = 4  # episodes, up to which each is shown at length
MOST_EMBEDDED = 300  # transcripts; more get pages of their own
A_PAGE = 100  # transcripts
A_LINE = 400  # bytes that an episode's line takes on the page, about
TRANSCRIPTS = "transcripts"


class Listing:
    def __init__(self, top: Path, section: Section, rows: list[Row], megabytes: float) -> None:
        self._top, self._section = top, section
        self.rows = [row for row in rows if row.folder]
        self.tags = sorted({tag for row in rows for tag in row.tags})
        self.in_full: dict[str, Markup] = {}  # by folder
        self.pages: list[list[Row]] = []  # of transcripts
        self.listed, room = len(self.rows), megabytes * MEGABYTE
        if section.has_transcripts and (len(self.rows) > MOST_EMBEDDED or not room):
            self.pages = [self.rows[n : n + A_PAGE] for n in range(0, len(self.rows), A_PAGE)]
            self.listed = int(min(self.listed, room / A_LINE))
            return
        for row in _most_telling_first(self.rows):
            if room <= 0:
                break
            self.in_full[row.folder] = details = self.details(row)
            room -= len(details)

    def details(self, row: Row, up: str = "") -> Markup:
        """`up` leads from its page to the report's folder."""
        template = templates(self._section.templates).get_template("episode.html")
        with suppress(HousewrightError):  # a running batch may have moved it
            values = self._section.details(self._top, row, len(self.rows) <= FEW)
            return Markup(template.render(values, row=row, up=up))
        return Markup()

    def page_name(self, number: int) -> str:
        return f"{TRANSCRIPTS}/{number}.html"

    def page_of(self, episode: int) -> str:
        return self.page_name((episode - 1) // A_PAGE + 1)

    def write_transcripts(self) -> None:
        if not self._section.has_transcripts:
            return
        template = templates(self._section.templates).get_template("transcripts.html")
        for number, rows in enumerate(self.pages, 1):
            before = (number - 1) * A_PAGE
            values = {"section": self._section, "listing": self, "rows": rows, "before": before}
            write_page(self._top / self.page_name(number), template, values)
        number = len(self.pages) + 1
        while (stale := self._top / self.page_name(number)).is_file():
            require_ours(stale, PAGE_START, ELSEWHERE_FOR_A_REPORT)
            stale.unlink()
            number += 1


def _most_telling_first(rows: list[Row]) -> list[Row]:
    """One of each agent's kinds of ending; then task by task, in a fixed shuffle, all agents."""
    seen: Counter[tuple[str, ...]] = Counter()

    def turn(*key: str) -> int:
        seen[key] += 1
        return seen[key]

    return sorted(
        sorted(rows, key=lambda row: hashlib.sha256(ascii(row.task).encode()).digest()),
        key=lambda r: (turn("ending", r.agent, r.outcome) > 1, turn("sample", r.agent, r.task)),
    )
