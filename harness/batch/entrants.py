"""From what a user names as an agent to a batch's entrant."""

import hashlib
import inspect
from contextlib import suppress
from functools import partial

from ...agents.agent import UserFunction
from ...agents.loading import agent_identity, agent_maker, as_model
from .. import online
from .track import Entrant


def entrant(agent: str | UserFunction | type, track: str = "frame") -> Entrant:
    load = partial(agent_maker, agent, track)
    if isinstance(agent, str):
        identity = agent_identity(agent)  # first, since it refuses a key in the string
        online.require_access(agent)
        return Entrant(agent.strip(), identity, load, bool(as_model(agent)))
    identity = {}
    with suppress(OSError, TypeError):  # one typed at a prompt has no source
        identity["code"] = hashlib.sha256(inspect.getsource(agent).encode()).hexdigest()
    name = getattr(agent, "__qualname__", type(agent).__name__)
    return Entrant(name, identity, load, is_paid=False)
