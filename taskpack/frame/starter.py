"""The embedded tasks. They are stored as descriptions; their views are drawn on demand."""

import hashlib
from contextlib import suppress

from ...base.errors import HousewrightError
from ...base.files import write_file
from ...base.places import cache_folder
from ...builder.gable import frame_house
from ...builder.house import House
from ...builder.timbers import as_frame
from .task import Task, describe

STYLE = "Gable"
HOUSES = {
    "starter-gable-1": House(width=4.2, depth=6.0, pitch=8 / 12),
    "starter-gable-2": House(width=10.0, depth=7.0),
    "starter-gable-3": House(width=6.0, depth=9.0, storeys=2, pitch=10 / 12),
    "starter-gable-4": House(width=12.0, depth=8.5, storeys=2, pitch=7 / 12),
}


class Starter:
    def styles(self) -> dict[str, str]:
        return dict.fromkeys(HOUSES, STYLE)

    def task(self, task_id: str) -> Task:
        house = HOUSES[task_id]
        constraints = {
            "footprint_x": house.width,
            "footprint_y": house.depth,
            "stories": house.storeys,
            "roof_type": "gable",
        }
        return Task(
            id=task_id,
            style=STYLE,
            description=describe(STYLE, constraints),
            constraints=constraints,
        )

    def view(self, task_id: str, view: str) -> bytes:
        from ...drawing import views  # Pillow is slow to load, and listing needs none

        timbers = frame_house(HOUSES[task_id])
        key = hashlib.sha256(repr((views.VERSION, view, timbers)).encode()).hexdigest()[:24]
        cached = cache_folder() / "views" / f"{key}.png"
        with suppress(OSError):
            return cached.read_bytes()
        png = views.draw_view(as_frame(timbers), view)
        with suppress(HousewrightError):  # a read-only home only costs the drawing time
            write_file(cached, png)
        return png
