"""Finds the construction plan in a reply."""

import json
import re
from contextlib import suppress
from typing import Any

from pydantic import BaseModel

from ...base.wording import encodable
from ..agent import Reply
from .code import BadReply, answer_in

FORMAT = '{"construction_order": [{"step": 1, "description": "…", "section": "foundation"}, …]}'
ASK_AGAIN = f"Reply with the plan alone, in one ```json block: {FORMAT}"
STEPS = re.compile(r'"construction_order"\s*:\s*(?=\[)', re.IGNORECASE)
TRAILING_COMMA = re.compile(r'("(?:[^"\\\n]|\\.)*+")|,(?=\s*+[\]}])')
MOST_TRIED = 20  # mentions of the key, from the last; the final draft is the plan


class Step(BaseModel):
    description: str
    section: str = ""


def extract_plan(reply: Reply) -> list[Step]:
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


def _step(entry: Any) -> Step:
    fields = entry if isinstance(entry, dict) else {"description": entry}
    fields = {name.lower(): value for name, value in fields.items() if isinstance(value, str)}
    section = fields.get("section", "")
    if not (description := fields.get("description", "").strip() or section):
        raise BadReply(f"A step of the plan has no description. {ASK_AGAIN}")
    return Step(description=encodable(description), section=encodable(section))
