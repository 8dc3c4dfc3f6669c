"""The two rule sets that solve the frame: `strict`, the default, and DreamHouse's ten tests."""

from collections.abc import Iterator
from dataclasses import replace

from .checks.collapse import dual_end_connection, point_load, roof_thrust
from .checks.connection import completeness, load_path, stability_score
from .checks.cover import gap_detection, roof_coverage
from .checks.enclosure import enclosure
from .checks.overload import cantilever, capacity, deflection, span_limits
from .checks.takedown import loads
from .checks.task import matches_task, unjudged
from .checks.timber import clashes, exact_copies, lumber_dimensions, roles
from .rules import Check, RuleSet
from .structure import Structure
from .thresholds import Limits
from .verdict import Finding

_TEN = (
    completeness,
    load_path,
    span_limits,
    deflection,
    roof_coverage,
    gap_detection,
    point_load,
    cantilever,
    stability_score,
    dual_end_connection,
)

STRICT = RuleSet(
    "strict",
    version=2,
    needs_likeness=True,
    checks=(
        *_TEN,
        capacity,
        roof_thrust,
        clashes,
        lumber_dimensions,
        roles,
        enclosure,
        matches_task,
    ),
    asks={
        "completeness": "there is a foundation, a floor, walls and a roof",
        "load_path": "nothing floats or falls, and no joint gives way",
        "span_limits": "joists and rafters are strong enough, as they are within the spans above",
        "deflection": "under live load, floors sag at most L/{0.floor.deflection_ratio:g}, "
        "ceilings L/{0.ceiling.deflection_ratio:g} and roofs L/{0.roof.deflection_ratio:g}",
        "roof_coverage": "the roof covers {0.min_roof_coverage:.0%} of the area within the walls",
        "gap_detection": "floor joists, rafters and studs are at most {0.max_gap:g} m apart on "
        "centre, except at openings with a header",
        "point_load": "each post and beam is supported, and crushes nothing",
        "cantilever": "overhangs are strong and stiff enough, and a floor's at most "
        "{0.max_overhang:g} m",
        "stability_score": "{0.min_stability:.0%} of the members connect to the ground",
        "dual_end_connection": "each stud and rafter is held at both ends",
        "capacity": "all other members are strong enough: girders, headers, ridge beams, hips and "
        "valleys as beams, posts, studs and webs. A loaded upright is at most "
        "{0.max_slenderness:g} times as tall as it is thick. A plate or rim is no header",
        "roof_thrust": "the eaves spread at most {0.max_spread:g} m, so tie opposite rafters' "
        "feet, or carry the ridge as a beam on posts",
        "clashes": "no member is a copy of another or lies half inside one; joints may overlap",
        "lumber_dimensions": "no member is thinner than a 19 mm board",
        "roles": "there is no sheathing, only a foundation is over 0.4 m wide both ways, and no "
        "joist or rafter touches the ground",
        "enclosure": "joists cover {0.min_floored:.0%} of the house; stud walls enclose "
        "{0.min_walled:.0%} of each roofed floor, are {0.min_studded:.0%} solid and have no "
        "opening over {0.widest_opening:g} m; {0.min_room:.0%} of each storey, and "
        "{0.room_area:g} m² at least, is clear space {0.room_height:g} m high and "
        "{0.room_width:g} m wide",
        "matches_task": "the footprint is within {0.footprint_tolerance:.0%}, and the storeys and "
        "roof type are as asked",
    },
    need_task=("matches_task",),
    loads=loads,
    warnings=(unjudged, exact_copies),
)


def _with(check: Check, other: Check) -> Check:
    """One test that also answers for another, which DreamHouse does not have."""

    def both(structure: Structure, limits: Limits) -> Iterator[Finding]:
        yield from check(structure, limits)
        yield from other(structure, limits)

    both.__name__ = check.__name__
    return both


_TAKES_IN: dict[Check, Check] = {point_load: capacity, dual_end_connection: roof_thrust}
_HOUSE_ONLY = ("room_", "min_studded", "min_floored", "min_room", "widest_opening", "footprint_")

DREAMHOUSE = replace(
    STRICT,
    name="dreamhouse",
    checks=tuple(_with(each, _TAKES_IN[each]) if each in _TAKES_IN else each for each in _TEN),
    limits=Limits(ground=0.1, contact=0.05, min_roof_coverage=0.8),
    asks={
        **STRICT.asks,
        **{
            check.__name__: f"{STRICT.asks[check.__name__]}; {STRICT.asks[other.__name__]}"
            for check, other in _TAKES_IN.items()
        },
    },
    need_task=(),
    needs_likeness=False,
    warnings=(exact_copies,),
    reads=tuple(name for name in STRICT.settings if not name.startswith(_HOUSE_ONLY)),
)
