"""Pictures of frames, with no display, GPU or Blender."""
