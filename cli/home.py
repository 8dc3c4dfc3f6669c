"""`home run` and `home score`."""

import argparse
from typing import Any

from ..base.files import read_json
from . import options as shared
from .batches import add_batch_options, batch_options, conclude
from .terminal import DONE, Terminal, table

AGENTS = "baseline, error_input, a model, script:FILE or your file.py:NAME; repeat for more"


def add_commands(commands: shared.Commands) -> None:
    group = shared.add_group(commands, "home", "Run and score smart-home requests (HomeBench).")
    runner = shared.add_command(group, "run", run, "--agent baseline")
    scorer = shared.add_command(group, "score", score, "answers.jsonl")
    scorer.add_argument(
        "predictions", type=shared.path, metavar="FILE", help='lines of {"id": …, "commands": […]}'
    )
    add = runner.add_argument
    add("--agent", action="append", required=True, metavar="AGENT", help=AGENTS)
    for parser in (runner, scorer):
        parser.add_argument(
            "--data",
            metavar="DIR",
            help="a folder of HomeBench's files, or starter[:SEED] "
            "(default: what `setup --homebench` fetched, else starter)",
        )
        parser.add_argument(
            "--split", default="test", metavar="NAME", help="train, valid or test (the default)"
        )
    add("--max-samples", type=int, default=-1, metavar="N", help="the first N (default: -1, all)")
    add("--samples", type=int, default=1, metavar="N", help="episodes a request (default: 1)")
    add("--max-turns", type=int, default=10, metavar="N", help="replies a request (default: 10)")
    add("--system-prompt", metavar="TEXT", help="in the place of ours")
    add("--output-dir", type=shared.path, metavar="DIR", help="a used one is resumed")
    add_batch_options(runner)


def run(options: argparse.Namespace, out: Terminal) -> int:
    """Run agents on smart-home requests, and write a report."""
    from ..tracks.home.api import home_run, resume_in
    from ..validation.home.reward import FIGURES

    with batch_options(options, options.agent) as common:
        done = home_run(
            options.agent,
            data=options.data,
            split=options.split,
            max_samples=options.max_samples,
            samples=options.samples,
            max_turns=options.max_turns,
            system_prompt=options.system_prompt,
            output_dir=options.output_dir,
            **common,
        )
    report = read_json(done.report.with_suffix(".json"))
    first = next(e for e in report["leaderboard"] if e["agent"] == done.agents[0])
    figures = {name: report[name] for name in ("data", "split", "leaderboard", "notes")}
    figures |= {name: first[name] for name in (*FIGURES, "categories")}
    goes_on = not options.output_dir and (done.stopped or done.tally.outages)
    if not options.json:
        out.notice(_figures_text(report))
    return conclude(done, out, figures, resume_in(done.folder) if goes_on else "")


def score(options: argparse.Namespace, out: Terminal) -> int:
    """Score a file of answers."""
    from ..taskpack.home.data import load_data
    from ..tracks.home.api import score_file

    data = load_data(options.data, options.split)
    figures = score_file(options.predictions, data)
    out.report(figures, f"On {data.title}:\n{_by_category(figures, {})}")
    return DONE


def _figures_text(report: dict[str, Any]) -> str:
    """Of a `report.json`."""
    from ..taskpack.home.data import data_title

    lines = []
    for each in (each for each in report["leaderboard"] if each["samples"]):
        lines.append(f"{each['agent']} on {data_title(report['data'], report['split'])}:")
        more = {"always error_input": each["floor"]}
        if each["contradictions"] and each["without_contradictions"]["samples"]:
            more["without contradicted gold"] = each["without_contradictions"]
        lines += [_by_category(each, more), ""]
    return "\n".join(lines)


def _by_category(figures: dict[str, Any], more: dict[str, Any]) -> str:
    rows: list[Any] = [("category", "requests", "reward", "success, %", "micro F1, %")]
    for name, each in (figures["categories"] | {"all": figures} | more).items():
        shares = (f"{each[key] * 100:.2f}" for key in ("exact_match_reward", "micro_f1"))
        rows.append((name, f"{each['samples']:,}", f"{each['reward']:.4f}", *shares))
    return table(rows)
