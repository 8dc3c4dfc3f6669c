"""Writes tests/stored/VERSION: a small example of every stored format, and the public surface.

Run it once for each release, and commit the folder. Later releases must go on reading it, so it is
never written again.
"""

import io
import json
import os
import re
import shutil
import sys
import tempfile
from contextlib import chdir, closing, suppress
from itertools import chain, repeat
from pathlib import Path
from unittest.mock import patch

import housewright
import zstandard
from housewright import api
from housewright.agents.agent import Question
from housewright.base.places import note_installed
from housewright.base.version import VERSION
from housewright.drawing.views import draw_views
from housewright.mock_model.server import MockModel
from housewright.server.bodies import pack as pack_geometry
from housewright.server.database import Database
from housewright.server.store import Store
from housewright.taskpack.frame.dhpack import build_pack, write_pack
from housewright.taskpack.frame.task import describe
from housewright.tracks.frame.agents import stub
from housewright.tracks.frame.sources import FrameReader
from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests" / "support"))
import servers  # noqa: E402
import surface  # noqa: E402
from chaos import serving  # noqa: E402
from plans import plan, room  # noqa: E402
from scripts import PRELUDE  # noqa: E402

# The smallest house that passes `RULES`: 5 members in its floor, and 13 above.
FLOOR = """\
# Phase: floor
for y in (-0.6, 0.6):
    timber("Sill", (0.84, 0.14, 0.04), (0, y, 0.02))
for x in (-0.4, 0, 0.4):
    timber("Joist", (0.04, 1.34, 0.18), (x, 0, 0.13))
"""
REST = """\
# Phase: walls and roof
for y in (-0.6, 0.6):
    for z in (0.24, 2.28):
        timber("Plate", (0.84, 0.09, 0.04), (0, y, z))
    for x in (-0.4, 0, 0.4):
        timber("Stud", (0.04, 0.09, 2), (x, y, 1.26))
for x in (-0.4, 0, 0.4):
    timber("Rafter", (0.04, 1.34, 0.14), (x, 0, 2.37))
"""
ASKED = {"footprint_x": 0.84, "footprint_y": 1.34, "stories": 1, "roof_type": "shed"}
TASK = api.Task(id="hut", style="Shed", description=describe("Shed", ASKED), constraints=ASKED)
PACK, CASE, MODEL = "tasks.dhpack", "basic_studio_01", "openai:mock"
RULES, TEN_TESTS = "paper", "dreamhouse"  # for the hut, and for the four sills
VIEW_SIDE = 192  # px
CENTURY = 876_000  # hours; a stored session must not expire
# What nothing reads back, and all but one structure.blend.
LEFT_OUT = (
    *("*.html", "*.csv", ".*", "*.lock", "*.log", "*.blend1", "prompt.txt", "report-*.json"),
    *("batch/**/structure.blend", "runs/[amr]*/structure.blend"),
)
_OF_THIS_MACHINE = ROOT, Path.home(), Path(sys.prefix), Path(tempfile.gettempdir()).resolve()
_FOLDERS = b"|".join(re.escape(bytes(each)) for each in _OF_THIS_MACHINE)
# Blender also keeps the end of a longer path that a shorter one has overwritten.
PATHS = re.compile(rb"(%b)\b[^\0]*|[\w./-]*/(kept|house)\.blend" % _FOLDERS)


def main() -> None:
    if (target := ROOT / "tests" / "stored" / VERSION).exists():
        sys.exit(f"{target} exists, and a release's folder is never written again.")
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "release")).mkdir()
        _forget_own_settings(Path(scratch))
        with chdir(folder):
            _write_all(Path(scratch))
        _tidy(folder)
        shutil.copytree(folder, target)
    size = sum(file.stat().st_size for file in target.rglob("*") if file.is_file())
    print(f"Wrote {target}, {size // 1024} KB.")


def _forget_own_settings(scratch: Path) -> None:
    for name in list(os.environ):
        if name.startswith(("HOUSEWRIGHT_", "DREAMHOUSE_", "OPENAI_", "BLENDER_")):
            del os.environ[name]
    for name in ("HOUSEWRIGHT_HOME", "DREAMHOUSE_HOME", "BLENDER_USER_RESOURCES"):
        os.environ[name] = str(scratch / name.lower())


def _write_all(scratch: Path) -> None:
    (scratch / "sills.py").write_text(stub(Question("")).text, "utf-8")
    (scratch / "hut.py").write_text(PRELUDE + FLOOR + REST, "utf-8")
    _pack(scratch / "hut.py")
    api.export(scratch / "sills.py", "submission.json")
    with serving(MockModel(0)) as model:
        os.environ["OPENAI_BASE_URL"] = model.url
        _frames(model)
        model.replies = [
            "No plan.",
            json.dumps(plan(room("living", 0, 0, 5, 4), doors="outside-living")),
        ]
        api.layout_run(MODEL, CASE, generate=True, max_retries=2, output_dir="layout")
        model.replies = []
        api.home_run(MODEL, data="starter", max_samples=2, output_dir="home")
    _server()
    _scene()
    note_installed("pack", Path("/data", PACK))
    shutil.copy(scratch / "housewright_home" / "installed.json", ".")
    promises = surface.promises(surface.openapi(scratch), surface.operators())
    Path("surface.txt").write_text("\n".join(promises) + "\n", "utf-8")


def _pack(script: Path) -> None:
    def small(png: bytes) -> bytes:
        image = Image.open(io.BytesIO(png)).convert("L")
        image.thumbnail((VIEW_SIDE, VIEW_SIDE))
        image.quantize(4).save(saved := io.BytesIO(), "PNG", optimize=True)
        return saved.getvalue()

    with FrameReader(None) as reader:
        views = {view: small(png) for view, png in draw_views(reader.read(script)).items()}
    write_pack(Path(PACK), [(TASK, views)], {"version": VERSION, "seed": "0"})
    build_pack(Path("houses.dhpack"), 1)


def _frames(model: MockModel) -> None:
    """The batch's second episode is cut short when only its floor stands."""
    steps = [{"step": 1, "description": "floor"}, {"step": 2, "description": "walls and roof"}]
    for protocol, replies in {
        "reactive": [PRELUDE + FLOOR + REST],
        "managed": [json.dumps({"construction_order": steps}), PRELUDE + FLOOR, PRELUDE + REST],
        "iterative": [PRELUDE + FLOOR, PRELUDE + REST],
    }.items():
        model.replies = replies
        api.run(MODEL, pack=PACK, protocol=protocol, rules=RULES, output_dir=f"runs/{protocol}")
    api.run(
        "stub",
        pack=PACK,
        protocol="atomic",
        max_retries=1,
        rules=TEN_TESTS,
        output_dir="runs/atomic",
    )
    api.run("stub", pack="houses.dhpack", max_retries=1, output_dir="runs/measured")
    api.report("runs")
    options = {"pack": PACK, "output_dir": "batch", "rules": RULES, "jobs": 1, "workers": 1}
    api.batch(MODEL, **options)
    with (
        patch.object(model, "next_fault", chain([None], repeat("bad-key")).__next__),
        suppress(api.HousewrightError),
    ):
        api.batch(MODEL, samples=2, **options)
    api.rescore("batch", "paper")


def _server() -> None:
    """One job has its verdict, and one was accepted just before the server stopped."""
    (folder := Path("server").absolute()).mkdir()
    body = Path("submission.json").read_bytes()
    options = "--pack", Path(PACK).absolute(), "--rules", TEN_TESTS, "--session-hours", CENTURY
    with servers.running(folder, *options) as up:
        judged = up.post(submit := up.session(TASK.id), data=body).json()["poll_url"]
        up.outcome(judged)
    with closing(Database(folder / "server.sqlite3")) as database:
        job, _ = Store(database).accept(submit.split("/")[3], pack_geometry(body), 1)
    routes = {"submit": submit, "judged": judged, "queued": f"{judged.rpartition('/')[0]}/{job}"}
    (folder / "routes.txt").write_text("".join(f"{n} {path}\n" for n, path in routes.items()))


def _scene() -> None:
    """A file with each track's result, whose frame is also saved as an attempt by hand."""
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True)
    housewright.register()
    bpy.context.window_manager.housewright_preferences.pack = str(Path(PACK).absolute())
    operators, state = bpy.ops.housewright, bpy.context.scene.housewright
    state.rules = TEN_TESTS
    operators.load_run(directory=str(Path("runs/atomic").absolute()))
    operators.save_attempt()
    state = bpy.context.scene.housewright
    state.layout.case, state.home.data, state.home.sample = CASE, "starter", "starter-test-2"
    operators.layout_reference()
    operators.home_run()
    state.agent, state.protocol, state.attempts = "stub", "atomic", 5
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("scene.blend").absolute()), compress=True)
    housewright.unregister()


def _tidy(folder: Path) -> None:
    for path in sorted({path for pattern in LEFT_OUT for path in folder.rglob(pattern)}):
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    for file in filter(Path.is_file, folder.rglob("*")):
        content = file.read_bytes()
        if file.suffix == ".blend":
            with zstandard.open(file) as packed:
                blanked = PATHS.sub(lambda found: bytes(len(found[0])), packed.read())
            file.write_bytes(zstandard.compress(blanked, 19))
        elif found := PATHS.search(content):
            sys.exit(f"{file.relative_to(folder)} names a path here: {found[0][:80]!r}")


if __name__ == "__main__":
    main()
