"""What a task's views show of its house: floors, roof planes and openings, and no timber."""

from typing import Literal, NamedTuple

from pydantic import BaseModel, FiniteFloat

FORMAT_VERSION = 1

Range = tuple[FiniteFloat, FiniteFloat]
Point = tuple[FiniteFloat, FiniteFloat, FiniteFloat]
Quad = tuple[Point, Point, Point, Point]  # flat and convex; a triangle repeats a corner
Material = Literal["wall", "base", "band", "roof", "fascia", "window", "door", "deck", "post"]


class Panel(NamedTuple):
    """A piece of cladding, to be drawn."""

    material: Material
    corners: Quad


class FloorArea(BaseModel):
    kind: Literal["storey", "porch", "deck"]
    x: Range
    y: Range
    height: FiniteFloat


class RoofPlane(BaseModel):
    kind: Literal["roof", "dormer", "porch roof"]
    corners: Quad


class WallOpening(BaseModel):
    centre: tuple[FiniteFloat, FiniteFloat]  # in plan, on the wall's centre line
    facing: tuple[FiniteFloat, FiniteFloat]
    width: FiniteFloat
    floor: FiniteFloat
    sill: FiniteFloat  # above its floor, as the head is
    head: FiniteFloat


class Envelope(BaseModel):
    format_version: int = FORMAT_VERSION
    floors: list[FloorArea] = []
    roofs: list[RoofPlane] = []
    openings: list[WallOpening] = []
    timber: FiniteFloat = 0  # m³ in the task's own frame
    length: FiniteFloat = 0  # m of members in it
