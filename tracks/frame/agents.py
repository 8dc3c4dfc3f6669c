"""The agents that need no model."""

import json
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from ...agents.agent import Agent, AgentError, AgentUnusable, Question, Reply
from ...builder.cladding import clad
from ...builder.framing import frame_house
from ...builder.house import House, ImpossibleHouse
from ...builder.measures import around
from ...builder.styles import Design, Style, style_in
from ...builder.timbers import Timber, Timbers, as_script
from ...taskpack.frame.catalog import Catalog
from ...taskpack.frame.task import Task
from ...validation.frame.constraints import form_named
from ...validation.frame.likeness.comparison import target_for
from ...validation.frame.likeness.envelope import Envelope
from ...validation.frame.likeness.exterior import as_drawn
from .prompt import constraints_in, step_in, wants_plan

PLAIN = Style("plain", "gable", (Design("A", 7.0, 10.0, 1, 6),))
OTHER_PITCHES = (6, 12, 24, 4, 2)  # in 12, where the style's own does not fit


def baseline(question: Question) -> Reply:
    """The simplest house of the style and size in the prompt: the floor for a model to beat."""
    words = question.prompt.partition("\nConstraints:")[0]
    title, _, timbers = simplest_house(words, constraints_in(question.prompt))
    return _reply(question, title, timbers)


def reference(question: Question, pack: Path | None = None) -> Reply:
    """The task's own house: the ceiling, and proof that a set-up can pass."""
    task = (catalog := Catalog(pack)).task(question.task)
    if not (house := catalog.source(task.id).house(task.id)):
        raise AgentUnusable(
            f"{task.id} has only pictures, so `reference` has no house to answer with. Choose a "
            "starter task, or one from `housewright pack build`."
        )
    return _reply(question, task.description, frame_house(house))


def blind_likeness(task: Task, envelope: Envelope) -> float:
    """That of the baseline's house, worked out from its description with no build."""
    try:
        house = simplest_house(task.description, task.constraints)[1]
    except AgentError:
        return 0.0
    return round(target_for(envelope).differences(as_drawn(clad(house).envelope)).score, 3)


def simplest_house(words: str, constraints: dict[str, Any]) -> tuple[str, House, list[Timber]]:
    refusal = None
    for style, design in _candidates(style_in(words) or PLAIN, constraints):
        try:
            timbers = frame_house(house := style.house(design))
        except ImpossibleHouse as error:
            refusal = error if design.pitch == OTHER_PITCHES[0] else refusal
            continue
        title = (
            f"{style.name.capitalize()} frame: {design.width:g} m by {design.depth:g} m, "
            f"{design.storeys}-storey, {style.roof} roof."
        )
        return title, house, timbers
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


def agents_for(pack: Path | None) -> dict[str, Agent]:
    return {"baseline": baseline, "reference": partial(reference, pack=pack), "stub": stub}


AGENTS = agents_for(None)
