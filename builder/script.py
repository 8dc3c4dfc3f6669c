"""Writes timbers as an ordinary Blender script."""

from .timbers import Timber, Triple

TEMPLATE = '''"""{title}"""
import bpy

CORNERS = [(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)]
FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]

house = bpy.data.collections.get("COLLECTION_NAME")
if house is None:
    house = bpy.data.collections.new("COLLECTION_NAME")
    bpy.context.scene.collection.children.link(house)
{clearing}

def timber(name, centre, size, rotation=(0, 0, 0)):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([[c * s for c, s in zip(corner, size)] for corner in CORNERS], [], FACES)
    member = bpy.data.objects.new(name, mesh)
    member.location, member.rotation_euler = centre, rotation
    house.objects.link(member)


{calls}
'''


def as_script(title: str, timbers: list[Timber], *, replace: bool) -> str:
    """With `replace`, the script first removes what earlier ones built."""
    calls = []
    for timber in timbers:
        values = [timber.centre, timber.size, *([timber.rotation] if any(timber.rotation) else [])]
        calls.append(f'timber("{timber.name}", {", ".join(map(_numbers, values))})')
    clearing = "bpy.data.batch_remove(list(house.all_objects))\n" if replace else ""
    return TEMPLATE.format(title=title, clearing=clearing, calls="\n".join(calls))


def _numbers(values: Triple) -> str:
    return "({})".format(", ".join(f"{round(value, 5) + 0.0:.10g}" for value in values))
