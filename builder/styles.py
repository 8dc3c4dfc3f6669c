"""The thirteen styles, their designs."""

import re
from dataclasses import dataclass, field

from .house import SPACINGS, Block, House, Openings

LOW_PITCH = 6 / 12  # the steepest for a low wing on a block's side, to pass under its eave
# Letters with a meaning of their own in a plan: storeys (None for the house's), and floor level.
LEVELS = {"l": (1, 0.8), "m": (1, 0.8), "h": (1, 1.5), "u": (None, 2.2)}


@dataclass(frozen=True)
class Design:
    """One house of a style.

    The plan is a grid of equal cells, back row first, with a space between rows. Each letter is
    one block: a capital's ridge follows X, and a small letter's Y.
    """

    plan: str
    width: float  # m along X, over all
    depth: float  # m along Y
    storeys: int
    pitch: float  # rise in 12


@dataclass(frozen=True)
class Style:
    name: str
    roof: str
    designs: tuple[Design, ...]  # from simple to complex
    openings: Openings = field(default_factory=Openings)
    spacing: float = SPACINGS[0]
    open_plan: bool = False
    wings: int = 0  # that its generated houses begin with, as far as their difficulty allows
    steps: bool = False  # whether they tend to change level

    def house(self, design: Design) -> House:
        rows = design.plan.split()[::-1]
        letters = sorted(set("".join(rows)) - {"."}, key=str.lower)
        blocks = tuple(self._block(design, rows, letter) for letter in letters)
        return House(blocks, self.spacing, self.openings)

    def _block(self, design: Design, rows: list[str], letter: str) -> Block:
        columns = [n for row in rows for n, cell in enumerate(row) if cell == letter]
        lines = [n for n, row in enumerate(rows) if letter in row]
        storeys, floor = LEVELS.get(letter.lower(), (None, 0.8))
        is_low = storeys is not None and storeys < design.storeys
        return Block(
            x=_extent(columns, len(rows[0]), design.width),
            y=_extent(lines, len(rows), design.depth),
            ridge="x" if letter.isupper() else "y",
            storeys=storeys or design.storeys,
            floor=floor,
            roof="gable" if storeys and self.roof in ("gambrel", "saltbox") else self.roof,
            pitch=min(design.pitch / 12, LOW_PITCH) if is_low else design.pitch / 12,
            open_plan=self.open_plan,
        )


def _extent(cells: list[int], count: int, length: float) -> tuple[float, float]:
    """The house is centred on the origin."""
    start, end = (round(length * (n / count - 0.5), 4) for n in (min(cells), max(cells) + 1))
    return start, end


def _designs(*rows: tuple[str, float, float, int, float]) -> tuple[Design, ...]:
    return tuple(Design(*row) for row in rows)


STYLES = (
    Style(
        "A-Frame",
        "a-frame",
        _designs(
            ("a", 4.8, 6.0, 1, 21),
            ("a", 5.6, 8.4, 1, 20),
            ("a", 6.0, 7.2, 2, 24),
            ("a", 6.6, 10.2, 2, 22),
            ("a", 7.2, 13.2, 2, 21),
        ),
    ),
    Style(
        "Barn",
        "gambrel",
        _designs(
            ("a", 6.0, 7.2, 1, 6),
            ("a", 7.2, 10.8, 1, 5),
            ("a", 9.6, 13.2, 1, 6),
            ("a", 10.8, 16.8, 2, 5),
            ("aaa.. aaaLL aaa..", 16.0, 16.0, 2, 6),
        ),
        Openings(bay=3.6, window=0.7, sill=1.2, door=2.6),
        spacing=0.61,
        open_plan=True,
    ),
    Style(
        "Carriage House",
        "gable",
        _designs(
            ("A", 6.6, 6.0, 1, 12),
            ("A", 7.2, 6.6, 2, 12),
            ("A", 9.6, 7.2, 2, 12),
            (".bbb. AAAAA AAAAA", 10.0, 10.2, 2, 12),
            ("AAA. AAAL AAAL", 13.2, 7.2, 2, 12),
        ),
        Openings(bay=3.2, window=0.9, door=2.4, doors=2),
        open_plan=True,
    ),
    Style(
        "Colonial",
        "gable",
        _designs(
            ("A", 9.6, 6.6, 2, 7),
            ("A", 12.0, 7.8, 2, 8),
            ("A", 13.8, 8.4, 3, 7),
            ("AAA. AAAL AAAL", 16.8, 8.4, 2, 8),
            (".AAA. LAAAM LAAAM", 22.0, 9.0, 2, 8),
        ),
        Openings(bay=2.2, window=0.9),
    ),
    Style(
        "Courtyard",
        "gable",
        _designs(
            ("AAA b.c", 12.6, 9.6, 1, 5),
            ("AAAA b..c b..c", 16.8, 13.8, 1, 6),
            ("BBB c.d AAA", 14.4, 15.6, 1, 5),
            ("AAAA b..c b..c", 19.2, 15.6, 2, 6),
            ("BBBB c..d c..d AAAA", 19.2, 20.4, 1, 7),
        ),
        wings=2,
    ),
    Style(
        "Cross Plan",
        "gable",
        _designs(
            (".b. AAA .c.", 12.6, 12.6, 1, 6),
            (".b. AAA .c.", 14.4, 16.2, 1, 8),
            ("..b.. AAAAA ..c..", 21.0, 16.2, 1, 6),
            (".b. AAA .c.", 15.0, 15.0, 2, 8),
            (".b. AAA .c. .c.", 16.2, 22.8, 2, 9),
        ),
        wings=2,
    ),
    Style(
        "Farmhouse",
        "gable",
        _designs(
            ("AA AA .b", 9.6, 9.0, 1, 10),
            ("AA AA b.", 11.4, 10.2, 2, 9),
            ("AA .b", 12.0, 13.2, 2, 10),
            ("AAAAA. AAAAAL AAAAAL bb.... bb....", 16.2, 12.0, 2, 10),
            ("...mm.. AAAAA.. AAAAALL AAAAALL bb..... bb.....", 18.9, 15.6, 2, 10),
        ),
        wings=1,
    ),
    Style(
        "Ranch",
        "hip",
        _designs(
            ("A", 11.4, 6.6, 1, 4),
            ("A", 15.0, 7.8, 1, 4),
            ("A", 19.2, 9.6, 1, 5),
            ("AAA AAA .b.", 18.0, 11.7, 1, 5),
            ("AAAAA AAAAA .b.c.", 24.0, 12.0, 1, 5),
        ),
        Openings(bay=3.0, window=1.5),
    ),
    Style(
        "Saltbox",
        "saltbox",
        _designs(
            ("A", 7.8, 7.2, 2, 12),
            ("A", 9.6, 8.4, 2, 11),
            ("A", 12.0, 9.6, 2, 10),
            ("A", 12.6, 10.2, 3, 10),
            ("AAA. AAAL AAAL", 16.0, 9.0, 2, 11),
        ),
        Openings(bay=2.3, window=0.8),
    ),
    Style(
        "Shed",
        "shed",
        _designs(
            ("A", 4.2, 3.0, 1, 3),
            ("A", 7.2, 4.2, 1, 4),
            ("A", 9.6, 6.6, 1, 3),
            ("A", 8.4, 6.0, 2, 4),
            ("AAA.. AAALL AAALL", 14.0, 7.2, 2, 3),
        ),
        Openings(window=1.3),
        spacing=0.61,
    ),
    Style(
        "Split Level",
        "gable",
        _designs(
            ("LU", 11.4, 6.0, 1, 5),
            ("LU", 13.2, 7.2, 2, 5),
            (".U LU LU L.", 14.4, 9.6, 2, 6),
            ("LHU", 17.1, 6.6, 2, 5),
            ("..U .HU LHU LH. L..", 18.9, 11.0, 2, 6),
        ),
        steps=True,
    ),
    Style(
        "Townhouse",
        "gable",
        _designs(
            ("a", 4.8, 9.0, 3, 5),
            ("a", 5.4, 12.0, 3, 6),
            ("a", 6.0, 10.8, 4, 4),
            ("a", 6.6, 13.2, 5, 5),
            (".ll aaa aaa aaa", 6.6, 16.0, 4, 5),
        ),
        Openings(bay=2.4, window=0.9, sill=0.7),
    ),
    Style(
        "Z Plan",
        "gable",
        _designs(
            ("..c AAA b..", 12.6, 12.6, 1, 6),
            ("c.. AAA ..b", 15.0, 15.6, 1, 7),
            ("...c AAAA b...", 20.4, 16.2, 1, 6),
            ("..c AAA b..", 16.2, 16.8, 2, 7),
            ("...c ...c AAAA b... b...", 20.0, 26.0, 1, 8),
        ),
        wings=2,
    ),
)


def style_in(text: str) -> Style | None:
    """The style that a text names, however it is spelt: `A_Frame`, `z-plan`, `SplitLevel`."""
    for style in STYLES:
        words = r"[\W_]?".join(re.split(r"\W", style.name))
        if re.search(rf"(?<![a-z]){words}(?![a-z])", text, re.IGNORECASE):
            return style
    return None
