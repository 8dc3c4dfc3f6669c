"""Single values as people and models write them. `what` names the place in an error."""

import math
import re
import reprlib
import unicodedata
from typing import Any

from ....base.errors import HousewrightError
from ..room_types import NAMES, type_of

LONGEST_NAME = 80  # characters
LARGEST = 1e10  # beyond any map's coordinates, even in millimetres
LEVEL_KEYS = ("level", "floor", "storey", "story")
INCH = 0.0254  # m
_UNITS = {
    1.0: "m metre metres meter meters metric sqm",
    0.01: "cm centimetre centimetres centimeter centimeters",
    0.001: "mm millimetre millimetres millimeter millimeters",
    0.3048: "ft foot feet sqft",
    INCH: "in inch inches",
}
_METRIC = re.compile(r"(?<=[\d\s])(m|m2|m²|m\^2|sqm|sq m)$", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d{1,2}$)")
_LEVELS = {"basement": -1, "ground": 0, "downstairs": 0, "lower": 0, "upstairs": 1, "upper": 1}
_LEVELS |= {"first": 1, "second": 2, "third": 3}  # in order, whichever the ground floor is called
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def wrong(what: str, value: Any, wanted: str) -> HousewrightError:
    found = "missing" if value is None else reprlib.repr(value)
    return HousewrightError(f"{what[0].upper()}{what[1:]} is {found}. Give {wanted}.")


def fields(value: Any, what: str) -> dict[str, Any]:
    """Returns an object without its nulls, and with keys like `floorPolygon` as `floorpolygon`."""
    if not isinstance(value, dict):
        raise wrong(what, value, "an object")
    return {
        re.sub(r"[\s_-]", "", str(key).lower()): each
        for key, each in value.items()
        if each is not None
    }


def first(table: dict[str, Any], *keys: str, default: Any = None) -> Any:
    return next((table[key] for key in keys if key in table), default)


def items(value: Any, what: str) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise wrong(what, value, "a list")
    return list(value)


def unit_length(unit: Any) -> float:
    """Returns the metres in a unit such as "mm", "feet (ft)" or `{"length": "m", "area": "m2"}`."""
    words = re.findall("[a-z]+", str(unit).lower())
    found = {metres for word in words for metres, names in _UNITS.items() if word in names.split()}
    if len(found) > 1:
        found.discard(INCH)  # as in "in metres"
    if len(found) != 1:
        raise wrong('"units"', unit, "one of m, cm, mm, ft, in")
    return found.pop()


def name(value: Any, what: str) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        value = f"{number(value, what):.15g}"
    if isinstance(value, str):
        value = unicodedata.normalize("NFKC", value)
        text = " ".join("".join(c if c.isprintable() else " " for c in value).split())
        if 0 < len(text) <= LONGEST_NAME:
            return text
    raise wrong(what, value, f"a name of 1 to {LONGEST_NAME} characters")


def number(value: Any, what: str) -> float:
    given = value
    if isinstance(value, str):
        given = _DECIMAL_COMMA.sub(".", _METRIC.sub("", value.strip()).strip()).replace("−", "-")
    try:
        result = math.nan if isinstance(given, bool) else float(given)
    except (TypeError, ValueError, OverflowError):
        result = math.nan
    if not abs(result) < LARGEST:
        raise wrong(what, value, "a number")
    return result


def whole(value: Any, what: str, least: int = 0, most: int = 1000) -> int:
    result = number(value, what)
    if not (result.is_integer() and least <= result <= most):
        raise wrong(what, value, f"a whole number from {least} to {most}")
    return int(result)


def area(value: Any, what: str) -> float:
    if (result := number(value, what)) < 0:
        raise wrong(what, value, "an area in m²")
    return result


def flag(value: Any, what: str) -> bool:
    result = _FLAGS.get(str(value).strip().lower()) if isinstance(value, int | str) else None
    if result is None:
        raise wrong(what, value, "true or false")
    return result


def pair(value: Any, what: str) -> tuple[str, str]:
    """Two names: a list, or an object with `between`, or with `from` and `to`."""
    ends = value
    if isinstance(value, dict):
        table = fields(value, what)
        ends = first(table, "between", "rooms", "connects") or [
            first(table, "from", "source", "room0", "room1"),
            first(table, "to", "target", "room1" if "room0" in table else "room2"),
        ]
    if not isinstance(ends, list | tuple) or len(ends) != 2 or None in ends:
        raise wrong(what, value, "two rooms")
    return name(ends[0], f"one end of {what}"), name(ends[1], f"one end of {what}")


def identity(room: dict[str, Any], number: int) -> tuple[str, str, int]:
    """A room's id, type and level. Its name, or an id such as "bath2", fills a gap."""
    given = first(room, "id", "name")
    called = (
        f"room {number}" if given is None else f"room {name(given, f'the id of room {number}')!r}"
    )
    implied = given if isinstance(given, str) and type_of(given) in NAMES else None
    kind = name(first(room, "type", "roomtype", "name", default=implied), f"the type of {called}")
    id = name(given, called) if given is not None else f"{kind[: LONGEST_NAME - 6]} #{number}"
    level = first(room, *LEVEL_KEYS, default=0)
    if isinstance(level, str):
        level = re.sub("floor|level|storey|story|_", "", level.lower()).strip() or level
        level = _LEVELS.get(level, level)
    return id, kind, whole(level, f"the level of {called}", -20, 200)
