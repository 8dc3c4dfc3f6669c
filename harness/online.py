"""Blender's Allow Online Access setting, which add-ons must enforce themselves."""

import ipaddress
import sys
from contextlib import suppress
from urllib.parse import urlsplit

from ..agents.loading import endpoint_of
from ..base.errors import HousewrightError


def require_access(agent: str, endpoint: str = "") -> None:
    app = getattr(sys.modules.get("bpy"), "app", None)
    # The wheel is a library in the user's own program, and has no such setting to honour.
    if not app or not app.binary_path or app.online_access:
        return
    if (usual := endpoint_of(agent)) and not _is_loopback(url := endpoint or usual):
        raise HousewrightError(
            f"Blender is offline, and the agent needs {url}. Turn on Preferences > System > "
            "Network > Allow Online Access, or put --online-mode before --command."
        )


def _is_loopback(url: str) -> bool:
    with suppress(ValueError):
        host = urlsplit(url).hostname or ""
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    return False
