"""What a room is, however its type is spelt."""

import re
from functools import lru_cache

# Each type, and its other names. "Room" or "area" may follow any of them.
NAMES = {
    "LivingRoom": "living, lounge, sitting room, great room, salon, parlour, parlor, "
    "reception room, front room, living dining, living kitchen, lounge diner, living sleeping, "
    "living bedroom, living dining kitchen, living kitchen dining",
    "Kitchen": "kitchen, kitchenette, galley, kitchen diner, kitchen dining, kitchen living",
    "DiningRoom": "dining, dinette, dining hall",
    "Bedroom": "bedroom, bed, bedchamber, sleeping, guest room, master suite, primary suite, "
    "master, guest suite, owners suite, in-law suite, nursery, "
    "kids room, childs room, childrens room",
    "Bathroom": "bathroom, bath, shower room, ensuite, wet room, washroom",
    "Toilet": "toilet, wc, water closet, powder room, half bath, half bathroom, lavatory, restroom",
    "Office": "office, study, workspace, workroom",
    "FamilyRoom": "family, den, snug, family lounge",
    "MediaRoom": "media, cinema, theater, theatre, tv room, entertainment, tv lounge, media lounge",
    "GameRoom": "game, games, playroom, recreation, rec room, billiard",
    "Bar": "bar, wet bar",
    "Library": "library",
    "Gym": "gym, fitness, exercise room",
    "Entry": "entry, entrance, entryway, foyer, vestibule, lobby, mudroom, entrance hall, "
    "entry hall, entrance hallway",
    "Hallway": "hallway, hall, corridor, passage, passageway, landing, circulation",
    "Stairs": "stairs, stair, staircase, stairway, stairwell, lift, elevator",
    "Laundry": "laundry, utility, laundry closet",
    "Pantry": "pantry, larder, pantry closet",
    "Closet": "closet, wardrobe, dressing, walk in, wic",
    "Storage": "storage, store, storeroom, box room",
    "Garage": "garage",
    "Balcony": "balcony, balconies, terrace, loggia, deck",
    "Porch": "porch, patio, veranda, verandah",
    "Garden": "garden, yard, courtyard, backyard",
}
# Rooms for living, sleeping or eating (IRC R202). R304 excepts kitchens from its least sizes.
HABITABLE = {"LivingRoom", "DiningRoom", "Bedroom", "Office", "FamilyRoom", "MediaRoom"}
HABITABLE |= {"GameRoom", "Library"}
OUTDOOR = {"Balcony", "Porch", "Garden"}
CIRCULATION = {"Hallway", "Entry", "Stairs"}
DEAD_ENDS = {"Bathroom", "Toilet", "Closet", "Pantry", "Storage"}  # the way to no other kind
COMMON = {*CIRCULATION, "LivingRoom", "Kitchen", "DiningRoom"}
ESSENTIAL = ("Bedroom", "Bathroom", "Kitchen")  # a home that should have one cannot do without
DETACHED = {"Garage", "Storage", "Laundry", "Porch", "Garden"}  # may be reached from outside alone

# Words that say which room of a type it is, and leave the type as it is.
QUALIFIERS = (
    "master main primary principal secondary second third fourth first guest spare kids kid "
    "childs child childrens children parents parent grandparents grandparent inlaw teen junior "
    "senior family shared common private full double single twin small large big compact open "
    "openplan home formal accessible walkin upper lower upstairs downstairs ground floor front "
    "back rear left right north south east west central day night roof rooftop linen coat wing "
    "suite studio up down"
)
# Names so plain that any words may stand before them, as in "chef's kitchen".
PLAIN = (
    "bedroom bathroom toilet wc kitchen livingroom lounge diningroom office hallway "
    "corridor laundry pantry closet garage balcony terrace"
)
LONGEST = 60  # characters; a longer type is no name that we know


def squashed(text: str) -> str:
    """Keeps only the letters, in lower case."""
    return "".join(filter(str.isalpha, text.casefold()))


_TYPES = {squashed(name): kind for kind, names in NAMES.items() for name in names.split(",")}
_WORD = "|".join(QUALIFIERS.split())
_PLAIN = "|".join(PLAIN.split())
_NAME = "|".join(sorted(_TYPES, key=len, reverse=True))
# The last name is the noun: a bedroom closet is a closet. The shortest lead leaves the longest.
_TYPE = re.compile(
    rf"((?:{_WORD}|(?:{_NAME})(?:room)?){{0,3}}?)({_NAME})(?:room|area|space|zone|nook)?s?"
    rf"((?:{_WORD}){{0,2}})"
)
_PLAIN_TYPE = re.compile(rf"(?!(?:no|non|not|nota|notan)(?:{_NAME}))(.+?)({_PLAIN})s?()")
_OUT_OF_DOORS = re.compile("outdoor|outside|exterior")
_IDIOMS = {r"\b1[/⁄]2\b": "half", r"\b3[/⁄]4\b": "", r"\bjack\W*(?:and|&)\W*jill": "shared"}
_SECOND_USE = re.compile(r"[/+&,(]|[\s_](?:and|with)[\s_]", re.IGNORECASE)
_ORDINAL = re.compile(
    r"\d+(?:(?:st|nd|rd|th)(?![a-z]))?|[\s_-](?:[a-z]|iii?|iv|one|two|three|four|five|six)$",
    re.IGNORECASE,
)


def type_of(written: str) -> str:
    """Returns a key of `NAMES`, or else the letters, so that an unknown type's spellings match."""
    return named(written)[0]


def named(written: str) -> tuple[str, str]:
    """The type, and what sets this room apart from others of it, such as "master"."""
    return _parsed(written)[:2]


def synonym_in(written: str) -> str:
    """Returns the synonym used, such as "study" for an office, or "" for the usual name."""
    kind, _, name = _parsed(written)
    return name if name != squashed(NAMES.get(kind, "").partition(",")[0]) else ""


@lru_cache(maxsize=4096)
def _parsed(written: str) -> tuple[str, str, str]:
    plain = written.strip()
    for idiom, meaning in _IDIOMS.items():
        plain = re.sub(idiom, meaning, plain, flags=re.IGNORECASE)
    first_use = _SECOND_USE.split(plain)[0].strip()
    letters = squashed(_ORDINAL.sub("", first_use))
    number = "".join(_ORDINAL.findall(first_use)).strip(" _-").lower()
    if len(letters) <= LONGEST and (
        m := _TYPE.fullmatch(letters) or _PLAIN_TYPE.fullmatch(letters)
    ):
        lead, name, tail = m.groups()
        name = name if name in _TYPES else name.removesuffix("room")
        if _TYPES[name] in OUTDOOR or not _OUT_OF_DOORS.search(lead):
            within = re.match("master|primary|guest|ensuite", name)
            return _TYPES[name], lead + (within[0] if within else "") + tail + number, name
    return squashed(_ORDINAL.sub("", written.strip())) or written.strip(), number, ""


def in_words(kind: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", kind).lower()
