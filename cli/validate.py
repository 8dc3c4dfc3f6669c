"""`validate`, `export` and `compare`."""

import argparse
import textwrap
from typing import TYPE_CHECKING

from ..base.errors import HousewrightError
from ..base.wording import counted, listed
from ..validation.frame import DEFAULT_RULES
from . import options as shared
from .terminal import DONE, STRUCTURE_FAILED, UNUSABLE, WIDTH, Terminal, verdict_text

if TYPE_CHECKING:
    from ..tracks.frame.comparison import Comparison


def add_commands(commands: shared.Commands) -> None:
    validating = shared.add_command(
        commands, "validate", validate, "house.py scene.blend submission.json"
    )
    validating.add_argument("files", nargs="+", metavar="FILE", help="a .py, .blend or .json file")
    validating.set_defaults(
        needs_worker=lambda options: not all(f.lower().endswith(".json") for f in options.files)
    )
    shared.add_rules(validating)
    exporting = shared.add_command(commands, "export", export, "house.py -o submission.json")
    exporting.set_defaults(needs_worker=lambda options: True)
    exporting.add_argument("file", type=shared.path, metavar="FILE", help="a .py or .blend file")
    exporting.add_argument(
        "-o", "--output", type=shared.path, required=True, metavar="FILE", help="a .json, or a .csv"
    )
    exporting.add_argument("--imperial", action="store_true", help="a cut list in feet and inches")
    rendering = shared.add_command(commands, "render", render, "house.py -o pictures")
    rendering.add_argument(
        "file", type=shared.path, metavar="FILE", help="a .py, .blend or .json file"
    )
    rendering.add_argument(
        "-o", "--output-dir", type=shared.path, required=True, metavar="DIR", help="for five PNGs"
    )
    shared.add_rules(rendering)
    for parser in (validating, exporting, rendering):
        parser.add_argument(
            "--task",
            metavar="ID",
            help="the task: its collection, its views for likeness, its constraints for strict",
        )
        shared.add_task_sources(parser)
        shared.add_blender(parser)
    _add_compare(commands)


def validate(options: argparse.Namespace, out: Terminal) -> int:
    """Judge scripts, scenes or submissions."""
    from ..taskpack.frame.catalog import task_and_reference
    from ..tracks.frame.judge import Judge
    from ..tracks.frame.sources import FrameReader
    from ..validation.frame.rule_sets import rule_set

    rules, status = rule_set(options.rules), DONE
    task, reference = task_and_reference(options.task, shared.chosen_pack(options))
    with (
        Judge(rules, shared.chosen_validator(options), options.timeout, options.blender) as judge,
        FrameReader(task.id if task else None, options.timeout, options.blender) as reader,
    ):
        for file in options.files:
            try:
                verdict = judge.verdict(reader.read(shared.path(file)), task, reference=reference)
            except HousewrightError as error:
                out.error(str(error), file=file)
                status = UNUSABLE
            else:
                out.report(
                    {"file": file} | verdict.model_dump(), f"{file}:\n{verdict_text(verdict)}"
                )
                status = max(status, DONE if verdict.all_passed else STRUCTURE_FAILED)
    return status


def export(options: argparse.Namespace, out: Terminal) -> int:
    """Write the members of a script or scene as a submission or a cut list."""
    from ..tracks.frame import api

    pack = shared.chosen_pack(options)
    count = api.export(
        options.file,
        options.output,
        imperial=options.imperial,
        task=options.task,
        timeout=options.timeout,
        pack=pack,
        blender=options.blender,
    )
    out.report(
        {"output": str(options.output), "member_count": count},
        f"Wrote {count:,} members to {options.output}.",
    )
    return DONE


def render(options: argparse.Namespace, out: Terminal) -> int:
    """Draw a script, scene or submission, with its failures in red."""
    from ..tracks.frame import api

    files = api.render(
        options.file,
        options.output_dir,
        rules=options.rules,
        validator=shared.chosen_validator(options),
        task=options.task,
        timeout=options.timeout,
        pack=shared.chosen_pack(options),
        blender=options.blender,
    )
    paths = {view: str(file) for view, file in files.items()}
    out.report({"images": paths}, "\n".join(paths.values()))
    return DONE


DEFAULTS = (DEFAULT_RULES, "official")
HEADINGS = ("agree", "both pass", "both fail", "only A passes", "only B passes")


def _add_compare(commands: shared.Commands) -> None:
    parser = shared.add_command(
        commands, "compare", compare, "runs --rules paper --rules dreamhouse"
    )
    parser.add_argument(
        "folder", type=shared.path, metavar="DIR", help="a run, or a folder of runs"
    )
    parser.add_argument(
        "--rules",
        action="append",
        default=[],
        metavar="RULES",
        help="give two rule sets, or one to set against strict (default: official)",
    )
    shared.add_artifacts(parser)
    shared.add_blender(parser)


def compare(options: argparse.Namespace, out: Terminal) -> int:
    """Show, test by test, where two rule sets agree on stored attempts."""
    from ..tracks.frame import api

    if len(options.rules) > 2:
        raise HousewrightError("compare takes two rule sets. Give --rules once or twice.")
    first, second = list(DEFAULTS[: 2 - len(options.rules)]) + options.rules
    comparison = api.compare(
        options.folder,
        first,
        second,
        validator=shared.chosen_validator(options),
        timeout=options.timeout,
        blender=options.blender,
    )
    out.report(comparison.model_dump(), _text(comparison))
    return UNUSABLE if comparison.errors or not comparison.compared else DONE


def _text(comparison: "Comparison") -> str:
    shared_tests = comparison.tests | {"all_passed": comparison.all_passed}
    alone = {"A": comparison.only_in_first, "B": comparison.only_in_second}
    width = max(map(len, [*shared_tests, *alone["A"], *alone["B"]]))

    def row(title: str, *cells: object) -> str:
        figures = (f"{cell:>{len(name) + 2}}" for cell, name in zip(cells, HEADINGS, strict=True))
        return f"{title:<{width}} {''.join(figures)}"

    lines = ["A: {}\nB: {}".format(*comparison.rules), ""]
    notes = []
    if comparison.compared:
        lines.append(row("", *HEADINGS))
        for test, each in shared_tests.items():
            differing = {"A": each.only_first_passes, "B": each.only_second_passes}
            counts = [each.both_pass, each.both_fail, *map(len, differing.values())]
            lines.append(row(test, f"{sum(counts[:2]) / sum(counts):.1%}", *counts))
            notes += [
                f"{test}, only {side} passes: {listed(names, 4)}"
                for side, names in differing.items()
                if names
            ]
        lines += [
            f"{test:<{width}}   only in {side}: {tally.passed} pass, {tally.failed} fail"
            for side, tests in alone.items()
            for test, tally in tests.items()
        ]
        lines.append("")
    notes += [f"Not judged, {name}: {error}" for name, error in comparison.errors.items()]
    lines += [
        textwrap.fill(
            note, WIDTH, subsequent_indent="    ", break_on_hyphens=False, break_long_words=False
        )
        for note in notes
    ]
    lines.append(
        f"Compared {counted(comparison.compared, 'attempt')}; left out "
        f"{len(comparison.without_members)} with no members and {len(comparison.errors)} "
        "with errors."
    )
    return "\n".join(lines)
