"""What all our HTTP clients share: addresses, Blender's offline setting, and the retry loop."""

import ipaddress
import logging
import random
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from contextvars import ContextVar
from typing import TypeVar
from urllib.parse import urlsplit

from .errors import HousewrightError

JITTER = 1.25  # so that requests which were turned away together do not return together

# How a client waits before a retry. A caller that must stop at once sets one that raises.
pause: ContextVar[Callable[[float], object]] = ContextVar("pause", default=time.sleep)

Result = TypeVar("Result")
log = logging.getLogger("housewright")


class TryAgain(Exception):
    """A request has failed for a reason that may be temporary."""

    def __init__(self, why: str, wait: float) -> None:
        self.why, self.wait = why, wait


def retried(request: Callable[[int], Result]) -> Result:
    """Calls `request` with the number of the try, for as long as it raises `TryAgain`."""
    tried = 0
    while True:
        try:
            return request(tried := tried + 1)
        except TryAgain as again:
            why, wait = again.why, again.wait * random.uniform(1, JITTER)
        log.info("%s Trying again in %.1f s.", why, wait)
        pause.get()(wait)


def backoff(tried: int, first: float, longest: float) -> float:
    return min(first * 2.0 ** min(tried - 1, 32), longest)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a server asks us to wait."""
    from urllib3.exceptions import InvalidHeader
    from urllib3.util import Retry

    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["Retry-After"])
    with suppress(KeyError, ValueError, OverflowError, InvalidHeader):
        return Retry().parse_retry_after(headers["Retry-After"])  # a date
    return None


def proxies_for(url: str) -> dict[str, str] | None:
    """For `requests`: a server on this machine is never reached through a proxy."""
    return {"no_proxy": str(urlsplit(url).hostname)} if is_loopback(url) else None


def require_online(url: str, who: str) -> None:
    """Blender leaves it to add-ons to honour its Allow Online Access setting."""
    if is_offline() and not is_loopback(url):
        raise HousewrightError(
            f"Blender is offline, and {who} needs {shown(url)}. Turn on Preferences > System > "
            "Network > Allow Online Access, or put --online-mode before --command."
        )


def is_offline() -> bool:
    # The bpy wheel is a library in the user's own program, and has no such setting to honour.
    app = getattr(sys.modules.get("bpy"), "app", None)
    return bool(app and app.binary_path and not app.online_access)


def same_server(one: str, other: str) -> bool:
    return _origin(one) is not None and _origin(one) == _origin(other)


def is_web_address(url: str) -> bool:
    return _origin(url) is not None


def is_loopback(url: str) -> bool:
    with suppress(ValueError):
        host = urlsplit(url).hostname or ""
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    return False


def shown(url: str) -> str:
    """Returns a URL without the credentials and the query, which may hold a secret."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _origin(url: str) -> tuple[str, str, int] | None:
    with suppress(ValueError, KeyError):
        parts = urlsplit(url)
        usual_port = {"http": 80, "https": 443}[parts.scheme]
        # HTTP libraries disagree about where a host with a backslash ends.
        if parts.hostname and "\\" not in parts.netloc:
            return parts.scheme, parts.hostname, parts.port or usual_port
    return None
