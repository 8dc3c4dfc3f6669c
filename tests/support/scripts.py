"""Pieces of Blender scripts."""

PRELUDE = """\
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
"""
PRELUDE_LINES = PRELUDE.count("\n")
ONE_JOIST = PRELUDE + "timber('Joist')\n"
