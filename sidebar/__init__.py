"""What the sidebar's buttons do, on the current scene. Needs Blender."""
