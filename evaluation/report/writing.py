"""Writes the page on a folder, and the CSV and JSON beside it, for every track that it holds.

Nothing in them depends on when or where they were written.
"""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict
from itertools import chain
from pathlib import Path

from markupsafe import Markup

from ...agents.agent import Json
from ...base.errors import HousewrightError
from ...base.files import write_file, write_json
from ...base.version import VERSION
from ...base.wording import listed
from ..batch.manifest import FORMAT_VERSION as MANIFEST_VERSION
from ..batch.manifest import Manifest
from ..folders import MANIFEST
from ..search import UNNAMED_TRACK, Found, find_runs, read_stored
from ..track import track_named
from .formats import HERE, require_replaceable, templates, write_csv, write_page
from .latex import latex_tables
from .leaderboard import TOKENS, common_notes, comparable, group_figures, rename
from .listing import Listing
from .section import Row, Section

FORMAT_VERSION = 1
EMBEDDED_MB = 12.0  # with the rows of 3,600 episodes, the page can still be mailed

log = logging.getLogger("housewright")


class TrackReport:
    def __init__(
        self, track: str, section: Section, rows: list[Row], names: Mapping[str, str] | None = None
    ) -> None:
        self.track, self.section, self.groups = track, section, comparable(rows)
        self.agents = {row.agent for row in rows}  # as they were run
        rename(self.groups, names or {})
        self.rows = list(chain.from_iterable(self.groups))
        self.boards = [group_figures(section, group) for group in self.groups]
        self.leaderboard = [each for board in self.boards for each in board["leaderboard"]]
        self.summary = section.summary(self.rows, self.boards)
        self.notes = [*common_notes(self.groups), *section.notes(self.rows, self.leaderboard)]

    def data(self) -> Json:
        return {
            "track": self.track,
            "housewright": VERSION,
            "notes": self.notes,
            "measures": list(map(asdict, self.section.measures)),
            "groups": self.boards,
            **self.summary,
            **self.section.data(self.rows, self.leaderboard, self.episode_table()),
        }

    def episode_table(self) -> Iterator[Json]:
        """Results are empty for an episode that is not scored, so that a column's mean is right."""
        for number, group in enumerate(self.groups, 1):
            for row in group:
                yield {
                    "folder": row.folder,
                    "group": number,
                    "agent": row.agent,
                    "model": row.model,
                    "task": row.task,
                    "outcome": row.outcome,
                    "scored": row.scored,
                    "passed": row.passed if row.scored else None,
                    "first_try": row.first_try,
                    "attempts": row.attempts,
                    **{kind: row.usage.get(kind) for kind in TOKENS},
                    "cost": row.cost,
                    **self.section.columns(row),
                    "reason": row.reason,
                }

    def leaderboard_table(self) -> Iterator[Json]:
        for number, board in enumerate(self.boards, 1):
            conditions = ", ".join(f"{k}: {value}" for k, value in board["conditions"].items())
            for each in board["leaderboard"]:
                keys = [*(measure.key for measure in self.section.measures), "first_try"]
                estimates = {key: each[key] for key in keys}
                estimates |= {f"pass_at_{k}": value for k, value in each["pass_at"].items()}
                yield {
                    "group": number,
                    "conditions": conditions,
                    **{key: each[key] for key in ("agent", "episodes", "scored")},
                    **each["outcomes"],
                    **{
                        f"{name}_{part}".removesuffix("_value"): estimate and estimate[part]
                        for name, estimate in estimates.items()
                        for part in ("value", "low", "high", "tasks", "episodes")
                    },
                    "mean_attempts": each["mean_attempts"],
                    **each["tokens"],
                    "cost": each["cost"],
                }


def write_report(
    top: Path,
    sections: Mapping[str, Section] | None = None,
    embed_mb: float | None = None,
    stem: str = "report",
    names: Mapping[str, str] | None = None,
) -> Path:
    """`sections` take the place of their tracks' own, and come first. With a `stem`, alone.

    `names` are shown in place of the agents' own.
    """
    embed_mb = EMBEDDED_MB if embed_mb is None else embed_mb
    if not embed_mb >= 0:
        raise HousewrightError(f"--embed-mb is {embed_mb:g}. Give 0 or more megabytes.")
    found, sections = find_runs(top), dict(sections or {})
    for name in sorted(found.keys() - sections.keys()) if stem == "report" else ():
        if track := track_named(name):
            sections[name] = track.section()
            continue
        for place in (*found[name].batches, *found[name].runs)[:1]:
            why = f"It is of the track {name!r}, which this release lacks. Update Housewright."
            found[name].skipped[found[name].name(place)] = why
    reports = [
        TrackReport(name, section, rows, names)
        for name, section in sections.items()
        if (rows := _rows(section, found[name]))
    ]
    if not reports:
        raise found[UNNAMED_TRACK].nothing()
    agents = sorted({agent for report in reports for agent in report.agents})
    if unknown := sorted((names or {}).keys() - agents):
        raise HousewrightError(
            f"No agent here is called {unknown[0]!r}. They are: {listed(agents, 20)}."
        )
    skipped = dict(sorted(found[reports[0].track].skipped.items()))
    # The files of a folder's first track have the plain name.
    stems = [stem, *(f"{stem}.{each.track}" for each in reports[1:])]
    for name in stems:
        require_replaceable(top, name)
    for report, name in zip(reports, stems, strict=True):
        write_csv(top / f"{name}.csv", report.episode_table)
        if len(report.rows) > 1:
            write_csv(top / f"{name}.leaderboard.csv", report.leaderboard_table)
            write_file(top / f"{name}.leaderboard.tex", latex_tables(report.section, report.boards))
    first, *others = (report.data() for report in reports)
    data = {"format_version": FORMAT_VERSION, **first, "skipped": skipped, "other_tracks": others}
    write_json(top / f"{stem}.json", data)
    values = {
        "reports": reports,
        "parts": [_part(top, report, embed_mb / len(reports)) for report in reports],
        "skipped": skipped,
        "stems": stems,
    }
    write_page(top / f"{stem}.html", templates(HERE).get_template("report.html"), values)
    return top / f"{stem}.html"


def try_report(top: Path, write: Callable[[Path], Path] = write_report) -> Path | None:
    """For the end of a run, which a failing report must never cost."""
    try:
        return write(top)
    except Exception as error:
        why = error if isinstance(error, HousewrightError) else repr(error)
        log.warning("No report was written; `housewright report` tries again. %s", why)
        return None


def _rows(section: Section, found: Found) -> list[Row]:
    batches: dict[str, Manifest] = {}
    for folder in found.batches:
        try:
            manifest = read_stored(folder, MANIFEST, Manifest, MANIFEST_VERSION)
            batches[found.name(folder)] = manifest
        except HousewrightError as error:
            found.skipped[found.name(folder / MANIFEST)] = str(error)
    rows, started = list(section.rows(found)), defaultdict(list)
    for row in rows:
        holders = (name for name in batches if name == "." or row.folder.startswith(f"{name}/"))
        if name := max(holders, key=len, default=None):
            row.batch, row.cost = batches[name], batches[name].cost(row.agent, row.usage)
            started[name].append(row)
    return rows + [
        row for name, batch in batches.items() for row in section.not_started(batch, started[name])
    ]


def _part(top: Path, report: TrackReport, megabytes: float) -> Json:
    """A track's styles, and its part of the page in pieces."""
    pages = templates(report.section.templates)
    listing = Listing(top, report.section, report.rows, megabytes)
    listing.write_transcripts()
    values = {"report": report, "section": report.section, "listing": listing}
    return {
        "style": Markup(pages.get_template("style.css").render()),
        "pieces": map(Markup, pages.get_template("track.html").generate(values)),
    }
