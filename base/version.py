"""The release's number. `blender_manifest.toml` repeats it, and a test holds the two together."""

VERSION = "0.2.0"
