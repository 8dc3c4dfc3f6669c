"""Runs a model's script in a Blender of its own, confined by the operating system."""
