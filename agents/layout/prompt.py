"""What an agent is asked, and what it is told about its plan."""

from ...validation.layout import thresholds as limit
from ...validation.layout.room_types import NAMES
from ...validation.layout.score import PlanScore

VERSION = 1  # raised with any change to the wording, since it alters results
MOST_FINDINGS = 30
OPENING = "Design a floor plan for this client."
_BRIEF, _ANSWER = "\n\n# Brief\n", "\n\n# Answer\n"
_FORMAT = f"""\
Reply with one JSON object in this form, in metres:

```json
{{"rooms": [{{"id": "hall", "type": "Hallway", "rect": [0, 0, 1.5, 4], "level": 0}},
           {{"id": "store", "type": "Storage", "polygon": [[1.5, 0], [4, 0], [4, 2], [1.5, 2]]}}],
 "doors": [{{"between": ["outside", "hall"]}}, {{"between": ["hall", "store"]}}]}}
```

- A room has a `rect`, which is [x, y, width, depth], or a `polygon` of its corners in order. \
`level` is 0 unless you give it.
- A room has one type: {", ".join(NAMES)}, or another that the brief names. Draw each use of an \
open plan as a room of its own, and join them by a door with `"open": true`.
- Give exactly as many rooms of a type as the brief says. Add other types, such as halls, as needed.
- Areas and adjacency are measured from your coordinates. Rooms adjoin when they are on one level \
and share at least {limit.SHARED_WALL:g} m of wall, with a gap of 0 to {limit.THICKEST_WALL:g} m \
between them.
- Rooms must not overlap, nor lie inside one another: shared floor counts for neither.
- One must be able to live there: an entrance, a door or opening to every room, an outside wall \
for each bedroom, and at least {limit.HABITABLE_AREA:g} m² and {limit.HABITABLE_WIDTH:g} m of \
width in rooms for living, eating or sleeping. A stair is a door between two rooms that lie one \
above the other."""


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
