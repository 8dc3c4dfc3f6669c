"""Whether one could live there. Any finding but a remark makes a plan Insufficient."""

from collections.abc import Iterable, Iterator

import shapely

from . import thresholds as limit
from .circulation import Circulation
from .geometry import width_of
from .room_types import DEAD_ENDS, ESSENTIAL, NAMES, in_words
from .score import PlanFinding
from .survey import Survey
from .truth import Truth
from .wording import measure, rooms_named

NO_BRIEF = Truth({}, (), (), ())


def livability(
    survey: Survey, circulation: Circulation, truth: Truth = NO_BRIEF
) -> Iterator[PlanFinding]:
    if not survey.plan.is_graph:
        yield from _overlaps(survey)
        yield from _ways(survey, circulation)
        yield from _daylight(survey)
        yield from _privacy(survey)
    yield from _sizes(survey)
    for kind in ESSENTIAL:
        if kind in truth.counts and truth.counts[kind].least and not survey.of_type(kind):
            yield _found(
                "no_essential", [], f"No one could live without a {in_words(kind)}.", "Add one."
            )
    for stray in survey.plan.strays:
        fix = 'Name two rooms by their ids, or one and "outside".'
        yield _found("door", stray.rooms, stray.fault, fix)
    for id, kind in survey.types.items():
        if kind not in NAMES and kind not in truth.types:
            message = f"{id!r} has the unknown type {survey.rooms[id].type!r}."
            yield _found("unknown_type", [id], message, "If the brief names it, use that name.")


def _overlaps(survey: Survey) -> Iterator[PlanFinding]:
    for group in _groups(survey, survey.overlaps):
        if len(group) > 1:
            drawn = shapely.union_all([survey.rooms[id].shape for id in group]).area
            shared = measure(drawn - sum(survey.floors[id].area for id in group), 0)
            message = f"{rooms_named(group)} overlap by {shared} m², which counts for none of them."
            yield _found("overlap", group, message, "Move them apart, or cut one around the other.")


def _ways(survey: Survey, circulation: Circulation) -> Iterator[PlanFinding]:
    for door in sorted(survey.plan.doors, key=lambda door: sorted((door.room, door.to or ""))):
        ends = sorted(filter(None, (door.room, door.to)))
        if door not in circulation.doors and survey.real.issuperset(ends):
            yield _found("door", ends, _no_wall(survey, ends), "Move the door, or the rooms.")
    if not circulation.reached:
        fix = 'Add a door between "outside" and a room on the ground level with an outside wall.'
        yield _found("no_entrance", [], "No door leads in from outside.", fix)
    elif cut_off := [id for id in survey.rooms if id in survey.real - circulation.reached]:
        message = f"No way leads to {rooms_named(cut_off)} from the entrance."
        fix = (
            "Add doors from the rooms next door. The way may not lead out of doors, nor through a "
            "bathroom, a closet, somebody's bedroom or too narrow a passage."
        )
        yield _found("unreachable", cut_off, message, fix)


def _no_wall(survey: Survey, ends: list[str]) -> str:
    if len(ends) == 1:
        return f"{ends[0]!r} has a door to the outside, and no outside wall for it."
    both = f"A door joins {ends[0]!r} and {ends[1]!r}"
    if survey.rooms[ends[0]].level != survey.rooms[ends[1]].level:
        return (
            f"{both} on different levels. A stair needs {limit.STAIR_AREA:g} m² of each above the "
            "other, and neither may be a bathroom or a closet."
        )
    return f"{both}, which have under {limit.NARROWEST_DOOR:g} m of wall in common."


def _daylight(survey: Survey) -> Iterator[PlanFinding]:
    """Where there is no bedroom, one sleeps in the living room."""
    for id in survey.of_type("Bedroom") or survey.of_type("LivingRoom"):
        if id in survey.real and survey.shared(id, None) < limit.SHARED_WALL - limit.LENGTH_NOISE:
            message = f"{id!r} is slept in, and has no outside wall for a window."
            yield _found("no_outside_wall", [id], message, "Move it to the edge of the plan.")


def _privacy(survey: Survey) -> Iterator[PlanFinding]:
    for ends in sorted(sorted((d.room, d.to)) for d in survey.plan.doors if d.is_open and d.to):
        kinds = {survey.types[id] for id in ends}
        is_exposed = kinds & {"Bathroom", "Toilet"} and kinds - {"Bedroom", *DEAD_ENDS}
        if is_exposed or kinds == {"Bedroom"}:
            message = f"{ends[0]!r} and {ends[1]!r} have no wall between them."
            yield _found("no_privacy", ends, message, 'Take "open" off their door.')


def _sizes(survey: Survey) -> Iterator[PlanFinding]:
    for id, kind in survey.types.items():
        if id not in survey.real:
            message = f"{id!r} has no floor of its own that is {limit.STANDING_ROOM:g} m across."
            yield _found("no_floor", [id], message, "Give it some: as it is, it earns no points.")
        if id in survey.too_small:
            message = (
                f"{id!r} has {measure(survey.area(id) or 0, limit.HABITABLE_AREA)} m²; a habitable "
                f"room needs {limit.HABITABLE_AREA:g} m² (IRC R304.1)."
            )
            yield _found("too_small", [id], message, "Enlarge it.")
        if id in survey.too_narrow:
            width = width_of(survey.floors[id], (needed := survey.needed_width(id)) + 0.002)
            said = f"{measure(width, needed)} m wide" if width < needed else "mostly too narrow"
            message = (
                f"{id!r} is {said}; this {in_words(kind)} needs {needed:g} m over two thirds of "
                "its floor."
            )
            yield _found("too_narrow", [id], message, "Widen it.")


def _groups(survey: Survey, links: Iterable[tuple[str, str]]) -> list[list[str]]:
    """The rooms that the links join, directly or through others."""
    group = {id: id for id in survey.rooms}
    for one, other in links:
        if (old := group[other]) != (new := group[one]):
            group = {id: new if each == old else each for id, each in group.items()}
    return [[id for id in group if group[id] == each] for each in dict.fromkeys(group.values())]


def _found(kind: str, rooms: Iterable[str], message: str, fix: str) -> PlanFinding:
    return PlanFinding(kind=kind, rooms=list(rooms), message=message, fix=fix)
