import housewright
import pytest


@pytest.fixture
def bpy(tmp_path, monkeypatch):
    import bpy

    monkeypatch.setenv("HOUSEWRIGHT_HOME", str(tmp_path))
    bpy.ops.wm.read_homefile()
    housewright.register()
    mine = bpy.data.collections.new("Mine")
    bpy.context.scene.collection.children.link(mine)
    bpy.ops.mesh.primitive_monkey_add(location=(30, 0, 0))
    bpy.context.object.modifiers.new("Smooth", "SUBSURF")
    bpy.context.object.data.materials.append(bpy.data.materials.new("Fur"))
    mine.objects.link(bpy.context.object)
    bpy.data.materials.new("Unused")
    bpy.data.texts.new("Notes").write("remember")
    bpy.context.scene.cursor.location = bpy.context.scene.cursor.rotation_euler = (1, 2, 3)
    yield bpy
    housewright.unregister()
    bpy.context.preferences.edit.use_global_undo = True


@pytest.fixture
def run_script(bpy, tmp_path):
    def run(script, **options):
        (tmp_path / "script.py").write_text(script)
        bpy.ops.housewright.run_script(filepath=str(tmp_path / "script.py"), **options)

    return run


@pytest.fixture
def example(bpy):
    bpy.ops.housewright.show_example()


@pytest.fixture
def look(bpy):
    """Does what the watcher's timer does, which the wheel never fires."""
    from housewright.panels import watcher

    def look():
        bpy.context.view_layer.update()
        watcher.scene_cache()
        watcher.look()
        return watcher.scene_cache()

    return look
