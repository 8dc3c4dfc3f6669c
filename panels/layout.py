"""What the panels share."""

from typing import Any

import blf
import bpy

MARGIN = 50  # px that the tabs, the panel's edges and a box take from the region's width
ICON = 22  # px
MOST_LINES = 16


class SidebarPanel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Housewright"


def paragraph(layout: Any, context: Any, text: str, icon: str = "NONE") -> None:
    """Labels do not wrap, so this breaks the text into lines that fit the sidebar."""
    preferences = context.preferences
    scale = preferences.system.ui_scale
    blf.size(0, preferences.ui_styles[0].widget.points * scale)
    room = context.region.width - (MARGIN + ICON * (icon != "NONE") + 12) * scale
    lines = [line for part in text.split("\n") for line in _wrap(part, room)]
    if len(lines) > MOST_LINES:
        lines[MOST_LINES - 4 : -3] = ["…"]
    column = layout.column(align=True)
    column.scale_y = 0.8
    for n, line in enumerate(lines):
        column.label(
            text=line, icon=icon if n == 0 or icon == "NONE" else "BLANK1", translate=False
        )


def _wrap(text: str, room: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and blf.dimensions(0, f"{lines[-1]} {word}")[0] <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
