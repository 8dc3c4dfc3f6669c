"""The ways into a plan and through it, and so the rooms that can be used."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice, pairwise, product

from . import thresholds as limit
from .plan import Door
from .room_types import CIRCULATION, COMMON, DEAD_ENDS, DETACHED, OUTDOOR
from .survey import Survey

# How unwelcome a way through each type is, when doors are assumed. Others have 2.
DETOURS = dict.fromkeys(CIRCULATION, 0) | {"LivingRoom": 1, "Garage": 4, "Bedroom": 6}


class Circulation:
    """A plan that gives no door gets one to each room where one could go."""

    def __init__(self, survey: Survey) -> None:
        self._survey, plan = survey, survey.plan
        self._fit = survey.real - survey.too_narrow - survey.too_small
        cramped = survey.too_narrow | survey.too_small
        self._through = self._fit | {id for id in cramped if survey.is_wide(id, limit.WALKABLE)}
        self.is_assumed = not (survey.needs_doors or plan.doors or plan.strays or plan.is_graph)
        possible = self._possible_doors() if self.is_assumed else plan.doors
        self.doors = list(filter(survey.is_passable, possible))
        self._from: dict[str | None, dict[str, Door]] = defaultdict(dict)
        for door in self.doors:
            if door.to:
                self._from[door.room][door.to] = self._from[door.to][door.room] = door
            elif survey.rooms[door.room].level <= survey.ground:
                self._from[None][door.room] = door
        ways = self._ways()
        if self.is_assumed:
            # A room with no proper way to it still gets a door, for the drawing and the frame.
            self.doors = list(self._spread(dict(ways), lambda one, other: True).values())
        self.reached = survey.real if plan.is_graph else set(ways)
        self.usable = self._fit & self.reached

    def _possible_doors(self) -> Iterator[Door]:
        rooms = self._survey.rooms
        yield from (Door(id, None) for id in rooms)
        yield from (Door(*pair) for pair in self._survey.adjacent)
        for below, above in pairwise(self._survey.levels):
            stairs = [
                Door(one.id, other.id)
                for one, other in product(rooms.values(), repeat=2)
                if (one.level, other.level) == (below, above) and one.shape.intersects(other.shape)
            ]
            yield from islice(filter(self._survey.is_passable, sorted(stairs, key=self._rank)), 1)

    def _ways(self) -> dict[str, Door]:
        """The door into each room of the home: the most rooms that one entrance leads to."""
        types = self._survey.types
        outside = {id: d for id, d in self._from[None].items() if types[id] != "Balcony"}
        apart = self._spread(
            {id: door for id, door in outside.items() if types[id] in DETACHED},
            lambda one, other: types[other] in DETACHED,
        )
        entrances = dict(outside)
        for porch in (id for id in apart if types[id] in OUTDOOR and id in self._through):
            entrances |= self._from[porch]
        home: dict[str, Door] = {}
        for id in sorted(entrances, key=lambda id: (types[id] != "Entry", self._detour(id), id)):
            if types[id] not in OUTDOOR and id not in home:
                home = max(home, self._spread({id: entrances[id]}, self._leads), key=len)
        # A porch keeps its own way in, since the home's may lead through it.
        porches = {id: door for id, door in apart.items() if types[id] in OUTDOOR}
        is_by_porch = bool(home) and next(iter(home.values())).to is not None
        return apart | home | (porches if is_by_porch else {})

    def _spread(self, ways: dict[str, Door], leads: Callable[[str, str], bool]) -> dict[str, Door]:
        waiting = list(ways)
        while waiting:
            waiting.remove(one := min(waiting, key=lambda id: (self._detour(id), id)))
            for other in sorted(self._from[one].keys() - ways.keys()):
                if one in self._through and leads(one, other):
                    ways[other] = self._from[one][other]
                    waiting.append(other)
        return ways

    def _leads(self, one: str, other: str) -> bool:
        here, there = self._survey.types[one], self._survey.types[other]
        if here in OUTDOOR:
            return there in OUTDOOR
        if here == "Bedroom" and len(self._survey.of_type(here)) > 1:  # it is somebody's own
            return there not in (*COMMON, here)
        return here not in DEAD_ENDS or there in DEAD_ENDS

    def _rank(self, door: Door) -> tuple[int, int]:
        """A stair goes where the plan has stairs, or else halls."""
        ends = door.room, door.to or door.room
        return sum(map(self._detour, ends)), -[self._survey.types[e] for e in ends].count("Stairs")

    def _detour(self, id: str) -> int:
        kind = self._survey.types[id]
        return 9 if kind in DEAD_ENDS | OUTDOOR or id not in self._through else DETOURS.get(kind, 2)
