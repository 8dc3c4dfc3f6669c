"""Four 3.6 m wings around an open court 5.4 m square, hipped outside, with valleys inside.
One wing is modelled, much of it as mirrored halves, and its collection is instanced four times."""

from collections import Counter
from math import hypot, pi, sqrt

import bpy
from mathutils import Vector

outer, inner = 6.3, 2.7  # from the middle of the court to the faces of the walls
run = (outer - inner) / 2
thin, wide = 0.038, 0.140
stem = 0.25
underfloor = stem + thin
floor = underfloor + 0.235
eaves = floor + 2.5
pitch, tail, seat = 0.5, 0.4, 0.06
plumb = wide * hypot(1, pitch)
hipwidth = 0.089
cheek = hipwidth / sqrt(2)
grid = [0.3 + 0.6 * i for i in range(10)]

wing = bpy.data.collections.new("wing")  # seen only through its instances
numbers = Counter()
perwing = Counter()


def stick(kind, start, end, width, height, mirrored=False):
    """A timber whose top centre line runs from start to end, with plumb ends and sides."""
    start, end = Vector(start), Vector(end)
    across = (end - start).cross(Vector((0, 0, 1))).normalized() * width / 2
    down = Vector((0, 0, -height))
    ring = (across, across + down, down - across, -across)
    sides = [(i, (i + 1) % 4, (i + 1) % 4 + 4, i + 4) for i in range(4)]
    numbers[kind] += 1
    mesh = bpy.data.meshes.new(f"{kind}{numbers[kind]}")
    points = [tip + offset for tip in (start, end) for offset in ring]
    mesh.from_pydata(points, [], [(3, 2, 1, 0), (4, 5, 6, 7), *sides])
    thing = bpy.data.objects.new(mesh.name, mesh)
    wing.objects.link(thing)
    if mirrored:
        thing.modifiers.new("otherhalf", "MIRROR").use_axis = (True, False, False)
    perwing[kind] += 2 if mirrored else 1


def lengthwise(kind, x0, x1, y, width, z0, z1, mirrored=False):
    stick(kind, (x0, y, z1), (x1, y, z1), width, z1 - z0, mirrored)


def upright(kind, x, y, z0, z1, mirrored=True):
    lengthwise(kind, x - thin / 2, x + thin / 2, y, wide, z0, z1, mirrored)


# The floors chase each other round the court: each wing takes the corner on its left.
# 2x10 joists at 600 mm, clear span 3.32 m.
outerline, innerline = -outer + wide / 2, -inner - wide / 2
for x0, x1, y in ((-outer, outer - wide, outerline), (wide - outer, inner, innerline)):
    lengthwise("foundationwall", x0, x1, y, wide, 0, stem)
    lengthwise("sillplate", x0, x1, y, wide, stem, underfloor)
lengthwise("rimjoist", -outer, outer - thin, thin / 2 - outer, thin, underfloor, floor)
lengthwise("rimjoist", thin - outer, inner, -inner - thin / 2, thin, underfloor, floor)
for i in range(15):
    x = inner - thin / 2 - 0.6 * i
    stick("floorjoist", (x, thin - outer, floor), (x, -inner - thin, floor), thin, 0.235)

# Walls: a pair of windows outside, and a door to the court in the middle of the inner wall.
foot, crown, lintel = floor + thin, eaves - 2 * thin, floor + 2.05
for x0, x1, y in ((-outer, outer - wide, outerline), (-inner - wide, inner, innerline)):
    lengthwise("soleplate", x0, x1, y, wide, floor, foot)
    lengthwise("topplate", x0, x1, y, wide, crown, crown + thin)
    lengthwise("doubletopplate", x0, x1, y, wide, crown + thin, eaves)
    upright("cornerstud", x0 + thin / 2, y, foot, crown, mirrored=False)
    upright("stud", x1 - thin / 2, y, foot, crown)

left, middle, right = grid[3:6]
for x in grid[:3] + grid[6:]:
    upright("stud", x, outerline, foot, crown)
for x, inwards in ((left, thin), (right, -thin)):
    upright("kingstud", x, outerline, foot, crown)
    upright("trimmerstud", x + inwards, outerline, foot, lintel)
a, b = left + thin / 2, right - thin / 2
lengthwise("windowheader", a, b, outerline, wide, lintel, lintel + 0.184, True)
lengthwise("windowsill", a + thin, b - thin, outerline, wide, floor + 0.9, foot + 0.9, True)
upright("cripplestud", middle, outerline, foot, floor + 0.9)
upright("cripplestud", middle, outerline, lintel + 0.184, crown)

jamb = grid[1]
for x in grid[2:4]:
    upright("stud", x, innerline, foot, crown)
upright("kingstud", jamb, innerline, foot, crown)
upright("trimmerstud", jamb - thin, innerline, foot, lintel)
lengthwise("doorheader", thin / 2 - jamb, jamb - thin / 2, innerline, wide, lintel, lintel + 0.235)
upright("cripplestud", grid[0], innerline, lintel + 0.235, crown)


def onroof(x, inward, court):
    """The point on top of the rafters that lies `inward` of the outer or the court wall."""
    y = -inner - inward if court else inward - outer
    return (x, y, eaves + plumb + (inward - seat) * pitch)


# 2x6 rafters at 600 mm. Jacks run from the eave up to a hip, or from a valley up to the ridge.
top = run - thin / 2
for x in grid:
    reach = min(top, outer - x - cheek)
    kind = "commonrafter" if reach == top else "hipjackrafter"
    stick(kind, onroof(x, -tail, False), onroof(x, reach, False), thin, plumb, True)
    start = max(-tail, x - inner + cheek)
    if start < top - 0.2:
        kind = "commonrafter" if start == -tail else "valleyjackrafter"
        stick(kind, onroof(x, start, True), onroof(x, top, True), thin, plumb, True)

corner = inner + run
summit = onroof(corner, run, False)
lengthwise("ridgeboard", -corner, corner, -corner, thin, summit[2] - 0.184, summit[2])
hipplumb = 0.184 * hypot(1, pitch / sqrt(2))
stick("hiprafter", onroof(outer + tail, -tail, False), summit, hipwidth, hipplumb)
stick("valleyrafter", onroof(inner - tail, -tail, True), summit, hipwidth, hipplumb)

# 2x6 ceiling joists tie the straight runs; a diagonal collar ties each hip to its valley.
for x in grid[:4]:
    ends = [(x - thin, y, eaves + wide) for y in (0.03 - outer, -inner - 0.03)]
    stick("ceilingjoist", *ends, thin, wide, True)
aside = (hipwidth + thin) / 2 / sqrt(2)
ends = [(d + aside, aside - d, eaves + 0.2) for d in (inner + 0.25, outer - 0.25)]
stick("collartie", *ends, thin, wide)

house = bpy.data.collections.new("COLLECTION_NAME")
bpy.context.scene.collection.children.link(house)
for quarter, name in enumerate(("south", "east", "north", "west")):
    instance = bpy.data.objects.new(name, None)
    instance.instance_type, instance.instance_collection = "COLLECTION", wing
    instance.rotation_euler.z = quarter * pi / 2
    house.objects.link(instance)
