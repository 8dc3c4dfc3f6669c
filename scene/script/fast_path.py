"""The few calls that scripts make once per member, redone without updating the view layer.

Each stock operator updates the whole layer twice, so a thousand members take half a minute. Any
call that is not the plain case goes to Blender's own code, and `staleness` hides the difference.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import bpy

import bmesh  # isort: skip  (with the wheel, it exists only once bpy is loaded)
from mathutils import Euler, Matrix, Vector  # isort: skip

from .. import stage
from .execution import call_for_script
from .staleness import Staleness, read

# Each operator's options with their defaults, in the Blenders that this was tested against.
CUBE = {"size": 2.0, "calc_uvs": True, "enter_editmode": False, "align": "WORLD"}
PLACE = {"location": (0, 0, 0), "rotation": (0, 0, 0), "scale": (0, 0, 0)}
PARTS = ("location", "rotation", "scale")
APPLY = {**dict.fromkeys(PARTS, True), "properties": True, "isolate_users": False}
SINCE_5 = {"corrective_flip_normals": True}  # it bears only on a negative scale
TESTED = ((4, 3), (5, 3))  # the oldest and the newest
# Which parts are applied; other choices need Blender's corrections.
PLAIN_APPLIES = {(True, True, True), (False, True, True), (False, False, True)}
LARGEST = 1e6  # m, rad or a factor
# Ways to depend on an update that `staleness` cannot watch.
UNWATCHED = re.compile(
    r"""app\.handlers|import\ .*handlers|keyframe_|driver_add|frame_set|path_resolve|new_from_object
    |HOOK|foreach_set\(\s*.(matrix|dim)|foreach_get\b(?!\(\s*.(co|vertices|normal)\b)""",
    re.VERBOSE,
)

Result = set[str] | None


def suits(script: str) -> bool:
    return not UNWATCHED.search(script) and _knows_this_blender()


class FastPath:
    def __init__(self, stock_calls: Collection[int], stop: list[type[BaseException]]) -> None:
        """Calls are numbered from 1. Those in `stock_calls` are left to Blender."""
        self.staleness = Staleness(stop)
        self._stock_calls, self._call = stock_calls, 0
        self._shape: tuple[Any, Any] = None, None  # the last cube's size, and its geometry
        self._redone = {
            "mesh.primitive_cube_add": self._add_cube,
            "object.transform_apply": self._apply_transform,
            "object.select_all": self._deselect_all,
        }

    def in_place(self) -> AbstractContextManager[None]:
        return self.staleness.watching(lambda layer: call_for_script(self._update, layer))

    def handle(self, operator: str, options: dict[str, Any]) -> Result:
        """Does the operator's work and returns its result, or None if Blender's own must run."""
        redone = self._redone.get(operator)
        if redone and self._may_skip() and (result := redone(options)):
            return result
        self.staleness.newest = None
        return None

    @contextmanager
    def around_stock(self) -> Iterator[None]:
        """Updates around a stock operator. Blender does too, but from 5.1 unseen by `staleness`."""
        bpy.context.view_layer.update()
        yield
        bpy.context.view_layer.update()

    def _may_skip(self) -> bool:
        self._call += 1
        return self._call not in self._stock_calls and self.staleness.may_skip()

    def _update(self, layer: Any) -> None:
        if layer == bpy.context.view_layer and (cube := self._newest()) and self._may_skip():
            self.staleness.skipped(self._call, cube)
        else:
            self.staleness.update(layer)

    def _deselect_all(self, options: dict[str, Any]) -> Result:
        if not (options and _within(options, {"action": "DESELECT"}) and (cube := self._newest())):
            return None
        anything = bool(bpy.context.view_layer.objects.selected)
        stage.deselect_all()
        self.staleness.skipped(self._call, cube)
        return {"FINISHED" if anything else "CANCELLED"}

    def _add_cube(self, options: dict[str, Any]) -> Result:
        context = bpy.context
        scene, layer, collection = context.scene, context.view_layer, context.collection
        rest = dict(options)
        size = rest.pop("size", CUBE["size"])
        location = _triple(rest.pop("location", scene.cursor.location))
        rotation = _triple(rest.pop("rotation", (0, 0, 0)))
        scale = _triple(rest.pop("scale", (1, 1, 1)))
        plain = (
            _within(rest, CUBE)
            and isinstance(size, int | float)
            and 0 < size < LARGEST
            and scene.unit_settings.scale_length == 1
            and collection
            and not (collection.hide_select or collection.library)
            and (self.staleness.newest or _takes_new_objects(collection))
        )
        if not (plain and location and rotation and scale and min(scale) > 0):
            return None
        mesh = bpy.data.meshes.new("Cube")
        self._geometry(size, scale).to_mesh(mesh)
        cube = bpy.data.objects.new("Cube", mesh)
        cube.location, cube.rotation_euler = location, rotation
        collection.objects.link(cube)
        # Blender goes through all objects when first asked after a link or an unlink, so in a row
        # of cubes it is asked only here.
        if not _takes_new_objects(collection):
            self.staleness.start_again(self._call)
        stage.deselect_all()
        cube.select_set(True)
        layer.objects.active = cube
        self.staleness.skipped(self._call, cube)
        return {"FINISHED"}

    def _geometry(self, size: float, scale: tuple[float, ...]) -> Any:
        if self._shape[0] != (size, scale):
            made = bmesh.new()
            made.loops.layers.uv.new("UVMap")
            stretch = Matrix.Diagonal((*scale, 1))
            bmesh.ops.create_cube(made, size=size, matrix=stretch, calc_uvs=True)
            for face in made.faces:
                face.select = True
            self._shape = (size, scale), made
        return self._shape[1]

    def _apply_transform(self, options: dict[str, Any]) -> Result:
        given = APPLY | options
        if given.keys() != APPLY.keys() or any(type(flag) is not bool for flag in given.values()):
            return None
        location, rotation, _ = applied = tuple(given[part] for part in PARTS)
        if applied not in PLAIN_APPLIES or not (cube := self._newest()):
            return None
        if bpy.context.selected_editable_objects != [cube]:
            return None
        cube.data.transform(
            Matrix.LocRotScale(
                cube.location if location else None,
                cube.rotation_euler if rotation else None,
                cube.scale,
            )
        )
        cube.scale = (1, 1, 1)
        if rotation:
            cube.rotation_euler = (0, 0, 0)
        if location:
            cube.location = (0, 0, 0)
        self.staleness.skipped(self._call, cube)
        return {"FINISHED"}

    def _newest(self) -> Any:
        """The cube that was added last, while it is active and nothing unusual was done to it."""
        cube = bpy.context.view_layer.objects.active
        return cube if cube and self.staleness.is_fresh(cube) and _is_plain(cube) else None


def _takes_new_objects(collection: Any) -> bool:
    layer = bpy.context.view_layer
    home = layer.active_layer_collection
    return (
        bpy.context.mode == "OBJECT"
        and home.collection == collection
        # Blender says that a new scene's own collection is hidden, which it cannot be.
        and (home == layer.layer_collection or home.is_visible)
    )


def _within(options: dict[str, Any], plain: dict[str, Any]) -> bool:
    return all(
        name in plain and type(value) is type(plain[name]) and value == plain[name]
        for name, value in options.items()
    )


def _triple(value: Any) -> tuple[float, ...] | None:
    if type(value) not in (tuple, list, Vector, Euler) or len(value) != 3:
        return None
    for each in (triple := tuple(value)):
        if not (isinstance(each, (int, float)) and -LARGEST < each < LARGEST):
            return None
    return triple


def _is_plain(cube: Any) -> bool:
    mesh = cube.data
    return (
        bpy.context.mode == "OBJECT"
        and mesh.users == 1
        and cube.rotation_mode == "XYZ"
        and not (cube.modifiers or mesh.shape_keys)
        and not any(cube.delta_location[:] + cube.delta_rotation_euler[:])
        and cube.delta_scale[:] == (1, 1, 1)
        and all(0 < factor < LARGEST for factor in cube.scale[:])
        and read(cube, "visible_get")()
    )


def _knows_this_blender() -> bool:
    cube, apply = bpy.ops.mesh.primitive_cube_add, bpy.ops.object.transform_apply
    return (
        TESTED[0] <= bpy.app.version[:2] <= TESTED[1]
        and _defaults(cube) == CUBE | PLACE
        and _defaults(apply) in (APPLY, APPLY | SINCE_5)
    )


def _defaults(operator: Any) -> dict[str, Any]:
    return {
        each.identifier: tuple(each.default_array) if getattr(each, "is_array", 0) else each.default
        for each in operator.get_rna_type().properties
        if each.identifier != "rna_type"
    }
