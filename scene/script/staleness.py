"""Keeps a script from seeing that updates of the view layer were left out.

An update refreshes values such as `matrix_world` and `dimensions`. The fast path keeps them right
for the newest cube only. A script that touches any other while an update is owed is stopped, and
`build` runs it again with that update made.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import bpy

from .surroundings import added

read = bpy.types.bpy_struct.__getattribute__  # bypasses `Staleness.watching`
write = bpy.types.bpy_struct.__setattr__

MATRICES = {"matrix_world", "matrix_local"}
# Reading one of these gives a view, which follows the object from then on.
VIEWS = {*MATRICES, "dimensions"}
EVALUATED = {"evaluated_get", "to_mesh", "ray_cast", "closest_point_on_mesh", "camera_fit_coords"}
REFRESHED = {*VIEWS, *EVALUATED, "bound_box", "convert_space", "visible_get"}
# What these give or set up may depend on any later update, so none is left out from then on.
LASTING = {*EVALUATED, "bound_box", "constraints"}
WATCHED = {*REFRESHED, *LASTING, "copy", "users_collection", "data"}
MOST_VIEWS = 100  # that are followed at once


class StaleRead(BaseException):
    """Stops a script that would have seen a stale value."""


class Staleness:
    def __init__(self, stop: list[type[BaseException]]) -> None:
        self.noticed = False
        self.owed: int | None = None  # the number of the last call whose update was left out
        self.newest: int | None = None  # the cube that is up to date all the same, by its uid
        self._stop, self._may_skip = stop, False
        self._bounds: Any = None
        self._views: list[Any] = []
        self._measured: Any = None  # the newest cube, while the script may hold its `dimensions`
        self._passed_over: set[int] = set()  # hidden or unlinked when the owed update came

    def may_skip(self) -> bool:
        self._drop_unused_views()
        return self._may_skip and not self._views

    def skipped(self, call: int, cube: Any) -> None:
        """Does for one cube, which Blender has never evaluated, what the update would have."""
        location, rotation, scale = cube.location[:], cube.rotation_euler[:], cube.scale[:]
        write(cube, "matrix_world", cube.matrix_basis)  # which sets the three too, inexactly
        cube.location, cube.rotation_euler, cube.scale = location, rotation, scale
        self.owed, self.newest, self._bounds = call, cube.session_uid, _bounds(cube)

    def is_fresh(self, cube: Any) -> bool:
        return cube.session_uid == self.newest and not cube.parent and _bounds(cube) == self._bounds

    def start_again(self, call: int) -> None:
        """Stops the script, to be run again with this call left to Blender."""
        self.owed = call
        self._stop_on_stale_read()

    def update(self, layer: Any) -> None:
        self._require_measured_size_unchanged()
        self._measured = None
        read(layer, "update")()
        self.newest = None
        if layer != bpy.context.view_layer or (self.owed is None and not self._passed_over):
            return
        missed = [
            each
            for each in bpy.data.objects
            if (self.owed is not None or each.session_uid in self._passed_over)
            and not read(each, "visible_get")()
        ]
        self.owed, self._passed_over = None, {each.session_uid for each in missed}
        if any(each.parent for each in missed):  # operators on a parent read its children
            self._stop_on_stale_read()

    @contextmanager
    def watching(self, update: Callable[[Any], None]) -> Iterator[None]:
        """Intercepts reads of values that may be stale. `update` replaces a view layer's own."""

        def of_object(owner: Any, name: str) -> Any:
            return self._read(owner, name) if name in WATCHED else read(owner, name)

        def to_object(owner: Any, name: str, value: Any) -> None:
            if name == "dimensions" or (name in MATRICES and owner.parent):
                self._check(owner)
            elif name == "parent" and getattr(value, "session_uid", None) == self.newest:
                self.newest = None  # applying its transform must now move its child back
            write(owner, name, value)

        def of_layer(layer: Any, name: str) -> Any:
            if name == "depsgraph":
                self._may_skip = False
                if self.owed is not None:
                    self._stop_on_stale_read()
            return (lambda: update(layer)) if name == "update" else read(layer, name)

        def of_context(context: Any, name: str) -> Any:
            if name in ("evaluated_depsgraph_get", "temp_override"):
                self._may_skip = False
            return depsgraph if name == "evaluated_depsgraph_get" else read(context, name)

        def depsgraph() -> Any:
            self.update(bpy.context.view_layer)
            return read(bpy.context, "evaluated_depsgraph_get")()

        with (
            added(bpy.types.Object, __getattribute__=of_object, __setattr__=to_object),
            added(bpy.types.ViewLayer, __getattribute__=of_layer),
            added(bpy.types.Context, __getattribute__=of_context),
        ):
            self._may_skip = True
            try:
                yield
            finally:
                self._may_skip = False
                self._views.clear()
                self._require_measured_size_unchanged()

    def _read(self, owner: Any, name: str) -> Any:
        if name == "users_collection":
            return _collections_of(owner)
        if name == "data" and self._measured is not None:
            self._drop_unused_views()
        if name in REFRESHED or (name == "copy" and owner.session_uid in self._passed_over):
            self._check(owner, even_if_fresh=name in LASTING)
        value = read(owner, name)
        if name in VIEWS and self._may_skip:
            self._drop_unused_views()
            self._views.append(value)
        if name == "dimensions" and self.owed is not None:
            self._measured = owner
        if name in LASTING or len(self._views) > MOST_VIEWS:
            self._may_skip = False
        return value

    def _check(self, owner: Any, even_if_fresh: bool = False) -> None:
        if self._passed_over and owner.session_uid in self._passed_over:
            self.owed = None  # no one update would have helped
            self._stop_on_stale_read()
        if self.owed is not None and (even_if_fresh or not self.is_fresh(owner)):
            self._stop_on_stale_read()

    def _drop_unused_views(self) -> None:
        self._require_measured_size_unchanged()
        # The list, the loop and the call hold one reference each; any more are the script's.
        self._views = [view for view in self._views if sys.getrefcount(view) > 3]
        if self._may_skip and not self._views:
            self._measured = None

    def _require_measured_size_unchanged(self) -> None:
        """Stops the script if a measured cube's mesh changed: Blender would keep the old size."""
        if self._measured is None or self.noticed:
            return
        with suppress(ReferenceError):
            if _bounds(self._measured) == self._bounds:
                return
        self._stop_on_stale_read()

    def _stop_on_stale_read(self) -> None:
        self.noticed, self._may_skip, self._stop[:] = True, False, [StaleRead]
        raise StaleRead


def _collections_of(owner: Any) -> Any:
    """A fast `users_collection`: Blender searches every collection, even for a one-user object."""
    home = bpy.context.collection
    if owner.users == 1 and home and owner in home.objects[-1:]:
        return (home,)
    return read(owner, "users_collection")


def _bounds(cube: Any) -> Any:
    corners = read(cube, "bound_box")
    return corners[0][:], corners[6][:]
