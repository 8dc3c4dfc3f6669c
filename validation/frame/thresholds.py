"""The numbers that a rule set may change. Lengths are in metres."""

from dataclasses import dataclass

from . import lumber

# Blender holds single precision, so a length this close to a limit is at the limit.
SLACK = 5e-4


@dataclass(frozen=True)
class Limits:
    ground: float = 0.1  # a member whose lowest point is below this is grounded
    contact: float = 0.05  # members this close touch
    least_bearing: float = 0.0  # each way in plan; a member on less is not supported there
    hanger_reach: float = 0.1  # how far from its end a member can hang on another
    parallel_degrees: float = 10.0
    headroom: float = 1.8  # a wall this tall makes a storey

    species: lumber.Species = lumber.DOUGLAS_FIR_LARCH
    floor: lumber.Loading = lumber.FLOOR  # IRC table R502.3.1(2)
    ceiling: lumber.Loading = lumber.CEILING  # IRC table R802.5.1(1)
    roof: lumber.Loading = lumber.ROOF  # IRC table R802.4.1(1)
    density: float = 500.0  # kg/m³, softwood in service
    max_slenderness: float = 50.0
    span_tolerance: float = 1.03
    deflection_tolerance: float = 1.08

    widest_spacing: float = 0.61  # 24 in on centre; also assumed for a member with no neighbour
    spacing_tolerance: float = 0.05
    rafter_cover: float = 0.35  # in plan, each side of a rafter
    min_roof_coverage: float = 0.8
    post_offset: float = 0.61  # in plan, from a post to the support below
    max_overhang: float = 0.61
    overhang_share: float = 0.25  # of the backspan
    free_overhang: float = 0.05
    min_stability: float = 0.8
    end_share: float = 0.2  # of a stud's or rafter's length
    eave: float = 1.2  # in plan, from a rafter's end to its bearing

    @property
    def max_gap(self) -> float:
        return self.widest_spacing + self.spacing_tolerance

    @property
    def neighbourhood(self) -> float:
        """How far apart two members of one row can be: as if one between them were missing."""
        return 2 * self.max_gap
