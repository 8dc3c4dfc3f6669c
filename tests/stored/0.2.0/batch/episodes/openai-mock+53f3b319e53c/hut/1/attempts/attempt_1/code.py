import bpy, bmesh, math
from mathutils import Matrix, Vector
house = bpy.data.collections.new("COLLECTION_NAME")
bpy.context.scene.collection.children.link(house)
def timber(name, size=(2, 0.04, 0.2), at=(0, 0, 1), into=house):
    bm = bmesh.new()
    bmesh.ops.create_cube(bm, size=1, matrix=Matrix.Diagonal((*size, 1)))
    mesh = bpy.data.meshes.new(name)
    bm.to_mesh(mesh)
    made = bpy.data.objects.new(name, mesh)
    made.location = at
    into.objects.link(made)
    return made
# Phase: floor
for y in (-0.6, 0.6):
    timber("Sill", (0.84, 0.14, 0.04), (0, y, 0.02))
for x in (-0.4, 0, 0.4):
    timber("Joist", (0.04, 1.34, 0.18), (x, 0, 0.13))
