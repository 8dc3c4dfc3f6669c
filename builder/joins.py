"""How the blocks of a house meet. A block joins another only by one of its ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import combinations

from .house import Block, ImpossibleHouse, Range, require
from .measures import TOUCHING, middle, shared, size

VALLEY_SPANS = (3.6, 8.6)  # m; a wider roof would need more than a sawn valley rafter
ROOF_CLEARANCE = 1.0  # m between blocks that do not join, for their eaves
POST_CLEARANCE = 0.6  # m between the posts of two ridges, unless they share one


class Finish(Enum):
    GABLE = auto()
    HIP = auto()
    SHARED = auto()  # a taller block's wall closes it
    VALLEY = auto()  # and its roof runs on into that block's


@dataclass(frozen=True)
class End:
    finish: Finish
    against: Block | None = None

    @property
    def walled(self) -> bool:
        return self.finish in (Finish.GABLE, Finish.HIP)


def find_ends(blocks: Sequence[Block]) -> dict[Block, tuple[End, End]]:
    for (i, a), (j, b) in combinations(enumerate(blocks, 1), 2):
        _check_pair(a, b, f"Blocks {i} and {j}")
    ends = {block: (_end(block, 0, blocks), _end(block, 1, blocks)) for block in blocks}
    for block in blocks:
        centres = sorted({round(middle(wing.across), 6) for wing in wings_of(block, ends)})
        if any(b - a < POST_CLEARANCE for a, b in combinations(centres, 2)):
            raise ImpossibleHouse(
                f"Two wings are nearly opposite. Line their ridges up, or set them "
                f"{POST_CLEARANCE} m apart."
            )
    return ends


def wings_of(main: Block, ends: dict[Block, tuple[End, End]]) -> list[Block]:
    """The blocks whose roofs run into this one's."""
    return [block for block, its in ends.items() if End(Finish.VALLEY, main) in its]


def contact(block: Block, other: Block, axis: str, side: int) -> Range | None:
    """The stretch where `other` lies against the block's low (0) or high (1) face on an axis."""
    faces, others = (getattr(each, axis) for each in (block, other))
    stretch = shared(*(each.y if axis == "x" else each.x for each in (block, other)))
    touches = abs(faces[side] - others[1 - side]) < TOUCHING and size(stretch) > TOUCHING
    return stretch if touches else None


def _check_pair(a: Block, b: Block, both: str) -> None:
    overlap = size(shared(a.x, b.x)), size(shared(a.y, b.y))
    if min(overlap) > TOUCHING:
        raise ImpossibleHouse(f"{both} overlap. End one at the other's wall.")
    joined = any(contact(p, q, p.ridge, side) for p, q in ((a, b), (b, a)) for side in (0, 1))
    if not joined and min(overlap) > -ROOF_CLEARANCE:
        raise ImpossibleHouse(
            f"The eaves of {both.lower()} would collide. Join one to the other by its end, or "
            f"set them {ROOF_CLEARANCE:g} m apart."
        )
    if joined and "a-frame" in (a.roof, b.roof) and a.ridge != b.ridge:
        raise ImpossibleHouse(f"{both} touch, but an A-frame has no side wall. Join it by its end.")


def _end(block: Block, side: int, blocks: Sequence[Block]) -> End:
    met = [(other, at) for other in blocks if (at := contact(block, other, block.ridge, side))]
    if not met:
        return End(Finish.HIP if block.roof == "hip" else Finish.GABLE)
    other, stretch = met[0]
    covered = size(stretch) > block.span - TOUCHING and block.floor == other.floor
    is_lower = block.storeys < other.storeys and other.roof not in ("saltbox", "a-frame")
    if covered and is_lower:
        return End(Finish.SHARED, other)
    if all(each.ridge == block.ridge for each, _ in met) or (is_lower and block.slab):
        return End(Finish.GABLE, other)
    alike = block.storeys == other.storeys and block.pitch == other.pitch
    if not (covered and alike and {block.roof, other.roof} <= {"gable", "hip"}):
        raise ImpossibleHouse(
            "A wing on a block's side must lie within that side, on the same floor level. Give it "
            "fewer storeys, or the same storeys and pitch under gable or hip roofs."
        )
    if block.trusses or other.trusses:
        raise ImpossibleHouse("Roofs that meet in valleys need rafters, and not trusses.")
    require("The span of a roof with valleys", other.span, VALLEY_SPANS)
    require("The span of a wing", block.span, (VALLEY_SPANS[0], other.span))
    if other.roof == "hip":
        reach = other.length / 2 - other.span / 2 - POST_CLEARANCE
        if abs(middle(block.across) - middle(other.along)) > reach:
            raise ImpossibleHouse("A wing runs into a hip. Move it to the middle of that side.")
    return End(Finish.VALLEY, other)
