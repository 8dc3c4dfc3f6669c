"""Turns a small description of a house into its timbers. No Blender."""
