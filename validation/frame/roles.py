"""What a member can be in a frame."""

from enum import IntEnum


class Role(IntEnum):
    """In order of precedence: of two keywords, the earlier one that fits the pose wins."""

    POST = 0
    KING = 1
    TRIMMER = 2
    CRIPPLE = 3
    STUD = 4
    COLLAR = 5
    LOOKOUT = 6
    HIP = 7
    VALLEY = 8
    PURLIN = 9
    RAFTER = 10
    RIDGE = 11
    RIM = 12
    JOIST = 13
    HEADER = 14
    SILL = 15
    PLATE = 16
    BEAM = 17
    FOUNDATION = 18
    NONE = 19


STUDS = (Role.STUD, Role.KING, Role.TRIMMER, Role.CRIPPLE)
UPRIGHTS = (Role.POST, *STUDS)
SLOPED = (Role.RAFTER, Role.HIP, Role.VALLEY)
CATEGORIES = {
    "foundation": (Role.SILL, Role.POST, Role.FOUNDATION),
    "floor": (Role.BEAM, Role.RIM, Role.JOIST),
    "walls": (Role.PLATE, *STUDS, Role.HEADER),
    "roof": (Role.RIDGE, *SLOPED, Role.COLLAR, Role.LOOKOUT, Role.PURLIN),
}
KEYWORDS = {role: "CenterBeam" if role is Role.BEAM else role.name.title() for role in Role}
del KEYWORDS[Role.NONE]
