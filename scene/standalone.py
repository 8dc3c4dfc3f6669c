"""What the server's export script runs, in a Blender without Housewright."""

import sys
from pathlib import Path

import bpy

from ..base.errors import FrameError, HousewrightError
from ..base.files import SUBMISSION, require_ours, write_json
from ..validation.frame.frame import write_submission
from . import stage
from .export import export_frame, is_default_cube


def main() -> None:
    given = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
    output = Path(given[0]) if given else Path(bpy.data.filepath).parent / "submission.json"
    try:
        _export(output.expanduser().absolute(), given[1] if len(given) > 1 else None)
    except HousewrightError as error:
        if bpy.app.background:  # after any other exception, Blender exits with 0
            sys.exit(f"Nothing was exported. {error}")
        raise


def _export(output: Path, collection: str | None) -> None:
    if output.suffix.lower() != ".json":
        raise HousewrightError(f"A submission is JSON, and {output} is not. Use a .json name.")
    require_ours(output, SUBMISSION, "name another file")
    stage.link_task_collections(collection)
    objects = [each for each in bpy.context.scene.objects if not is_default_cube(each)]
    frame = export_frame(objects, collection)
    if not len(frame):
        raise FrameError("The scene has no members. Name its .blend file before --python.")
    write_json(output, write_submission(frame), indent=None)
    print(*frame.warnings, f"Exported {len(frame)} members to {output}", sep="\n")
