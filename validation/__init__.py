"""Geometry in, verdict out. No I/O and no Blender."""
