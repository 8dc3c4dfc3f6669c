"""Scores answers that were made elsewhere."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...base.errors import HousewrightError
from ...taskpack.home.data import HOMEBENCH, Data
from ...taskpack.home.lines import BadLine, Json, identifier, read_lines
from ...validation.home.answers import read_answer
from ...validation.home.commands import Command, read_commands
from ...validation.home.home import Sample
from ...validation.home.reward import Totals, score


def score_file(file: Path, data: Data) -> dict[str, Any]:
    """Judges the ids that the file has, and no others."""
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
    """A model's whole reply is read as it would be in an episode."""
    if isinstance(given, str) and (answer := read_answer(given)) is not None:
        return answer
    return [] if given is None else read_commands(given)
