"""The set-up, which a helper process does while a timer watches it."""

import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, StringProperty

from ..base.errors import HousewrightError
from ..install.options import BLENDER_VERSION, SetupOptions
from .reporting import redraw

if TYPE_CHECKING:
    from ..install.background import SetupProcess

TICK = 0.2  # s
TIPS = {
    "download_artifacts": "Download DreamHouse's 1,200 tasks and its validator from Google Drive",
    "install_blender": f"Download Blender {BLENDER_VERSION}, for runs from the command line",
    "homebench": "Download HomeBench's data from GitHub",
}


@dataclass
class SetupState:
    process: "SetupProcess | None" = None
    ended: int = 0  # set-ups so far; what is cached of tasks goes stale with each
    error: str = ""
    notes: list[str] = field(default_factory=list)


setup_state = SetupState()


def stop() -> None:
    _end()
    if bpy.app.timers.is_registered(watch):
        bpy.app.timers.unregister(watch)


def watch() -> float | None:
    redraw(sidebar_only=True)
    try:
        if not setup_state.process or (warnings := setup_state.process.warnings()) is None:
            return TICK if setup_state.process else None
        setup_state.notes = ["The set-up is complete.", *warnings]
    except HousewrightError as error:
        setup_state.error = str(error)
    _end()
    return None


def _end() -> None:
    if setup_state.process:
        setup_state.process.close()
        setup_state.process, setup_state.ended = None, setup_state.ended + 1


class HOUSEWRIGHT_OT_setup(bpy.types.Operator):
    """Fetch, verify and install what does not come with Housewright"""

    bl_idname = "housewright.setup"
    bl_label = "Set Up"

    download_artifacts: BoolProperty(options={"SKIP_SAVE"})
    artifacts_dir: StringProperty(options={"SKIP_SAVE"})
    validator: StringProperty(options={"SKIP_SAVE"})
    install_blender: BoolProperty(options={"SKIP_SAVE"})
    blender_version: StringProperty(default=BLENDER_VERSION, options={"SKIP_SAVE"})
    homebench: BoolProperty(options={"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Wait for the set-up, or cancel it")
        return setup_state.process is None

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        tips = (tip for name, tip in TIPS.items() if getattr(properties, name))
        return next(tips, str(cls.__doc__))

    def execute(self, context: Any) -> set[Any]:
        """In a window it returns at once; in the background it runs to the end."""
        from ..install.background import SetupProcess
        from ..sandbox.launch import host_program

        options = SetupOptions(
            self.download_artifacts,
            bpy.path.abspath(self.artifacts_dir),
            bpy.path.abspath(self.validator),
            (self.blender_version.strip() or BLENDER_VERSION) if self.install_blender else "",
            self.homebench,
            str(host_program() or ""),
        )
        setup_state.error, setup_state.notes = "", []
        try:
            setup_state.process = SetupProcess(options)
        except HousewrightError as error:
            setup_state.error = str(error)
        if not bpy.app.background:
            bpy.app.timers.register(watch, persistent=True)
        while bpy.app.background and watch():
            time.sleep(TICK)
        if setup_state.error:
            self.report({"ERROR"}, setup_state.error)
        return {"CANCELLED"} if setup_state.error else {"FINISHED"}


class _Browsing:
    bl_options = {"INTERNAL"}

    def invoke(self, context: Any, event: Any) -> set[Any]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def _set_up(self, **wish: str) -> set[Any]:
        try:
            return set(bpy.ops.housewright.setup(**wish))
        except RuntimeError:  # the panel says why
            return {"CANCELLED"}


class HOUSEWRIGHT_OT_setup_from_folder(_Browsing, bpy.types.Operator):
    """Verify and install DreamHouse's tasks and validator from a folder that you downloaded"""

    bl_idname = "housewright.setup_from_folder"
    bl_label = "Use This Folder"

    directory: StringProperty(subtype="DIR_PATH")

    def execute(self, context: Any) -> set[Any]:
        return self._set_up(artifacts_dir=self.directory)


class HOUSEWRIGHT_OT_setup_validator(_Browsing, bpy.types.Operator):
    """Install a validator file for the official rules. Its code is run, so it must be trusted"""

    bl_idname = "housewright.setup_validator"
    bl_label = "Install Validator"

    filepath: StringProperty(subtype="FILE_PATH")
    filter_glob: StringProperty(default="*.pyc;*.py", options={"HIDDEN"})

    def execute(self, context: Any) -> set[Any]:
        return self._set_up(validator=self.filepath)


class HOUSEWRIGHT_OT_cancel_setup(bpy.types.Operator):
    """Stop the set-up. The next one goes on from what has arrived"""

    bl_idname = "housewright.cancel_setup"
    bl_label = "Cancel"
    bl_options = {"INTERNAL"}

    def execute(self, context: Any) -> set[Any]:
        if setup_state.process:
            setup_state.notes = ["Cancelled. The next set-up goes on from what has arrived."]
        stop()
        redraw()
        return {"FINISHED"}


CLASSES = (
    HOUSEWRIGHT_OT_setup,
    HOUSEWRIGHT_OT_setup_from_folder,
    HOUSEWRIGHT_OT_setup_validator,
    HOUSEWRIGHT_OT_cancel_setup,
)
