"""Writes the page, and the CSV and JSON beside it."""

from collections.abc import Iterator
from pathlib import Path

from markupsafe import Markup

from ....base.errors import HousewrightError
from ....base.files import write_file, write_json
from ....base.limits import MEGABYTE
from ....base.version import VERSION
from ....base.wording import listed
from ....taskpack.layout.catalog import group_order, load_cases
from ....validation.layout import thresholds
from ....validation.layout.room_types import in_words
from ...batch.folder import RECORD
from ...report.files import require_replaceable
from ...report.page import templates
from ...report.plan import Plan
from ...report.sheets import as_csv
from ...report.stored import read_stored
from ..results import Result, Results, results_in
from .figures import csv_row, notes, plan_row, standing_row, standings
from .picture import picture_of

FORMAT_VERSION = 1
EMBEDDED_MB = 12.0  # about 2,000 drawings
HERE = Path(__file__).parent


def write(folder: Path, embed_mb: float | None = None) -> Path:
    return publish(folder, results_in(folder), embed_mb)


def publish(folder: Path, results: Results, embed_mb: float | None = None) -> Path:
    embed_mb, plans = EMBEDDED_MB if embed_mb is None else embed_mb, results.plans
    if not plans:
        skipped = listed((f"{name} ({why})" for name, why in results.skipped.items()), 3)
        raise HousewrightError(
            f"There are no plans in {folder}. Add --generate to ask an agent for some, or put "
            f"yours there as CASE.json.{f' Skipped: {skipped}' if skipped else ''}"
        )
    require_replaceable(folder)
    board = standings(plans, prices_in(folder))
    remarks, ours = list(notes(board, plans)), {case.digest for case in load_cases()}
    page = (
        templates(HERE)
        .get_template("plans.html")
        .render(
            board=board,
            cards=list(zip(plans, _drawings(plans, embed_mb * MEGABYTE), strict=True)),
            groups=sorted({result.case.group for result in plans}, key=group_order),
            cases={result.case.id for result in plans},
            has_our_cases=any(result.case.digest in ours for result in plans),
            limit=thresholds,
            in_words=in_words,
            notes=remarks,
            skipped=results.skipped,
            stem="report",
        )
    )
    data = {"format_version": FORMAT_VERSION, "track": "layout", "housewright": VERSION}
    rows = {"leaderboard": list(map(standing_row, board)), "episodes": list(map(plan_row, plans))}
    write_json(folder / "report.json", data | rows | {"notes": remarks, "skipped": results.skipped})
    write_file(folder / "report.csv", as_csv(list(map(csv_row, plans))))
    write_file(folder / "report.html", page)
    return folder / "report.html"


def prices_in(folder: Path) -> Plan | None:
    return read_stored(folder, RECORD, Plan) if (folder / RECORD).exists() else None


def _drawings(plans: list[Result], room: float) -> Iterator[Markup | None]:
    template = templates(HERE).get_template("picture.html")
    for result in plans:
        survey, score = result.survey, result.score
        if room > 0 and score and survey and survey.rooms and not survey.plan.is_graph:
            drawing = Markup(template.render(p=picture_of(survey, score), title=result.case.title))
            room -= len(drawing)
            yield drawing
        else:
            yield None
