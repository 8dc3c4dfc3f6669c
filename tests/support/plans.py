"""Small plans and ground truths, written in a line."""

import math

from housewright.validation.layout.reading.plans import read_plan
from housewright.validation.layout.reading.truths import read_truth
from housewright.validation.layout.scoring import score_survey
from housewright.validation.layout.survey import Survey


def room(id, x, y, width, depth, **more):
    """Its id, less any digits, is its type."""
    return {"id": id, "type": id, "rect": [x, y, width, depth]} | more


def shaped(id, *corners, **more):
    return {"id": id, "type": id, "polygon": [list(corner) for corner in corners]} | more


def plan(*rooms, doors=""):
    return {"rooms": list(rooms), "doors": [{"between": door.split("-")} for door in doors.split()]}


def scored(data, truth=None, **constraints):
    return score_survey(Survey(read_plan(data)), read_truth(truth or {"constraints": constraints}))


def kinds(score):
    return [(found.kind, *found.rooms) for found in score.findings]


def moved(data, degrees=0.0, by=(0, 0), mirror=False):
    data = read_plan(data).to_json()
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    for each in data["rooms"]:
        corners = [(-x if mirror else x, y) for x, y in each["polygon"]]
        each["polygon"] = [
            [x * cos - y * sin + by[0], x * sin + y * cos + by[1]] for x, y in corners
        ]
    return data
