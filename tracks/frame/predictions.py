"""Replies made elsewhere: the prompts to take away, and the replies that come back."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from ...agents.agent import Agent, Reply
from ...agents.loading import NamedAgent
from ...base.errors import HousewrightError
from ...base.files import parse_json, read_text, write_file
from ...base.formats import describe_invalid
from ...taskpack.frame.catalog import Catalog, save_views
from ...validation.frame.rules import RuleSet
from .prompt import whole_house_prompt

PROMPTS = "prompts.jsonl"
EXAMPLE = '{"task_id": "starter-ranch-1", "reply": "import bpy …"}'


class Prediction(BaseModel):
    task_id: str
    reply: str | None = Field(validation_alias=AliasChoices("reply", "completion", "response"))
    model: str | None = None


def write_prompts(folder: Path, catalog: Catalog, tasks: Iterable[str], rules: RuleSet) -> Path:
    """A line for each task, whose `images` are paths from the folder."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise HousewrightError(f"{folder} is not an empty folder. Name a new one.")
    lines = []
    for number, task in enumerate(map(catalog.task, tasks), 1):
        views = catalog.views(task)
        files = save_views(views, folder / "images" / f"{number:04d}").values()
        line = {
            "task_id": task.id,
            "prompt": whole_house_prompt(task, views, rules),
            "images": [file.relative_to(folder).as_posix() for file in files],
        }
        lines.append(json.dumps(line, ensure_ascii=False) + "\n")
    write_file(folder / PROMPTS, "".join(lines))
    return folder / PROMPTS


def read_predictions(path: Path, catalog: Catalog) -> dict[str, dict[str, str]]:
    """The replies by model, and then by task. Without a model, a line takes the file's name."""
    replies: dict[str, dict[str, str]] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        data = parse_json(line, where := f"Line {number} of {path}")
        try:
            given = Prediction.model_validate(data)
        except ValidationError as error:
            raise HousewrightError(
                f"{where}: {describe_invalid(error, data)}. Write one object a line: {EXAMPLE}"
            ) from None
        task, model = catalog.task(given.task_id.strip() or "?").id, (given.model or "").strip()
        if task in (own := replies.setdefault(model or path.stem, {})):
            raise HousewrightError(
                f'{where} is a second reply to {task}. Remove one, or give it another "model".'
            )
        own[task] = given.reply or ""
    if not replies:
        raise HousewrightError(f"{path} holds no predictions. Write one a line: {EXAMPLE}")
    return replies


def replaying(replies: Mapping[str, Mapping[str, str]]) -> Sequence[NamedAgent]:
    """An agent for each model. To a task that it left out, its reply is empty, and so fails."""

    def agent(own: Mapping[str, str]) -> Agent:
        return lambda question: Reply(own.get(question.task, ""))

    return [
        NamedAgent(
            model,
            {"code": hashlib.sha256(ascii(sorted(own.items())).encode()).hexdigest()},
            partial(partial, agent, own),
            is_paid=False,
        )
        for model, own in replies.items()
    ]
