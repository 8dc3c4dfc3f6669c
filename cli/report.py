"""`report` and `rescore`."""

import argparse
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..base.errors import HousewrightError
from ..base.files import read_json
from ..base.wording import counted
from . import options as shared
from .terminal import DONE, UNUSABLE, Terminal, table

PATHS_SHOWN = 10


def add_commands(commands: shared.Commands) -> None:
    report_parser = shared.add_command(commands, "report", report, "runs")
    report_parser.add_argument(
        "--rules", metavar="RULES", help="show the verdicts that rescore stored for these rules"
    )
    report_parser.add_argument(
        "--embed-mb",
        type=float,
        metavar="MB",
        help="room in the page for episodes' pictures, code and feedback (default: 12)",
    )
    report_parser.add_argument(
        "--name",
        action="append",
        default=[],
        metavar="AGENT=NAME",
        help="the name to show for an agent; repeat for more",
    )
    rescore_parser = shared.add_command(commands, "rescore", rescore, "runs --rules strict")
    shared.add_rules(rescore_parser)
    shared.add_artifacts(rescore_parser)
    shared.add_blender(rescore_parser)
    for parser in (report_parser, rescore_parser):
        parser.add_argument(
            "folder", type=shared.path, metavar="DIR", help="a run, a batch, or a folder of runs"
        )


def report(options: argparse.Namespace, out: Terminal) -> int:
    """Write a page of results, with CSV and JSON beside it."""
    from ..tracks.frame import api

    names = dict(map(_display_name, options.name))
    page = api.report(options.folder, rules=options.rules, embed_mb=options.embed_mb, names=names)
    data = read_json(page.with_suffix(".json"))
    for track in (data, *data["other_tracks"]):
        track.pop("episodes", None)
    out.report(data | {"report": str(page)}, report_text(page))
    return DONE


def rescore(options: argparse.Namespace, out: Terminal) -> int:
    """Judge stored submissions by other rules, with no model call."""
    from ..tracks.frame import api

    result = api.rescore(
        options.folder,
        options.rules,
        validator=shared.chosen_validator(options),
        timeout=options.timeout,
        blender=options.blender,
        progress=_with_bar,
    )
    lines = [
        f"Judged {counted(result.judged, 'run')} by {result.rules}; {result.up_to_date:,} were up "
        f"to date, and {result.without_house:,} had no house.",
        f"Passes: {result.passed_before:,} before, {result.passed_now:,} now.",
        *_listed("Not judged", result.errors),
        *(["", report_text(result.report)] if result.report else []),
    ]
    out.report(result.model_dump(mode="json"), "\n".join(lines))
    return UNUSABLE if result.errors else DONE


def report_text(page: Path) -> str:
    """The leaderboard of a report that has been written, its notes, and where it lies."""
    data = read_json(page.with_suffix(".json"))
    lines = []
    for track in (data, *data["other_tracks"]):
        lines += [f"The {track['track']} track:"] * bool(data["other_tracks"])
        measures = track["measures"]
        for group in track["groups"]:
            labels = (each["label"].lower() + ", %" * (not each["most"]) for each in measures)
            rows = [("agent", "scored", *labels)] + [
                (
                    each["agent"],
                    f"{each['scored']:,} of {each['episodes']:,}",
                    *(_estimate(each[measure["key"]], measure) for measure in measures),
                )
                for each in group["leaderboard"]
            ]
            conditions = ", ".join(
                f"{name}: {value}" for name, value in group["conditions"].items()
            )
            lines += [*filter(None, [conditions]), textwrap.indent(table(rows), "  "), ""]
        lines += track["notes"] + [""] * bool(track["notes"] and data["other_tracks"])
    return "\n".join([*lines, *_listed("Skipped", data["skipped"]), f"Report: {page}"])


def _display_name(text: str) -> tuple[str, str]:
    agent, _, name = map(str.strip, text.rpartition("="))  # an agent's options hold = too
    if not (agent and name):
        raise HousewrightError(f"{text!r} names no agent. Write --name openai:gpt-5=GPT-5.")
    return agent, name


def _with_bar(runs: list[Path]) -> Iterator[Path]:
    from .progress import progress_bar

    with progress_bar(len(runs), "run") as advance:
        for run in runs:
            yield run
            advance()


def _estimate(estimate: dict[str, Any] | None, measure: dict[str, Any]) -> str:
    scale, decimals = (1, measure["decimals"]) if measure["most"] else (100, 1)
    if not estimate:
        return "-"
    value, low, high = (
        f"{(estimate[k] or 0) * scale:.{decimals}f}" for k in ("value", "low", "high")
    )
    return value if estimate["low"] is None else f"{value} ({low} to {high})"


def _listed(title: str, reasons: dict[str, str]) -> list[str]:
    lines = [f"{title}, {name}: {why}" for name, why in reasons.items()]
    if len(lines) > PATHS_SHOWN:
        lines[PATHS_SHOWN:] = [f"… and {len(lines) - PATHS_SHOWN:,} more; --json lists them all."]
    return lines
