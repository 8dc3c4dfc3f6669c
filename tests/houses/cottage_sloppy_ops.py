"""A 7.32 x 7.93 m gable cottage at 610 mm centres, with purlins on posts and no ridge board.
Members run from centre line to centre line and overlap at the joints; scenery stands around it."""

import math

import bpy
from mathutils import Vector

bpy.ops.object.select_all(action="SELECT")
bpy.ops.object.delete()

collection = bpy.data.collections.new("COLLECTION_NAME")
bpy.context.scene.collection.children.link(collection)

# ---------- Parameters ----------
SPACING = 0.61
NX, NY = 12, 13
WIDTH, LENGTH = NX * SPACING, NY * SPACING
WALL_HEIGHT = 2.44
PITCH = 8 / 12
OVERHANG = 0.4
FLOOR_Z = 0.038 + 0.184
PLATE_Z = FLOOR_Z + WALL_HEIGHT
RIDGE_Z = PLATE_Z + WIDTH / 2 * PITCH

wood = bpy.data.materials.new("Wood")
wood.diffuse_color = (0.76, 0.6, 0.42, 1.0)
timbers = []


def create_member(name, start, end, width, depth):
    """Create a timber between two points: width is horizontal, depth is the other way."""
    direction = Vector(end) - Vector(start)
    bpy.ops.mesh.primitive_cube_add(size=1, location=(Vector(start) + Vector(end)) / 2)
    obj = bpy.context.active_object
    obj.name = name
    obj.scale = (direction.length, width, depth)
    slope = math.atan2(direction.z, direction.xy.length)
    obj.rotation_euler = (0, -slope, math.atan2(direction.y, direction.x))
    bpy.ops.object.transform_apply(location=False, rotation=True, scale=True)
    obj.data.materials.append(wood)
    for old in list(obj.users_collection):
        old.objects.unlink(obj)
    collection.objects.link(obj)
    timbers.append(obj)


# ---------- Foundation ----------
for i in range(5):
    x = i * WIDTH / 4
    create_member(f"Sill_Long_{i}", (x, 0, 0.019), (x, LENGTH, 0.019), 0.14, 0.038)
for label, y in (("Front", 0), ("Back", LENGTH)):
    create_member(f"Sill_{label}", (0, y, 0.019), (WIDTH, y, 0.019), 0.14, 0.038)

# ---------- Floor ----------
z = FLOOR_Z - 0.092
for label, x in (("Left", 0), ("Right", WIDTH)):
    create_member(f"Rim_Joist_{label}", (x, 0, z), (x, LENGTH, z), 0.038, 0.184)
for i in range(NY + 1):
    create_member(f"Floor_Joist_{i}", (0, i * SPACING, z), (WIDTH, i * SPACING, z), 0.038, 0.184)


# ---------- Walls ----------
def create_wall(label, origin, along_x, bays, doors=(), windows=()):
    """Each door or window replaces the stud of that number, so it is two bays wide."""
    section = (0.089, 0.038) if along_x else (0.038, 0.089)
    bottom, top, header = FLOOR_Z + 0.019, PLATE_Z - 0.057, FLOOR_Z + 2.12

    def point(i, z):
        d = i * SPACING
        return (origin[0] + d, origin[1], z) if along_x else (origin[0], origin[1] + d, z)

    def vertical(name, i, z0, z1):
        create_member(name, point(i, z0), point(i, z1), *section)

    for name, z in (("Bottom", bottom), ("Top", top), ("Double_Top", top + 0.038)):
        create_member(f"{name}_Plate_{label}", point(0, z), point(bays, z), 0.089, 0.038)
    openings = [*doors, *windows]
    for i in range(1, bays) if along_x else range(bays + 1):
        if i not in openings:
            kind = "King_Stud" if i - 1 in openings or i + 1 in openings else "Stud"
            vertical(f"{kind}_{label}_{i}", i, bottom, top)
            continue
        create_member(
            f"Header_{label}_{i}", point(i - 1, header), point(i + 1, header), 0.089, 0.184
        )
        vertical(f"Cripple_Top_{label}_{i}", i, header, top)
        for side, sign in (("L", -1), ("R", 1)):
            vertical(
                f"Trimmer_{label}_{i}_{side}", i + sign * (1 - 0.038 / SPACING), bottom, header
            )
        if i in windows:
            z = FLOOR_Z + 0.9
            create_member(
                f"Window_Sill_{label}_{i}", point(i - 1, z), point(i + 1, z), 0.089, 0.038
            )
            vertical(f"Cripple_Bottom_{label}_{i}", i, bottom, z)


create_wall("Front", (0, 0), True, NX, doors=[4], windows=[9])
create_wall("Back", (0, LENGTH), True, NX, windows=[3, 9])
create_wall("Left", (0, 0), False, NY, windows=[3, 10])
create_wall("Right", (WIDTH, 0), False, NY, windows=[3, 10])
create_wall("Middle", (WIDTH / 2, 0), False, NY, doors=[6])

# ---------- Roof ----------
for i in range(NY + 1):
    y = i * SPACING
    for side, x in (("L", -OVERHANG), ("R", WIDTH + OVERHANG)):
        eave = (x, y, PLATE_Z - OVERHANG * PITCH)
        create_member(f"Rafter_{side}_{i}", eave, (WIDTH / 2, y, RIDGE_Z), 0.038, 0.14)
    z = PLATE_Z + 0.07
    create_member(f"Ceiling_Joist_{i}", (0, y, z), (WIDTH, y, z), 0.038, 0.14)
    if i % 2 == 0:
        z, half = RIDGE_Z - 0.6, 0.6 / PITCH
        left, right = (WIDTH / 2 - half, y, z), (WIDTH / 2 + half, y, z)
        create_member(f"Collar_Tie_{i}", left, right, 0.038, 0.089)

purlin_z = PLATE_Z + WIDTH / 4 * PITCH - 0.07 * math.hypot(1, PITCH) - 0.092
for side, x in (("L", WIDTH / 4), ("R", 3 * WIDTH / 4)):
    create_member(f"Purlin_{side}", (x, 0, purlin_z), (x, LENGTH, purlin_z), 0.089, 0.184)
    for i in range(4):
        y = (4 * i + 0.5) * SPACING
        create_member(f"Purlin_Post_{side}_{i}", (x, y, 0.019), (x, y, purlin_z), 0.14, 0.14)

for label, y in (("Front", 0), ("Back", LENGTH)):
    for i in range(1, NX):
        x = i * SPACING
        top = PLATE_Z + min(x, WIDTH - x) * PITCH
        create_member(f"Gable_Stud_{label}_{i}", (x, y, PLATE_Z - 0.019), (x, y, top), 0.089, 0.038)

# ---------- Scene ----------
bpy.ops.mesh.primitive_plane_add(size=40, location=(WIDTH / 2, LENGTH / 2, 0))
bpy.context.active_object.name = "Ground"
bpy.ops.object.light_add(type="SUN", location=(10, -10, 15), rotation=(0.7, 0.2, 0.6))
bpy.context.active_object.data.energy = 3
bpy.ops.object.camera_add(location=(18, -13, 9), rotation=(math.radians(73), 0, math.radians(40)))
bpy.context.scene.camera = bpy.context.active_object

print(f"Created {len(timbers)} members")
