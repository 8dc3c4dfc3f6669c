"""The baseline reads rooms and sizes from the prompt, and packs them along a hallway."""

import json
import re
from dataclasses import dataclass
from typing import Any

from ...agents.agent import Agent, Question, Reply
from ...validation.layout.room_types import HABITABLE, NAMES, in_words, type_of
from ...validation.layout.thresholds import WIDTHS
from .prompt import brief_in

NUMBERS = dict(zip(("no", "one", "two", "three", "four", "five", "six"), range(7), strict=True))
NUMBERS |= {"a": 1, "an": 1} | {str(n): n for n in range(1, 10)}
_COUNTED = re.compile(rf"\b({'|'.join(NUMBERS)})(?=((?:[ -][a-z]+){{1,3}}))")
# Numbers that count no room: "two-car", "a family of five", and the half of "2.5 baths".
_ASIDE = re.compile(r"\b\w+-(?:car|storey|story|level) |\bfamily of \w+|(?<=\d)\.5(?= bath)")
_FIGURE = r"(\d{1,3}(?:\.\d+)?)"
_SIZE = re.compile(
    rf"(?:{_FIGURE} (?:to|and) |(at most|up to|under) )?{_FIGURE} ?(?:m²|m2|square met|sq)"
)

USUAL_AREA = {"LivingRoom": 20.0, "Bedroom": 12.0, "Garage": 20.0}  # m²
USUAL_AREA |= dict.fromkeys(("Bathroom", "Toilet", "Closet", "Entry", "Laundry", "Pantry"), 4.0)
OTHER_AREA = 10.0  # m²
SLACK = 1.1  # over a minimum
DEPTH, HALL = 3.4, 1.2  # m
NARROWEST, NARROWEST_HABITABLE = 1.2, 2.2  # m
IMPLIED = ("LivingRoom", "Kitchen", "Bathroom")  # unless the brief says otherwise
NIGHT = ("Bedroom", "Bathroom", "Closet")


def baseline(question: Question) -> Reply:
    return Reply(json.dumps(packed(rooms_wanted_in(brief_in(question.prompt)))))


AGENTS: dict[str, Agent] = {"baseline": baseline}


@dataclass(frozen=True)
class WantedRoom:
    type: str
    count: int
    least: float | None = None  # m²
    most: float | None = None


def rooms_wanted_in(brief: str) -> list[WantedRoom]:
    """Reads a brief's rooms: each type's first mention, with the first size before the next."""
    text = _ASIDE.sub("", " ".join(brief.lower().split()))
    found = [(m, kind) for m in _COUNTED.finditer(text) if (kind := _type_in(m[2]))]
    ends = [match.start() for match, _ in found[1:]] + [len(text)]
    wishes: dict[str, WantedRoom] = {}
    for (match, kind), end in zip(found, ends, strict=False):
        sizes = _sizes(text[match.end() : end].split(". ")[0])
        wishes.setdefault(kind, WantedRoom(kind, NUMBERS[match[1]], *sizes))
    for item in re.split(r"[,.;:]|\b(?:and|with|the)\b", text):  # those that have no number
        if (kind := type_of(item)) in NAMES and not _COUNTED.search(item):
            wishes.setdefault(kind, WantedRoom(kind, 1))
    for kind in IMPLIED:
        wishes.setdefault(kind, WantedRoom(kind, 1))
    return list(wishes.values())


def _type_in(following: str) -> str | None:
    words = following.replace("-", " ").split()
    spans = [words[:3], words[:2], words[:1], words[1:3], words[1:2]]
    spans = [span for span in spans if not {"and", "with", *NUMBERS} & {*span, words[0]}]
    return next((kind for span in spans if (kind := type_of(" ".join(span))) in NAMES), None)


def _sizes(text: str) -> tuple[float | None, float | None]:
    if not (size := _SIZE.search(text)):
        return None, None
    if size[1]:
        return float(size[1]), float(size[3])
    return (None, float(size[3])) if size[2] else (float(size[3]), None)


def packed(wishes: list[WantedRoom]) -> dict[str, Any]:
    rooms, lengths = [], {True: 0.0, False: 0.0}
    for wish in wishes:
        area, at_night = _area(wish), wish.type in NIGHT
        narrowest = NARROWEST_HABITABLE if wish.type in HABITABLE else WIDTHS.get(wish.type, 0)
        narrowest = max(narrowest, NARROWEST)
        width = round(max(area / DEPTH, narrowest), 2)
        depth = round(area / width, 2)
        for number in range(1, wish.count * (wish.type != "Hallway") + 1):
            id = in_words(wish.type).replace(" ", "_") + (str(number) if wish.count > 1 else "")
            rect = [lengths[at_night], HALL if at_night else -depth, width, depth]
            rooms.append({"id": id, "type": wish.type, "rect": rect})
            lengths[at_night] = round(lengths[at_night] + width, 2)
    hall = {"id": "hall", "type": "Hallway", "rect": [0, 0, max(*lengths.values(), HALL), HALL]}
    doors = [{"between": ["hall", to]} for to in ("outside", *(room["id"] for room in rooms))]
    return {"units": "m", "rooms": [hall, *rooms], "doors": doors}


def _area(wish: WantedRoom) -> float:
    if wish.least and wish.most:
        return (wish.least + wish.most) / 2
    usual = USUAL_AREA.get(wish.type, OTHER_AREA)
    return wish.least * SLACK if wish.least else min(usual, (wish.most or usual * 2) / SLACK)
