"""Packs rooms along both sides of a hallway, by day and by night. It heeds no adjacency."""

from typing import Any

from ...validation.layout.room_types import in_words
from .wishes import Wish

USUAL_AREA = {"LivingRoom": 20.0, "Bedroom": 12.0, "Garage": 20.0}  # m²
USUAL_AREA |= dict.fromkeys(("Bathroom", "Toilet", "Closet", "Entry", "Laundry", "Pantry"), 4.0)
OTHER_AREA = 10.0  # m²
SLACK = 1.1  # over a minimum
DEPTH, HALL = 3.4, 1.2  # m
NARROWEST, NARROWEST_HABITABLE = 1.2, 2.2  # m
NIGHT = ("Bedroom", "Bathroom", "Closet")


def packed(wishes: list[Wish]) -> dict[str, Any]:
    rooms, lengths = [], {True: 0.0, False: 0.0}
    for wish in wishes:
        area, at_night = _area(wish), wish.type in NIGHT
        narrowest = NARROWEST_HABITABLE if area > NARROWEST_HABITABLE**2 else NARROWEST
        width = round(max(area / DEPTH, narrowest), 2)
        depth = round(area / width, 2)
        for number in range(1, wish.count * (wish.type != "Hallway") + 1):
            id = in_words(wish.type).replace(" ", "_") + (str(number) if wish.count > 1 else "")
            rect = [lengths[at_night], HALL if at_night else -depth, width, depth]
            rooms.append({"id": id, "type": wish.type, "rect": rect})
            lengths[at_night] = round(lengths[at_night] + width, 2)
    hall = {"id": "hall", "type": "Hallway", "rect": [0, 0, max(*lengths.values(), HALL), HALL]}
    doors = [{"between": ["hall", to]} for to in ("outside", *(room["id"] for room in rooms))]
    return {"units": "m", "rooms": [hall, *rooms], "doors": doors}


def _area(wish: Wish) -> float:
    if wish.least and wish.most:
        return (wish.least + wish.most) / 2
    usual = USUAL_AREA.get(wish.type, OTHER_AREA)
    return wish.least * SLACK if wish.least else min(usual, (wish.most or usual * 2) / SLACK)
