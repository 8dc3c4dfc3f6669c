"""The forces within each element, by load case."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..geometry.arrays import Floats, Indices
from .springs import Springs


@dataclass(frozen=True)
class Forces:
    """Each array ends in (elements, cases). Bending is first sideways, and then in depth."""

    axial: Floats  # kN; tension is positive
    start: Floats  # (2, …) kN·m; sagging is positive
    end: Floats
    load: Floats  # (2, …) kN spread along it; upward is positive

    def __getitem__(self, elements: Indices) -> "Forces":
        return Forces(*(each[..., elements, :] for each in vars(self).values()))

    def combined(self, factors: Floats) -> "Forces":
        """One column for each row of factors."""
        mix = factors.T.astype(np.float32)
        return Forces(*(np.einsum("...c,ck->...k", each, mix) for each in vars(self).values()))

    def between(self, length: Floats, start: Floats, end: Floats) -> tuple["Forces", Floats]:
        """The forces in a part of each element, by shares of its length, and the most shear."""
        bulge, rise = -self.load * length[:, None] / 2, self.end - self.start
        parts = (start[:, None], end[:, None])
        first, last = (self.start + (rise + bulge * (1 - part)) * part for part in parts)
        shear = np.abs([rise + bulge * (1 - 2 * part) for part in parts]).max(axis=(0, 1))
        load = self.load * (parts[1] - parts[0])
        return Forces(self.axial, first, last, load), shear / length[:, None]

    def greatest_moment(self, length: Floats) -> Floats:
        """At an end, or where the shear is zero."""
        bulge, rise = -self.load * length[:, None] / 2, self.end - self.start
        peak = np.clip(0.5 + rise / (2 * bulge + 1e-12), 0, 1)
        inside = self.start + (rise + bulge * (1 - peak)) * peak
        return np.maximum(np.abs(inside), np.maximum(np.abs(self.start), np.abs(self.end)))


def element_forces(springs: Springs, timber: Floats, load: Floats) -> Forces:
    """From the forces in the timber's springs."""
    elements, rows = load.shape[1], np.arange(len(springs.element))
    axial, bending = timber[:elements], np.split(timber[elements:], 2)
    start, end = (
        sparse.csr_array((weights, (springs.element, rows)), (elements, len(rows)))
        for weights in (-springs.ends[:, 0], springs.ends[:, 1])
    )
    moments = (np.stack([side @ each for each in bending]) for side in (start, end))
    return Forces(*(each.astype(np.float32) for each in (axial, *moments, load)))
