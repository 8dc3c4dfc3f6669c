"""Writes the page, and the CSV and JSON beside it. Nothing in them depends on when or where."""

from dataclasses import asdict
from pathlib import Path

from ....base.errors import HousewrightError
from ....base.files import replacing, write_file, write_json
from ....base.version import VERSION
from ....validation.frame.rules import RuleSet
from ...report.files import require_replaceable
from ...report.page import templates
from ...report.sheets import as_csv
from ...run_search import Found, find_runs, no_runs
from ..stored.rescored import file_name
from . import outcomes
from .figures import figures
from .gallery import gallery
from .grouping import comparable
from .notes import notes
from .records import Record, read_records
from .tables import episode_row, leaderboard_row

FORMAT_VERSION = 1
EMBEDDED_MB = 12.0  # with the rows of 3,600 episodes, the page can still be mailed


def write_frame_report(top: Path, rules: RuleSet | None, embed_mb: float | None) -> Path:
    embed_mb = EMBEDDED_MB if embed_mb is None else embed_mb
    found = find_runs(top)
    groups = comparable(read_records(top, found, rules))
    records = [record for group in groups for record in group]
    _require_something(top, records, found, rules)
    boards = [figures(group) for group in groups]
    remarks, skipped = list(notes(groups)), dict(sorted(found.skipped.items()))
    stem = f"report-{file_name(rules)}" if rules else "report"
    require_replaceable(top, stem)

    rows = [episode_row(n, record) for n, group in enumerate(groups, 1) for record in group]
    write_file(top / f"{stem}.csv", as_csv(rows))
    if len(records) > 1:
        standings = [
            leaderboard_row(n, board, standing)
            for n, board in enumerate(boards, 1)
            for standing in board.leaderboard
        ]
        write_file(top / f"{stem}.leaderboard.csv", as_csv(standings))
    data = {
        "format_version": FORMAT_VERSION,
        "housewright": VERSION,
        "notes": remarks,
        "skipped": skipped,
        "groups": [asdict(board) for board in boards],
        "episodes": rows,
    }
    write_json(top / f"{stem}.json", data)

    pages = templates(Path(__file__).parent)
    episode = pages.get_template("episode.html")
    embedded = gallery(
        top, records, rules, embed_mb, lambda shown: episode.render(shown=shown, outcomes=outcomes)
    )
    page = pages.get_template("frames.html").stream(
        groups=list(zip(boards, groups, strict=True)),
        records=records,
        notes=remarks,
        skipped=skipped,
        embedded=embedded,
        embed_mb=embed_mb,
        stem=stem,
        outcomes=outcomes,
    )
    with replacing(top / f"{stem}.html") as draft:  # in pieces: whole, it takes much memory
        page.dump(str(draft), "utf-8", "backslashreplace")
    return top / f"{stem}.html"


def _require_something(
    top: Path, records: list[Record], found: Found, rules: RuleSet | None
) -> None:
    if not records:
        raise no_runs(top, found)
    waiting = any(record.outcome == "not_rescored" for record in records)
    if rules and waiting and not any(record.tests for record in records):
        raise HousewrightError(
            f"No run under {top} has verdicts by the rules {rules.name}. Run `housewright "
            "rescore` on it first, with the same --rules."
        )
