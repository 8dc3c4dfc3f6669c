"""Works out a house's sections, and each block's levels, posts and loads, before any is cut.

Sections are the same in every block, so that floors are level and roofs meet in one plane.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from ..validation.frame.lumber import CEILING, DEPTHS, FLOOR, Loading
from .house import Block, Dormer, Face, House, ImpossibleHouse, Opening, Range
from .joins import End, Finish
from .measures import (
    CEILING_JOIST,
    CHORD,
    PLY,
    WALL,
    WALL_HEIGHT,
    divided,
    inset,
    is_among,
    middle,
    size,
    stations,
)
from .profile import EAVE, KNEE_PITCH, LONGEST_RAFTER, Profile, Slope, slopes_of
from .sizing import (
    POST_CAPACITY,
    WALL_WEIGHT,
    beam_span,
    joist_depth,
    next_depth,
    pressure,
    roof_loading,
)

HIP_WIDTHS = (PLY, 2 * PLY, 3 * PLY, WALL)


@dataclass(frozen=True)
class Sections:
    joist: float  # depths
    rafter: float
    hip: float  # of valleys too
    hip_width: float


def choose_sections(
    profiles: dict[Block, Profile], ends: dict[Block, tuple[End, End]], spacing: float
) -> Sections:
    joist = joist_depth(max(_joist_span(*each) for each in profiles.items()), spacing, FLOOR)
    if any(block.overhang for block in profiles):  # their ends carry a wall and its roof
        joist = DEPTHS[-1]
    least = max(_rafter_depth(block, profile, spacing) for block, profile in profiles.items())
    hips = [hip for block in profiles for hip in _hips(block, profiles[block], ends[block])]
    # A hip is one size deeper than its jacks, so a heavy hip makes the rafters deeper too.
    for rafter in DEPTHS[DEPTHS.index(least) :]:
        for width in HIP_WIDTHS:
            if all(
                beam_span(width, next_depth(rafter), area * pressure(loading) / span, loading)
                >= span
                for span, area, loading in ((s, a, roof_loading(pitch)) for s, a, pitch in hips)
            ):
                return Sections(joist, rafter, next_depth(rafter), width)
    raise ImpossibleHouse("No hip or valley carries this roof. Make it narrower or less steep.")


def loft_span(block: Block) -> float:
    """Between an A-frame's rafters, a storey up."""
    return max(block.span - 2 * WALL_HEIGHT / block.pitch, 0)


def _joist_span(block: Block, profile: Profile) -> float:
    loft = loft_span(block) if block.roof == "a-frame" and block.storeys > 1 else 0
    return max(loft, *map(size, pairwise(profile.lines)))


def _rafter_depth(block: Block, profile: Profile, spacing: float) -> float:
    ridge = [] if profile.ridge is None else [profile.ridge]
    seats = sorted({*block.across, *profile.top_storey, *ridge, *profile.knees, *profile.purlins})
    run = max(map(size, pairwise(seats)))
    loading = roof_loading(KNEE_PITCH if profile.knees else block.pitch)
    if block.roof == "a-frame" and block.storeys > 1:
        # A loft joist's end bends a rafter no more than twice its load spread evenly would.
        share = loft_span(block) / run
        live, dead = loading.live + FLOOR.live * share, loading.dead + FLOOR.dead * share
        loading = replace(loading, live=live, dead=dead, duration_factor=1.1)
    return joist_depth(run, spacing, loading)


def _hips(
    block: Block, profile: Profile, ends: tuple[End, End]
) -> Iterator[tuple[float, float, float]]:
    """Each hip's or valley's span, the area of roof that it carries, and that roof's pitch."""
    run = block.span / 2
    for end in ends:
        if end.finish is Finish.HIP and profile.hip_props:
            yield run / 2 * math.sqrt(2), run**2 * 3 / 8, block.pitch
        elif end.finish is Finish.HIP:
            yield run * math.sqrt(2), run**2 / 2, block.pitch
        elif end.finish is Finish.VALLEY and end.against:
            yield run * math.sqrt(2), run * end.against.span / 4, block.pitch


WIDEST_BENT = 3.0  # m between posts
HEADROOM = 1.7  # m; behind a wall this tall, a ceiling is a floor


@dataclass(frozen=True)
class Layout:
    house: House
    block: Block
    profile: Profile
    ends: tuple[End, End]
    wings: list[Block]
    sections: Sections

    @cached_property
    def slopes(self) -> list[Slope]:
        return slopes_of(self.block, self.profile, self.sections.rafter)

    @cached_property
    def stations(self) -> list[float]:
        """Along the ridge. Joists, studs and rafters stand over one another here."""
        return stations(self.block.along, self.house.spacing)

    @property
    def storeys(self) -> range:
        """Those with walls all round."""
        return range(0 if self.block.roof == "a-frame" else self.block.storeys)

    def floor(self, storey: int) -> float:
        return self.block.floor + storey * (WALL_HEIGHT + self.sections.joist)

    def across(self, storey: int) -> Range:
        block = self.block
        low, high = self.profile.top_storey if storey >= block.storeys - 1 else block.across
        return low + block.overhang * (storey <= 0), high

    def position(self, line: float, storey: int) -> float:
        """Under an overhang, the first line stands back."""
        return max(line, self.across(storey)[0] + WALL / 2) if self.block.overhang else line

    def lines(self, storey: int) -> list[float]:
        lines = [line for line in self.profile.lines if line < self.across(storey)[1]]
        is_clear = self.block.trusses and storey >= self.block.storeys - 1
        return [lines[0], lines[-1]] if is_clear else lines

    @property
    def rafter(self) -> float:
        """Its depth, or that of a truss's top chord."""
        return CHORD if self.block.trusses else self.sections.rafter

    @property
    def a_frame_wall(self) -> Range:
        """Across an A-frame's end, where there is the height for a whole wall."""
        slope = self.slopes[0]
        return inset(self.block.across, (WALL_HEIGHT - PLY + slope.notch) / slope.pitch)

    def listed_openings(self, face: Face, storey: int) -> list[Opening]:
        return [each for each in self.block.openings if (each.face, each.storey) == (face, storey)]

    def dormers_on(self, slope: Slope) -> list[Dormer]:
        return [d for d in self.block.dormers if d.face == self.block.eaves[slope.inward < 0]]

    @property
    def indoors(self) -> Range:
        """Along the ridge, between the end walls."""
        (start, end), (first, last) = self.block.along, self.ends
        return start + WALL * first.walled, end - WALL * last.walled

    @property
    def rise(self) -> float:
        return max(slope.underside(slope.run) for slope in self.slopes)

    @property
    def has_loft(self) -> bool:
        return self.block.roof == "gambrel" or (self.block.roof == "shed" and self.rise > HEADROOM)

    @property
    def attic(self) -> float:
        """The top of the highest joists."""
        if not self.storeys:
            return self.block.floor
        joist = self.sections.joist if self.has_loft else CEILING_JOIST
        if self.block.trusses:  # the top chords are seated on the bottom ones, with no plate
            joist = CHORD - PLY
        return self.floor(self.storeys[-1]) + WALL_HEIGHT + joist

    @property
    def plate(self) -> float:
        """The top of the plates that seat the rafters; slopes are measured from here."""
        return self.attic + PLY

    def from_hips(self, distance: float) -> list[float]:
        """Along the ridge, this far in from each hipped end."""
        points = zip(inset(self.block.along, distance), self.ends, strict=True)
        return [point for point, end in points if end.finish is Finish.HIP]

    @cached_property
    def ridge(self) -> Range:
        """Along the block, between its outermost posts."""
        start, end = (
            hip if its.finish is Finish.HIP else gable
            for hip, gable, its in zip(
                inset(self.block.along, self.block.span / 2),
                inset(self.block.along, 1.5 * WALL),
                self.ends,
                strict=True,
            )
        )
        return start, end

    @cached_property
    def bents(self) -> list[float]:
        """Along the ridge, where any line may have a post."""
        props = self.from_hips(self.block.span / 4) if self.profile.hip_props else []
        wings = [middle(wing.across) for wing in self.wings]
        loading = roof_loading(self.block.pitch)
        roof = pressure(loading) * min(self.block.span / 2, LONGEST_RAFTER)
        most = min(WIDEST_BENT, beam_span(WALL, DEPTHS[-1], roof, loading))
        if self.block.open_plan:
            floor = max(self.deck_load(line, FLOOR) for line in self.profile.lines)
            by_posts = POST_CAPACITY / (roof + floor * (self.block.storeys + 1))
            most = min(most, beam_span(WALL, DEPTHS[-1], floor, FLOOR), by_posts)
        return divided([*inset(self.block.along, 1.5 * WALL), *self.ridge, *props, *wings], most)

    def roof_posts(self, line: float) -> list[float]:
        """Along a line, where the roof stands on it."""
        profile = self.profile
        if not self.storeys or self.block.trusses:
            return []
        if is_among(line, profile.hip_props):
            return self.from_hips(self.block.span / 4)
        if is_among(line, (*profile.knees, *profile.purlins)):
            return self.bents
        if is_among(line, [profile.ridge]):
            return [s for s in self.bents if self.ridge[0] - 1e-4 < s < self.ridge[1] + 1e-4]
        return []

    def is_wall(self, line: float) -> bool:
        """Rather than a beam on posts."""
        return not self.block.open_plan or self.seats_rafters(line)

    def seats_rafters(self, line: float) -> bool:
        eaves = (*inset(self.block.across, WALL / 2), self.profile.top_storey[1] - WALL / 2)
        return is_among(line, eaves)

    def posts(self, line: float) -> list[float]:
        return self.roof_posts(line) if self.is_wall(line) else self.bents

    def deck_load(self, line: float, loading: Loading) -> float:
        """Per metre of a line, from one floor or ceiling."""
        lines, n = self.profile.lines, self.profile.lines.index(line)
        width = (lines[min(n + 1, len(lines) - 1)] - lines[max(n - 1, 0)] + WALL) / 2
        return width * pressure(loading)

    def wall_load(self, line: float | None, storey: int) -> float:
        """Per metre, on top of a storey's wall on a line, or of an end wall (None)."""
        above = max(len(self.storeys) - 1 - storey, 0)
        attic = FLOOR if self.has_loft else CEILING
        roof = pressure(roof_loading(self.block.pitch)) * (
            min(self.block.span / 2, LONGEST_RAFTER) + EAVE
        )
        leaning = [porch.depth for porch in self.block.porches if porch.roofed and not storey]
        porch = pressure(roof_loading(0)) * max(leaning, default=0) / 2
        if line is None:
            strip = (above + 1) * pressure(FLOOR) * self.house.spacing
            return (above + 2) * WALL_WEIGHT + strip + roof * (self.block.roof == "hip") + porch
        load = above * (self.deck_load(line, FLOOR) + WALL_WEIGHT) + self.deck_load(line, attic)
        if self.block.trusses:
            roof += pressure(CEILING) * self.block.span / 2
        return load + roof * self.seats_rafters(line) + porch
