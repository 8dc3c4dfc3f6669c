"""A split-level, 10.4 x 7.2 m: a low half on a flush beam, and a half 1.4 m higher over a cellar.
Rafters and gable studs start overlong, and hidden cutters trim them through boolean modifiers."""

from math import atan, ceil, hypot

import bmesh
import bpy
from mathutils import Euler, Matrix

STEP, END, DEPTH = 5.0, 10.4, 7.2
CENTRE, B, WALL, JOIST, RAFTER = DEPTH / 2, 0.038, 0.140, 0.235, 0.184
STEM, STOREY, RISE, OVERHANG, SEAT = 0.2, 2.44, 0.5, 0.4, 0.089
LOW_BEARING = STEM + B
HIGH_BEARING = LOW_BEARING + 1.4
LOW_FLOOR, HIGH_FLOOR = LOW_BEARING + JOIST, HIGH_BEARING + JOIST

frame, tools = (bpy.data.collections.new(name) for name in ("COLLECTION_NAME", "Cutters"))
for collection in (frame, tools):
    bpy.context.scene.collection.children.link(collection)
timbers = []


def solid(name, centre, size, tilt=0.0):
    shape, data = bmesh.new(), bpy.data.meshes.new(name)
    bmesh.ops.create_cube(shape, size=1, matrix=Matrix.Diagonal((*size, 1)))
    shape.to_mesh(data)
    shape.free()
    obj = bpy.data.objects.new(name, data)
    obj.location, obj.rotation_euler = centre, Euler((tilt, 0, 0))
    if name == "Cutter":
        tools.objects.link(obj)
        obj.display_type, obj.hide_render = "WIRE", True
        obj.hide_set(True)
    else:
        frame.objects.link(obj)
        timbers.append(obj)
    return obj


def block(name, *ranges):
    return solid(name, [(a + b) / 2 for a, b in ranges], [abs(b - a) for a, b in ranges])


def cut(obj, cutters):
    for cutter in cutters:
        modifier = obj.modifiers.new("Cut", "BOOLEAN")
        modifier.operation, modifier.solver, modifier.object = "DIFFERENCE", "EXACT", cutter


def marks(start, stop, pitch):
    """Near faces of 38 mm members that fill start..stop at no more than `pitch`."""
    count = ceil((stop - B - start) / pitch)
    return [start + k * (stop - B - start) / count for k in range(count + 1)]


def wall(axis, extent, face, base, height=STOREY, openings=(), thick=WALL):
    def put(name, along, up):
        plan = [along, (face, face + thick)]
        block(name, *(plan if axis == "x" else plan[::-1]), (base + up[0], base + up[1]))

    top = height - 2 * B
    edges = [extent[0], *(u for a, b, sill in openings if not sill for u in (a, b)), extent[1]]
    for stretch in zip(edges[::2], edges[1::2], strict=True):
        put("SolePlate", stretch, (0, B))
    put("TopPlate", extent, (top, top + B))
    put("TopPlate", extent, (top + B, height))
    for u in marks(*extent, 0.6):
        if not any(a - 3 * B < u < b + 2 * B for a, b, _ in openings):
            put("Stud", (u, u + B), (B, top))
    for a, b, sill in openings:
        put("Header", (a - B, b + B), (2.05, 2.05 + RAFTER))
        for u, out in ((a, -B), (b, B)):
            put("Trimmer", (u, u + out), (B, 2.05))
            put("KingStud", (u + out, u + 2 * out), (B, top))
        for u in marks(a, b, 0.6):
            put("Cripple", (u, u + B), (2.05 + RAFTER, top))
            if sill:
                put("Cripple", (u, u + B), (B, sill - B))
        if sill:
            put("Sill", (a, b), (sill - B, sill))


INSIDE, BEAM = (WALL, DEPTH - WALL), (CENTRE - WALL / 2, CENTRE + WALL / 2)
footings = [((0, END), (y, y + WALL)) for y in (0, DEPTH - WALL)]
for plan in footings + [((x, x + WALL), INSIDE) for x in (0, STEP, END - WALL)]:
    block("Foundation", *plan, (0, STEM))
    block("SillPlate", *plan, (STEM, LOW_BEARING))

# Low floor: 2x10 at 400 mm, hung on the sides of a flush beam, clear span 3.39 m.
low, low_marks = (LOW_BEARING, LOW_FLOOR), marks(0, STEP, 0.406)
block("CenterBeam_Flush", (B, STEP), BEAM, low)
for x in (1.6, 3.2, STEP - WALL):
    block("BeamPost", (x, x + WALL), BEAM, (0, LOW_BEARING))
block("Rim", (0, B), (B, DEPTH - B), low)
for x in low_marks[1:]:
    for ys in ((B, BEAM[0]), (BEAM[1], DEPTH - B)):
        block("Joist_Low", (x, x + B), ys, low)
bay = (low_marks[6] + B, low_marks[7])  # a partition stands on blocking in this bay
for y in marks(WALL, BEAM[0] - 0.3, 0.6):
    block("Blocking", bay, (y, y + B), low)
wall("y", (WALL, BEAM[1]), sum(bay) / 2 - 0.0445, LOW_FLOOR, thick=0.089)

# High floor: on cellar walls and a dropped beam, with doubled framing round the cellar stair.
high, high_marks = (HIGH_BEARING, HIGH_FLOOR), marks(STEP, END, 0.406)
block("CenterBeam", (STEP + WALL, END - WALL), BEAM, (HIGH_BEARING - JOIST, HIGH_BEARING))
for x in (STEP + WALL, 6.8, 8.5, END - 2 * WALL):
    block("BeamPost", (x, x + WALL), BEAM, (0, HIGH_BEARING - JOIST))
well_x, well_y = (high_marks[8] + B, high_marks[11]), (0.8, 2.9)
for k, x in enumerate(high_marks):
    tails = [(B, well_y[0] - 2 * B), (well_y[1] + 2 * B, CENTRE)]
    for ys in [*(tails if k in (9, 10) else [(B, CENTRE)]), (CENTRE, DEPTH - B)]:
        block("Tail_Joist" if ys in tails else "Joist_High", (x, x + B), ys, high)
    if k:
        block("Blocking", (high_marks[k - 1] + B, x), (5.3, 5.3 + B), high)
for x in (well_x[0] - 2 * B, well_x[1] + B):
    block("Trimmer_Joist", (x, x + B), (B, CENTRE), high)
for y in (well_y[0] - 2 * B, well_y[0] - B, well_y[1], well_y[1] + B):
    block("Stair_Header", well_x, (y, y + B), high)

for y, rim in ((0, (0, B)), (DEPTH - WALL, (DEPTH - B, DEPTH))):
    block("Rim", (0, STEP), rim, low)
    block("Rim", (STEP, END), rim, high)
    wall("x", (0, STEP), y, LOW_FLOOR, openings=[(0.7, 1.8, 0.9), (3.4, 4.3, 0.9 if y else 0)])
    wall("x", (STEP, END), y, LOW_BEARING, height=1.4)
    wall("x", (STEP, END), y, HIGH_FLOOR, openings=[(6.2, 7.3, 0.9)])
wall("y", INSIDE, 0, LOW_FLOOR, openings=[(4.4, 5.5, 0.9)])
for x, opening in ((STEP, (3.15, 4.05, 0)), (END - WALL, (3.05, 4.15, 0.9))):
    wall("y", INSIDE, x, LOW_BEARING, height=1.4)
    wall("y", INSIDE, x, HIGH_FLOOR, openings=[opening])


def roof(x0, x1, plate, gables):
    """2x8 rafters at 600 mm, span 3.45 m, with plumb cuts at both ends and a birdsmouth."""
    secant, xs, tall = hypot(1, RISE), (x0 - 1, x1 + 1), (plate - 2, plate + 4)
    apex = plate + (CENTRE - SEAT) * RISE + RAFTER * secant
    block("Ridge", (x0, x1), (CENTRE - B / 2, CENTRE + B / 2), (apex - JOIST, apex))
    for s in (-1, 1):  # cutters are placed by their distance from the ridge
        zones = [(-1, B / 2, tall), (CENTRE + OVERHANG, CENTRE + 2, tall)]
        zones.append((CENTRE - 0.5, CENTRE, (plate - 0.5, plate)))
        saws = [block("Cutter", xs, (CENTRE + s * a, CENTRE + s * b), zs) for a, b, zs in zones]
        out, tilt = (CENTRE + OVERHANG) / 2, -s * atan(RISE)
        y, under, length = CENTRE + s * out, plate + (CENTRE - out - SEAT) * RISE, 2 * out * secant
        for x in marks(x0, x1, 0.6):
            centre = (x + B / 2, y, under + RAFTER * secant / 2)
            cut(solid("Rafter", centre, (B, length + 0.5, RAFTER), tilt), saws)
        sky = solid("Cutter", ((x0 + x1) / 2, y, under + secant * 1.5), (8, 9, 3), tilt)
        for x in gables:
            for away in (0.3, 0.9, 1.5, 2.1, 2.7):
                ys = (CENTRE + s * away - B / 2, CENTRE + s * away + B / 2)
                cut(block("GableStud", (x, x + WALL), ys, (plate, apex)), [sky])
    for x in marks(x0, x1, 0.6)[1:-1]:
        block("CollarTie", (x + B, x + 2 * B), (0.3, DEPTH - 0.3), (plate + 0.1, plate + 0.335))


roof(0, STEP, LOW_FLOOR + STOREY, gables=[0])
roof(STEP, END, HIGH_FLOOR + STOREY, gables=[STEP, END - WALL])
