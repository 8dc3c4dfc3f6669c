"""From what a user names as an agent to a batch's entrant."""

import hashlib
import inspect
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...agents.agent import UserFunction
from ...agents.loading import agent_identity, agent_maker, as_model
from ...agents.models.spec import without_address
from ...base.errors import HousewrightError
from .. import online
from .budget import Prices
from .folder import agent_folder
from .record import Record
from .track import Entrant


def at_known_addresses(
    batch: Path, entrants: Sequence[Entrant], prices: Prices, same_model: bool | None
) -> tuple[list[Entrant], Prices]:
    """An address is part of an agent's name, so a model that has moved would be paid for again.

    If the user says that it is the same model, it goes on under its old name.
    """
    known = record.agents if (record := Record.read(batch)) else []
    names = {each.name for each in entrants}
    absent = [name for name in known if name not in names and _has_replies(batch, name)]
    renamed = {}
    for name in [each.name for each in entrants if each.is_paid and each.name not in known]:
        old = next((old for old in absent if without_address(old) == without_address(name)), None)
        if old and same_model is None:
            raise HousewrightError(
                f"{batch} has replies of {old}, and {name} differs only by its address. Add "
                "--same-model to go on from them, or --no-same-model to ask this one afresh."
            )
        if old and same_model:
            renamed[name] = absent.pop(absent.index(old))
    entrants = [replace(each, name=renamed.get(each.name, each.name)) for each in entrants]
    return entrants, {renamed.get(name, name): price for name, price in prices.items()}


def _has_replies(batch: Path, agent: str) -> bool:
    return any(agent_folder(batch, agent).rglob("repl*.json*"))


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
