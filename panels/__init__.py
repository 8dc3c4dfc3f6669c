"""The Housewright tab of the sidebar. Panels draw from cached data and do no work of their own."""

import bpy

from . import task_card
from .agent import VIEW3D_PT_housewright_agent
from .results import VIEW3D_PT_housewright_results
from .task import VIEW3D_PT_housewright_task

_register, _unregister = bpy.utils.register_classes_factory(
    (VIEW3D_PT_housewright_task, VIEW3D_PT_housewright_agent, VIEW3D_PT_housewright_results)
)


def register() -> None:
    _register()


def unregister() -> None:
    _unregister()
    task_card.forget()
