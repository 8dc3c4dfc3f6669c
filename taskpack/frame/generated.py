"""Our own tasks, each with its house: the starter set, the fixed test set, and fresh ones."""

import hashlib
import json
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from random import Random
from typing import Any, Literal

from pydantic import Field, TypeAdapter

from ...base.errors import HousewrightError
from ...base.wording import listed
from ...builder.cladding import clad
from ...builder.framing import frame_house
from ...builder.grammar import CHANGES, grow, massing
from ...builder.house import House
from ...builder.styles import STYLES, Style
from ...builder.timbers import as_frame, as_script
from ...validation.frame.frame import Frame
from ...validation.frame.likeness.envelope import Envelope
from .task import Reference, Source, Task, describe

Split = Literal["train", "test"]
MOST_TASKS = 100_000
LARGEST_SEED = 2**32 - 1  # it is part of each id, and so of a collection's short name
TEST_SHARE = 3  # one massing in so many belongs to the test split
# Of the plan, for the task to name a roof's form. Porches soon hide any but the two plainest.
MAIN_ROOF = {"gable": 0.6, "hip": 0.6, "any": 0.85}
TEST_SET = Path(__file__).with_name("test_set.jsonl")
TEST_SET_PREFIX = "test1-"
TRAINING_ID = re.compile(r"train-(\d{1,10})-(\d{4,6})-([a-z-]+)-(\d)")


class GeneratedTask(Task):
    """A task with the description of its own house, which no file of a run gets."""

    house: House = Field(exclude=True, repr=False)

    @property
    def views(self) -> dict[str, bytes]:
        """Five PNGs, by name."""
        return dict(reference_for(self.house).views)

    @property
    def script(self) -> str:
        """Builds the task's own house."""
        return as_script(self.description, frame_house(self.house), replace=True)


@lru_cache(maxsize=32)
def reference_for(house: House) -> Reference:
    from ...drawing.clad import draw_clad  # Pillow is slow to load, and listing needs none

    cladding = clad(house)
    return Reference(draw_clad(cladding.panels), cladding.envelope)


def slug(style: str) -> str:
    return re.sub(r"\W", "-", style.lower())


def generate_task(
    number: int = 1,
    *,
    seed: int = 0,
    split: Split | None = None,
    difficulty: int | None = None,
    style: str | None = None,
) -> GeneratedTask:
    """Task `number`, from 1, of the pack that `pack build` makes with these options."""
    _require_options(number, seed, split, difficulty)
    chosen, level = _kind_of(number, style, difficulty)
    random = Random(f"{split or 'train'}/{seed}/{number}/{chosen.name}/{level}")
    house = grow(chosen, level, random)
    while split_of(house) != (split or "train"):
        house = grow(chosen, level, random)
    if split == "test":  # named after its house, since a seed would give all the others away
        task_id = f"test-{hashlib.sha256(described(house).encode()).hexdigest()[:12]}"
    elif split or difficulty or style:
        task_id = training_id(number, seed, level, chosen.name)
    else:
        task_id = f"fresh-{seed}-{number:04d}-{slug(chosen.name)}"
    return task_for(task_id, chosen.name, house, {"difficulty": level})


def training_id(
    number: int, seed: int = 0, difficulty: int | None = None, style: str | None = None
) -> str:
    """Without making the task."""
    chosen, level = _kind_of(number, style, difficulty)
    return f"train-{seed}-{number:04d}-{slug(chosen.name)}-{level}"


def _kind_of(number: int, style: str | None, difficulty: int | None) -> tuple[Style, int]:
    """13 styles and 5 difficulties, both in turn: any 65 tasks have each pair once."""
    chosen = _style_named(style) if style else STYLES[(number - 1) % len(STYLES)]
    return chosen, difficulty or (number - 1) % len(CHANGES) + 1


def split_of(house: House) -> Split:
    key = massing(house)
    return "train" if int(key, 16) % TEST_SHARE or key in _starter_massings() else "test"


def task_for(task_id: str, style: str, house: House, level: dict[str, int]) -> GeneratedTask:
    """The plan, the pitch and the openings are left to be seen in the views."""
    width, depth = house.footprint
    constraints: dict[str, Any] = {
        "footprint_x": round(width, 2),
        "footprint_y": round(depth, 2),
        "stories": max(block.storeys for block in house.blocks),
        **({"roof_type": roof} if (roof := _main_roof(house)) else {}),
        **level,
    }
    if len(house.blocks) > 1:  # an official task's footprint may be its main body's alone
        constraints["wings_included"] = True
    words = {"id": task_id, "style": style, "description": describe(style, constraints)}
    return GeneratedTask(**words, constraints=constraints, house=house)


def described(house: House) -> str:
    """As JSON."""
    return _house_adapter().dump_json(house, exclude_defaults=True).decode()


def house_from(description: str) -> House:
    return _house_adapter().validate_json(description)


@lru_cache(maxsize=64)
def training_task(task_id: str) -> GeneratedTask | None:
    """Such an id holds all that its task is made from, so it needs no pack."""
    if not (found := TRAINING_ID.fullmatch(task_id)):
        return None
    seed, number, style, level = found.groups()
    return generate_task(int(number), seed=int(seed), difficulty=int(level), style=style)


class BuiltIn(Source):
    """A source whose views are drawn when they are needed."""

    def __init__(self, name: str, tasks: list[GeneratedTask]) -> None:
        self.name, self._tasks = name, {task.id: task for task in tasks}

    def styles(self) -> dict[str, str]:
        return {task.id: task.style for task in self._tasks.values()}

    def task(self, task_id: str) -> GeneratedTask:
        return self._tasks[task_id].model_copy(deep=True)

    def view(self, task_id: str, view: str) -> bytes:
        return reference_for(self._tasks[task_id].house).views[view]

    def envelope(self, task_id: str) -> Envelope | None:
        return reference_for(self._tasks[task_id].house).envelope

    def house(self, task_id: str) -> House:
        return self._tasks[task_id].house


def _starters() -> Iterator[GeneratedTask]:
    for style in STYLES:
        for n, design in enumerate(style.designs, 1):
            yield task_for(
                f"starter-{slug(style.name)}-{n}",
                style.name,
                style.house(design),
                {"complexity": n},
            )


def _main_roof(house: House) -> str | None:
    """None for a mixture that no one word fits."""
    main = house.blocks[0].roof
    if house.openings:  # a starter's wings are made to suit it
        return next((b.roof for b in house.blocks if b.roof != "gable"), main)
    forms = {block.roof for block in house.blocks}
    areas = [(block.roof == main, block.length * block.span) for block in house.blocks]
    for block in house.blocks:
        areas += [(False, (p.run[1] - p.run[0]) * p.depth) for p in block.porches if p.roofed]
        areas += [(False, (d.run[1] - d.run[0]) * block.span) for d in block.dormers]
    share = sum(area for is_main, area in areas if is_main) / sum(area for _, area in areas)
    is_clear = share >= MAIN_ROOF.get(main, MAIN_ROOF["any"]) and (
        "hip" not in forms or len(forms) == 1
    )
    return main if is_clear else None


STARTER = BuiltIn("starter", list(_starters()))
HOUSES = {task_id: STARTER.task(task_id).house for task_id in STARTER.styles()}


@cache
def fixed_test_set() -> BuiltIn:
    rows = map(json.loads, TEST_SET.read_text("utf-8").splitlines())
    tasks = [
        task_for(
            row["id"],
            row["style"],
            _house_adapter().validate_python(row["house"]),
            {"difficulty": row["difficulty"]},
        )
        for row in rows
    ]
    return BuiltIn("test set 1", tasks)


@lru_cache(maxsize=8)
def starter_frame(task_id: str) -> Frame:
    return as_frame(frame_house(HOUSES[task_id]))


@cache
def _starter_massings() -> set[str]:
    return set(map(massing, HOUSES.values()))


@cache
def _house_adapter() -> TypeAdapter[House]:
    return TypeAdapter(House)


def _style_named(name: str) -> Style:
    if style := next((each for each in STYLES if plain(each.name) == plain(name)), None):
        return style
    known = listed((slug(each.name) for each in STYLES), len(STYLES))
    raise HousewrightError(f"There is no style {name!r}. Choose from: {known}.")


def plain(style: str) -> str:
    return re.sub(r"[\W_]", "", style).lower()


def _require_options(number: int, seed: int, split: str | None, difficulty: int | None) -> None:
    for name, value, least, most in (
        ("count", number, 1, MOST_TASKS),
        ("seed", seed, 0, LARGEST_SEED),
        ("difficulty", 1 if difficulty is None else difficulty, 1, len(CHANGES)),
    ):
        if not (isinstance(value, int) and least <= value <= most):
            raise HousewrightError(f"The {name} must be from {least} to {most:,}, not {value!r}.")
    if split not in (None, "train", "test"):
        raise HousewrightError(f"There is no split {split!r}. Choose train or test.")
