"""`validate` and `export`."""

import argparse

from ..base.errors import HousewrightError
from . import options as shared
from .terminal import DONE, STRUCTURE_FAILED, UNUSABLE, Terminal, verdict_text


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
        "-o", "--output", type=shared.path, required=True, metavar="JSON", help="the file to write"
    )
    for parser in (validating, exporting):
        parser.add_argument(
            "--task",
            metavar="ID",
            help="the task: its collection, its views for likeness, its constraints for strict",
        )
        shared.add_task_sources(parser)
        shared.add_blender(parser)


def validate(options: argparse.Namespace, out: Terminal) -> int:
    """Judge scripts, scenes or submissions."""
    from ..harness.frame.judge import Judge
    from ..harness.frame.sources import FrameReader
    from ..taskpack.frame.catalog import task_and_views
    from ..validation.frame.rule_sets import rule_set

    rules, status = rule_set(options.rules), DONE
    task, views = task_and_views(options.task, shared.chosen_pack(options))
    with (
        Judge(rules, shared.chosen_validator(options), options.timeout, options.blender) as judge,
        FrameReader(task.id if task else None, options.timeout, options.blender) as reader,
    ):
        for file in options.files:
            try:
                verdict = judge.verdict(reader.read(shared.path(file)), task, views=views)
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
    """Write the members of a script or scene as a submission."""
    from ..harness.frame import judging

    pack = shared.chosen_pack(options)
    count = judging.export(
        options.file,
        options.output,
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
