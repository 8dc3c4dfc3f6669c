"""How a reply divides the work: a script's phases, or a plan's steps."""

import ast
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from ...agents.agent import Reply
from ...base.wording import encodable
from .scripts import BadReply, answer_in, parse

MARKER = re.compile(r"#[^a-z]*+phase(?![a-z])[\W\d_]*+(.*)", re.IGNORECASE)
MOST_PHASES = 20  # each is built from the start, so more would only cost time
HOW = "Start each phase with a comment on a line of its own, not indented: # Phase: walls"


@dataclass(frozen=True)
class Phase:
    name: str
    script: str  # from the first line to the end of this phase, so that line numbers hold


def split_phases(script: str) -> list[Phase]:
    if not (tree := parse(script)):
        return [Phase("", script)]  # Python will say what is wrong with it
    lines = script.split("\n")
    inside = {n for node in tree.body for n in range(_first_line(node), node.end_lineno or 0)}
    markers = [
        (n, found[1][:60].rstrip(" #=*-"))
        for n, line in enumerate(lines)
        if (found := MARKER.match(line)) and n not in inside
    ]
    if not 2 <= len(markers) <= MOST_PHASES:
        raise BadReply(f"The script needs 2 to {MOST_PHASES} phases, and has {len(markers)}. {HOW}")
    ends = [*(n for n, _ in markers[1:]), len(lines)]
    return [
        Phase(name or str(number), "\n".join(lines[:end]))
        for number, ((_, name), end) in enumerate(zip(markers, ends, strict=True), 1)
    ]


def _first_line(node: ast.stmt) -> int:
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))


FORMAT = '{"construction_order": [{"step": 1, "description": "…", "section": "foundation"}, …]}'
ASK_AGAIN = f"Reply with the plan alone, in one ```json block: {FORMAT}"
STEPS = re.compile(r'"construction_order"\s*:\s*(?=\[)', re.IGNORECASE)
TRAILING_COMMA = re.compile(r'("(?:[^"\\\n]|\\.)*+")|,(?=\s*+[\]}])')
MOST_TRIED = 20  # mentions of the key, from the last; the final draft is the plan


class PlannedStep(BaseModel):
    description: str
    section: str = ""


def extract_plan(reply: Reply) -> list[PlannedStep]:
    if reply.stop == "refused":
        raise BadReply(f"The model refused to answer. {ASK_AGAIN}")
    text = TRAILING_COMMA.sub(lambda found: found[1] or "", answer_in(reply, reply.text))
    for found in list(STEPS.finditer(text))[::-1][:MOST_TRIED]:
        with suppress(ValueError, RecursionError):
            entries, _ = json.JSONDecoder(strict=False).raw_decode(text, found.end())
            if entries:
                return [_step(entry) for entry in entries]
    fault = "was cut off at the token limit" if reply.stop == "cut_off" else "holds no plan"
    raise BadReply(f"The reply {fault}. {ASK_AGAIN}")


def _step(entry: Any) -> PlannedStep:
    fields = entry if isinstance(entry, dict) else {"description": entry}
    fields = {name.lower(): value for name, value in fields.items() if isinstance(value, str)}
    section = fields.get("section", "")
    if not (description := fields.get("description", "").strip() or section):
        raise BadReply(f"A step of the plan has no description. {ASK_AGAIN}")
    return PlannedStep(description=encodable(description), section=encodable(section))
