"""The switch between the three tracks."""

from typing import Any

from ..operators import running
from ..scene.properties import state
from .widgets import SidebarPanel


class VIEW3D_PT_housewright_track(SidebarPanel):
    # With no header, Blender would put our tab first, above Item.
    bl_label = "Track"
    track = ""

    def draw(self, context: Any) -> None:
        row = self.layout.row(align=True)
        row.enabled = running.status() is None
        row.prop(state(), "track", expand=True)


CLASSES = (VIEW3D_PT_housewright_track,)
