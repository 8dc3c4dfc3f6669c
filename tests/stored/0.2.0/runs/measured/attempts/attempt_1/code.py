"""Four sills around 6 m by 10 m."""
from collections import Counter
from math import radians

import bpy

CORNERS = [(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]
FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]

house = bpy.data.collections.get("COLLECTION_NAME")
if house is None:
    house = bpy.data.collections.new("COLLECTION_NAME")
    bpy.context.scene.collection.children.link(house)
made = Counter()


def timber(kind, centre, size, slope=0, heading=0, count=1, step=(0, 0, 0)):
    """A box or a row of them, in metres. Its X axis rises `slope` degrees towards `heading`."""
    corners = [[c * s for c, s in zip(corner, size)] for corner in CORNERS]
    for n in range(count):
        made[kind] += 1
        mesh = bpy.data.meshes.new(f"{kind}_{made[kind]:02d}")
        mesh.from_pydata(corners, [], FACES)
        member = bpy.data.objects.new(f"{kind}_{made[kind]:02d}", mesh)
        member.location = [c + n * s for c, s in zip(centre, step)]
        member.rotation_euler = 0, -radians(slope), radians(heading)
        house.objects.link(member)


# Phase: sills
timber("Sill", (0, -5, 0.019), (6, 0.14, 0.038))
timber("Sill", (-3, 0, 0.019), (0.14, 10, 0.038))
timber("Sill", (0, 5, 0.019), (6, 0.14, 0.038))
timber("Sill", (3, 0, 0.019), (0.14, 10, 0.038))
