"""From a plan to a frame that passes the default rules, and to its files."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import shapely

from ...base.errors import FrameError, HousewrightError
from ...base.files import require_ours, write_file
from ...builder.house import ImpossibleHouse
from ...builder.plans.framing import frame_plan, headings, level_at
from ...builder.timbers import Timber, as_frame, as_script
from ...sandbox.sandbox import Sandbox
from ...validation.frame.frame import Frame
from ...validation.frame.verdict import Verdict
from ...validation.layout.circulation import Circulation
from ...validation.layout.livability import livability
from ...validation.layout.plan import PlanError
from ...validation.layout.room_types import OUTDOOR
from ...validation.layout.survey import Survey
from ...validation.layout.wording import rooms_named
from ..frame.judge import Judge
from ..frame.sources import frame_of, save_submission

TITLE = "A frame for a floor plan, by Housewright."
MOST_LEVELS, MOST_AREA, MOST_CORNERS = 3, 2000, 600  # m² of floor; of all the rooms
# The findings that leave a wall or a door with no place. A cramped room can be built.
UNBUILDABLE = ("overlap", "no_floor", "door")


class Unframeable(PlanError):
    def __init__(self, reason: object) -> None:
        super().__init__(f"The plan cannot be framed. {reason}")


@dataclass(frozen=True)
class FramedPlan:
    verdict: Verdict
    _timbers: list[Timber] = field(repr=False)

    @property
    def frame(self) -> Frame:
        return as_frame(self._timbers)

    @property
    def script(self) -> str:
        return as_script(TITLE, self._timbers, replace=False)


def frame_of_plan(survey: Survey) -> FramedPlan:
    """Tries the ridge both ways. Raises `Unframeable` if neither passes."""
    _require_buildable(survey)
    reasons = []
    try:
        ways = headings(survey)
    except ImpossibleHouse as error:
        raise Unframeable(error) from None
    for heading in ways:
        try:
            timbers = frame_plan(survey, heading)
            frame = as_frame(timbers)
            verdict = Judge().verdict(frame, None)
        except (ImpossibleHouse, FrameError) as error:
            reasons.append(str(error))
            continue
        if verdict.all_passed:
            verdict.warnings.clear()  # they only say that there is no task
            return FramedPlan(verdict, timbers)
        reasons.append(_failure(survey, frame, verdict))
    raise Unframeable(reasons[0])


def require_writable(file: Path) -> None:
    if (kind := file.suffix.lower()) not in (".py", ".blend", ".json"):
        raise HousewrightError(f"{file} must end in .py, .blend or .json. Rename it.")
    if kind == ".py":
        require_ours(file, f'"""{TITLE}', "name another file")
    if kind == ".blend" and os.path.lexists(file):  # even ours may hold the user's work by now
        raise HousewrightError(f"{file} exists, and is left as it is. Move it, or name another.")


def save_frame(framed: FramedPlan, file: Path, blender: Path | None = None) -> None:
    if file.suffix.lower() == ".json":
        save_submission(framed.frame, file)
    elif file.suffix.lower() == ".py":
        write_file(file, framed.script)
    else:
        with Sandbox(None, program=blender) as sandbox:
            write_file(file, scene_of(framed, sandbox))


def scene_of(framed: FramedPlan, sandbox: Sandbox) -> bytes:
    frame_of(build := sandbox.build(framed.script), "The frame's script")
    return build.blend


def _require_buildable(survey: Survey) -> None:
    if survey.plan.is_graph:
        raise Unframeable('It is a graph. Give each room a "rect" or a "polygon".')
    if not (indoors := [r for r in survey.rooms.values() if survey.types[r.id] not in OUTDOOR]):
        raise Unframeable("It has no room indoors. Add one.")
    if high := [r.id for r in survey.rooms.values() if r.level in survey.levels[MOST_LEVELS:]]:
        raise Unframeable(f"It may have {MOST_LEVELS} levels. Move down {rooms_named(high)}.")
    built = [room for room in survey.rooms.values() if survey.types[room.id] != "Garden"]
    if (
        sum(r.shape.area for r in built) > MOST_AREA
        or sum(len(r.corners) for r in built) > MOST_CORNERS
    ):
        largest = max(indoors, key=lambda room: room.shape.area).id
        raise Unframeable(
            f"It may have {MOST_AREA:,} m² of floor and {MOST_CORNERS} corners. Make it smaller; "
            f"the largest room is {largest!r}."
        )
    circulation = Circulation(survey)
    for found in livability(survey, circulation):
        if found.kind in UNBUILDABLE:
            raise Unframeable(f"{found.message} {found.fix}")
    stairs = [
        sorted(survey.rooms[id or d.room].level for id in (d.room, d.to)) for d in circulation.doors
    ]
    for room in indoors:
        if room.level != survey.levels[0] and not any(a < b == room.level for a, b in stairs):
            raise Unframeable(
                f"No stair leads up to {room.id!r}. Add a door between a room on its level and "
                "one right below."
            )


def _failure(survey: Survey, frame: Frame, verdict: Verdict) -> str:
    found = verdict.findings[0]
    rows = [frame.names.index(name) for name in found.members[:1]] or list(range(len(frame)))
    x, y, z = frame.boxes.centres[rows].mean(axis=0)
    level = survey.levels[min(level_at(z), len(survey.levels) - 1)]
    room = min(
        survey.rooms.values(),
        key=lambda room: (round(room.shape.distance(shapely.Point(x, y)), 1), room.level != level),
    )
    return (
        f"Its frame would fail at {room.id!r}: {found.message} Make the plan narrower there, or "
        "put its walls over those below."
    )
