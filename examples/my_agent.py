"""An agent to start from.

    housewright run --agent examples/my_agent.py:generate

Put your own model in `ask_model`. As it stands it builds a deck, which fails for want of walls
and a roof.
"""

DECK = """
import bpy

house = bpy.data.collections.get("COLLECTION_NAME")
if house is None:
    house = bpy.data.collections.new("COLLECTION_NAME")
    bpy.context.scene.collection.children.link(house)
bpy.data.batch_remove(list(house.all_objects))  # the scene is kept between attempts


def timber(name, centre, size):
    bpy.ops.mesh.primitive_cube_add(size=1, location=centre)
    member = bpy.context.object
    member.name, member.scale = name, size
    member.users_collection[0].objects.unlink(member)
    house.objects.link(member)


for side, x in (("West", 0.07), ("East", 4.13)):
    timber(f"Sill_{side}", (x, 3, 0.07), (0.14, 6.04, 0.14))
for n in range(16):
    timber(f"Joist_{n}", (2.1, n * 0.4, 0.2575), (4.2, 0.038, 0.235))
"""


def generate(prompt: str, images: list[str], feedback: list[dict]) -> str:
    """Returns a Blender script, bare or in a fenced block.

    `images` are the paths of the task's views. `feedback` has an entry for each earlier attempt.
    """
    if feedback:
        prompt += f"\n\nYour last attempt:\n{feedback[-1].get('feedback', '')}"
    return ask_model(prompt, images)


def ask_model(prompt: str, images: list[str]) -> str:
    return DECK
