"""Results go to standard output; progress, errors and all else to standard error."""

import json
import logging
import os
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..validation.frame.verdict import Verdict

DONE, STRUCTURE_FAILED, UNUSABLE, INTERRUPTED = 0, 1, 2, 130
FINDINGS_SHOWN = 5
WIDTH = 100


class Terminal:
    def __init__(self, descriptor: int, as_json: bool) -> None:
        self._descriptor, self._as_json = descriptor, as_json

    def report(self, data: Any, text: str) -> None:
        """One result: a line of JSON if that was asked for, else the text."""
        self._write(json.dumps(data) if self._as_json else text)

    def notice(self, text: str) -> None:
        """Part of the result for a person, and no part of the JSON."""
        if self._as_json:
            logging.getLogger("housewright").info(text)
        else:
            self._write(text)

    def error(self, message: str, **context: str) -> None:
        with suppress(OSError):
            print(f"housewright: {message}", file=sys.stderr)
        if self._as_json:
            self._write(json.dumps(context | {"error": message}))

    @contextmanager
    def as_standard_output(self) -> Iterator[None]:
        """For a library that speaks a protocol there, and keeps all else off it itself."""
        os.dup2(self._descriptor, 1)
        try:
            with redirect_stdout(sys.__stdout__):
                yield
        finally:
            os.dup2(2, 1)

    def _write(self, text: str) -> None:
        # A closed terminal must not cost a run its files.
        with (
            suppress(OSError),
            open(self._descriptor, "w", errors="replace", closefd=False) as stream,
        ):
            print(text, file=stream)


def fill_closed_streams() -> None:
    """After `>&-`, the next file that was opened would get all that is printed."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    for name, descriptor in (("stdout", 1), ("stderr", 2)):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(descriptor, "w", errors="replace", closefd=False))


@contextmanager
def terminal(as_json: bool) -> Iterator[Terminal]:
    """Moves the descriptor itself, since Blender's C code prints too."""
    results = os.dup(1)
    os.dup2(2, 1)
    log, progress = logging.getLogger("housewright"), logging.StreamHandler(sys.stderr)
    log.addHandler(progress)
    log.setLevel(logging.INFO)
    try:
        with redirect_stdout(sys.stderr):
            yield Terminal(results, as_json)
    finally:
        log.removeHandler(progress)
        if "bpy" not in sys.modules:  # Blender prints what it has buffered only as it exits
            os.dup2(results, 1)
        os.close(results)


def verdict_text(verdict: "Verdict") -> str:
    lines = []
    for test, passed in verdict.tests.items():
        lines.append(f"  {'pass' if passed else 'FAIL'}  {test}")
        findings = [f"{found.message} {found.fix}" for found in verdict.findings_of(test)]
        if len(findings) > FINDINGS_SHOWN:
            findings[FINDINGS_SHOWN:] = [
                f"… and {len(findings) - FINDINGS_SHOWN} more; --json lists them all."
            ]
        lines += [
            textwrap.fill(text, WIDTH, initial_indent=" " * 8 + "- ", subsequent_indent=" " * 10)
            for text in findings
        ]
    # A warning, as of the wrong unit, may explain all the findings.
    lines[:0] = [textwrap.fill(f"Warning: {warning}", WIDTH) for warning in verdict.warnings]
    members = verdict.stability_details.total_members
    lines.append(f"{verdict.headline}, {members:,} members, {verdict.rules} rules.")
    if likeness := verdict.likeness:
        joint = "Sound and alike." if verdict.joint_pass else likeness.hint
        lines.append(textwrap.fill(f"{likeness.headline}. {joint}", WIDTH))
    return "\n".join(lines)


def table(rows: list[Any]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
