"""Seeing a frame give way, and mending it."""

import time
from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import Operator

from ..scene.properties import state
from .reporting import perform, redraw
from .running import Idle

PLAY_TIME, FRAME_TIME = 1.5, 1 / 30  # s
# Thickness and depth: in mm, and by their names in inches.
SECTIONS = {
    f"{thick}x{deep}": f"{thick} × {deep} mm  ({name}×{inches})"
    for thick, name, least in ((38, "2", 89), (76, "two 2", 140), (89, "4", 89), (140, "6", 140))
    for deep, inches in ((89, 4), (140, 6), (184, 8), (235, 10), (286, 12))
    if deep >= least
}


class HOUSEWRIGHT_OT_apply_fix(Idle, Operator):
    """Make a change that a solve has shown to cure this finding, and validate again"""

    bl_idname = "housewright.apply_fix"
    bl_label = "Apply Fix"
    bl_options = {"UNDO"}

    index: IntProperty(
        name="Finding",
        description="From 0; the chosen one if -1",
        default=-1,
        options={"SKIP_SAVE"},
    )

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import mending

        return perform(self, lambda: mending.apply_fix(self.index))


class HOUSEWRIGHT_OT_set_section(Idle, Operator):
    """Give this member another section, with its top where it is, and validate again"""

    bl_idname = "housewright.set_section"
    bl_label = "Section"
    bl_options = {"UNDO"}

    member: StringProperty()
    section: EnumProperty(name="Section", items=[(key, text, "") for key, text in SECTIONS.items()])

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import mending

        width, depth = (int(side) / 1000 for side in self.section.split("x"))
        member = self.member or getattr(context.active_object, "name", "The selection")
        return perform(self, lambda: mending.set_section(member, (width, depth)))


class HOUSEWRIGHT_OT_adopt(Idle, Operator):
    """Add these objects to the house's collection, so that they are members"""

    bl_idname = "housewright.adopt"
    bl_label = "Add to the House"
    bl_options = {"UNDO"}

    def execute(self, context: Any) -> set[Any]:
        from ..sidebar import mending

        return perform(self, mending.adopt)


class HOUSEWRIGHT_OT_play(Operator):
    """Show the frame taking its load. No object is moved"""

    bl_idname = "housewright.play"
    bl_label = "Play"

    def execute(self, context: Any) -> set[Any]:
        start = time.monotonic()

        def advance() -> float | None:
            if not hasattr(bpy.context.scene, "housewright"):  # the add-on was disabled
                return None
            state().sag = min((time.monotonic() - start) / PLAY_TIME, 1) ** 2
            redraw()
            return FRAME_TIME if state().sag < 1 else None

        bpy.app.timers.register(advance)
        return {"FINISHED"}


CLASSES = (
    HOUSEWRIGHT_OT_apply_fix,
    HOUSEWRIGHT_OT_set_section,
    HOUSEWRIGHT_OT_adopt,
    HOUSEWRIGHT_OT_play,
)
