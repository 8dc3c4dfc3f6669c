"""Running an agent on a frame, a step at a time or to the end."""

from typing import Any

import bpy

from ..scene.properties import KEYLESS_AGENTS, state
from . import consent
from .running import ActiveRun, Running


class HOUSEWRIGHT_OT_run_agent(Running, bpy.types.Operator):
    """Ask the agent for a script, build it, and feed the failures back"""

    bl_idname = "housewright.run_agent"
    bl_label = "Run"

    step: bpy.props.BoolProperty(
        name="Step", description="Pause after one attempt", options={"SKIP_SAVE"}
    )

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return "Make one attempt, then pause" if properties.step else str(cls.__doc__)

    def invoke(self, context: Any, event: Any) -> set[Any]:
        if consent.is_needed(for_agent=True) and state().agent not in dict(KEYLESS_AGENTS["frame"]):
            return consent.ask("run_agent", "step" * self.step)
        return Running.invoke(self, context, event)

    def new_run(self) -> ActiveRun:
        from ..sidebar.running import FrameRun

        return FrameRun()


CLASSES = (consent.HOUSEWRIGHT_OT_consent, HOUSEWRIGHT_OT_run_agent)
