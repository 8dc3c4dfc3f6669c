"""Blender's Allow Online Access setting, which add-ons must enforce themselves."""

import os
import sys
from collections.abc import Mapping

from ..agents.loading import as_model
from ..agents.models.providers import is_loopback, shown
from ..base.errors import HousewrightError


def require_access(agent: str, settings: Mapping[str, str] | None = None) -> None:
    """`settings` are what will be added to the agent's environment."""
    environment = {**os.environ, **(settings or {})}
    # First, so that a name with a key in it is refused before it is kept.
    model = as_model(agent, environment)
    if model and _is_offline():
        require_online(model.address(environment).url, "the agent")


def require_online(url: str, who: str) -> None:
    if _is_offline() and not is_loopback(url):
        raise HousewrightError(
            f"Blender is offline, and {who} needs {shown(url)}. Turn on Preferences > System > "
            "Network > Allow Online Access, or put --online-mode before --command."
        )


def _is_offline() -> bool:
    # The wheel is a library in the user's own program, and has no such setting to honour.
    app = getattr(sys.modules.get("bpy"), "app", None)
    return bool(app and app.binary_path and not app.online_access)
