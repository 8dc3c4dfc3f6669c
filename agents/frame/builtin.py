"""The two agents that need no model."""

import math
from contextlib import suppress
from typing import Any

from ...base.errors import HousewrightError
from ...builder.gable import frame_house
from ...builder.house import House
from ...builder.script import as_script
from ...builder.timbers import Timbers, around
from ..agent import AgentError, Question, Reply
from .prompt import constraints_in


def baseline(question: Question) -> Reply:
    """A plain gable house of the size in the prompt: the floor for a model to beat."""
    constraints = constraints_in(question.prompt)
    try:
        house = House(
            width=_number(constraints, "footprint_x", 7.0),
            depth=_number(constraints, "footprint_y", 10.0),
            storeys=math.ceil(_number(constraints, "stories", 1)),
        )
    except HousewrightError as error:
        raise AgentError(f"The baseline cannot build this task. {error}") from None
    title = f"A {house.storeys}-storey gable house, {house.width:g} m by {house.depth:g} m."
    return Reply(as_script(title, frame_house(house), replace=True))


def stub(question: Question) -> Reply:
    """Four sills on the ground, added again on every attempt: it tests the plumbing."""
    sills, up = Timbers(ridge_along_x=False), (0, 0.038)
    for side in (-1, 1):
        sills.add("Sill", around(0, 6), around(side * 5, 0.14), up)
        sills.add("Sill", around(side * 3, 0.14), around(0, 10), up)
    return Reply(as_script("Four sills around 6 m by 10 m.", sills.all, replace=False))


def _number(constraints: dict[str, Any], name: str, default: float) -> float:
    with suppress(KeyError, TypeError, ValueError):
        if math.isfinite(value := float(constraints[name])):
            return value
    return default
