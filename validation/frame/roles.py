"""What a member can be in a frame, and what its name says that it is."""

import re
from enum import IntEnum
from functools import lru_cache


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


_ROLE_OF_WORD = {word.lower(): role for role, word in KEYWORDS.items()} | {"raf": Role.RAFTER}
# These occur inside too many other words (perimeter, decking, ship) to be cut out of them.
_WHOLE_WORDS = {"rim", "king", "hip", "raf"}
_QUALIFIERS = """beam girder lintel ledger ribbon board center centre jack common tail tie floor
    loft ceiling window sole bottom top fly barge rake blocking bridging brace hanger
    stop strongback tread riser baluster gusset
    north south east west front back rear left right upper lower wall roof"""
_FALSE_FRIENDS = """bridge cartridge fridge study studio student template plateau compost
    poster postern posterior silly console"""
_VOCABULARY = {*_ROLE_OF_WORD, *_QUALIFIERS.split(), *_FALSE_FRIENDS.split()} - _WHOLE_WORDS
_VOCABULARY.remove("centerbeam")
_KNOWN_WORD = re.compile(f"({'|'.join(sorted(_VOCABULARY, key=lambda w: (-len(w), w)))})(?:s$)?")
_CASED_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_DIGITS = re.compile(r"\d+")

# Phrases that mean something other than their keywords.
_COMPOUNDS = (
    (re.compile(r"\bcent(er|re) beam\b"), "centerbeam"),
    (re.compile(r"\braf(ter)? tie\b"), "collar"),
    (re.compile(r"\b(raf(ter)? tail|outriggers?|outlookers?)\b"), "lookout"),
    (re.compile(r"\b(joist|raf|rafter|rim) (blocking|bridging|brace|hanger)\b"), ""),
    (re.compile(r"\b(blocking|bridging) (joist|raf|rafter)\b"), ""),
)
# Beside Hip or Valley these name the slope's own rafters: `Hip_Jack`, `Rafter_HipEnd`.
_JACKS = {"jack", "common", "cripple"}
_SLOPE = re.compile(r"\b(hip|valley) (roof|end|side|face|slope)\b")
# With one of these, a member that does not lie as its keyword says has no role: `Stud_FireBlock`.
_TRIM = {"block", "blocking", "fireblock", "stop", "noggin", "nogging", "dwang"}
_TRIM |= {"bridging", "brace", "strut", "fascia", "web", "diagonal", "diag"}
# Parts that have no keyword of their own, and the keywords that they borrow: `Plate_Tread`.
_BORROWERS = (
    ({"rail", "railing", "handrail", "guardrail", "baluster", "newel"}, {Role.PLATE, *UPRIGHTS}),
    ({"tread", "riser", "gusset", "runner"}, {Role.PLATE}),
    ({"web", "strut"}, {Role.RAFTER, Role.COLLAR}),
    ({"strongback"}, {Role.JOIST, Role.PLATE}),
)


def words(name: str) -> tuple[str, ...]:
    """The words of a name in lower case: `floorjoist3.001` has `floor` and `joist`."""
    return _words(_DIGITS.sub("_", name))


def named_roles(name: str) -> tuple[Role, ...]:
    """Every role that a name could mean, the likeliest first."""
    return roles_of(words(name))


@lru_cache(maxsize=4096)
def _words(name: str) -> tuple[str, ...]:
    found = _split(_CASED_WORD.findall(name))
    if not any(word in _ROLE_OF_WORD for word in found):  # the capitals may mislead: `jOiSt`
        found = _split(re.findall("[A-Za-z]+", name)) or found
    return found


def _split(tokens: list[str]) -> tuple[str, ...]:
    parts = (part for token in tokens for part in _KNOWN_WORD.split(token.lower()) if part)
    return tuple(
        part[:-1] if part.removesuffix("s") in _WHOLE_WORDS - {part} else part for part in parts
    )


@lru_cache(maxsize=4096)
def roles_of(name: tuple[str, ...]) -> tuple[Role, ...]:
    phrase = " ".join(name)
    for compound, meaning in _COMPOUNDS:
        phrase = compound.sub(meaning, phrase)
    roles = {_ROLE_OF_WORD[word] for word in phrase.split() if word in _ROLE_OF_WORD}
    in_slope = _SLOPE.search(phrase) and Role.RAFTER in roles
    if roles & {Role.HIP, Role.VALLEY} and (in_slope or _JACKS & set(name)):
        roles = roles - {Role.HIP, Role.VALLEY} | {Role.RAFTER}
    for parts, borrowed in _BORROWERS:
        if parts & set(name):
            roles -= borrowed
    if roles and _TRIM & set(name):
        roles.add(Role.NONE)
    return tuple(sorted(roles))
