"""Reads the members out of Blender: evaluated, in world space, one per piece of timber."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain, compress
from typing import Any

import bpy
import numpy as np

from ..base.errors import FrameError
from ..base.limits import MEMBERS
from ..validation.frame.frame import Frame, solid_frame
from ..validation.frame.geometry.arrays import Floats
from ..validation.frame.geometry.boxes import Boxes
from ..validation.frame.geometry.fitting import box_cuboids
from ..validation.frame.roles import named_roles
from . import pieces, stage
from .units import unit

# Empties count for the collections that they instance.
SOURCES = {"MESH", "CURVE", "EMPTY"}
INSTANCING = {"NODES", "PARTICLE_SYSTEM"}


def export_frame(
    objects: Iterable[Any], collection: str | None, warnings: Iterable[str] = ()
) -> Frame:
    """The members among `objects`, for the task whose collection has this name."""
    owners, boxes, notches = read_boxes(_timber(list(objects), collection))
    order = sorted(range(len(owners)), key=owners.__getitem__)
    names = [
        name if count == 1 else f"{name}#{n + 1}"
        for name, count in Counter(owners[i] for i in order).items()
        for n in range(count)
    ]
    cut = {name: notches[i] for name, i in zip(names, order, strict=True) if i in notches}
    return solid_frame(names, boxes[np.array(order, int)], warnings=tuple(warnings), notches=cut)


def objects_of(members: Iterable[str]) -> list[Any]:
    """Finds each member's object, or None: `Joists` for `Joists#3`, `Wing` for `Wing/Stud`."""
    find = dict(bpy.context.scene.objects.items()).get  # Blender's own look-up is linear
    return [
        find(name) or find(name.rpartition("#")[0]) or find(name.partition("/")[0])
        for name in members
    ]


def is_default_cube(candidate: Any) -> bool:
    return (
        candidate.name == "Cube"
        and stage.TAG not in candidate
        and np.allclose(candidate.matrix_world, np.eye(4))
        and np.allclose(candidate.dimensions, 2)
    )


def _timber(objects: list[Any], collection: str | None) -> list[Any]:
    tools = _tools(objects)
    objects = [each for each in objects if each.type in SOURCES and each not in tools]
    inside = stage.in_task_collections(collection)
    if not any(each in inside and (each.type != "EMPTY" or each.is_instancer) for each in objects):
        return objects
    return [each for each in objects if each in inside or named_roles(each.name)]


def _tools(objects: list[Any]) -> set[Any]:
    """Finds Boolean cutters and hidden prototypes. A visible plate that cuts rafters is timber."""
    cutters: set[Any] = set()
    prototypes: set[Any] = set()
    for each in objects:
        if each.instance_type == "COLLECTION" and each.instance_collection:
            prototypes |= set(each.instance_collection.all_objects)
        for modifier in each.modifiers.values():
            if modifier.type == "BOOLEAN":
                home = modifier.collection
                cutters.update(home.all_objects if home else [modifier.object])
    cutters.discard(None)
    if any(kind.type in INSTANCING for each in objects for kind in each.modifiers.values()):
        prototypes |= _instanced()
    if cutters or prototypes:
        bpy.context.view_layer.update()  # for what is visible
    return (
        {each for each in objects if "cutter" in each.name.lower()}
        | {
            each
            for each in cutters
            if not named_roles(each.name) or each.hide_render or each.display_type == "WIRE"
        }
        | {each for each in cutters | prototypes if each.hide_render or not each.visible_get()}
    )


def _instanced() -> set[Any]:
    """What geometry nodes or particles refer to, by itself or by its collection."""
    found: set[Any] = set()
    for used, users in bpy.data.user_map(key_types={"OBJECT", "COLLECTION"}).items():
        if any(_instances(user, used) for user in users):
            found.update(getattr(used, "all_objects", [used]))
    return found


def _instances(user: Any, used: Any) -> bool:
    if isinstance(user, bpy.types.Object):  # by an input of its modifier
        return user.parent != used and any(each.type == "NODES" for each in user.modifiers)
    return isinstance(user, bpy.types.NodeTree | bpy.types.ParticleSettings)


def read_boxes(objects: list[Any]) -> tuple[list[str], Boxes, dict[int, Floats]]:
    """For each piece of timber, the name of the object that it is of, its box and any notches."""
    plain = _plain(objects)
    cuboids, boxes = _cuboids(plain)
    owners, parts = [each.name for each in cuboids], []
    derived = {each for each in objects if each not in plain}
    others = (_plain_pieces(each, matrix) for each, matrix in plain.items() if each not in cuboids)
    with closing(_evaluated_pieces(derived, objects)) as evaluated:
        for name, its in chain(others, evaluated):
            owners += [name] * len(its)
            parts += its
            MEMBERS.enforce(len(owners), "The frame", FrameError)
    fitted, notches = pieces.box(parts)
    return owners, Boxes.joined([boxes, fitted]), {len(boxes) + i: notches[i] for i in notches}


def _plain(objects: list[Any]) -> dict[Any, Any]:
    """Maps each object that shows its own mesh unchanged to its world matrix."""
    plain, moved = {}, []
    for each in filter(_is_unchanged, objects):
        if each.parent or each.constraints or each.animation_data or each.rigid_body:
            moved.append(each)
        else:
            plain[each] = each.matrix_basis
    if moved:  # updating a new scene takes longer than all the reading
        bpy.context.view_layer.update()
    # Blender does not move what is hidden.
    return plain | {
        each: each.matrix_world
        for each in moved
        if each.visible_get() and not _only_instances(each)
    }


def _is_unchanged(each: Any) -> bool:
    if each.type != "MESH" or each.instance_type != "NONE" or each.modifiers:
        return False
    mesh = each.data
    deformed = each.parent_type in ("ARMATURE", "LATTICE")
    return not (deformed or mesh.shape_keys or mesh.animation_data or mesh.is_editmode)


def _cuboids(plain: dict[Any, Any]) -> tuple[dict[Any, None], Boxes]:
    """Boxes the plain cuboids, which most members are, in one NumPy call."""
    eights = [each for each in plain if len(each.data.vertices) == 8]
    points = np.empty((len(eights), 24), np.float32)
    for each, its in zip(eights, points, strict=True):
        each.data.attributes["position"].data.foreach_get("vector", its)
    world = np.array([_columns(plain[each]) for each in eights]).reshape(-1, 4, 4) * unit()
    with np.errstate(all="ignore"):  # one that is not finite is no cuboid
        boxes, exact = box_cuboids(points.reshape(-1, 8, 3) @ world[:, :3, :3] + world[:, 3:, :3])
    return dict.fromkeys(compress(eights, exact)), boxes[exact]


def _plain_pieces(each: Any, matrix: Any) -> tuple[str, list[pieces.Piece]]:
    if not len(each.data.vertices) and not named_roles(each.name):
        return each.name, []  # a leftover; an empty `Stud` is a fault
    return each.name, _pieces(each.name, each.data, matrix)


def _evaluated_pieces(
    wanted: set[Any], objects: list[Any]
) -> Generator[tuple[str, list[pieces.Piece]], None, None]:
    if not any(each.type != "EMPTY" or each.instance_type != "NONE" for each in wanted):
        return
    with _evaluated(objects) as depsgraph:
        for instance in depsgraph.object_instances:
            shown, owner = (
                instance.object,
                instance.parent if instance.is_instance else instance.object,
            )
            if owner.original not in wanted:
                continue
            if shown.type != "MESH" or (not instance.is_instance and _only_instances(shown)):
                continue
            if not len(shown.data.vertices) and (shown.modifiers or not named_roles(owner.name)):
                continue  # it only scatters instances, or is a leftover
            name = owner.name if shown.name == owner.name else f"{owner.name}/{shown.name}"
            yield name, _pieces(name, shown.data, instance.matrix_world)


def _only_instances(candidate: Any) -> bool:
    """Whether this mesh places copies of its child on its vertices or faces, or is that child."""
    family = (candidate, candidate.parent)
    return any(each and each.instance_type in ("VERTS", "FACES") for each in family)


def _pieces(name: str, mesh: Any, matrix: Any) -> list[pieces.Piece]:
    points = np.empty((len(mesh.vertices), 3), np.float32)
    if len(points):
        mesh.attributes["position"].data.foreach_get("vector", points.ravel())
    triangles = np.empty((len(mesh.loop_triangles), 3), np.int32)
    mesh.loop_triangles.foreach_get("vertices", triangles.ravel())
    if len(triangles) and not 0 <= triangles.min() <= triangles.max() < len(points):
        raise FrameError(
            f"A face of {name} names a vertex that it lacks: it has {len(points)}, counted from 0. "
            "Check the faces' indices."
        )
    world = np.array(_columns(matrix)).reshape(4, 4) * unit()
    with np.errstate(all="ignore"):  # `Frame` names the members that are not finite
        placed = points @ world[:3, :3] + world[3, :3]
    return pieces.split(placed, triangles.astype(int))


def _columns(matrix: Any) -> tuple[float, ...]:
    """Flattens a matrix by columns. It reads from a copy, so Blender is asked only once."""
    x, y, z, shift = matrix.transposed()[:]
    return (*x[:], *y[:], *z[:], *shift[:])


@contextmanager
def _evaluated(objects: list[Any]) -> Iterator[Any]:
    """A depsgraph that holds these objects, hidden or not."""
    bpy.context.view_layer.update()
    if all(each.visible_get() and each.mode != "EDIT" for each in objects):
        yield bpy.context.evaluated_depsgraph_get()
        return
    for each in objects:
        if each.mode == "EDIT":
            each.update_from_editmode()
    hidden = [each for each in objects if each.hide_viewport]
    try:
        for each in hidden:
            each.hide_viewport = False
        with stage.scratch_scene(objects) as scene:
            layer = scene.view_layers[0]
            layer.update()
            yield layer.depsgraph
    finally:
        for each in hidden:
            each.hide_viewport = True
