"""The add-on's preferences, and the keys that live only as long as Blender runs."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, PointerProperty, StringProperty

from ..base.places import cache_folder

ADDON = __name__.removesuffix(".scene.preferences")

# A field for each provider, so that changing the agent never sends a key to another.
KEY_FIELDS = {"openai": "key", "anthropic": "anthropic_key", "gemini": "gemini_key"}

# Typed keys are kept here, since Blender would save them from a property's own storage.
_typed: dict[str, str] = {}


def preferences() -> Any:
    addon = bpy.context.preferences.addons.get(ADDON)
    # Registered from Python, the add-on has no entry among Blender's preferences.
    return addon.preferences if addon else bpy.context.window_manager.housewright_preferences


def preferred_path(name: str) -> Path | None:
    text = getattr(preferences(), name).strip()
    return Path(bpy.path.abspath(text)).expanduser() if text else None


def blend_folder() -> Path | None:
    return Path(bpy.data.filepath).parent if bpy.data.filepath else None


def runs_folder() -> Path:
    return preferred_path("runs_folder") or (blend_folder() or cache_folder()) / "runs"


def _key_field(name: str) -> Any:
    return StringProperty(
        name=name,
        description="Kept until Blender closes, and never saved",
        subtype="PASSWORD",
        options={"SKIP_SAVE"},
        get=lambda _: _typed.get(name, ""),
        set=lambda _, key: _typed.update({name: key}),
    )


class _Settings:
    pack: StringProperty(
        name="Task Pack",
        description="A .dhpack file or a folder of tasks. If empty, the installed or starter tasks",
        subtype="FILE_PATH",
    )
    validator: StringProperty(
        name="Validator",
        description="DreamHouse's validation.pyc, for official rules. If empty, the installed one",
        subtype="FILE_PATH",
    )
    runs_folder: StringProperty(
        name="Runs Folder",
        description="Where runs are kept. If empty, beside the .blend file, or in the cache",
        subtype="DIR_PATH",
    )
    endpoint: StringProperty(
        name="Endpoint", description="An OpenAI-compatible server. If empty, OPENAI_BASE_URL"
    )
    key_file: StringProperty(
        name="Key File",
        description="A file with one bare key, or with lines such as ANTHROPIC_API_KEY=…",
        subtype="FILE_PATH",
    )
    key: _key_field("OpenAI or Endpoint Key")
    anthropic_key: _key_field("Anthropic Key")
    gemini_key: _key_field("Gemini Key")
    python: StringProperty(
        name="Agent's Python",
        description="Runs your own agent with your own packages. If empty, Blender's Python",
        subtype="FILE_PATH",
    )
    isolated: BoolProperty(
        name="Run My Scripts Isolated",
        description="Confine Run Script and Run Text too, so that a crash cannot close Blender",
    )
    agents_here: BoolProperty(
        name="Run Agents' Scripts Here",
        description="Run them in this Blender, unconfined: with your rights, and a crash closes it",
    )
    fast_operators: BoolProperty(
        name="Fast Operators",
        description="While a script runs, add and transform cubes without updating the whole scene",
        default=True,
    )
    timeout: IntProperty(
        name="Time Limit (s)", description="When a script is stopped", default=30, min=1
    )
    memory: IntProperty(
        name="Memory Limit (MB)", description="For an isolated script", default=4096, min=512
    )
    consented: BoolProperty(options={"HIDDEN"})


class HousewrightPreferences(_Settings, bpy.types.AddonPreferences):
    bl_idname = ADDON

    def draw(self, _context: Any) -> None:
        self.layout.use_property_split = True
        groups = (
            ("pack", "validator", "runs_folder"),
            ("endpoint", *KEY_FIELDS.values(), "key_file", "python"),
            ("agents_here", "isolated", "fast_operators", "timeout", "memory"),
        )
        for group in groups:
            column = self.layout.column()
            for name in group:
                column.prop(self, name)
            self.layout.separator()


class HousewrightLoosePreferences(_Settings, bpy.types.PropertyGroup):
    pass


_register, _unregister = bpy.utils.register_classes_factory(
    (HousewrightPreferences, HousewrightLoosePreferences)
)


def register() -> None:
    _register()
    bpy.types.WindowManager.housewright_preferences = PointerProperty(
        type=HousewrightLoosePreferences
    )


def unregister() -> None:
    del bpy.types.WindowManager.housewright_preferences
    _unregister()
    _typed.clear()
