"""The two agents that need no model."""

import json
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

from ...agents.agent import AgentError, Question, Reply
from ...builder.framing import frame_house
from ...builder.house import ImpossibleHouse
from ...builder.measures import around
from ...builder.styles import Design, Style, style_in
from ...builder.timbers import Timber, Timbers, as_script
from ...validation.frame.constraints import form_named
from .prompt import constraints_in, step_in, wants_plan

PLAIN = Style("plain", "gable", (Design("A", 7.0, 10.0, 1, 6),))
OTHER_PITCHES = (6, 12, 24, 4, 2)  # in 12, where the style's own does not fit


def baseline(question: Question) -> Reply:
    """The simplest house of the style and size in the prompt: the floor for a model to beat."""
    named = style_in(question.prompt.partition("\nConstraints:")[0]) or PLAIN
    refusal = None
    for style, design in _candidates(named, constraints_in(question.prompt)):
        try:
            timbers = frame_house(style.house(design))
        except ImpossibleHouse as error:
            refusal = error if design.pitch == OTHER_PITCHES[0] else refusal
            continue
        title = (
            f"{style.name.capitalize()} frame: {design.width:g} m by {design.depth:g} m, "
            f"{design.storeys}-storey, {style.roof} roof."
        )
        return _reply(question, title, timbers)
    raise AgentError(f"The baseline cannot build this task. {refusal}")


def stub(question: Question) -> Reply:
    """Four sills on the ground, added again on every attempt: it tests the plumbing."""
    sills, up = Timbers(), (0, 0.038)
    sills.phase = "sills"
    for side in (-1, 1):
        sills.box("Sill", around(0, 6), around(side * 5, 0.14), up)
        sills.box("Sill", around(side * 3, 0.14), around(0, 10), up)
    return _reply(question, "Four sills around 6 m by 10 m.", sills.all, replace=False)


def _reply(question: Question, title: str, timbers: list[Timber], replace: bool = True) -> Reply:
    """The script; or for a protocol that asks, its phases as a plan, and then one a step."""
    if not wants_plan(question.prompt):
        return Reply(as_script(title, timbers, replace=replace))
    phases = list(dict.fromkeys(timber.phase for timber in timbers))
    if not (step := step_in(question.exchanges[-1].told) if question.exchanges else None):
        order = [{"step": n, "description": p, "section": p} for n, p in enumerate(phases, 1)]
        return Reply(json.dumps({"construction_order": order}, indent=2))
    number, count = step
    wanted = phases[number - 1 : number if number < count else None]
    return Reply(as_script(title, [t for t in timbers if t.phase in wanted], replace=False))


def _candidates(style: Style, constraints: dict[str, Any]) -> Iterator[tuple[Style, Design]]:
    """From the style's simplest plan down to a rectangle under a gable roof."""
    usual = style.designs[0]
    width = _number(constraints, "footprint_x", usual.width)
    depth = _number(constraints, "footprint_y", usual.depth)
    roof = form_named(constraints.get("roof_type"))
    if not roof or (roof == "gable" and style.roof in ("a-frame", "saltbox")):
        roof = style.roof
    whole = math.floor if roof == "gambrel" else math.ceil  # its loft is half a storey
    storeys = whole(_number(constraints, "stories", usual.storeys))
    rectangle = "A" if width >= depth else "a"
    plans = [usual.plan, _turned(usual.plan)] if len(usual.plan) > 1 else []
    for kind, plan, pitch in product(
        (roof, "gable"), (*plans, rectangle), (usual.pitch, *OTHER_PITCHES)
    ):
        yield replace(style, roof=kind), Design(plan, width, depth, storeys, pitch)


def _turned(plan: str) -> str:
    return " ".join(map("".join, zip(*plan.swapcase().split(), strict=True)))


def _number(constraints: dict[str, Any], name: str, default: float) -> float:
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        if math.isfinite(value := float(constraints[name])):
            return value
    return default


AGENTS = {"baseline": baseline, "stub": stub}
