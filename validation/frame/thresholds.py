"""The numbers that a rule set may change. Lengths are in metres."""

from dataclasses import dataclass

from . import lumber

# Blender holds single precision, so a length this close to a limit is at the limit.
SLACK = 5e-4


@dataclass(frozen=True)
class Limits:
    ground: float = 0.03  # a member whose lowest point is below this stands on the ground
    contact: float = 0.025  # members this close touch
    least_bearing: float = 0.015  # each way in plan; a member on less is not supported there
    headroom: float = 1.8  # a wall this tall makes a storey

    species: lumber.Species = lumber.DOUGLAS_FIR_LARCH
    floor: lumber.Loading = lumber.FLOOR  # IRC table R502.3.1(2)
    ceiling: lumber.Loading = lumber.CEILING  # IRC table R802.5.1(1)
    roof: lumber.Loading = lumber.ROOF  # IRC table R802.4.1(1)
    density: float = 500.0  # kg/m³, softwood in service
    # From DreamHouse's paper. They take in the rounding of the IRC's tables.
    span_tolerance: float = 1.03  # a stress may be over by its square
    deflection_tolerance: float = 1.08
    max_slenderness: float = 50.0  # a column's free length over its thickness; NDS 3.7.1.4
    max_spread: float = 0.032  # of a roof's eaves; ANSI/TPI 1 allows a truss 1¼ in
    max_overhang: float = 3.0  # however strong it is
    min_stability: float = 1.0  # of the members reach the ground

    widest_spacing: float = 0.61  # 24 in on centre
    spacing_tolerance: float = 0.05
    rafter_cover: float = 0.35  # in plan, beyond the roof's last bay
    min_roof_coverage: float = 0.98

    room_height: float = 2.0  # IRC R305.1 asks 2.03 m under beams
    room_area: float = 6.5  # m², IRC R304.1
    room_width: float = 1.5  # a wheelchair's turning space; a post may stand in a room
    widest_opening: float = 6.0  # a double garage's door is up to 5.5 m wide
    # The shares below are our own, set wide enough for porches, stairwells and A-frames.
    min_walled: float = 0.5  # of a storey's roofed floor
    min_studded: float = 0.5  # of the outer walls' length
    min_floored: float = 0.95  # of the walled area, framed openings included
    min_room: float = 1 / 3  # of a storey's walled floor is high and wide enough
    min_storey: float = 0.2  # of the walled area; less is a landing or a turret

    footprint_tolerance: float = 0.05

    @property
    def max_gap(self) -> float:
        return self.widest_spacing + self.spacing_tolerance

    @property
    def neighbourhood(self) -> float:
        """How far apart two members of one row can be: as if one between them were missing."""
        return 2 * self.max_gap
