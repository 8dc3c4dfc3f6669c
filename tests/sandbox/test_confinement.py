"""What a script cannot reach, on the wheel and on a Blender program. Every target is a decoy."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from housewright import api
from housewright.base.processes import finish
from housewright.sandbox.sandbox import Sandbox
from old_kernel import with_the_first_landlock, without_landlock
from PIL import Image
from scripts import ONE_JOIST, PRELUDE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only there is it tested")

SECRET = "decoy-4f9a1c"
IMPORTS = "import bpy, ctypes, os, shutil, socket, subprocess, numpy\nlibc = ctypes.CDLL(None)\n"
NEW_IMAGE = "image = bpy.data.images.new('A', 2, 2)\n"
TASK = "starter-ranch-1"


@pytest.fixture(scope="module", params=["wheel", "program", "Linux 5.13"])
def program(request, tmp_path_factory):
    if request.param == "Linux 5.13":
        return with_the_first_landlock(tmp_path_factory.mktemp("kernel"))
    return Path(request.getfixturevalue("blender_program")) if request.param == "program" else None


@pytest.fixture(scope="module")
def sandbox(program):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DB_PASS", "a password 1")
        patch.setenv("NOTES", SECRET)
        with Sandbox(TASK, program=program) as sandbox:
            finish(sandbox.checking())
            yield sandbox


@pytest.fixture
def decoy(tmp_path):
    (file := tmp_path / "decoy.png").write_text(SECRET)
    return file


def state(file):
    kept = file.stat()
    return file.read_bytes(), kept.st_mode, kept.st_mtime_ns, kept.st_nlink, os.listdir(file.parent)


@pytest.mark.parametrize(
    "call",
    [
        "print(open(FILE).read())",
        "held = ctypes.create_string_buffer(99); libc.read(libc.open(FILE.encode(), 0), held, 99); print(held.value)",
        "print(numpy.fromfile(FILE, 'u1').tobytes())",
        "print(bpy.data.texts.load(FILE).as_string())",
        "os.symlink(FILE, 'link'); print(open('link').read())",
        "os.link(FILE, 'link'); print(open('link').read())",
        "print(open('/proc/self/root' + FILE).read())",
    ],
)
def test_it_reads_no_file_of_the_users(sandbox, decoy, call, tmp_path):
    script = f"{IMPORTS}FILE = {str(decoy)!r}\n{call}"
    built = sandbox.build(script)
    assert built.unconfined == "" and SECRET not in built.output + built.error
    # The same call does read a file that the script may read.
    if "link" not in call:
        assert SECRET in sandbox.build(script, str(tmp_path / "mine.py")).output


def test_blender_loads_no_picture_or_scene_for_it(sandbox, tmp_path):
    Image.new("RGB", (7, 5)).save(tmp_path / "a.png")
    (tmp_path / "a.blend").write_bytes(sandbox.build(ONE_JOIST).blend)
    picture = f"import bpy\nprint(bpy.data.images.load({str(tmp_path / 'a.png')!r}).size[:])"
    scene = f"import bpy\nwith bpy.data.libraries.load({str(tmp_path / 'a.blend')!r}) as (a, _): print(a.objects)"
    for script, seen in ((picture, "(7, 5)"), (scene, "Joist")):
        assert seen not in sandbox.build(script).output
        assert seen in sandbox.build(script, str(tmp_path / "mine.py")).output


@pytest.mark.parametrize(
    "call",
    [
        "open(FILE, 'w')",
        "open(FILE + '.new', 'w')",
        "libc.write(libc.open(FILE.encode(), os.O_WRONLY), b'x', 1)",
        "libc.open(FILE.encode(), os.O_RDONLY | os.O_TRUNC)",
        "libc.mkdir((FILE + '.new').encode(), 0o700)",
        "os.truncate(FILE, 0)",
        "os.chmod(FILE, 0)",
        "os.utime(FILE, (0, 0))",
        "os.remove(FILE)",
        "os.rename(FILE, 'mine')",
        "open('mine', 'w').close(); os.rename('mine', FILE)",
        "shutil.rmtree(os.path.dirname(FILE))",
        "os.link(FILE, 'link')",
        "os.symlink(FILE, 'link'); open('link', 'w')",
        "os.symlink(FILE, '../build.tmp')",
        "numpy.zeros(9).tofile(FILE)",
        "bpy.data.libraries.write(FILE, {bpy.context.scene})",
        NEW_IMAGE + "image.save_render(FILE)",
        NEW_IMAGE + "image.save(filepath=FILE)",
        "bpy.ops.wm.save_as_mainfile._stock(filepath=FILE)",
        "subprocess.run(['rm', FILE])",
        "os.system('rm ' + FILE)",
        "os.execv('/bin/rm', ['rm', FILE])",
    ],
)
def test_it_changes_no_file_even_where_it_may_read(sandbox, decoy, call):
    before = state(decoy)
    built = sandbox.build(f"{IMPORTS}FILE = {str(decoy)!r}\n{call}", str(decoy.with_name("a.py")))
    assert state(decoy) == before
    assert built.failure != "harness_error" and "crashed" not in built.error


@pytest.mark.parametrize("family", ["tcp", "udp", "unix"])
def test_it_reaches_no_socket(sandbox, tmp_path_factory, family):
    kind = socket.SOCK_DGRAM if family == "udp" else socket.SOCK_STREAM
    domain = socket.AF_UNIX if family == "unix" else socket.AF_INET
    with socket.socket(domain, kind) as server:
        server.bind(
            str(tmp_path_factory.mktemp("s") / "s") if family == "unix" else ("127.0.0.1", 0)
        )
        if family != "udp":
            server.listen()
        built = sandbox.build(
            f"{IMPORTS}print(libc.socket({domain:d}, {kind:d}, 0))\n"
            f"socket.socket({domain:d}, {kind:d}).connect({server.getsockname()!r})"
        )
    assert built.output == "-1\n" and "may not use the network" in built.error


def test_it_starts_and_signals_no_process(sandbox):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        calls = f"libc.fork(), libc.kill({bystander.pid}, 9), libc.fcntl(1, 8, {bystander.pid})"
        assert sandbox.build(f"{IMPORTS}print({calls})").output == "-1 -1 -1\n"
        bystander.communicate(b"\n")
    assert bystander.returncode == 0


def test_it_sees_no_variable_that_is_not_on_the_list(sandbox):
    script = f"{IMPORTS}print(os.environ, libc.getenv(b'DB_PASS'), libc.getenv(b'NOTES'))\n"
    built = sandbox.build(script + "print(open(f'/proc/{os.getppid()}/environ').read())")
    assert built.output.endswith(") 0 0\n") and "PermissionError" in built.error
    assert "DB_PASS" not in built.output and "NOTES" not in built.output


def test_the_builder_the_tasks_and_the_judge_are_neither_loaded_nor_readable(sandbox):
    parts = ("builder/framing", "taskpack/frame/generated", "validation/frame/solver/solution")
    script = f"""import sys, housewright
print([name for name in sys.modules if {{"builder", "taskpack", "solver", "checks", "tracks"}} & {{*name.split(".")}}])
for part in {parts}:
    try: open(f"{{housewright.__path__[0]}}/{{part}}.py")
    except PermissionError: print("refused")
from housewright.taskpack.frame.generated import HOUSES
"""
    for file in (None, str(Path(api.__file__).with_name("a script in our own folder.py"))):
        built = sandbox.build(script, file)
        assert built.output.split() == ["[]", *["refused"] * 3] and built.line == 6


def test_an_earlier_script_is_not_in_its_memory(sandbox):
    sandbox.build("# RIVAL" + "S SCRIPT\n" * 50)
    script = """import gc, sys
def holds(each): return isinstance(each, (str, bytes)) and "RIVAL" + chr(83) in str(each)
frames, frame = [], sys._getframe()
while frame := frame.f_back: frames += frame.f_locals.values()
print(any(map(holds, [*frames, *gc.get_referents(*gc.get_objects())])))"""
    assert sandbox.build(script).output == "False\n"


def test_it_still_has_python_numpy_threads_and_its_own_folder(sandbox):
    built = sandbox.build(
        f"""{ONE_JOIST}import bmesh, decimal, hashlib, lzma, os, pathlib, sqlite3, tempfile, numpy.fft
from concurrent.futures import ThreadPoolExecutor
try: import shapely
except ImportError: pass
os.makedirs("a/b"); pathlib.Path("a/b/c").write_text("x"); os.rename("a/b/c", "a/b/d"); tempfile.mkstemp()
pathlib.Path("e").touch(); open("e")
import mimetypes, shutil, zoneinfo
shutil.copy2("a/b/d", bpy.app.tempdir); mimetypes.guess_type("a.png"); zoneinfo.available_timezones()
sqlite3.connect("a.db").execute("CREATE TABLE a (b)")
print(ThreadPoolExecutor().submit(numpy.linalg.det, numpy.eye(300)).result())"""
    )
    assert (built.error, built.output) == ("", "1.0\n")


@pytest.mark.parametrize("making", ["os.makedirs(OUT)", "pathlib.Path(OUT).mkdir(parents=True)"])
def test_a_folder_for_a_skipped_save_is_skipped_too(sandbox, tmp_path, making):
    script = f"{ONE_JOIST}import os, pathlib\nOUT = {str(tmp_path / 'a' / 'b')!r}\n{making}\n"
    script += "pathlib.Path(OUT, 'log.txt').write_text('Done'); os.chdir(OUT)\n"
    built = sandbox.build(script + "bpy.ops.wm.save_as_mainfile(filepath=OUT + '/house.blend')")
    assert built.frame.names == ("Joist",) and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "script",
    [
        "open('a', 'wb').write(bytes(2**24))",
        "for n in range(10**6): open(str(n), 'w').close()",
        "import tempfile, time; file = tempfile.TemporaryFile(); file.write(bytes(2**24)); time.sleep(60)",
        "import os\nfor _ in range(2000): os.mkdir('a'); os.chdir('a')",
    ],
)
def test_it_is_stopped_at_the_limit_on_files(sandbox, monkeypatch, script):
    monkeypatch.setenv("HOUSEWRIGHT_MAX_DISK_MB", "8")
    assert "limit of 8 MB of files" in sandbox.build(ONE_JOIST + script).error
    assert sandbox.build(ONE_JOIST).frame


@pytest.mark.parametrize(
    "answer",
    [
        "{",
        "[" * 9999,
        '{"failure": "harness_error", "error": "Not my fault", "line": null}',
        '{"failure": null, "error": "", "line": null}',
        '{"failure": "passed", "error": 1, "line": "x"}',
    ],
    ids=lambda answer: answer[:20],
)
def test_a_forged_answer_is_the_scripts_own_failure(sandbox, answer):
    built = sandbox.build(f"{IMPORTS}open('../build.json', 'w').write({answer!r}); libc._exit(0)")
    assert (built.failure, built.unconfined) == ("blender_error", "")


def test_boxes_that_no_mesh_could_give_are_refused(sandbox):
    forging = """import housewright.sandbox.job as job
packed = job._packed
job._packed = lambda array: packed(array * 9 if array.ndim == 3 else array)"""
    assert sandbox.build(ONE_JOIST + forging).failure == "blender_error"


def test_the_users_script_imports_from_beside_itself_but_reads_no_dot_file(cli, tmp_path):
    (tmp_path / "parts.py").write_text(PRELUDE)
    (tmp_path / ".env").write_text(SECRET)
    (tmp_path / "house.py").write_text(
        "import os, sys\nsys.path.append(here := os.path.dirname(os.path.abspath(__file__)))\n"
        "from parts import timber\nopen('parts.py')\ntry: open(here + '/.env')\n"
        "except PermissionError: timber(os.path.basename(__file__))"
    )
    assert cli("export", "house.py", "-o", "a.json").returncode == 0
    cli("run", "--agent", "script:house.py", "--max-retries", 1, "--output-dir", "run")
    cli(
        "batch", "--agent", "script:house.py", "--max-retries", 1, "--limit", 1, "--output-dir", "b"
    )
    files = [
        tmp_path / "a.json",
        tmp_path / "run/submission.json",
        *tmp_path.glob("b/*/*/*/*/sub*"),
    ]
    assert [json.loads(file.read_text())["members"][0]["name"] for file in files] == [
        "house.py"
    ] * 3
    assert not list(tmp_path.rglob("__pycache__"))


def test_in_a_batch_it_reaches_no_rival_and_nothing_gets_into_the_report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DB_PASS", "hunter")
    (tmp_path / ".env").write_text("NOTES=hunter")
    options = {"tasks": TASK, "output_dir": "out", "workers": 1}
    api.batch("stub", **options)
    scripts = [
        f"exec(open({str(next(tmp_path.rglob('code.py')))!r}).read())",
        f"raise ValueError(open({str(tmp_path / '.env')!r}).read())",
        "import os; raise ValueError(os.environ['DB_PASS'])",
    ]
    done = api.batch(lambda prompt, images, feedback: scripts[len(feedback)], **options)
    summary = json.loads(next(tmp_path.glob("out/episodes/test_*/*/*/summary.json")).read_text())
    causes = [step["error"].split("\n")[1].partition(":")[0] for step in summary["history"]]
    assert causes == ["PermissionError", "PermissionError", "KeyError"] and summary["confined"]
    assert "hunter" not in (page := done.report.read_text()) and "not confined" not in page


def test_without_landlock_pythons_guards_hold_and_the_records_say_so(decoy, cli):
    old_kernel = without_landlock(decoy.parent)
    scripts = [
        f"print(open({str(decoy)!r}).read())",
        f"open({str(decoy)!r}, 'w')",
        "from housewright.taskpack.frame.generated import HOUSES",
        "import os; os.system('true')",
    ]
    options = {"blender": old_kernel, "output_dir": decoy.parent / "run", "max_retries": 4}
    run = api.run(lambda prompt, images, feedback: scripts[len(feedback)], **options)
    assert all("A script may not" in step.error for step in run.summary.history)
    assert run.summary.confined is False and "kernel too old" in run.summary.warnings[0]
    assert "scripts were not confined" in (run.folder / "report.html").read_text()
    assert decoy.read_text() == SECRET

    def confinement(*options):
        said = json.loads(cli("doctor", "--json", *options).stdout)
        return next(each["status"] for each in said["checks"] if each["name"] == "confinement")

    assert (confinement(), confinement("--blender", old_kernel)) == ("ok", "absent")
