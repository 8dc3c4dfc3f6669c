"""The home track's part of the Python API."""

import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ...agents.loading import Given, named_agents
from ...base.errors import HousewrightError
from ...base.places import Place, given_path
from ...base.wording import listed
from ...evaluation.batch.backlog import Tally
from ...evaluation.batch.budget import Budget
from ...evaluation.batch.runner import RESUME, Batch, BatchOptions, run_batch
from ...evaluation.folders import MANIFEST, new_folder
from ...evaluation.training import TrainingEnvironment
from ...taskpack.home.data import ALL, HOMEBENCH, Data, Source, load_data
from ...taskpack.home.homebench import BadLine, Json, identifier, read_lines
from ...validation.home.commands import Command, read_answer, read_commands
from ...validation.home.home import Sample
from ...validation.home.reward import Totals, score
from .agents import AGENTS
from .environment import USUAL_TURNS, HomeSettings
from .track import HomeTrack


def home_run(
    agents: Given | Sequence[Given],
    *,
    data: Source = None,
    split: str = "test",
    max_samples: int = ALL,
    max_turns: int = USUAL_TURNS,
    system_prompt: str | None = None,
    output_dir: Place | None = None,
    samples: int = 1,
    jobs: int | None = None,
    prices: Mapping[str, Sequence[float]] | None = None,
    token_budget: int | None = None,
    cost_budget: float | None = None,
    same_model: bool | None = None,
    progress: Callable[[Tally], object] | None = None,
) -> Batch:
    """Agents on smart-home requests, and a report. The same call with `output_dir` resumes."""
    track = HomeTrack(load_data(data, split, max_samples), HomeSettings(max_turns, system_prompt))
    named = list({each.name: each for each in named_agents(agents, AGENTS)}.values())
    if jobs is None and all(each.name.lower() in AGENTS for each in named):
        jobs = 1  # our own agents wait for nothing, so threads would only slow them
    budget = Budget(token_budget, cost_budget)
    options = BatchOptions(samples, jobs, None, None, budget, prices, same_model, progress)
    folder = given_path(output_dir) or new_folder("home")
    try:
        return run_batch(folder.absolute(), track, named, options)
    except HousewrightError as error:
        if output_dir:
            raise
        if not (folder / MANIFEST).exists():
            shutil.rmtree(folder, ignore_errors=True)  # it was made a moment ago, and is empty
        hint = f" {resume_in(folder)}" if str(error).endswith(RESUME) else ""
        raise HousewrightError(f"{error}{hint}") from None


def resume_in(folder: Path) -> str:
    """Returns the hint that follows advice to repeat a command that named no folder."""
    return f"Add --output-dir {folder} to it."


def home_score(predictions: Place, *, data: Source = None, split: str = "test") -> dict[str, Any]:
    """The figures of a file with one `{"id", "commands"}` a line."""
    return score_file(Path(predictions).expanduser(), load_data(data, split))


def home_environment(
    split: str = "test",
    max_samples: int = ALL,
    max_turns: int = USUAL_TURNS,
    system_prompt: str | None = None,
    data: Source = None,
) -> TrainingEnvironment:
    """Its `reset` takes a request's id. Its reward is a share of the most that one can earn."""
    track = HomeTrack(load_data(data, split, max_samples), HomeSettings(max_turns, system_prompt))
    ids = list(track.tasks)

    def find(task: str | None) -> Sample:
        if task is not None and task not in track.tasks:
            raise HousewrightError(f"The {split} split has no {task!r}, but {listed(ids, 3)}.")
        return track.task(task or ids[0])

    return TrainingEnvironment(track.environment("", None), ids, find)


def score_file(file: Path, data: Data) -> dict[str, Any]:
    """Scores a file of predictions. Samples that it leaves out are not counted."""
    totals = Totals()
    for sample, commands in _predictions(file, data):
        totals.add(sample.category, score(commands, sample))
    if not (figures := totals.figures())["samples"]:
        raise HousewrightError(
            f'{file} holds no predictions. Write one a line: {{"id": "…", "commands": ["…"]}}.'
        )
    return {"data": data.name, "split": data.split} | figures


def _predictions(file: Path, data: Data) -> Iterator[tuple[Sample, list[Command]]]:
    samples, seen = {sample.id: sample for sample in data.samples}, set()

    def read(line: Json) -> tuple[Sample, list[Command]]:
        if (name := identifier(line, "id")) not in samples:
            other = "--split" if data.name == HOMEBENCH else "--split, or `setup --homebench`"
            raise BadLine(
                f"the id {name!r} is not in {data.title}", f"Check the id, --data and {other}."
            )
        if name in seen:
            raise BadLine(f"an earlier line has the id {name!r} too")
        if "commands" not in line:
            raise BadLine('"commands" is missing')
        seen.add(name)
        return samples[name], _commands(line["commands"])

    return read_lines(file, read)


def _commands(given: Any) -> list[Command]:
    """Reads a prediction's commands. A model's whole reply is read as it would be in an episode."""
    if isinstance(given, str) and (answer := read_answer(given)) is not None:
        return answer
    return [] if given is None else read_commands(given)
