"""The options, the progress bar and the last lines of every command that runs many episodes."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from ..base.errors import HousewrightError
from ..base.wording import counted
from .report import report_text
from .terminal import DONE, INTERRUPTED, Terminal

if TYPE_CHECKING:
    from ..api import Batch, Tally

STOPPED = {
    "budget": "The budget is spent. To go on, raise it in the same command.",
    "interrupted": "Interrupted. The same command resumes the batch.",
}


def add_batch_options(parser: argparse.ArgumentParser, usual_jobs: str = "16") -> None:
    add = parser.add_argument
    add("--jobs", type=int, metavar="N", help=f"episodes in flight (default: {usual_jobs})")
    add(
        "--price",
        action="append",
        default=[],
        metavar="[A=]IN,OUT[,CACHED]",
        help="of a million input, output and cached tokens, for one agent or for all",
    )
    add("--token-budget", type=int, metavar="N", help="stop at so many tokens, resumes included")
    add("--cost-budget", type=float, metavar="X", help="stop at this cost, resumes included")
    add(
        "--same-model",
        action=argparse.BooleanOptionalAction,
        help="whether a model at a new url= is the one that the folder has at its old one",
    )


@contextmanager
def batch_options(options: argparse.Namespace, agents: list[str]) -> Iterator[dict[str, Any]]:
    """Gives the API's `jobs`, `prices`, budgets, `same_model` and `progress`."""
    with shown_progress() as progress:
        yield {
            "jobs": options.jobs,
            "prices": _prices(options.price, agents),
            "token_budget": options.token_budget,
            "cost_budget": options.cost_budget,
            "same_model": options.same_model,
            "progress": progress,
        }


@contextmanager
def shown_progress() -> Iterator[Callable[["Tally"], object]]:
    from .progress import gauge

    with gauge() as show:
        yield lambda tally: show(tally.ended, tally.episodes, _standing(tally))


def conclude(
    done: "Batch", out: Terminal, figures: dict[str, Any] | None = None, text: str = ""
) -> int:
    """Prints the leaderboard and the tally. Returns the exit status."""
    lines = [report_text(done.report), tally_text(done), text]
    out.report(tally_figures(done) | (figures or {}), "\n".join(filter(None, lines)))
    return INTERRUPTED if done.stopped == "interrupted" else DONE


def tally_figures(done: "Batch") -> dict[str, Any]:
    data = asdict(done.tally) | {"unfinished": done.tally.unfinished, "stopped": done.stopped}
    del data["arriving"]
    return data | {"output_dir": str(done.folder), "report": str(done.report)}


def _prices(given: list[str], agents: list[str]) -> dict[str, list[float]]:
    general: dict[str, list[float]] = {}
    own: dict[str, list[float]] = {}
    for text in given:
        agent, _, figures = text.rpartition("=")  # an agent's options hold = too
        price = []
        with suppress(ValueError):
            price = [float(figure) for figure in figures.split(",")]
        if not 2 <= len(price) <= 4:
            raise HousewrightError(
                f"{figures!r} is not a price. Write --price 1.25,10 or --price AGENT=1.25,10: for "
                "a million input tokens and a million output tokens; a third is for cached input."
            )
        if agent:
            own[agent.strip()] = price
        else:
            general = dict.fromkeys(map(str.strip, agents), price)
    return general | own


def _standing(tally: "Tally") -> str:
    scored = tally.passed + tally.failed
    parts = [f"{tally.passed / scored:.0%} passed"] if scored else []
    parts += [counted(tally.outages, "outage")] if tally.outages else []
    parts += [f"{tally.arriving:,} characters arriving"] if tally.arriving else []
    return ", ".join([*parts, _spent(tally)])


def _spent(tally: "Tally") -> str:
    cost = "" if tally.cost is None else f", cost {tally.cost:,.{2 if tally.cost >= 1 else 4}f}"
    return counted(tally.tokens, "token") + cost


def tally_text(done: "Batch") -> str:
    tally = done.tally
    lines = [
        f"{counted(tally.episodes, 'episode')}: {tally.passed:,} passed, {tally.failed:,} failed, "
        f"{counted(tally.outages, 'outage')}, {tally.unfinished:,} unfinished. {_spent(tally)}."
    ]
    if done.stopped:
        lines.append(STOPPED[done.stopped])
    elif tally.outages:
        lines.append("The same command retries the outages.")
    return "\n".join(lines)
