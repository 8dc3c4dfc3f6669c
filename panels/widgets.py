"""What the panels share: their base class, rows, wrapped text, and the colours of loads."""

import re
from typing import Any

import blf
import bpy

from ..operators import running
from ..scene.preferences import KEY_FIELDS
from ..scene.properties import state

MARGIN = 62  # px that the tabs, the panel's edges and a box take from the region's width
ICON = 26  # px
MOST_LINES = 16

Colour = tuple[float, float, float, float]

# The top of each band, its label and its colour.
BANDS: tuple[tuple[float, str, Colour], ...] = (
    (0.25, "up to 25%", (0.1, 0.25, 0.85, 0.85)),
    (0.5, "up to 50%", (0.1, 0.7, 0.75, 0.85)),
    (0.75, "up to 75%", (0.95, 0.85, 0.15, 0.85)),
    (1.0, "up to its limit", (1.0, 0.45, 0.05, 0.85)),
    (float("inf"), "overloaded", (0.85, 0.0, 0.1, 0.95)),
)
UNRATED: Colour = (0.5, 0.5, 0.5, 0.6)
LEGEND = [*((label, colour) for _, label, colour in reversed(BANDS)), ("not rated", UNRATED)]


class SidebarPanel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Housewright"
    track = "frame"  # an empty one shows it on every track

    @classmethod
    def poll(cls, context: Any) -> bool:
        return cls.track in ("", state().track)


def agent_fields(layout: Any) -> Any:
    """Draws the agent's fields, and returns their column for a track's own settings."""
    column = layout.column(align=True)
    column.enabled = running.status() is None
    column.use_property_split, column.use_property_decorate = True, False
    column.prop(state(), "agent")
    if state().agent.strip().lower() in KEY_FIELDS:
        column.prop(state(), "model")
    return column


def run_row(layout: Any, context: Any, operator: str, with_step: bool = False) -> None:
    """Draws Run and Cancel, then what the agent is doing, or the last error."""
    status, row = running.status(), layout.row(align=True)
    row.scale_y = 1.2
    row.operator(operator, icon="PLAY")
    if with_step:
        row.operator(operator, text="Step", icon="FRAME_NEXT").step = True
    cancel = row.row(align=True)
    cancel.enabled = status is not None
    cancel.operator("housewright.cancel", text="", icon="CANCEL")
    if status:
        layout.label(text=status, icon="TIME" if running.is_thinking() else "PAUSE")
    if state().error:
        box = layout.box()
        box.alert = True
        paragraph(box, context, state().error, "ERROR")


def field(layout: Any, title: str, value: str) -> Any:
    """A read-only row in the manner of a property. Returns the value's column."""
    split = layout.split(factor=0.38)
    left, right = split.column(), split.column(align=True)
    left.alignment = "RIGHT"
    left.label(text=title)
    if value:
        right.label(text=value, translate=False)
    return right


def paragraph(
    layout: Any, context: Any, text: str, icon: str = "NONE", most: int = MOST_LINES
) -> None:
    """Labels do not wrap, so this breaks the text into lines that fit the sidebar."""
    preferences = context.preferences
    scale = preferences.system.ui_scale
    blf.size(0, preferences.ui_styles[0].widget.points * scale)
    room = context.region.width - (MARGIN + ICON * (icon != "NONE")) * scale
    lines = [line for part in text.split("\n") for line in _wrap(part, room)]
    if len(lines) > most:
        lines[most - 4 : -3] = ["…"]
    column = layout.column(align=True)
    column.scale_y = 0.8
    for n, line in enumerate(lines):
        column.label(
            text=line, icon=icon if n == 0 or icon == "NONE" else "BLANK1", translate=False
        )


def _wrap(text: str, room: float) -> list[str]:
    def fits(line: str) -> bool:
        return bool(blf.dimensions(0, line)[0] <= room)

    lines: list[str] = []
    for word in text.split():
        if lines and fits(f"{lines[-1]} {word}"):
            lines[-1] += f" {word}"
        elif fits(word):
            lines.append(word)
        else:  # a path, an address or a line of code
            lines.append("")
            for name in re.split(r"(?<=[./(])", word):
                for piece in [name] if fits(name) else name:
                    if not fits(lines[-1] + piece):
                        lines.append("")
                    lines[-1] += piece
    return lines


def loads_in(verdict: dict[str, Any] | None) -> dict[str, Any]:
    """Each member's `load`, `utilisation` and what `governs`, if the rules work them out."""
    return verdict["loads"]["members"] if verdict and verdict.get("loads") else {}


def colour_of(load: dict[str, Any] | None, verdict: dict[str, Any]) -> Colour:
    if load is None:
        return UNRATED
    share = used(load) if is_over(load, verdict) else min(used(load), 1)
    return next(colour for top, _, colour in BANDS if share <= top)


def is_over(load: dict[str, Any], verdict: dict[str, Any]) -> bool:
    """The rules allow a little over 100%, as the span tables do."""
    settings = verdict["settings"]
    if load["governs"] == "deflection":
        return used(load) > settings.get("deflection_tolerance", 1)
    return used(load) > settings.get("span_tolerance", 1) ** 2


def used(load: dict[str, Any]) -> float:
    """Returns a member's utilisation. JSON holds an infinite one as null."""
    return float("inf") if load["utilisation"] is None else float(load["utilisation"])
