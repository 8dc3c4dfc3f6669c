"""Each track's train and test tasks, and its environment, by the track's name."""

import base64
from collections.abc import Sequence
from typing import Any, Literal

from ..base.errors import HousewrightError
from ..base.places import Place, given_path
from ..evaluation.training import TrainingEnvironment
from ..taskpack.frame.catalog import Catalog
from ..taskpack.frame.generated import generate_task, training_id
from ..taskpack.home.data import load_data
from ..taskpack.layout.briefs import brief_ids
from ..tracks.frame.training import frame_environment
from ..tracks.home.api import home_environment
from ..tracks.home.environment import USUAL_TURNS
from ..tracks.layout.api import get_test_cases, layout_environment

TrackName = Literal["frame", "layout", "home"]
TRAINING_TASKS = 10_000


def frame_tasks(
    split: str = "test",
    difficulty: int | None = None,
    seed: int = 0,
    pack: Place | None = None,
    count: int = TRAINING_TASKS,
) -> list[str]:
    """A pack's; else the fixed test set's, or `count` training tasks'."""
    generate_task(count, seed=seed, split=split, difficulty=difficulty)  # type: ignore[arg-type]
    if split == "train" and not pack:
        return [training_id(number, seed, difficulty) for number in range(1, count + 1)]
    catalog = Catalog(given_path(pack))
    ids = catalog.ids() if pack else catalog.ids(split=split)
    if difficulty:
        ids = [i for i in ids if catalog.task(i).constraints.get("difficulty") == difficulty]
    if not ids:
        raise HousewrightError(f"No task in {pack} has the difficulty {difficulty}. Leave it out.")
    return ids[:count]


def task_ids(
    track: TrackName, split: str, difficulty: int | None, seed: int, source: str | None
) -> Sequence[str]:
    """`source` is a pack, a file of cases or the home track's data."""
    if track == "frame":
        return frame_tasks(split, difficulty, seed, source)
    if track == "home":
        return [sample.id for sample in load_data(source, split).samples]
    if source:
        return [case.id for case in get_test_cases(source)][split == "test" :: 2]
    return brief_ids(split, difficulty, TRAINING_TASKS if split == "train" else None, seed)


def environment_for(
    track: TrackName, split: str, source: str | None, turns: int | None, **frame: Any
) -> TrainingEnvironment:
    if track == "frame":
        return frame_environment(pack=source, max_retries=turns, **frame)
    if track == "home":
        return home_environment(split, max_turns=turns or USUAL_TURNS, data=source)
    return layout_environment(max_retries=turns or 3, cases=source)


def data_url(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"
