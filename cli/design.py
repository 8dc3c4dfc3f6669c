"""`design`: from a client's words to a standing frame."""

import argparse

from . import options as shared
from .terminal import DONE, STRUCTURE_FAILED, Terminal


def add_commands(commands: shared.Commands) -> None:
    add = shared.add_command(commands, "design", design, '"two bedrooms, an office"').add_argument
    add("brief", metavar="BRIEF", help="what the house should have, in your own words")
    add("--agent", default="baseline", help="baseline (the default), a model, or file.py:NAME")
    add("--max-retries", type=int, default=3, metavar="N", help="attempts in all (default: 3)")
    add("--output-dir", type=shared.path, metavar="DIR", help="default: a new folder in runs/")
    add("--blender", type=shared.path, metavar="PATH", help="the Blender that makes the .blend")


def design(options: argparse.Namespace, out: Terminal) -> int:
    """Ask an agent for a livable plan, frame it, and write one page and the .blend."""
    from ..tracks.layout import api

    done = api.design(
        options.brief,
        options.agent,
        output_dir=options.output_dir,
        max_retries=options.max_retries,
        blender=options.blender,
    )
    data = {
        "output_dir": str(done.folder),
        "page": str(done.page),
        "blend": done.blend and str(done.blend),
        "score": done.score.model_dump(mode="json"),
        "verdict": done.verdict and done.verdict.model_dump(mode="json"),
    }
    if done.verdict:
        lines = [
            f"The plan is livable, and is framed. {done.verdict.headline}",
            "Whether it has all that you asked for is not checked: see the page.",
            f"Scene: {done.blend}",
        ]
    else:
        faults = (f"  - {found.message}" for found in done.score.findings)
        lines = ["No plan was livable and could be framed. Raise --max-retries.", *faults]
    out.report(data, "\n".join([*lines, f"Page: {done.page}"]))
    return DONE if done.verdict else STRUCTURE_FAILED
