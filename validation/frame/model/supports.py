"""Which member carries which, and over what span."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats, Indices, Table, group_sum
from .contacts import Kind
from .joints import GROUND
from .model import Model

LEAST_LOAD = 0.1  # kN; a fastener that passes less only holds a member in place


@dataclass(frozen=True, eq=False)
class Supports(Table):
    member: Indices
    carrier: Indices


def find_supports(model: Model, lift: Floats) -> Supports:
    """Each seat, and each other joint through which the solve passed load."""
    contacts, joints, count = model.contacts, model.joints, len(model.members)
    seats = contacts[contacts.seats]
    fastened = (joints.members[:, 1] != GROUND) & (joints.axes[:, 0, 2] < 0.99)
    fastened &= joints.kind != Kind.PLIES
    pairs, pair = np.unique(joints.members[fastened] @ (count, 1), return_inverse=True)
    force = group_sum(pair, lift[fastened], len(pairs))
    a, b = np.divmod(pairs, max(count, 1))
    loaded = np.where(force > 0, pairs, b * count + a)[np.abs(force) > LEAST_LOAD]
    found = np.unique(np.r_[seats.a * count + seats.b, loaded])
    return Supports(*np.divmod(found, max(count, 1)))
