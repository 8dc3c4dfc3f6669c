"""What the sidebar does, on the current scene. Needs Blender."""
