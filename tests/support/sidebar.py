"""What the sidebar's tests read from a real Blender."""

import json
import os
from pathlib import Path


def users_work(bpy):
    def own(kind):
        return [each for each in kind if "housewright_task" not in each]

    def described(each):
        points = [tuple(v.co) for v in each.data.vertices] if each.type == "MESH" else []
        homes = sorted(home.name for home in each.users_collection)
        slots = [slot.name for slot in each.material_slots]
        return (
            each.name,
            tuple(each.location),
            points,
            homes,
            slots,
            len(each.modifiers),
            each.select_get(),
        )

    scene, data = bpy.context.scene, bpy.data
    return {
        "objects": sorted(map(described, own(scene.objects))),
        "data": [
            [each.name for each in own(kind)]
            for kind in (
                data.meshes,
                data.materials,
                data.collections,
                data.scenes,
                data.worlds,
                data.libraries,
            )
        ],
        "text": data.texts["Notes"].as_string(),
        "settings": (
            (*scene.cursor.location, *scene.cursor.rotation_euler, scene.cursor.rotation_mode),
            scene.tool_settings.use_snap,
            scene.camera.name,
            scene.render.resolution_x,
            data.filepath,
        ),
        "process": (os.getcwd(), dict(os.environ), len(bpy.app.handlers.depsgraph_update_post)),
    }


def members(bpy):
    return sorted(each.name for each in bpy.context.scene.objects if "housewright_task" in each)


def verdict(bpy):
    return json.loads(bpy.context.scene.housewright.verdict)


def state(bpy):
    return bpy.context.scene.housewright


def preferences(bpy):
    return bpy.context.window_manager.housewright_preferences


def selected(bpy):
    return sorted(each.name for each in bpy.context.selected_objects)


def summary(bpy):
    return json.loads(Path(state(bpy).run_folder, "summary.json").read_text())
