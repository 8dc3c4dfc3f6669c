"""A 24 x 36 ft gambrel barn with open gables and a hay loft over its back 16 ft.
Timbers share meshes and hang from empties; the root empty turns the barn and carries it away."""

from math import cos, radians, sin, tan

import bpy

INCH = 0.0254
WIDTH, LENGTH, BAY = 288 * INCH, 432 * INCH, 24 * INCH
HALF, PLY, SIX = WIDTH / 2, 0.038, 0.140
DECK = SIX + 0.184
EAVE = DECK + 2.9
STEEP, SHALLOW, KNEE_RUN = radians(60), radians(27), 1.35

barn = bpy.data.collections.new("COLLECTION_NAME")
bpy.context.scene.collection.children.link(barn)
patterns = {}
timbers = []


def group(name, parent, at=(0, 0, 0), turn=0, scale=1):
    empty = bpy.data.objects.new(name, None)
    empty.parent, empty.location, empty.scale = parent, at, (scale,) * 3
    empty.rotation_euler.z = radians(turn)
    barn.objects.link(empty)
    return empty


def sawn(name, parent, outline, thick, at):
    """An XZ outline, anticlockwise, given a thickness along Y. Equal pieces share one mesh."""
    key = (tuple((round(x, 5), round(z, 5)) for x, z in outline), round(thick, 5))
    if key not in patterns:
        n = len(outline)
        points = [(x, y, z) for y in (-thick / 2, thick / 2) for x, z in outline]
        faces = [list(range(n)), list(range(2 * n - 1, n - 1, -1))]
        faces += [[i, i + n, (i + 1) % n + n, (i + 1) % n] for i in range(n)]
        patterns[key] = bpy.data.meshes.new("pattern")
        patterns[key].from_pydata(points, [], faces)
    piece = bpy.data.objects.new(name, patterns[key])
    piece.parent, piece.location = parent, at
    barn.objects.link(piece)
    timbers.append(piece)


def square(name, parent, size, at):
    """A square-cut piece, placed by the middle of its underside."""
    x, y, z = size
    sawn(name, parent, [(-x / 2, 0), (x / 2, 0), (x / 2, z), (-x / 2, z)], y, at)


def stations(length, step):
    """Centres of 38 mm members on a grid, with the outer two flush to the ends."""
    n = round(length / step)
    inner = [i * length / n - length / 2 for i in range(1, n)]
    return [(PLY - length) / 2, *inner, (length - PLY) / 2]


root = group("Barn", None, at=(412.5, -268.0, 0), turn=25)

# Ground floor: 2x8 at 16 in over sills laid on the ground, clear span 3.45 m.
floor = group("Ground_Storey", root)
square("CenterBeam", floor, (SIX, LENGTH - 2 * SIX, SIX), (0, 0, 0))
for s in (-1, 1):
    square("Sill_Side", floor, (SIX, LENGTH, SIX), (s * (HALF - SIX / 2), 0, 0))
    square("Sill_End", floor, (WIDTH - 2 * SIX, SIX, SIX), (0, s * (LENGTH - SIX) / 2, 0))
    square("Rim", floor, (PLY, LENGTH, 0.184), (s * (HALF - PLY / 2), 0, SIX))
    for y in stations(LENGTH, 16 * INCH):
        square("Floor_Joist", floor, (HALF - PLY, PLY, 0.184), (s * (HALF - PLY) / 2, y, SIX))


def wall(name, at, turn, length, door=0.0):
    """A 2x6 wall along its empty's X axis, with a door of the given width in the middle."""
    frame = group(name, root, (*at, DECK), turn)
    top = EAVE - DECK - 2 * PLY
    for z in (top, top + PLY):
        square("Top_Plate", frame, (length, SIX, PLY), (0, 0, z))
    head, deep = 2.2, 0.286
    for x in stations(length, BAY):
        if not door or abs(x) > door / 2 + 2.5 * PLY:
            square("Stud", frame, (PLY, SIX, top - PLY), (x, 0, PLY))
        elif abs(x) < door / 2:
            square("Cripple", frame, (PLY, SIX, top - head - deep), (x, 0, head + deep))
    if not door:
        square("Sole_Plate", frame, (length, SIX, PLY), (0, 0, 0))
        return
    square("Header", frame, (door + 2 * PLY, SIX, deep), (0, 0, head))
    for s in (-1, 1):
        square(
            "Sole_Plate", frame, ((length - door) / 2, SIX, PLY), (s * (length + door) / 4, 0, 0)
        )
        square("Trimmer", frame, (PLY, SIX, head - PLY), (s * (door + PLY) / 2, 0, PLY))
        square("King_Stud", frame, (PLY, SIX, top - PLY), (s * (door + 3 * PLY) / 2, 0, PLY))


wall("Front", (0, (SIX - LENGTH) / 2), 0, WIDTH - 2 * SIX, door=2.6)
wall("Back", (0, (LENGTH - SIX) / 2), 180, WIDTH - 2 * SIX)
wall("Left", (SIX / 2 - HALF, 0), -90, LENGTH)
wall("Right", (HALF - SIX / 2, 0), 90, LENGTH, door=0.95)

# The loft is laid out in inches under a scaled empty: 2x10 at 24 in, clear span 136 in.
loft = group("Hay_Storey", root, at=(0, 0, EAVE), scale=INCH)
post_height = (EAVE - SIX) / INCH - 11.25
square("Loft_CenterBeam", loft, (5.5, 190.5, 11.25), (0, 115.25, -11.25))
for y in (32, 112, 207.75):
    square("Loft_Post", loft, (5.5, 5.5, post_height), (0, y, -11.25 - post_height))
clipped = [(0, 0), (144, 0), (144, 1.5), (139.5, 9.25), (0, 9.25)]
for turn, s in ((0, 1), (180, -1)):
    side = group("Hay_Side", loft, turn=turn)
    for y in [*range(24, 216, 24), 215.25]:
        sawn("Loft_Joist", side, clipped, 1.5, (0, s * (y - 1.5), 0))

# Gambrel frames of 2x6 at 24 in: a level cut at the foot, a mitre at the knee.
foot_in, foot_out = HALF - SIX, HALF - SIX + SIX / sin(STEEP)
knee = (foot_out - KNEE_RUN, KNEE_RUN * tan(STEEP))
mitre, lean = SIX / cos((STEEP - SHALLOW) / 2), (STEEP + SHALLOW) / 2
throat = (knee[0] - mitre * sin(lean), knee[1] - mitre * cos(lean))
peak = knee[1] + (knee[0] - PLY / 2) * tan(SHALLOW)
lower = [(foot_in, 0), (foot_out, 0), knee, throat]
low, high = (knee[0] + 0.6, knee[1] - 0.6 * tan(STEEP) - 0.1), (knee[0] - 0.6, knee[1] - 0.184)
knee_brace = [(low[0], low[1] - 0.11), low, high, (high[0] - 0.14, high[1])]
upper = [throat, knee, (PLY / 2, peak), (PLY / 2, peak - SIX / cos(SHALLOW))]

roof = group("Roof", root, at=(0, 0, EAVE))
square("Ridge", roof, (PLY, LENGTH, 0.184), (0, 0, peak - 0.184))
for i, y in enumerate(stations(LENGTH, BAY)):
    bent = group("Bent", roof, at=(0, y, 0))
    for turn in (0, 180):
        half = group("Bent_Half", bent, turn=turn)
        sawn("Rafter_Lower", half, lower, PLY, (0, 0, 0))
        sawn("Rafter_Upper", half, upper, PLY, (0, 0, 0))
    beside = PLY if i == 0 else -PLY
    for s in (1, -1):  # without knee braces the bent sways when one slope is loaded
        brace = [(s * x, z) for x, z in knee_brace][::s]
        sawn("Knee_Brace", bent, brace, PLY, (0, beside, 0))
    square("Collar", bent, (2 * knee[0], PLY, 0.184), (0, beside, knee[1] - 0.184))
    if i in (2, 4, 6, 8):  # ties hold the walls together where there is no loft
        square("Collar_Tie", bent, (WIDTH - SIX, PLY, SIX), (0, beside, 0))
