"""The Blender that builds scripts: finding it, keeping it as a worker, and giving it jobs."""
