"""Porches and decks. They stand on posts of their own, but a roof also leans on the wall."""

from dataclasses import dataclass

from ..validation.frame.lumber import DEPTHS, FLOOR
from .house import FACES, SPACINGS, Porch, Range
from .layout import Layout
from .measures import GIRDER, PLY, WALL, around, avoiding, divided, inset, middle, stations
from .profile import Slope
from .sizing import joist_depth
from .timbers import Timbers

WIDEST_BAY = 2.7  # m between posts
RAFTER, BEAM = DEPTHS[1], DEPTHS[2]
TAIL = 0.25  # m
# Against a wall that goes on up, and as the foot of the house's own roof.
PITCH, LOW_PITCH = 3 / 12, 2 / 12
UNDER_EAVE = 0.12  # m below the house's plate, which keeps the ledger clear of its rafters' tails
EAVE_HEIGHT = 2.4  # m from the floor to the top of the outer beam


@dataclass(frozen=True)
class PorchLayout:
    """Distances are out from the wall."""

    layout: Layout
    porch: Porch

    def at(self, distance: float) -> float:
        """The world's X or Y."""
        block, face = self.layout.block, self.porch.face
        is_under_overhang = face == block.eaves[0]
        wall = block.position(face) + block.overhang * is_under_overhang
        return wall + distance * (2 * FACES[face][1] - 1)

    def between(self, near: float, far: float) -> Range:
        low, high = sorted((self.at(near), self.at(far)))
        return low, high

    @property
    def ridge(self) -> str:
        """The axis that it runs along."""
        return "y" if FACES[self.porch.face][0] == "x" else "x"

    @property
    def posts(self) -> list[float]:
        return divided(inset(self.porch.run, 1.5 * WALL), WIDEST_BAY)

    @property
    def rafters(self) -> list[float]:
        """Each keeps clear of the tails of the house's own, which may come down between them."""
        run, found = self.porch.run, []
        for along in divided(inset(run, PLY / 2), SPACINGS[0]):
            tail = min(self.layout.stations, key=lambda each: abs(each - along))
            inward = 1 if along < middle(run) else -1
            found.append(tail + inward * 2 * PLY if abs(tail - along) < 2 * PLY else along)
        return found

    @property
    def slope(self) -> Slope:
        """Its heights are above the ground."""
        layout, depth = self.layout, self.porch.depth
        if layout.block.storeys > 1:
            seat, pitch = layout.block.floor + EAVE_HEIGHT, PITCH
        else:
            seat, pitch = layout.plate - UNDER_EAVE - LOW_PITCH * depth, LOW_PITCH
        return Slope(self.at(depth), self.at(0), seat, pitch, TAIL)


def frame_porch(timbers: Timbers, layout: Layout, porch: Porch) -> None:
    place, floor, spacing = PorchLayout(layout, porch), layout.block.floor, layout.house.spacing
    timbers.ridge = place.ridge
    joist = floor - joist_depth(porch.depth, spacing, FLOOR), floor
    girder = joist[0] - GIRDER, joist[0]
    lines = [place.at(WALL / 2), place.at(porch.depth - WALL / 2)]
    for line in lines:
        timbers.box("PorchGirder", porch.run, around(line, WALL), girder)
        for post in place.posts:
            timbers.box("Post", around(post, WALL), around(line, WALL), (0, girder[0]))
    for centre in avoiding(stations(porch.run, spacing), place.posts if porch.roofed else []):
        timbers.box("PorchJoist", around(centre), place.between(0, porch.depth), joist)
    if not porch.roofed:
        return
    slope, outer = place.slope, around(lines[1], WALL)
    top, ledger = slope.bearing(lines[1]), slope.bearing(place.at(PLY))
    timbers.box("PorchBeam", porch.run, outer, (top - BEAM, top))
    timbers.box("Ledger", porch.run, place.between(0, 2 * PLY), (ledger - BEAM, ledger))
    for post in place.posts:
        timbers.box("Post", around(post, WALL), outer, (girder[1], top - BEAM))
    for along in place.rafters:
        foot, head = (
            (along, slope.foot + slope.inward * d, slope.centre(d, RAFTER))
            for d in (-slope.tail, slope.run - PLY / 2)
        )
        timbers.sloped("PorchRafter", foot, head, PLY, RAFTER)
