"""What the solve found, as it stands in a verdict."""

from pydantic import BaseModel


class MemberLoad(BaseModel):
    load: float  # kN, dead and live together
    utilisation: float  # 1.0 is the member's capacity
    governs: str  # bending, shear, deflection, buckling …
    # m along the world's axes, of the point that moves most. Earlier releases gave none.
    displacement: tuple[float, float, float] | None = None


class Loads(BaseModel):
    applied: float  # kN, on the whole house
    reactions: float  # kN, from the ground
    members: dict[str, MemberLoad]
