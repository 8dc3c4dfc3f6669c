"""The mock's answer to a request for a floor plan."""

import json

from ..agent import Question, Reply
from ..layout.builtin import baseline
from ..layout.prompt import OPENING


def asks_for_a_plan(question: Question) -> bool:
    return question.prompt.startswith(OPENING)


def plan_reply(question: Question) -> Reply:
    """The baseline's plan, which lacks its last room until there has been feedback."""
    plan = json.loads(baseline(question).text)
    if not question.exchanges:
        plan |= {"rooms": plan["rooms"][:-1], "doors": plan["doors"][:-1]}
    return Reply(f"Here is the plan.\n\n```json\n{json.dumps(plan)}\n```\n")
