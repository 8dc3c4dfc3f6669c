"""Boxes the objects' meshes as Blender would show them, and evaluates only those that need it."""

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from itertools import chain, compress
from typing import Any

import bpy
import numpy as np

from ..base.errors import FrameError
from ..base.limits import MEMBERS
from ..validation.frame.geometry.arrays import Floats
from ..validation.frame.geometry.boxes import Boxes
from ..validation.frame.geometry.fitting import box_cuboids
from ..validation.frame.keywords import named_roles
from . import pieces, stage
from .units import unit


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
    """Those that show their own mesh unchanged, with their matrices in the world."""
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
    """Most members, all at once."""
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
    """A mesh whose vertices or faces place copies of its child, or that child."""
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
    """End to end. A copy's rows do not each ask Blender for the matrix again."""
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
