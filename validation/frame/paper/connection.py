"""What touches what: the path to the ground, members' ends, and raised sills."""

from collections.abc import Iterator

import numpy as np

from ..checks.collapse import ends_counted
from ..checks.reporting import finding, named
from ..geometry.arrays import group_max, group_min
from ..geometry.boxes import Boxes
from ..roles import STUDS, UPRIGHTS, Role
from ..structure import Structure
from ..thresholds import SLACK
from ..verdict import DualEndDetails, Finding, StabilityDetails
from .members import bounds_of, named_members, runs
from .thresholds import PaperLimits


def load_path(structure: Structure, limits: PaperLimits) -> Iterator[Finding]:
    """Every member reaches a grounded one."""
    members, bounds = named_members(structure), bounds_of(structure)
    if len(adrift := np.flatnonzero(~bounds.reach_ground)):
        lowest = adrift[bounds.low[adrift, 2].argmin()]
        message = (
            f"{named(members, adrift, 'member', 'has|have')} no path to the ground; the lowest "
            f"is {members.names[lowest]}, at z = {bounds.low[lowest, 2]:.2f} m."
        )
        fix = f"Bring them within {limits.contact * 1000:.0f} mm of what should carry them."
        yield finding(
            members, adrift, members.count(~bounds.reach_ground), 0, "members", message, fix
        )


def stability_score(structure: Structure, limits: PaperLimits) -> Iterator[Finding]:
    """The share of members that reach the ground is 1."""
    details = stability_details(structure, limits)
    if details.score < limits.min_stability:
        adrift = np.flatnonzero(~bounds_of(structure).reach_ground)
        message = (
            f"{details.grounded_members:,} of {details.total_members:,} members reach the "
            f"ground, and {limits.min_stability:.0%} must."
        )
        fix = "Connect the rest, or remove them."
        yield finding(
            named_members(structure),
            adrift,
            details.score,
            limits.min_stability,
            "share",
            message,
            fix,
        )


def stability_details(structure: Structure, limits: PaperLimits) -> StabilityDetails:
    members = named_members(structure)
    total, grounded = members.count(), members.count(bounds_of(structure).reach_ground)
    return StabilityDetails(
        score=grounded / max(total, 1), total_members=total, grounded_members=grounded
    )


def dual_end_connection(structure: Structure, limits: PaperLimits) -> Iterator[Finding]:
    """Another member touches the box around each end fifth of each rafter and stud."""
    members, bounds = named_members(structure), bounds_of(structure)
    for noun, roles in (("stud", STUDS), ("rafter", (Role.RAFTER,))):
        which = np.flatnonzero(members.are(*roles))
        boxes, share = members.boxes[which], limits.end_share
        held = {}
        for end, sign in (("lower", -1), ("upper", 1)):
            middles = boxes.at(sign * (1 - share) * boxes.half[:, 0])
            fifths = Boxes(middles, boxes.axes, boxes.half * (share, 1, 1))
            corners = members.in_world(fifths.corners()) - bounds.origin
            i, other = bounds.near(corners.min(axis=1), corners.max(axis=1), limits.contact)
            held[end] = np.isin(which, which[i[which[i] != other]])
        for end, is_held in held.items():
            if len(loose := which[~is_held]):
                message = (
                    f"{named(members, loose, noun, 'touches|touch')} nothing at the {end} end."
                )
                fix = f"Run each to within {limits.contact * 1000:.0f} mm of what should hold it."
                ends_held = np.sum([*held.values()], axis=0)[~is_held].min()
                yield finding(members, loose, ends_held, 2, "ends", message, fix)


def dual_end_details(structure: Structure, findings: list[Finding]) -> DualEndDetails:
    members = named_members(structure)
    return ends_counted(members, members.are(Role.RAFTER), members.are(*STUDS), findings)


def cantilever(structure: Structure, limits: PaperLimits) -> Iterator[Finding]:
    """A raised sill has two supports nearby, and they are not too far apart."""
    members, bounds = named_members(structure), bounds_of(structure)
    low, high = bounds.low, bounds.high
    sills = np.flatnonzero(members.are(Role.SILL) & (low[:, 2] > limits.raised_sill + SLACK))
    grown = np.array([limits.support_reach, limits.support_reach, limits.contact])
    i, support = bounds.near(low[sills] - grown, high[sills] + grown, 0)
    sill = sills[i]
    apart = np.maximum(low[support] - high[sill], low[sill] - high[support]).clip(0)
    holds = members.are(*UPRIGHTS, Role.FOUNDATION)[support]
    holds &= low[support, 2] < low[sill, 2] - limits.contact
    holds &= np.hypot(*apart[:, :2].T) <= limits.support_reach + SLACK
    sill, support = sill[holds], support[holds]

    count = np.bincount(sill, minlength=len(members))
    if len(few := sills[count[sills] < 2]):
        message = (
            f"{named(members, few, 'raised sill', 'has|have')} fewer than two supports within "
            f"{limits.support_reach:g} m."
        )
        yield finding(members, few, count[few].min(), 2, "supports", message, "Add posts below.")

    start, end = (side[support, bounds.along[sill]] for side in (low, high))
    stretch = runs(sill, start, end)
    owner = sill[np.unique(stretch, return_index=True)[1]]
    gap = group_min(stretch, start, len(owner))[1:] - group_max(stretch, end, len(owner))[:-1]
    wide = (owner[1:] == owner[:-1]) & (gap > limits.support_spacing + SLACK)
    if wide.any():
        failing, widest, limit = owner[1:][wide], gap[wide].max(), limits.support_spacing
        message = (
            f"{named(members, failing, 'raised sill', 'has|have')} supports {widest:.2f} m apart; "
            f"{limit:g} m is allowed."
        )
        yield finding(members, failing, widest, limit, "m", message, "Add a post between them.")
