"""Our own tasks, from the builder's houses: the starter pack, and fresh packs from a seed."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from random import Random

from ...base.errors import HousewrightError
from ...base.files import write_file
from ...base.places import cache_folder
from ...base.version import VERSION
from ...builder.framing import frame_house
from ...builder.house import House
from ...builder.styles import STYLES, Style, random_house
from ...builder.timbers import as_frame
from ...drawing.views import draw_views
from ...validation.frame.frame import Frame
from .dhpack import write_pack
from .task import Task, describe


def slug(style: Style) -> str:
    return re.sub(r"\W", "-", style.name.lower())


def task_for(task_id: str, style: Style, house: House, complexity: int) -> Task:
    """The plan, the pitch and the openings are left to be seen in the views."""
    width, depth = house.footprint
    constraints = {
        "footprint_x": round(width, 2),
        "footprint_y": round(depth, 2),
        "stories": max(block.storeys for block in house.blocks),
        "roof_type": style.roof,
        "complexity": complexity,
    }
    if len(house.blocks) > 1:  # an official task's footprint may be its main body's alone
        constraints["wings_included"] = True
    description = describe(style.name, constraints)
    return Task(id=task_id, style=style.name, description=description, constraints=constraints)


_DESIGNS = {
    f"starter-{slug(style)}-{complexity}": (style, style.house(design), complexity)
    for style in STYLES
    for complexity, design in enumerate(style.designs, 1)
}
HOUSES = {task_id: house for task_id, (_, house, _) in _DESIGNS.items()}


class Starter:
    def styles(self) -> dict[str, str]:
        return {task_id: style.name for task_id, (style, _, _) in _DESIGNS.items()}

    def task(self, task_id: str) -> Task:
        return task_for(task_id, *_DESIGNS[task_id])

    def view(self, task_id: str, view: str) -> bytes:
        from ...drawing import views  # Pillow is slow to load, and listing needs none

        frame = starter_frame(task_id)
        boxes = (frame.boxes.centres, frame.boxes.axes, frame.boxes.half)
        digest = hashlib.sha256(b"".join(array.tobytes() for array in boxes)).hexdigest()[:24]
        cached = cache_folder() / "views" / f"{digest}-{views.VERSION}-{view}.png"
        with suppress(OSError):
            return cached.read_bytes()
        png = views.draw_view(frame, view)
        with suppress(HousewrightError):  # a read-only home only costs the drawing time
            write_file(cached, png)
        return png


@lru_cache(maxsize=8)
def starter_frame(task_id: str) -> Frame:
    return as_frame(frame_house(HOUSES[task_id]))


MOST_TASKS = 100_000
LARGEST_SEED = 2**32 - 1  # it is part of each id, and so of a collection's short name
MOST_THREADS = 8


def fresh_task(seed: int, number: int) -> tuple[Task, House]:
    """The styles take turns, then the complexities. No task depends on the size of its pack."""
    turn, which = divmod(number - 1, len(STYLES))
    style = STYLES[which]
    complexity = turn % len(style.designs) + 1
    house = random_house(style, complexity, Random(f"{seed}/{number}"))
    return task_for(f"fresh-{seed}-{number:04d}-{slug(style)}", style, house, complexity), house


def build_pack(path: Path, count: int, seed: int, on_task: Callable[[], object]) -> None:
    if not 1 <= count <= MOST_TASKS:
        raise HousewrightError(f"The count must be from 1 to {MOST_TASKS:,}, not {count}.")
    if not 0 <= seed <= LARGEST_SEED:
        raise HousewrightError(f"The seed must be from 0 to {LARGEST_SEED}, not {seed}.")
    threads = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS))

    def drawn() -> Iterator[tuple[Task, dict[str, bytes]]]:
        for each in threads.map(partial(_draw, seed), range(1, count + 1)):
            yield each
            on_task()

    try:
        write_pack(path, drawn(), {"version": VERSION, "seed": str(seed)})
    finally:
        threads.shutdown(cancel_futures=True)


def _draw(seed: int, number: int) -> tuple[Task, dict[str, bytes]]:
    task, house = fresh_task(seed, number)
    return task, draw_views(as_frame(frame_house(house)))
