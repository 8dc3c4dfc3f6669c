"""What an agent is asked, how its plan is read, and what it is told about it."""

from ...agents.agent import Reply
from ...agents.reasoning import without_reasoning
from ...validation.layout import thresholds as limit
from ...validation.layout.plan import Plan, PlanError
from ...validation.layout.reading.plans import plan_in, read_plan
from ...validation.layout.room_types import NAMES
from ...validation.layout.score import PlanScore

VERSION = 2  # raised with any change to the wording, since it alters results
MOST_FINDINGS = 30
OPENING = "Design a floor plan for this client."
_BRIEF, _ANSWER = "\n\n# Brief\n", "\n\n# Answer\n"
_WIDTHS = ", ".join(f"{kind} {width:g}" for kind, width in limit.WIDTHS.items())
_FORMAT = f"""\
Reply with one JSON object in this form, in metres:

```json
{{"rooms": [{{"id": "hall", "type": "Hallway", "rect": [0, 0, 1.5, 4], "level": 0}},
           {{"id": "store", "type": "Storage", "polygon": [[1.5, 0], [4, 0], [4, 2], [1.5, 2]]}}],
 "doors": [{{"between": ["outside", "hall"]}}, {{"between": ["hall", "store"]}}]}}
```

- A room has a `rect`, which is [x, y, width, depth], or a `polygon` of its corners in order. \
`level` is 0, the ground level, unless you give it.
- A room has one type: {", ".join(NAMES)}, or another that the brief names. Draw each use of an \
open plan as a room of its own, and join them by a door with `"open": true`.
- Give exactly as many rooms of a type as the brief says. Add other types, such as halls, as needed.
- Areas and adjacency are measured from your coordinates. Rooms adjoin when they are on one level \
and share at least {limit.SHARED_WALL:g} m of wall, with a gap of 0 to {limit.THICKEST_WALL:g} m \
between them.
- Rooms must not overlap, nor lie inside one another: shared floor counts for neither.
- Rooms lie apart when they share no wall at all.
- A room counts only if doors or openings lead to it from the one entrance on the ground level. \
The way may not lead out of doors, nor through a bathroom, toilet, closet, pantry or store, except \
to another of those; nor through one of several bedrooms to another, a hall or a day room. A stair \
is a door between two rooms, none of those five, that have {limit.STAIR_AREA:g} m² above \
one another.
- It must also be wide enough over two thirds of its floor: {limit.HABITABLE_WIDTH:g} m, and \
{limit.HABITABLE_AREA:g} m² in all, for living, working, eating or sleeping; {_WIDTHS}; else \
{limit.NARROWEST_DOOR:g} m. Those that need {limit.WIDTHS["Bathroom"]:g} m or more are at most \
{limit.SLENDER} times as long as wide, unless {limit.AMPLE_WIDTH:g} m wide.
- Each bedroom needs an outside wall, or the living room if there is none. No bedroom is open to \
another, nor a bathroom or toilet to a shared room.
- A plan passes if it meets the whole brief and all of this."""


def prompt_for(brief: str) -> str:
    return f"{OPENING}{_BRIEF}{brief}{_ANSWER}{_FORMAT}"


def brief_in(prompt: str) -> str:
    return prompt.partition(_BRIEF)[2].rpartition(_ANSWER)[0] or prompt


def feedback_on(score: PlanScore) -> str:
    lines = [f"- {found.message} {found.fix}".rstrip() for found in score.findings]
    if len(lines) > MOST_FINDINGS:
        lines[MOST_FINDINGS:] = [f"- And {len(lines) - MOST_FINDINGS} more."]
    heading = f"Your plan scores {score.score:g} of 100."
    return "\n".join([heading, *lines, "Reply with the whole plan again, mended."])


def plan_of(reply: Reply) -> Plan:
    """Reads the plan in a reply, and ignores any draft in the model's reasoning."""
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
