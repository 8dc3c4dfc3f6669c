"""`run`, `smoke-test` and `batch`."""

import argparse
from typing import Any

from ..agents.loading import KINDS
from ..base.errors import HousewrightError
from ..validation.frame import DEFAULT_RULES
from . import options as shared
from .batches import add_batch_options, batch_options, conclude
from .terminal import DONE, Terminal, verdict_text


def add_commands(commands: shared.Commands) -> None:
    run_parser = shared.add_command(
        commands, "run", run, "--agent my_agent.py:generate --task starter-ranch-1"
    )
    run_parser.add_argument(
        "--agent", required=True, metavar="AGENT", help=f"baseline, reference, stub, {KINDS}"
    )
    smoke_parser = shared.add_command(commands, "smoke-test", smoke_test, "--max-retries 1")
    smoke_parser.set_defaults(agent="stub")
    for parser in (run_parser, smoke_parser):
        parser.add_argument(
            "--task",
            metavar="ID",
            help="default: BN_01_0003 if installed, else the first starter task",
        )
        parser.add_argument(
            "--output-dir",
            type=shared.path,
            metavar="DIR",
            help="default: a new folder under ./runs",
        )
        add_episode_options(parser)
        parser.add_argument(
            "--in-process", action="store_true", help="run scripts here, not in an isolated worker"
        )
        parser.add_argument(
            "--port", type=int, help="accepted as DreamHouse does; no server is needed"
        )
        shared.add_rules(parser, "dreamhouse" if parser is smoke_parser else DEFAULT_RULES)
        shared.add_task_sources(parser)
        shared.add_blender(parser)
        parser.set_defaults(needs_worker=lambda options: not options.in_process)
    _add_batch(commands)


def add_episode_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--max-retries",
        type=int,
        metavar="N",
        help="attempts in all (default: 3); under managed, at each step (default: 5)",
    )
    parser.add_argument(
        "--protocol",
        type=str.lower,
        choices=["iterative", "atomic", "reactive", "managed"],
        help="how attempts follow each other (default: iterative)",
    )
    parser.add_argument(
        "--feedback",
        type=str.lower,
        choices=["detailed", "basic"],
        default="detailed",
        help="basic tells the agent only what DreamHouse does (default: detailed)",
    )
    parser.add_argument(
        "--pictures", action="store_true", help="show the agent its failed house, faults in red"
    )
    parser.add_argument(
        "--config", type=shared.path, metavar="FILE", help="YAML settings for the managed protocol"
    )
    shared.add_server(parser)


def episode_options(options: argparse.Namespace) -> dict[str, Any]:
    names = ("max_retries", "protocol", "feedback", "pictures", "config", "server")
    return {name: getattr(options, name) for name in names}


def run(options: argparse.Namespace, out: Terminal) -> int:
    """Ask an agent for a house, judge it, and feed the failures back."""
    from ..taskpack.frame.catalog import OFFICIAL_ID
    from ..tracks.frame import api

    result = api.run(
        options.agent,
        options.task,
        output_dir=options.output_dir,
        **episode_options(options),
        rules=options.rules,
        validator=shared.chosen_validator(options),
        timeout=options.timeout,
        in_process=options.in_process,
        pack=shared.chosen_pack(options),
        blender=options.blender,
    )
    summary = result.summary
    lines = [f"Warning: {warning}" for warning in summary.warnings]
    if summary.final_results:
        judged = summary.counted_attempt
        lines += [f"{summary.task_id}, attempt {judged}:", verdict_text(summary.final_results)]
    if summary.rules in (DEFAULT_RULES, "dreamhouse") and OFFICIAL_ID.fullmatch(summary.task_id):
        lines += ["These rules are ours. Only --rules official uses DreamHouse's validator."]
    lines += [f"Status: {summary.status}, after {summary.out_of(summary.attempts_made)} attempts."]
    lines += [f"Run folder: {result.folder}"]
    if (page := result.folder / "report.html").exists():
        lines += [f"Report: {page}"]
    out.report(summary.model_dump() | {"output_dir": str(result.folder)}, "\n".join(lines))
    return DONE


def smoke_test(options: argparse.Namespace, out: Terminal) -> int:
    """Check the set-up with a stub that lays four sills."""
    notice = (
        "The smoke test evaluates no model: its stub lays four sills, and should score 5/10 "
        "by the dreamhouse rules."
    )
    out.notice(notice)
    return run(options, out)


def _add_batch(commands: shared.Commands) -> None:
    parser = shared.add_command(
        commands, "batch", batch, "--agent baseline --agent stub --limit 5 --output-dir runs/first"
    )
    add = parser.add_argument
    add(
        "--agent",
        action="append",
        required=True,
        metavar="AGENT",
        help=f"baseline, reference, stub, {KINDS}; repeat for more",
    )
    add(
        "--output-dir", type=shared.path, required=True, metavar="DIR", help="a used one is resumed"
    )
    add(
        "--tasks",
        "--task",
        action="extend",
        nargs="+",
        metavar="GLOB",
        help="ids or patterns, such as 'starter-ranch-*' (default: all)",
    )
    add("--limit", type=int, metavar="N", help="only the first N of those tasks")
    add("--samples", type=int, default=1, metavar="N", help="episodes a task (default: 1)")
    add_batch_options(parser, "16, or 2 a worker")
    add("--workers", type=int, metavar="N", help="Blenders at work (default: one a core)")
    add("--ray", metavar="ADDRESS", help="build and judge on this Ray cluster: HOST:PORT or auto")
    add("--in-process", action="store_true", help=argparse.SUPPRESS)
    add("--port", type=int, help=argparse.SUPPRESS)
    add_episode_options(parser)
    shared.add_rules(parser)
    shared.add_task_sources(parser)
    shared.add_blender(parser)


def batch(options: argparse.Namespace, out: Terminal) -> int:
    """Run agents on many tasks, and write a report. The same command resumes."""
    from ..tracks.frame import api

    if options.in_process:
        raise HousewrightError(
            "A batch builds many houses at once, so it needs workers. Leave --in-process out."
        )
    with batch_options(options, options.agent) as common:
        done = api.batch(
            options.agent,
            options.tasks or "*",
            output_dir=options.output_dir,
            limit=options.limit,
            samples=options.samples,
            workers=options.workers,
            ray=options.ray,
            rules=options.rules,
            validator=shared.chosen_validator(options),
            timeout=options.timeout,
            pack=shared.chosen_pack(options),
            blender=options.blender,
            **episode_options(options),
            **common,
        )
    return conclude(done, out)
