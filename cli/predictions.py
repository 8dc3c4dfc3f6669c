"""`prompts` and `score`, for replies that are made elsewhere."""

import argparse

from . import options as shared
from .batches import conclude, shown_progress
from .terminal import DONE, Terminal


def add_commands(commands: shared.Commands) -> None:
    writer = shared.add_command(commands, "prompts", prompts, "--tasks 'test1-*' --output-dir asks")
    scorer = shared.add_command(commands, "score", score, "replies.jsonl --output-dir runs/scored")
    scorer.add_argument("file", type=shared.path, metavar="FILE", help="a JSON object a line")
    scorer.add_argument("--workers", type=int, metavar="N", help="default: one a core")
    shared.add_blender(scorer)
    for parser, usual in ((writer, "all"), (scorer, "those in the file")):
        parser.add_argument(
            "--tasks",
            action="extend",
            nargs="+",
            metavar="GLOB",
            help=f"ids or patterns (default: {usual})",
        )
        parser.add_argument(
            "--output-dir", type=shared.path, required=True, metavar="DIR", help="a new folder"
        )
        shared.add_rules(parser)
        shared.add_task_sources(parser)


def prompts(options: argparse.Namespace, out: Terminal) -> int:
    """Write tasks' prompts and views, to be answered elsewhere."""
    from ..tracks.frame import api

    pack = shared.chosen_pack(options)
    file = api.prompts(options.output_dir, options.tasks or "*", rules=options.rules, pack=pack)
    out.report({"prompts": str(file)}, f"Wrote {file}. `housewright score` judges the replies.")
    return DONE


def score(options: argparse.Namespace, out: Terminal) -> int:
    """Judge replies from a predictions file, and write a report."""
    from ..tracks.frame import api

    with shown_progress() as progress:
        done = api.score(
            options.file,
            options.tasks,
            output_dir=options.output_dir,
            workers=options.workers,
            progress=progress,
            rules=options.rules,
            validator=shared.chosen_validator(options),
            timeout=options.timeout,
            pack=shared.chosen_pack(options),
            blender=options.blender,
        )
    return conclude(done, out)
