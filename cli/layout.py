"""`layout list`, `score`, `run` and `frame`."""

import argparse
import textwrap
from typing import TYPE_CHECKING, Any

from . import options as shared
from .batches import add_batch_options, batch_options, tally_figures, tally_text
from .terminal import DONE, INTERRUPTED, WIDTH, Terminal, table

if TYPE_CHECKING:
    from ..api import LayoutRun, PlanScore

PLANS_SHOWN = 60
AGENTS = "baseline (the default), a model, script:FILE or your file.py:NAME; repeat for more"


def add_commands(commands: shared.Commands) -> None:
    group = shared.add_group(commands, "layout", "Generate, score and frame floor plans.")

    def add_command(name: str, command: shared.Command, example: str) -> argparse.ArgumentParser:
        parser = shared.add_command(group, name, command, example)
        parser.add_argument(
            "--cases", type=shared.path, metavar="PATH", help="a file or folder of your own cases"
        )
        return parser

    _add_generated(add_command("list", list_cases, "--json"))
    add = add_command("score", score, "plan.json --test family_home_01").add_argument
    add("plan", type=shared.path, metavar="PLAN", help="rooms, a graph, or a ProcTHOR house")
    add("--test", metavar="ID", help="the case to score it against")
    add("--truth", type=shared.path, metavar="FILE", help="your own ground truth, in its place")

    add = shared.add_command(group, "frame", frame, "plan.json -o house.py").add_argument
    add("plan", type=shared.path, metavar="PLAN", help="rooms, or a ProcTHOR house")
    add(
        "-o",
        "--output",
        type=shared.path,
        required=True,
        metavar="FILE",
        help="a .py, .blend or .json",
    )
    add(
        "--blender",
        type=shared.path,
        metavar="PATH",
        help="the Blender program that makes a .blend",
    )

    parser = add_command("run", run, "--generate --agent baseline")
    add = parser.add_argument
    add("--generate", action="store_true", help="first ask for the plans that the folder lacks")
    add("--agent", action="append", default=[], metavar="AGENT", help=AGENTS)
    add(
        "--test",
        action="extend",
        nargs="+",
        default=[],
        metavar="ID",
        help="ids, patterns or groups (default: all)",
    )
    add(
        "--output-dir",
        type=shared.path,
        default="runs/layout",
        metavar="DIR",
        help="what it holds is kept (default: runs/layout)",
    )
    add("--max-retries", type=int, default=1, metavar="N", help="attempts in all (default: 1)")
    add("--samples", type=int, default=1, metavar="N", help="plans a case (default: 1)")
    _add_generated(parser)
    add_batch_options(parser)


def _add_generated(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--split", choices=("train", "test"), help="generated briefs, in place of the 20 cases")
    add("--difficulty", type=int, metavar="1..5", help="of those (default: each in turn)")
    add("--count", type=int, metavar="N", help="how many (default: 100)")
    add("--seed", type=int, default=0, metavar="N", help="for other ones (default: 0)")


def _generated(options: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(options, name) for name in ("split", "difficulty", "count", "seed")}


def list_cases(options: argparse.Namespace, out: Terminal) -> int:
    """List the cases; with --json, their briefs and ground truths too."""
    from ..tracks.layout.api import get_test_cases

    cases = get_test_cases(options.cases, **_generated(options))
    text = table([(case.id, case.group, case.title) for case in cases])
    out.report({"cases": [case.to_json() for case in cases], "total": len(cases)}, text)
    return DONE


def score(options: argparse.Namespace, out: Terminal) -> int:
    """Score one plan against a case, or against your own ground truth."""
    from ..tracks.layout.api import layout_score

    result = layout_score(options.plan, options.test, truth=options.truth, cases=options.cases)
    out.report(result.model_dump(mode="json"), _score_text(result))
    return DONE


def frame(options: argparse.Namespace, out: Terminal) -> int:
    """Frame a plan in timber, or say why it cannot be."""
    from ..tracks.layout.api import layout_frame

    framed = layout_frame(options.plan, options.output, blender=options.blender)
    count = len(framed.frame)
    data = {"output": str(options.output), "members": count}
    text = f"Wrote {count:,} members to {options.output}. {framed.verdict.headline}"
    out.report(data | {"verdict": framed.verdict.model_dump(mode="json")}, text)
    return DONE


def run(options: argparse.Namespace, out: Terminal) -> int:
    """Score the plans in a folder, and write a report. With --generate, ask an agent first."""
    from ..tracks.layout.api import layout_run

    with batch_options(options, options.agent or ["baseline"]) as common:
        done = layout_run(
            options.agent,
            options.test,
            generate=options.generate,
            output_dir=options.output_dir,
            cases=options.cases,
            max_retries=options.max_retries,
            samples=options.samples,
            **_generated(options),
            **common,
        )
    data = {"leaderboard": done.leaderboard, "plans": done.plans, "notes": done.notes}
    if not done.batch:
        places = {"output_dir": str(done.folder), "report": str(done.report)}
        out.report(data | places, _run_text(done))
        return DONE
    out.report(data | tally_figures(done.batch), f"{_run_text(done)}\n{tally_text(done.batch)}")
    return INTERRUPTED if done.batch.stopped == "interrupted" else DONE


def _leaderboard_text(leaderboard: list[dict[str, Any]]) -> str:
    from ..validation.layout.thresholds import WEIGHTS

    rows = [("agent", "plans", "score", "band", *WEIGHTS)]
    for each in leaderboard:
        shares = [f"{each['parts'][part]:.0%}" if each["parts"] else "-" for part in WEIGHTS]
        mean = "-" if each["score"] is None else f"{each['score']:.2f}"
        rows.append((each["agent"], str(each["plans"]), mean, each["band"] or "-", *shares))
    return table(rows)


def _score_text(result: "PlanScore") -> str:
    from ..validation.layout.thresholds import WEIGHTS

    def findings(kinds: set[str]) -> list[str]:
        return [
            textwrap.fill(
                f"{f.message} {f.fix}", WIDTH, initial_indent="    - ", subsequent_indent=" " * 6
            )
            for f in result.findings
            if f.kind in kinds
        ]

    lines = []
    for part, weight in WEIGHTS.items():
        lines += [f"  {part:14} {result.parts[part] * weight:5.2f} of {weight}", *findings({part})]
    if beside := findings({found.kind for found in result.findings} - set(WEIGHTS)):
        lines += ["  Also found:", *beside]
    return "\n".join([*lines, *result.warnings, f"{result.headline}."])


def _run_text(done: "LayoutRun") -> str:
    rows = [("case", "agent", "score", "band", "findings")]
    for plan in done.plans:
        score = "-" if plan["score"] is None else f"{plan['score']:g}"
        band = plan["band"] if plan["status"] == "scored" else plan["status"]
        case = plan["case"] + (f" ({plan['sample']})" if plan["sample"] > 1 else "")
        rows.append((case, plan["agent"], score, band, str(len(plan.get("findings", [])))))
    plans = [table(rows), ""] if len(done.plans) <= PLANS_SHOWN else []
    lines = [*plans, _leaderboard_text(done.leaderboard), "", *done.notes]
    return "\n".join([*lines, f"Report: {done.report}"])
