"""What is installed, the buttons that install the rest, and the progress of that."""

from functools import lru_cache
from typing import Any

from ..base.errors import HousewrightError
from ..base.limits import MEGABYTE
from ..operators.setup import setup_state
from .widgets import SidebarPanel, paragraph


@lru_cache(maxsize=1)
def _installed(_set_ups: int) -> dict[str, bool]:
    """Returns the inventory. The argument counts set-ups, so that each one renews the cache."""
    from ..install.inventory import inventory

    try:
        return inventory()
    except HousewrightError:  # the task panel shows it
        return {}


class VIEW3D_PT_housewright_setup(SidebarPanel):
    bl_label = "Set-up"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 100
    track = ""

    def draw(self, context: Any) -> None:
        layout, installed = self.layout, _installed(setup_state.ended)
        if process := setup_state.process:
            paragraph(layout, context, process.doing, "TIME")
            size = f"{process.done / MEGABYTE:,.0f} of {process.total / MEGABYTE:,.0f} MB"
            share = process.done / process.total if process.total else 0
            layout.progress(factor=share, text=size if process.total else "")
            layout.operator("housewright.cancel_setup", icon="CANCEL")
            return

        def row(title: str, part: str, download: str = "", browse: str = "") -> None:
            line = layout.row(align=True)
            line.label(text=title, icon="CHECKMARK" if installed.get(part) else "BLANK1")
            if browse:
                line.operator(f"housewright.{browse}", text="", icon="FILEBROWSER")
            setattr(line.operator("housewright.setup", text="", icon="IMPORT"), download, True)

        row("DreamHouse's Tasks", "pack", "download_artifacts", "setup_from_folder")
        row("Official Validator", "validator", "download_artifacts", "setup_validator")
        row("HomeBench's Data", "homebench", "homebench")
        row("Command-Line Blender", "blender", "install_blender")
        if setup_state.error:
            paragraph(layout.box(), context, setup_state.error, "ERROR")
        elif setup_state.notes:
            paragraph(layout.box(), context, "\n".join(setup_state.notes), "INFO")


CLASSES = (VIEW3D_PT_housewright_setup,)
