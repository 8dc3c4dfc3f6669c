"""Stands in for the `blender` program, over the bpy wheel, for the arguments that DreamHouse uses.

It starts faster than the program does, so timing DreamHouse with it errs in DreamHouse's favour.
"""

import argparse
import os
import runpy
import sys
import tempfile
import traceback


def main():
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("scene", nargs="?")
    parser.add_argument("--background", action="store_true")
    parser.add_argument("--factory-startup", action="store_true")
    parser.add_argument("--python")
    parser.add_argument("--python-expr")
    own = sys.argv[1 : sys.argv.index("--")] if "--" in sys.argv else sys.argv[1:]
    options = parser.parse_args(own)

    # A script's factory reset would otherwise disable the extensions of whoever runs this.
    with tempfile.TemporaryDirectory(prefix="blender-profile-") as profile:
        os.environ["BLENDER_USER_RESOURCES"] = profile
        import bpy

        if options.scene:
            bpy.ops.wm.open_mainfile(filepath=options.scene)
        try:
            if options.python:
                runpy.run_path(options.python, run_name="__main__")
            if options.python_expr:
                exec(options.python_expr, {"__name__": "__main__"})
        except Exception:
            traceback.print_exc()  # The program, too, exits with 0 after this.


if __name__ == "__main__":
    main()
