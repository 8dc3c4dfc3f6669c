"""From a reply to the plan in it."""

from ...validation.layout.plan import Plan, PlanError
from ...validation.layout.reading.plans import plan_in, read_plan
from ..agent import Reply
from ..reasoning import without_reasoning


def plan_of(reply: Reply) -> Plan:
    """A draft among a model's thoughts is not its answer."""
    answer = without_reasoning(reply.text) or ""
    try:
        plan = read_plan(plan_in(answer))
    except PlanError as error:
        why = {
            "cut_off": "The reply was cut off at the token limit. ",
            "refused": "The model refused. ",
        }
        raise PlanError(f"{why.get(reply.stop, '')}{error}") from None
    if plan.is_graph and plan.rooms:  # else a model could score 100 by repeating the brief
        raise PlanError(
            "It is a graph, and an agent's areas and adjacency are measured, not taken on its "
            'word. Give each room a "polygon" or a "rect".'
        )
    return plan
