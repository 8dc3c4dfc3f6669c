"""`compare`."""

import argparse
import textwrap
from typing import TYPE_CHECKING

from ..base.errors import HousewrightError
from ..base.wording import counted, listed
from ..validation.frame import DEFAULT_RULES
from . import options as shared
from .terminal import DONE, UNUSABLE, WIDTH, Terminal

if TYPE_CHECKING:
    from ..harness.frame.stored.comparison import Comparison

DEFAULTS = (DEFAULT_RULES, "official")
HEADINGS = ("agree", "both pass", "both fail", "only A passes", "only B passes")


def add_commands(commands: shared.Commands) -> None:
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
    from ..harness.frame import judging

    if len(options.rules) > 2:
        raise HousewrightError("compare takes two rule sets. Give --rules once or twice.")
    first, second = list(DEFAULTS[: 2 - len(options.rules)]) + options.rules
    comparison = judging.compare(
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
