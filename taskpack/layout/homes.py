"""Random floor plans: day rooms at one end, and two rows of rooms along a hall on each level."""

from collections import Counter
from dataclasses import replace
from itertools import accumulate
from random import Random

from ...validation.layout.circulation import Circulation
from ...validation.layout.plan import Plan, Room
from ...validation.layout.reading.rooms import outlined_room
from ...validation.layout.room_types import in_words
from ...validation.layout.survey import Survey

# The least and most of each, by difficulty.
BEDROOMS = {1: (1, 2), 2: (2, 3), 3: (2, 4), 4: (3, 4), 5: (4, 6)}
LEVELS = {1: (1, 1), 2: (1, 1), 3: (1, 2), 4: (2, 2), 5: (2, 3)}
# m of a row that each type takes. A suite is a bedroom, with a bathroom and a closet beside it.
WIDTHS = {"Bedroom": (2.8, 4.4), "Bathroom": (1.6, 2.4), "Stairs": (1.9, 2.3), "Suite": (5.0, 6.2)}
EXTRAS = {"Toilet": (1.0, 1.3), "Entry": (1.5, 2.2), "Garage": (5.0, 6.0), "Bar": (1.8, 2.6)}
EXTRAS |= dict.fromkeys(("Laundry", "Pantry"), (1.3, 2.2))
EXTRAS |= dict.fromkeys(("Office", "Library", "Gym"), (2.4, 3.6))
EXTRAS |= dict.fromkeys(("FamilyRoom", "MediaRoom", "GameRoom"), (3.4, 5.0))
ROW_DEPTH, HALL_WIDTH, DAY_WIDTH = (3.2, 4.2), (1.1, 1.5), (4.0, 6.4)  # m
EN_SUITE, CLOSET, BALCONY = 2.0, 1.3, 1.8  # m
MOST_STRETCH = 1.4  # of a row, to end in line with another

Row = list[tuple[str, float]]  # types and widths
Rectangle = tuple[str, int, float, float, float, float]  # a type, its level, and its bounds


def random_plan(difficulty: int, random: Random) -> Plan | None:
    """None if its levels do not fit over one another. It may still not be livable."""
    front, back, day = (random.uniform(*each) for each in (ROW_DEPTH, ROW_DEPTH, DAY_WIDTH))
    hall = random.uniform(*HALL_WIDTH)
    sides, levels = [(-front, 0.0), (hall, hall + back)], _rooms_by_level(difficulty, random)
    stairs = [("Stairs", random.uniform(*WIDTHS["Stairs"]))] * (len(levels) > 1)
    rectangles: list[Rectangle] = []
    overhead, is_wide = (
        0.0,
        False,
    )  # the length of the level above; whether it is over the day rooms
    for level, kinds in reversed(list(enumerate(levels))):
        ends = [kind for kind in kinds if kind in ("Bedroom", "Suite")][:2]
        if is_wide := bool(level) and len(ends) == 2 and (is_wide or len(kinds) > 3):
            for kind, side in zip(ends, sides, strict=True):
                kinds.remove(kind)
                rectangles += _placed(kind, level, (-day, 0), side, random)
        rows: list[Row] = [[], list(stairs)]
        for kind in kinds:
            min(rows, key=_length).append((kind, random.uniform(*(WIDTHS | EXTRAS)[kind])))
        length = max(overhead, *map(_length, rows))
        for row, side in zip(rows, sides, strict=True):
            may_stretch = length <= MOST_STRETCH * _length(row)
            if overhead and not may_stretch:
                return None
            is_stretched = overhead or (may_stretch and random.random() < 0.6)
            factor = length / _length(row) if is_stretched else 1
            xs = list(accumulate((width * factor for _, width in row), initial=0.0))
            for n, (kind, _) in enumerate(row):
                rectangles += _placed(kind, level, (xs[n], xs[n + 1]), side, random)
        rectangles.append(("Hallway", level, -day * is_wide, 0, length, hall))
        overhead = length
    rectangles += _day_rooms(day, -front, hall, hall + back, random)
    return _with_doors(_rooms(rectangles, random))


def _rooms_by_level(difficulty: int, random: Random) -> list[list[str]]:
    count, bedrooms = random.randint(*LEVELS[difficulty]), random.randint(*BEDROOMS[difficulty])
    suites = random.choice((0, 1, min(bedrooms, 3))) if difficulty > 2 else 0
    night = ["Suite"] * suites + ["Bedroom"] * (bedrooms - suites)
    night += ["Bathroom"] * ((bedrooms - suites + random.randint(1, 2)) // 3 or int(not suites))
    levels = [random.sample(sorted(EXTRAS), random.randint(difficulty - 1, difficulty + 1))]
    levels += [[] for _ in range(count - 1)]
    for n, kind in enumerate(night):
        levels[n % (count - 1) + 1 if count > 1 else 0].append(kind)
    for kinds in levels:
        random.shuffle(kinds)
    return levels


def _length(row: Row) -> float:
    return sum(width for _, width in row)


def _placed(
    kind: str, level: int, xs: tuple[float, float], ys: tuple[float, float], random: Random
) -> list[Rectangle]:
    (left, right), (low, high) = xs, ys
    if kind != "Suite":
        return [(kind, level, left, low, right, high)]
    if random.random() < 0.5:
        bed, side = (left, right - EN_SUITE), (right - EN_SUITE, right)
    else:
        bed, side = (left + EN_SUITE, right), (left, left + EN_SUITE)
    return [
        ("Bedroom", level, bed[0], low, bed[1], high),
        ("Closet", level, side[0], low, side[1], low + CLOSET),
        ("Bathroom", level, side[0], low + CLOSET, side[1], high),
    ]


def _day_rooms(
    width: float, low: float, hall: float, high: float, random: Random
) -> list[Rectangle]:
    rooms: list[Rectangle] = [("LivingRoom", 0, -width, low, 0, hall)]
    kinds = random.sample(["Kitchen", "DiningRoom"], 2) if width > 5 else ["Kitchen"]
    xs = [-width, *[-width * random.uniform(0.45, 0.55)] * (len(kinds) - 1), 0]
    rooms += [(kind, 0, xs[n], hall, xs[n + 1], high) for n, kind in enumerate(kinds)]
    if random.random() < 0.25:
        start = random.uniform(low, hall - 3)
        rooms.append(("Porch", 0, -width - BALCONY, start, -width, random.uniform(hall, high)))
    return rooms


def _rooms(rectangles: list[Rectangle], random: Random) -> tuple[Room, ...]:
    totals, seen = Counter(each[0] for each in rectangles), Counter[str]()
    rooms, mirror = [], random.choice((-1, 1))
    for kind, level, left, low, right, high in sorted(rectangles, key=lambda each: each[1]):
        seen[kind] += 1
        id = in_words(kind).replace(" ", "_") + str(seen[kind]) * (totals[kind] > 1)
        corners = (left, low), (right, low), (right, high), (left, high)
        rounded = [(round(x * mirror, 1) + 0.0, round(y, 1) + 0.0) for x, y in corners]
        rooms.append(outlined_room(id, kind, level, rounded))
    return tuple(rooms)


def _with_doors(rooms: tuple[Room, ...]) -> Plan:
    survey = Survey(Plan(rooms))
    open_plan = {"LivingRoom", "DiningRoom", "Kitchen"}
    doors = (
        replace(
            door, is_open={survey.types[door.room], survey.types.get(door.to or "")} < open_plan
        )
        for door in Circulation(survey).doors
    )
    return Plan(rooms, tuple(doors))
