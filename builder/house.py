"""The description of a house."""

from dataclasses import dataclass

from ..base.errors import HousewrightError

SIDES = (2.0, 60.0)  # m
STOREYS = (1, 5)


@dataclass(frozen=True)
class House:
    """A rectangle with a gable roof whose ridge follows the longer side."""

    width: float  # m, along X
    depth: float  # m, along Y
    storeys: int = 1
    pitch: float = 6 / 12  # rise over run

    def __post_init__(self) -> None:
        for what, value, (low, high) in (
            ("width", self.width, SIDES),
            ("depth", self.depth, SIDES),
            ("number of storeys", self.storeys, STOREYS),
        ):
            if not low <= value <= high:
                raise HousewrightError(
                    f"A house's {what} must be from {low:g} to {high:g}, not {value:g}."
                )
