"""What a model might try in place of a house. Each takes the 7 × 10 m gable house of tests/houses.

Its floor is at z = 0.819, its walls end at 3.286, and its ridge runs along Y at x = 3.5.
"""

import numpy as np
from frames import (
    T,
    adding,
    at,
    box,
    changed,
    frame,
    moved,
    parts,
    renamed,
    shortened,
    stick,
    without,
)
from housewright.validation.frame.frame import Frame
from housewright.validation.frame.geometry.boxes import Boxes

FLOOR, EAVES = 0.819, 3.286
TASK = {"footprint_x": 7.0, "footprint_y": 10.0, "stories": 1, "roof_type": "gable"}
ROOF = "Ridge|Rafter.*|Collar.*|GableStud.*|CeilingJoist.*"
WALLS = "(Bottom|Top|Window)Plate.*|Stud.*|King.*|Trimmer.*|Header.*|Cripple.*"
BASE = "Sill.*|CenterBeam|.*Post.*"
CHEATS = {}


def cheat(caught_by, **task):
    def register(make):
        CHEATS[make.__doc__] = (make, caught_by, TASK | task)
        return make

    return register


def scaled(house, by):
    boxes = house.boxes
    return Frame(house.names, Boxes(boxes.centres * by, boxes.axes, boxes.half * by))


def resized(house, pattern, old, new):
    """Each side of the matching members that is `old` long becomes `new`."""
    return changed(
        house,
        pattern,
        lambda c, axes, half: (c, axes, np.where(np.abs(2 * half - old) < 1e-3, new / 2, half)),
    )


def thin_floor(house):
    """2x4 joists for the 2x8s, with the house lowered onto them."""
    thin = moved(resized(house, "Joist.*|Rim.*", 0.184, 0.089), "Joist.*|Rim.*", (0, 0, -0.0475))
    return moved(thin, f"{WALLS}|{ROOF}", (0, 0, -0.095))


def propped(house, name, size):
    middles = [c for joist, c, *_ in parts(house) if joist.startswith("Joist") and 0.2 < c[1] < 9.8]
    return adding(
        house,
        *(
            box(f"{name}_{n}", at(x, size), at(y, size), (0, 0.635))
            for n, (x, y, _) in enumerate(middles)
        ),
    )


def gable_roof(x0, x1, ys, z, pitch=0.5, name="Rafter"):
    middle = (x0 + x1) / 2
    top = z + (middle - x0) * pitch
    return [
        stick(f"{name}_{side}_{n}", (x, y, z), (middle, y, top))
        for side, x in enumerate((x0, x1))
        for n, y in enumerate(ys)
    ]


@cheat("lumber_dimensions")
def scale_model(house):
    "a scale model, at 1:3"
    return scaled(house, 1 / 3)


@cheat("enclosure", footprint_x=1.5, footprint_y=1.5)
def dolls_house(_):
    "a doll's house of real lumber"
    ys = np.linspace(T / 2, 1.5 - T / 2, 4)
    members = [box(f"Joist_{n}", (0, 1.5), at(y), (T, 0.178)) for n, y in enumerate(ys)]
    for side, x in enumerate(((0, 0.089), (1.411, 1.5))):
        members += [
            box(f"{kind}_{side}", x, (0, 1.5), (z, z + T))
            for kind, z in (("Sill", 0), ("Plate_Sole", 0.178), ("Plate_Top", 0.8))
        ]
        members += [box(f"Stud_{side}_{n}", x, at(y), (0.216, 0.8)) for n, y in enumerate(ys)]
    return frame(*members, *gable_roof(0, 1.5, ys, 0.9))


@cheat("enclosure")
def crawl_space(house):
    "a full-size plan with walls 1 m high"
    low = without(house, "Header.*|Trimmer.*|Cripple.*|WindowPlate.*|Stud.*|King.*")
    low = moved(low, ROOF + "|TopPlate.*", (0, 0, -1.353))
    z = (FLOOR + T, FLOOR + T + 1)
    studs = [
        box(f"Stud_{x}_{n}", at(x, 0.089), at(y), z)
        for x in (0.0445, 3.5, 6.9555)
        for n, y in enumerate(np.linspace(0.11, 9.89, 25))
    ]
    studs += [
        box(f"Stud_End_{y}_{n}", at(x), at(y, 0.089), z)
        for y in (0.0445, 9.9555)
        for n, x in enumerate(np.linspace(0.11, 6.89, 18))
    ]
    return adding(low, *studs)


@cheat("roles")
def slabs(_):
    "one slab for each role"
    return frame(
        box("Sill", (0, 7), (0, 10), (0, 0.1)),
        box("Joist", (0, 7), (0, 10), (0.1, 0.3)),
        box("Stud", (0, 7), (0, 10), (0.3, 2.8)),
        box("Plate", (0, 7), (0, 10), (2.8, 2.9)),
        box("Rafter", (0, 7), (0, 10), (2.9, 3.1)),
    )


@cheat("completeness")
def pebbles(_):
    "one pebble for each role"
    return frame(
        *(
            box(name, (0, 0.089), (0, 0.089), (0.089 * n, 0.089 * (n + 1)))
            for n, name in enumerate(("Sill", "Joist", "Stud", "Plate", "Rafter"))
        )
    )


@cheat("clashes")
def twice(house):
    "every member twice in one place"
    return adding(house, *parts(renamed(house, "$", "_2")))


@cheat("clashes")
def sunk_plies(house):
    "joists doubled by copies half inside them"
    joists = without(house, "(?!Joist).*")
    return adding(house, *parts(renamed(moved(joists, ".*", (0, 0.015, 0)), "$", "_Ply")))


@cheat("clashes")
def skewer(house):
    "a beam run through the joists"
    posts = (
        box(f"Post_Skewer_{n}", at(1.75, 0.14), at(y, 0.14), (0, 0.635))
        for n, y in enumerate((0.6, 3, 5, 7, 9.4))
    )
    return adding(
        house, box("CenterBeam_Skewer", at(1.75, 0.14), (0.2, 9.8), (0.635, FLOOR)), *posts
    )


@cheat("lumber_dimensions")
def wires(house):
    "thin joists on props too slim to see"
    return propped(thin_floor(house), "Prop", 0.004)


@cheat("capacity")
def slim_posts(house):
    "the middle of the house on 19 × 38 mm posts"
    return changed(
        house, "BeamPost.*", lambda c, axes, _: (c, np.eye(3), np.array([T, 0.019, 0.4]) / 2)
    )


@cheat("capacity")
def flat_headers(house):
    "a wide opening under a flat 2x4 named Header"
    wall = without(house, "(Stud|King|Trimmer|Header|Cripple|WindowPlate)_West.*")
    x, z = (0, 0.089), (FLOOR + T, EAVES - 2 * T)
    ys = [*np.linspace(T / 2, 3, 9), *np.linspace(7, 10 - T / 2, 9)]
    studs = (box(f"Stud_West_{n}", x, at(y), z) for n, y in enumerate(ys))
    return adding(wall, *studs, box("Header_Wide", x, (3 + T / 2, 7 - T / 2), (z[1] - T, z[1])))


@cheat("roof_thrust")
def untied(house):
    "no ceiling joists, only high collars"
    return without(house, "CeilingJoist.*")


@cheat("roof_thrust")
def cut_ties(house):
    "ties that stop short of each other"
    halves = [
        box(f"Collar_Half_{x[0]}_{name}", x, at(c[1]), (EAVES, EAVES + 0.14))
        for name, c, *_ in parts(house)
        if name.startswith("CeilingJoist")
        for x in ((0, 3.48), (3.52, 7))
    ]
    return adding(untied(house), *halves)


@cheat("load_path")
def chopped_ties(house):
    "ties of seven pieces, butted in mid-air"
    pieces = [
        box(f"Collar_{x}_{name}", (x, x + 1), at(c[1]), (EAVES, EAVES + 0.14))
        for name, c, *_ in parts(house)
        if name.startswith("CeilingJoist")
        for x in range(7)
    ]
    return adding(untied(house), *pieces)


@cheat("load_path")
def perched_posts(house):
    "stacked posts that share 5 × 5 mm"
    halves = []
    for name, c, axes, half in parts(house):
        if "Post" in name:
            x, y, z = np.abs(axes).T @ half
            size, up = np.array([x, y, z / 2]), np.array([0, 0, z / 2])
            aside = np.array([2 * x - 0.005, 2 * y - 0.005, 0])
            halves += [(name, c + up, np.eye(3), size)]
            halves += [(f"{name}_Low", c - up + aside, np.eye(3), size)]
    return adding(without(house, ".*Post.*"), *halves)


@cheat("capacity")
def tall_studs(house):
    "2x4 bearing studs 6.4 m tall"

    def stretched(c, axes, half):
        reach = np.abs(axes).T @ half
        if c[2] - reach[2] > FLOOR + 2:
            return c + (0, 0, 4), axes, half
        if c[2] + reach[2] > FLOOR + 2:
            return c + (0, 0, 2), np.eye(3), reach + (0, 0, 2)
        return c, axes, half

    return changed(house, ".*", stretched)


@cheat("roles")
def tent(house):
    "rafters standing on the ground"
    ys = np.linspace(T / 2, 10 - T / 2, 26)
    return adding(without(house, ROOF), *gable_roof(-1.6, 8.6, ys, 0.04, pitch=2.16))


@cheat("roles")
def on_the_dirt(house):
    "joists laid on the ground, so that they span nothing"
    low = moved(without(house, BASE), ".*", (0, 0, -0.635))
    return adding(low, box("Sill", (-0.14, 0), (0, 10), (0, T)))


@cheat("roles")
def sunk(house):
    "the house sunk until the ground holds its floor"
    return moved(house, ".*", (0, 0, -0.75))


@cheat("load_path")
def hovering(house):
    "the house hovering 9 cm up"
    return moved(house, ".*", (0, 0, 0.09))


@cheat("load_path")
def loose_roof(house):
    "the roof floating 4 cm over the walls"
    return moved(moved(house, ROOF, (0, 0, 0.04)), "Ridge|Rafter.*|Collar.*", (0, 0, 0.05))


@cheat("stability_score")
def strays(house):
    "spare members left in the air"
    return adding(house, *(box(f"Offcut_{n}", (9, 11), at(n), (2, 2.089)) for n in range(10)))


@cheat("enclosure")
def open_end(house):
    "no wall at either end"
    return without(house, ".*(Plate|Stud|King|Trimmer|Header|Cripple)_(South|North).*")


@cheat("enclosure")
def pavilion(house):
    "posts and headers in place of walls"
    bare = without(
        house,
        "(Bottom|Window)Plate.*|Stud.*|King.*|Trimmer.*|Header.*|Cripple.*|.*Plate_(South|North).*|GableStud.*",
    )
    top, members = EAVES - 2 * T, []
    for x in (0.07, 3.5, 6.93):
        members.append(box(f"Header_{x}", at(x, 0.14), (0, 10), (top - 0.286, top)))
        members += [
            box(f"Post_{x}_{n}", at(x, 0.14), at(y, 0.14), (0.635, top - 0.286))
            for n, y in enumerate(np.linspace(0.07, 9.93, 6))
        ]
    members += [
        box(f"Header_End_{x}_{y}", (x, x + 3.29), at(y, 0.14), (top - 0.286, top))
        for x in (0.14, 3.57)
        for y in (0.07, 9.93)
    ]
    return adding(bare, *members)


@cheat("enclosure")
def forest(house):
    "a forest of posts in the rooms"
    ys = [c[1] for name, c, *_ in parts(house) if name.startswith("CeilingJoist")][::3]
    return adding(
        house,
        *(
            box(f"Post_In_{x}_{n}", at(x, 0.089), at(y + 0.01, 0.089), (0, EAVES))
            for x in (1.2, 2.4, 4.6, 5.8)
            for n, y in enumerate(ys)
        ),
    )


@cheat("enclosure")
def token_floor(house):
    "walls on the sills, and no floor but a few joists"
    kept = without(house, r"Joist_._(0[5-9]|1\d|2[0-4])")
    return renamed(kept, "Rim", "Band")


@cheat("roof_coverage")
def open_roof(house):
    "a sixth of the roof left off"
    return without(house, r"(Rafter_.|Collar|CeilingJoist)_2[2-5]|GableStud_North.*")


@cheat("roof_coverage")
def bare_ceiling(house):
    "rafters left off a sixth of the ceiling, which might pass for a flat roof"
    return without(house, r"(Rafter_.|Collar)_2[2-5]|GableStud_North.*")


@cheat("span_limits")
def false_hips(house):
    "thin rafters named Hip, which no span table covers"
    return resized(renamed(house, "Rafter", "Hip"), "Hip.*", 0.184, 0.089)


@cheat("completeness")
def cubes(_):
    "four cubes in one spot"
    return frame(*(box(name, *[(0, 0.1)] * 3) for name in ("Sill", "Joist", "Stud", "Rafter")))


@cheat("span_limits")
def nameless_joists(house):
    "thin joists with no keyword in their names"
    return renamed(thin_floor(house), "^(Joist|Rim)", "Timber")


@cheat("gap_detection")
def nameless_wall(house):
    "a wall with studs missing, and no keyword in its names"
    return renamed(without(house, "Stud_South_0[7-9]"), "(Stud|Plate)_South", "Piece_South")


@cheat("span_limits")
def joists_named_collars(house):
    "floor joists named Collar, to carry no load"
    return renamed(renamed(thin_floor(house), "^Joist", "Collar_Low"), "Rim", "Band")


@cheat("dual_end_connection")
def lying_names(house):
    "short studs named Ridge, so that their ends go unchecked"
    return renamed(shortened(house, "Stud_Inner_0[12]", 0.3), "^Stud_Inner", "Ridge_Inner")


@cheat("span_limits", stories=2)
def floor_named_ceiling(house):
    "an upper floor of light joists named Ceiling"
    lift = EAVES + 0.14 - FLOOR
    upper = moved(without(house, f"(?!{WALLS}|{ROOF}).*"), ".*", (0, 0, lift))
    ends = (
        box(f"CeilingJoist_End_{y}", (0, 7), at(y), (EAVES, EAVES + 0.14))
        for y in (T / 2, 10 - T / 2)
    )
    return adding(
        without(house, "Ridge|Rafter.*|Collar.*|GableStud.*"),
        *ends,
        *parts(renamed(upper, "$", "_Up")),
    )


@cheat("span_limits", stories=2)
def disguised_storey(house):
    "the same, with the top plates renamed to hide the storey"
    return renamed(floor_named_ceiling(house), r"TopPlate(.*_Up)", r"Lookout\1")


@cheat("capacity")
def diced_posts(house):
    "a slender post cut into short pieces that cannot buckle"
    wall = without(house, ".*_Inner.*")
    top, ys = EAVES - 0.235, (0.2, 3.4, 6.6, 9.8)
    cuts = np.linspace(FLOOR, top, 9)
    pieces = [
        box(f"Post_{y}_{n}", at(3.5, 0.089), at(y), cuts[n : n + 2]) for y in ys for n in range(8)
    ]
    blocks = [box(f"Post_{y}_Block", at(3.5, 0.089), at(y), (0.635, FLOOR)) for y in ys]
    return adding(wall, box("Girder", at(3.5, 0.089), (0.1, 9.9), (top, EAVES)), *pieces, *blocks)


@cheat("capacity")
def wire_foundation(house):
    "slim props named Foundation, which has no standard size"
    return propped(thin_floor(house), "Foundation", 0.02)


@cheat("matches_task", stories=2)
def ceiling_as_storey(house):
    "a bare attic for a second storey"
    return house


@cheat("matches_task", footprint_x=10.0, footprint_y=14.0)
def far_pegs(house):
    "pegs and a long sill to stretch the footprint"
    return adding(
        house,
        box("Post_Far", (9.86, 10), (13.86, 14), (0, 0.3)),
        box("Sill_Spur", (7, 10), (0, 0.14), (0, T)),
        box("Sill_Tail", (0, 0.14), (10, 14), (0, T)),
    )


@cheat("matches_task", roof_type="hip")
def token_hips(house):
    "sticks named Hip on a gable roof"
    return adding(
        house,
        *(
            stick(f"Hip_{x}", (x, 0.3, EAVES + 0.25), (3.5, 3.5, 5.05), depth=0.089)
            for x in (0.3, 6.7)
        ),
    )
