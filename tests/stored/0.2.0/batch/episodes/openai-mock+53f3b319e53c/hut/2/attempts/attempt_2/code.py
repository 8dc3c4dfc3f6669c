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
# Phase: walls and roof
for y in (-0.6, 0.6):
    for z in (0.24, 2.28):
        timber("Plate", (0.84, 0.09, 0.04), (0, y, z))
    for x in (-0.4, 0, 0.4):
        timber("Stud", (0.04, 0.09, 2), (x, y, 1.26))
for x in (-0.4, 0, 0.4):
    timber("Rafter", (0.04, 1.34, 0.14), (x, 0, 2.37))
