"""All that touches Blender's data. What the worker loads needs only `bpy` and NumPy."""
