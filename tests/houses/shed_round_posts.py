"""A 7.2 x 5.6 m studio on round posts, under a single slope with deep eaves and rake walls.
Its floor cantilevers at the front. Some timbers are bevelled, and four are hidden."""

from math import atan, cos

import bpy
from mathutils import Matrix, Vector

LONG, DEEP = 7.2, 5.6
TWO, FOUR, SIX, TEN = 0.038, 0.089, 0.140, 0.235
POST_TOP = 0.6
BEAM_TOP = POST_TOP + TEN
FLOOR = BEAM_TOP + TEN
FRONT_BEAM, MIDDLE_BEAM, BACK_BEAM = 0.52, 3.0, DEEP - SIX / 2
FALL, EAVE, RAKE = 0.2, 0.95, 0.35
LOW_PLATE = FLOOR + 2.4
TILT = Matrix.Rotation(-atan(FALL), 4, "X")
SECANT = 1 / cos(atan(FALL))

studio = bpy.data.collections.new("COLLECTION_NAME")
bpy.context.scene.collection.children.link(studio)
view_layer = bpy.context.view_layer
view_layer.active_layer_collection = view_layer.layer_collection.children[studio.name]
timbers = []


def keep(name, matrix):
    piece = bpy.context.active_object
    piece.name = f"{name}_{len(timbers):03d}"
    piece.matrix_world = matrix
    timbers.append(piece)
    return piece


def lumber(name, size, centre, tilted=False):
    bpy.ops.mesh.primitive_cube_add(size=1)
    bpy.context.active_object.data.transform(Matrix.Diagonal((*size, 1)))
    place = Matrix.Translation(centre)
    return keep(name, place @ TILT if tilted else place)


def between(name, corner, opposite):
    a, b = Vector(corner), Vector(opposite)
    return lumber(name, [abs(d) for d in b - a], (a + b) / 2)


def ease(piece, segments=2):
    bevel = piece.modifiers.new("Eased edges", "BEVEL")
    bevel.width, bevel.segments = 0.006, segments


def divide(first, last, bays):
    return [first + (last - first) * i / bays for i in range(bays + 1)]


def soffit(y):
    """The underside of the rafters. It meets each plate at that plate's uphill edge."""
    return LOW_PLATE + (DEEP - SIX - y) * FALL


def sloping(name, x, width, depth, y0, y1, lift):
    """A piece that follows the roof, its middle `lift` above the soffit measured square to it."""
    y = (y0 + y1) / 2
    size = (width, (y1 - y0) * SECANT, depth)
    return lumber(name, size, (x, y, soffit(y) + lift * SECANT), tilted=True)


# Three lines of round posts; the middle beam is three 2x10 plies.
for y in (FRONT_BEAM, MIDDLE_BEAM, BACK_BEAM):
    for x in divide(0.1, LONG - 0.1, 4):
        bpy.ops.mesh.primitive_cylinder_add(vertices=24, radius=0.1, depth=POST_TOP)
        keep("Post", Matrix.Translation((x, y, POST_TOP / 2)) @ Matrix.Rotation(x + y, 4, "Z"))
for y in (FRONT_BEAM, BACK_BEAM):
    ease(lumber("Sill", (LONG, SIX, TEN), (LONG / 2, y, POST_TOP + TEN / 2)))
for ply in (-TWO, 0, TWO):
    lumber("CenterBeam_Ply", (LONG, TWO, TEN), (LONG / 2, MIDDLE_BEAM + ply, POST_TOP + TEN / 2))

# 2x10 joists at 400 mm, lapped over the beam. They overhang 0.41 m on a 2.5 m backspan.
for y in (0, DEEP - TWO):
    between("Rim", (0, y, BEAM_TOP), (LONG, y + TWO, FLOOR))
for x in (0, TWO, LONG - 2 * TWO, LONG - TWO):
    between("End_Joist", (x, TWO, BEAM_TOP), (x + TWO, DEEP - TWO, FLOOR))
for x in divide(0, LONG, 18)[1:-1]:
    between("Joist_Front", (x - TWO, TWO, BEAM_TOP), (x, MIDDLE_BEAM + 0.15, FLOOR))
    between("Joist_Back", (x, MIDDLE_BEAM - 0.15, BEAM_TOP), (x + TWO, DEEP - TWO, FLOOR))


def eave_wall(y, openings):
    """Openings map a first stud number to (bays wide, height of the window board or None)."""
    top, head = soffit(y) - 2 * TWO, FLOOR + 2.05
    grid = divide(0, LONG - TWO, 18)

    def piece(name, x0, x1, z0, z1):
        return between(name, (x0, y, z0), (x1, y + SIX, z1))

    piece("Bottom_Plate", 0, LONG, FLOOR, FLOOR + TWO)
    piece("Top_Plate", 0, LONG, top, top + TWO)
    piece("Cap_Plate", 0, LONG, top + TWO, top + 2 * TWO)
    framed = set()
    for first, (bays, board) in openings.items():
        framed.update(range(first, first + bays + 1))
        left, right = grid[first] + TWO, grid[first + bays]
        ease(piece("Header", left, right, head, head + 0.184), segments=1)
        for x in (left - TWO, right):
            piece("King", x, x + TWO, FLOOR + TWO, top)
        for x in (left, right - TWO):
            piece("Trimmer", x, x + TWO, FLOOR + TWO, head)
        if board:
            piece("Rough_Sill", left + TWO, right - TWO, FLOOR + board, FLOOR + board + TWO)
        for x in grid[first + 1 : first + bays]:
            piece("Cripple", x, x + TWO, head + 0.184, top)
            if board:
                piece("Cripple", x, x + TWO, FLOOR + TWO, FLOOR + board)
    for i, x in enumerate(grid):
        if i not in framed:
            piece("Stud", x, x + TWO, FLOOR + TWO, top)


eave_wall(0, {2: (4, 0.5), 8: (3, None), 13: (3, 0.5)})
eave_wall(DEEP - SIX, {7: (3, 1.1)})

# Rake walls: every stud runs from the floor to a sloping plate under the end rafter.
for x in (SIX / 2, LONG - SIX / 2):
    lumber("Bottom_Plate", (SIX, DEEP - 2 * SIX, TWO), (x, DEEP / 2, FLOOR + TWO / 2))
    sloping("Rake_Plate", x, SIX, TWO, SIX, DEEP - SIX, -TWO / 2)
    for y in divide(SIX + TWO / 2, DEEP - SIX - TWO / 2, 13):
        top = soffit(y) - TWO * SECANT
        between(
            "Rake_Stud", (x - SIX / 2, y - TWO / 2, FLOOR + TWO), (x + SIX / 2, y + TWO / 2, top)
        )

# 2x10 rafters at 400 mm span 5.32 m. Ladders of lookouts carry the fly rafters.
for x in divide(TWO / 2, LONG - TWO / 2, 18):
    ease(sloping("Rafter", x, TWO, TEN, -EAVE, DEEP + EAVE, TEN / 2))
for edge, out in ((0, -1), (LONG, 1)):
    sloping("Fly_Rafter", edge + out * (RAKE + TWO / 2), TWO, TEN, -EAVE, DEEP + EAVE, TEN / 2)
    for y in divide(0.1 - EAVE, DEEP + EAVE - 0.1, 12):
        centre = (edge + out * RAKE / 2, y, soffit(y) + (TEN - FOUR / 2) * SECANT)
        lumber("Lookout", (RAKE, TWO, FOUR), centre, tilted=True)


def nth(prefix, n):
    return [piece for piece in timbers if piece.name.startswith(prefix)][n]


nth("Post", 7).hide_set(True)
nth("Joist_Back", 5).hide_viewport = True
nth("Rafter", 9).hide_viewport = True
nth("Rake_Stud", 4).hide_render = True
