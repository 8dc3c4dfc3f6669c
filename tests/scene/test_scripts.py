"""The guards around a script, in the worker."""

import pytest
from scripts import ONE_JOIST, PRELUDE, PRELUDE_LINES


def test_an_error_gives_the_output_the_line_and_the_message(build):
    built = build("print('marker')\ndef f():\n    return 1 / 0\nf()")
    assert (built.failure, built.line, built.output) == ("blender_error", 3, "marker\n")
    assert built.error == "line 4: f()\nline 3: return 1 / 0\nZeroDivisionError: division by zero"


@pytest.mark.parametrize("second_line", ["def f(:", "return 1", "  x = 1"])
def test_a_syntax_error_gives_its_line(build, second_line):
    built = build(f"import bpy\n{second_line}\n")
    assert (built.failure, built.line) == ("blender_error", 2)


@pytest.mark.parametrize(
    "leave",
    [
        "import sys; sys.exit(0)",
        "import os; os._exit(0)",
        "exit()",
        "raise KeyboardInterrupt",
        "input()",
    ],
)
def test_leaving_halfway_is_an_error(build, leave):
    built = build(f"{ONE_JOIST}{leave}\ntimber('Stud')")
    assert (built.failure, built.line) == ("blender_error", PRELUDE_LINES + 2)


def test_exiting_on_the_last_line_is_an_ordinary_end(build):
    assert build(ONE_JOIST + "import sys\nif __name__ == '__main__':\n    sys.exit(0)").frame


def test_a_crash_keeps_the_output_and_the_next_script_runs(build):
    built = build(ONE_JOIST + "print('marker'); import ctypes; ctypes.string_at(0)")
    assert (built.failure, built.output) == ("blender_error", "marker\n")
    assert "crashed" in built.error
    assert build(ONE_JOIST).frame


def test_the_collections_name_fills_strings_and_is_predefined(build):
    assert (
        build(
            "print('COLLECTION_NAME', '__COLLECTION__.x', COLLECTION_NAME, f'{__COLLECTION__}')"
        ).output
        == "T_1 T_1.x T_1 T_1\n"
    )


@pytest.mark.parametrize(
    "reset",
    [
        "read_factory_settings(use_empty=True)",
        "read_factory_settings()",
        "read_homefile()",
        "open_mainfile(filepath='x.blend')",
    ],
)
def test_a_reset_empties_the_scene_and_the_run_goes_on(build, reset):
    assert build(f"{ONE_JOIST}bpy.ops.wm.{reset}\n{PRELUDE}timber('Stud')").frame.names == ("Stud",)


@pytest.mark.parametrize(
    "call",
    [
        "wm.save_as_mainfile(filepath=FILE)",
        "wm.obj_export(filepath=FILE)",
        "render.render(write_still=True)",
        "wm.quit_blender()",
    ],
)
def test_saving_rendering_and_quitting_are_skipped_with_a_warning(build, tmp_path, call):
    built = build(f"{ONE_JOIST}FILE = {str(tmp_path / 'out.blend')!r}\nbpy.ops.{call}")
    assert call.partition("(")[0] in built.frame.warnings[0]
    assert not list(tmp_path.iterdir())


def test_50_mb_of_output_keeps_its_start_and_end(build):
    built = build(
        ONE_JOIST + "print('first')\nfor _ in range(50_000): print('x' * 1000)\nprint('last')"
    )
    assert built.frame
    assert built.output.startswith("first") and built.output.endswith("last\n")
    assert "bytes of output dropped" in built.output and len(built.output) <= 2**20


def test_a_script_over_the_size_limit_names_the_setting(build):
    assert "HOUSEWRIGHT_MAX_SCRIPT_MB" in build("#" * 3 * 2**20).error


@pytest.mark.parametrize(
    "sabotage",
    [
        "import housewright.scene.pieces as p; p.box = None",
        "import housewright.scene.script.fast_path as f; f._triple = None",
    ],
)
def test_where_our_code_raises_beside_a_script_the_house_is_got_another_way(build, sabotage):
    script = f"{ONE_JOIST}{sabotage}\ntry: timber('Stud')\n"
    assert build(script + "except Exception: pass").frame.names == ("Joist", "Stud")


def test_what_a_helper_module_does_is_kept_from_the_fast_path_too(build, tmp_path):
    script = "import bpy, helper\nprint(hasattr(bpy.types.Object.__getattribute__, '__code__'))"
    for helper, is_fast in (("pass", True), ("def key(it): it.keyframe_insert('scale')", False)):
        (tmp_path / "helper.py").write_text(helper)
        assert build(script, str(tmp_path / "house.py")).output == f"{is_fast}\n"


@pytest.mark.parametrize(
    "opening",
    [
        "bpy.data.objects.remove(bpy.data.objects['Cube'])",
        "bpy.ops.object.mode_set(mode='OBJECT')",
        "bpy.context.scene.camera.location.x = 9",
        "bpy.ops.wm.read_factory_settings(); bpy.data.collections['Collection']",
    ],
)
def test_a_script_that_counts_on_the_start_up_scene_gets_it_without_its_cube(build, opening):
    script = f"import bpy\n{opening}\nbpy.ops.mesh.primitive_cylinder_add()"
    frame = build(script).frame
    assert frame.names == ("Cylinder",) and "start-up scene" in frame.warnings[0]


def test_a_second_try_that_fails_too_leaves_the_first_error(build):
    built = build("import bpy\nprint(len(bpy.data.objects))\nbpy.data.objects['Nothing']")
    assert (built.line, built.output) == (3, "0\n")


@pytest.mark.parametrize(("after", "finished"), [("", True), ("timber('Stud')", False)])
def test_exiting_at_the_end_of_main_is_an_ordinary_end_if_nothing_follows(build, after, finished):
    script = (
        f"{ONE_JOIST}def main():\n    try: exit(0)\n    except Exception: pass\nmain()\n{after}"
    )
    assert bool(build(script).frame) == finished


def test_standard_output_is_a_real_stream(build):
    script = "import io, sys, logging; logging.basicConfig(); logging.error('a')\n"
    script += "sys.stdout = io.TextIOWrapper(sys.stdout.buffer, sys.stdout.encoding); print('é')"
    assert build(script).output == "ERROR:root:a\né\n"
