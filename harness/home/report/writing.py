"""Writes the page, and the CSV and JSON beside it. Nothing in them depends on when or where."""

import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from jinja2 import Environment

from ....base.files import replacing, write_json
from ....base.version import VERSION
from ....base.wording import counted
from ....taskpack.home.data import STARTER, data_title
from ....validation.home import contradictions, mistakes
from ....validation.home.home import CATEGORIES
from ....validation.home.reward import WEIGHTS
from ...report.files import require_replaceable
from ...report.page import templates
from ...report.sheets import as_csv
from .figures import Standing
from .listing import A_PAGE, Listed, Listing, episode_row, page_name, shown, write_page
from .records import Records, records_in

FORMAT_VERSION = 1
LISTED_MB = 12.0  # the rows of HomeBench's test split take 7


def write(top: Path, embed_mb: float | None = None) -> Path:
    room = LISTED_MB if embed_mb is None else embed_mb
    records, pages = records_in(top), _templates()
    require_replaceable(top)
    standings = {agent: Standing(agent) for agent in records.plan.agents}
    with (
        replacing(top / "report.csv") as draft,
        draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as sheet,
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="backslashreplace", dir=top) as spool,
    ):
        listing, episodes = (
            Listing(top, pages, len(records), room, spool),
            _read(records, standings),
        )
        while some := list(islice(episodes, A_PAGE)):
            rows = as_csv([episode_row(*each) for each in some])
            sheet.write(rows.partition("\n")[2] if listing.count else rows)
            listing.add(some)
        listing.remove_stale_pages()
        data = _data(records, standings)
        write_json(top / "report.json", data)
        write_page(
            top / "report.html",
            pages.get_template("homes.html"),
            **data,
            agents=data["leaderboard"],
            requests=len(records.plan.tasks),
            data_title=data_title(data["data"], data["split"]),
            listing=listing,
            stem="report",
        )
    return top / "report.html"


def _read(records: Records, standings: dict[str, Standing]) -> Iterator[Listed]:
    for agent, summary, folder in records:
        standings[agent].add(summary)
        if summary:
            yield summary, folder


def _data(records: Records, standings: dict[str, Standing]) -> dict[str, Any]:
    plan = records.plan
    agents = [
        each.figures() | {"cost": plan.cost(each.agent, each.usage)} for each in standings.values()
    ]
    data = {
        "format_version": FORMAT_VERSION,
        "housewright": VERSION,
        "track": "home",
        **{name: str(plan.settings.get(name)) for name in ("data", "split")},
        "max_turns": plan.settings.get("max_turns"),
        "system_prompt": plan.settings.get("own_system_prompt"),
        "leaderboard": sorted(agents, key=lambda each: -(each["reward"] or 0)),
    }
    return data | {"notes": list(_notes(data)), "skipped": records.skipped}


def _notes(data: dict[str, Any]) -> Iterator[str]:
    if data["data"].startswith(STARTER):
        yield (
            "This is Housewright's generated starter data, so these are no HomeBench scores. "
            "`housewright setup --homebench` fetches the real data."
        )
    for each in data["leaderboard"]:
        if each["outages"] or each["unfinished"]:
            yield (
                f"{each['agent']} is scored on {each['samples']:,} of "
                f"{counted(each['episodes'], 'request')}. Left out: "
                f"{counted(each['outages'], 'outage')} and {each['unfinished']:,} unfinished."
            )


def _templates() -> Environment:
    pages = templates(Path(__file__).parent)
    pages.filters |= {
        "shown": shown,
        "matched": mistakes.matched,
        "words": lambda name: str(name).replace("_", " "),
    }
    pages.globals |= {
        "weights": WEIGHTS,
        "categories": CATEGORIES,
        "mistake_kinds": mistakes.KINDS,
        "contradiction_kinds": contradictions.KINDS,
        "page_name": page_name,
    }
    return pages
