"""The description of a house. Lengths are in metres, and the front faces -Y."""

from dataclasses import dataclass, field
from typing import Literal

from ..base.errors import HousewrightError
from ..base.wording import listed

Range = tuple[float, float]
Face = Literal["front", "back", "left", "right"]
# The axis that each face looks along, and whether it is a block's low (0) or high (1) side on it.
FACES: dict[Face, tuple[str, int]] = {
    "front": ("y", 0),
    "back": ("y", 1),
    "left": ("x", 0),
    "right": ("x", 1),
}

# The pitches that each roof can take, as rise over run. A gambrel's is that of its upper slopes.
ROOFS = {
    "gable": (0.25, 1.25),
    "hip": (0.25, 1.0),
    "gambrel": (0.3, 0.7),
    "saltbox": (0.5, 1.25),
    "shed": (0.15, 0.6),
    "a-frame": (1.25, 2.0),
}
SPACINGS = (0.406, 0.61)  # 16 and 24 in on centre


class ImpossibleHouse(HousewrightError):
    """A description that cannot be framed."""


def require(what: str, value: float, allowed: Range, unit: str = " m") -> None:
    low, high = allowed
    if not low - 1e-9 <= value <= high + 1e-9:
        raise ImpossibleHouse(
            f"{what} must be from {low:.3g} to {high:.3g}{unit}, not {value:.4g}{unit}."
        )


@dataclass(frozen=True)
class Opening:
    """A door or a window in a wall."""

    centre: float  # the world's X or Y
    width: float
    sill: float = 0.0  # above the floor; a door has none
    face: Face = "front"
    storey: int = 0


@dataclass(frozen=True)
class Porch:
    """A floor outside a wall. Without a roof, it is a deck."""

    face: Face
    run: Range  # along the wall
    depth: float
    roofed: bool = True

    def __post_init__(self) -> None:
        require("A porch's length", self.run[1] - self.run[0], (2.4, 60))
        require("A porch's depth", self.depth, (1.5, 2.4 if self.roofed else 3.6))


@dataclass(frozen=True)
class Dormer:
    """Its front stands over the wall below."""

    face: Face
    run: Range
    roof: Literal["gable", "shed"] = "gable"

    def __post_init__(self) -> None:
        require(
            "A dormer's width", self.run[1] - self.run[0], (2, 2.6 if self.roof == "gable" else 60)
        )


@dataclass(frozen=True)
class Block:
    """A rectangle under one roof, measured over its walls."""

    x: Range
    y: Range
    ridge: str = "x"  # the axis that it follows; a shed's eaves do
    storeys: int = 1
    floor: float = 0.8  # the lowest one's height
    roof: str = "gable"
    pitch: float = 0.5
    open_plan: bool = False  # beams on posts inside, in place of bearing walls
    # A stored batch knows a starter task by its house's `repr`, so these stay out of that.
    overhang: float = field(default=0.0, repr=False)  # of the upper storey, on the low side
    slab: bool = field(default=False, repr=False)  # in place of the lowest joists, as in a garage
    trusses: bool = field(default=False, repr=False)  # in place of rafters and ceiling joists
    stair: float | None = field(default=None, repr=False)  # along the ridge, where its well is
    dormers: tuple[Dormer, ...] = field(default=(), repr=False)
    porches: tuple[Porch, ...] = field(default=(), repr=False)
    openings: tuple[Opening, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        if self.ridge not in ("x", "y"):
            raise ImpossibleHouse(f"A ridge follows 'x' or 'y', not {self.ridge!r}.")
        if self.roof not in ROOFS:
            raise ImpossibleHouse(f"There is no roof {self.roof!r}. Choose: {listed(ROOFS, 9)}.")
        if self.storeys not in range(1, 6):
            raise ImpossibleHouse(f"A block has 1 to 5 whole storeys, not {self.storeys}.")
        require("A block's length along its ridge", self.length, (2.4, 60))
        require("A block's span across its ridge", self.span, (2.4, 20))
        require("A block's floor level", self.floor, (0.1, 0.3) if self.slab else (0.75, 3.5))
        require(f"The pitch of a {self.roof} roof", self.pitch, ROOFS[self.roof], "")
        require("An overhang", self.overhang, (0, 0.6))
        if self.overhang and (self.storeys != 2 or self.roof != "gable" or self.open_plan):
            raise ImpossibleHouse("An overhang needs two storeys, bearing walls and a gable roof.")
        if self.slab and not (self.trusses and self.storeys == 1):
            raise ImpossibleHouse("A block on a slab has one storey, under trusses.")
        if self.trusses:
            require("The span of a truss", self.span, (2.4, 8.4))
            require("The pitch of a truss", self.pitch, (1 / 3, 1), "")
        if (self.trusses or self.dormers) and (
            self.roof != "gable" or (self.trusses and self.dormers)
        ):
            raise ImpossibleHouse("Only a gable roof has trusses or dormers, and none has both.")

    def position(self, face: Face) -> float:
        """The world's X or Y of a face, over any overhang."""
        axis, side = FACES[face]
        return getattr(self, axis)[side]

    def run(self, face: Face) -> Range:
        return self.y if FACES[face][0] == "x" else self.x

    @property
    def eaves(self) -> tuple[Face, Face]:
        """The two faces that run along the ridge, the low one first."""
        return ("front", "back") if self.ridge == "x" else ("left", "right")

    @property
    def ends(self) -> tuple[Face, Face]:
        return ("left", "right") if self.ridge == "x" else ("front", "back")

    @property
    def along(self) -> Range:
        return self.x if self.ridge == "x" else self.y

    @property
    def across(self) -> Range:
        return self.y if self.ridge == "x" else self.x

    @property
    def length(self) -> float:
        return self.along[1] - self.along[0]

    @property
    def span(self) -> float:
        return self.across[1] - self.across[0]


@dataclass(frozen=True)
class Openings:
    """Every outside wall gets one opening a bay. The middle ones in front are the doors."""

    bay: float = 2.6
    window: float = 1.0  # width
    sill: float = 0.9  # above the floor
    door: float = 0.9  # width
    doors: int = 1

    def __post_init__(self) -> None:
        require("A bay", self.bay, (1.5, 60))
        require("A window's width", self.window, (0.4, 1.8))
        require("A window sill's height", self.sill, (0.4, 1.5))
        require("A door's width", self.door, (0.7, 2.8))
        require("The number of doors", self.doors, (0, 8), "")


@dataclass(frozen=True)
class House:
    blocks: tuple[Block, ...]  # the first has the front door
    spacing: float = SPACINGS[0]  # of joists, studs and rafters
    openings: Openings | None = Openings()  # None where the blocks list their own

    def __post_init__(self) -> None:
        require("The number of blocks", len(self.blocks), (1, 12), "")
        if self.spacing not in SPACINGS:
            raise ImpossibleHouse(f"The spacing is 0.406 or 0.61 m, not {self.spacing}.")

    @property
    def footprint(self) -> tuple[float, float]:
        """Over all its blocks."""
        xs = [x for block in self.blocks for x in block.x]
        ys = [y for block in self.blocks for y in block.y]
        return max(xs) - min(xs), max(ys) - min(ys)
