"""The command line, the same under `housewright` and `blender --command housewright`."""
