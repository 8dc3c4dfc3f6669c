"""What the add-on stores: its state in each scene, and its preferences."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, PointerProperty, StringProperty

from ..base.errors import HousewrightError
from ..base.places import cache_folder

ADDON = __name__.removesuffix(".scene.properties")
FORMAT_VERSION = 1
AGENTS = (
    ("baseline", "A plain gable house, with no model"),
    ("stub", "Four sills, with no model"),
    ("openai", "Uses OPENAI_API_KEY, OPENAI_MODEL and OPENAI_BASE_URL"),
)


def state() -> Any:
    """The current scene's. Fetch it again after a script has run, since undo replaces it."""
    return bpy.context.scene.housewright


def chosen_pack() -> Path | None:
    return _preferred_path("pack")


def blend_folder() -> Path | None:
    return Path(bpy.data.filepath).parent if bpy.data.filepath else None


def runs_folder() -> Path:
    return _preferred_path("runs_folder") or (blend_folder() or cache_folder()) / "runs"


def _preferred_path(name: str) -> Path | None:
    addon = bpy.context.preferences.addons.get(ADDON)  # absent when registered from Python
    text = getattr(addon.preferences, name, "") if addon else ""
    return Path(bpy.path.abspath(text)).expanduser() if text else None


@lru_cache(maxsize=1)
def _task_choices(pack: Path | None) -> list[tuple[str, str]]:
    from ..taskpack.frame.catalog import Catalog

    return list(Catalog(pack).styles().items())


def _search_tasks() -> list[tuple[str, str]]:
    try:
        return _task_choices(chosen_pack())
    except HousewrightError:  # the Task panel shows it
        return []


class HousewrightState(bpy.types.PropertyGroup):
    # Set with each result. A property's default is not saved, so it cannot be the version.
    format_version: IntProperty(options={"HIDDEN"})
    task_id: StringProperty(
        name="Task",
        description="The task to build; type to search",
        search=lambda _state, _context, _typed: _search_tasks(),
        search_options={"SUGGESTION"},
    )
    agent: StringProperty(
        name="Agent",
        description=(
            "baseline, stub, openai:MODEL, script:FILE, or your own path/to/agent.py:function"
        ),
        default="baseline",
        search=lambda _state, _context, _typed: AGENTS,
        search_options={"SUGGESTION"},
    )
    attempts: IntProperty(
        name="Attempts", description="How often the agent may try", default=3, min=1, soft_max=10
    )
    timeout: IntProperty(
        name="Time Limit", description="Seconds after which a script is stopped", default=30, min=1
    )
    isolated: BoolProperty(
        name="Run Isolated",
        description=(
            "Run scripts in a separate Blender, which a crash or a huge allocation cannot take "
            "this one down with"
        ),
    )
    verdict: StringProperty(description="The last verdict, as JSON", options={"HIDDEN"})
    error: StringProperty(options={"HIDDEN"})
    run_folder: StringProperty(options={"HIDDEN"})


class HousewrightPreferences(bpy.types.AddonPreferences):
    bl_idname = ADDON

    pack: StringProperty(
        name="Task Pack",
        description=(
            "A .dhpack file or a folder of tasks. If empty, the installed pack or the starter tasks"
        ),
        subtype="FILE_PATH",
    )
    runs_folder: StringProperty(
        name="Runs Folder",
        description=(
            "Where each run's replies and results are kept. If empty, beside the .blend file, or "
            "in the cache"
        ),
        subtype="DIR_PATH",
    )

    def draw(self, _context: Any) -> None:
        self.layout.prop(self, "pack")
        self.layout.prop(self, "runs_folder")


_register, _unregister = bpy.utils.register_classes_factory(
    (HousewrightState, HousewrightPreferences)
)


def register() -> None:
    _register()
    bpy.types.Scene.housewright = PointerProperty(type=HousewrightState)


def unregister() -> None:
    del bpy.types.Scene.housewright
    _unregister()
    _task_choices.cache_clear()
