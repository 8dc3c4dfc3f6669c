"""The ten tests of the DreamHouse paper, as published, on axis-aligned boxes."""

from ..rules import RuleSet
from .cells import gap_detection, roof_coverage
from .connection import (
    cantilever,
    dual_end_connection,
    dual_end_details,
    load_path,
    stability_details,
    stability_score,
)
from .members import warnings
from .sizes import deflection, lumber_dimensions, oc_spacing, span_limits
from .thresholds import SETTINGS, PaperLimits

PAPER = RuleSet(
    "paper",
    version=1,
    checks=(
        load_path,
        span_limits,
        oc_spacing,
        lumber_dimensions,
        deflection,
        roof_coverage,
        gap_detection,
        cantilever,
        stability_score,
        dual_end_connection,
    ),
    limits=PaperLimits(),
    reads=SETTINGS,
    recovers_slopes=False,
    reads_names=True,
    stability=stability_details,
    dual_ends=dual_end_details,
    warnings=(warnings,),
    asks={
        "load_path": "every member connects to one that reaches below z = {0.ground}",
        "span_limits": (
            "each joist's and rafter's whole length in plan, whatever supports it, is within the "
            "table above at {0.table_spacing} m spacing; ceiling joists count as floor joists, and "
            "purlins halve a rafter's length"
        ),
        "oc_spacing": "joists are 406 or 610 mm on centre, within {0.spacing_tolerance} m",
        "lumber_dimensions": (
            "every member's two smallest dimensions are 38, 89 or 140 mm by 89, 140, 184, 235 or "
            "286 mm"
        ),
        "deflection": (
            "over its whole length, each joist sags at most L/{0.deflection_ratio:g} under "
            "{0.line_load:g} N/m, with E = {0.elasticity:g} GPa"
        ),
        "roof_coverage": (
            "at least {0.min_roof_coverage:.0%} of the footprint's {0.cell:g} m cells lie within "
            "{0.rafter_cover} m of a rafter, in plan"
        ),
        "gap_detection": "at most {0.bare_share:.0%} of those cells are uncovered",
        "cantilever": (
            "a sill above z = {0.raised_sill:g} has two or more supports within "
            "{0.support_reach:g} m, at most {0.support_spacing:g} m apart"
        ),
        "stability_score": "{0.min_stability:.0%} of all members connect to the ground",
        "dual_end_connection": "each stud and rafter touches another member at both ends",
    },
)
