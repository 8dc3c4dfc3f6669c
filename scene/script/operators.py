"""A stand-in for `bpy.ops` that sends each call through a function of ours.

It relies on nothing within Blender's own, whose operators are C objects from 5.1 on.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import bpy

Call = Callable[[str, Any, dict[str, Any]], Any]  # the operator's name, Blender's own, the options


class _Operator:
    def __init__(self, name: str, stock: Any, call: Call) -> None:
        self._name, self._stock, self._call = name, stock, call

    def __call__(self, *_: Any, **options: Any) -> Any:
        """The other arguments would push an undo step, or wait for the user."""
        return self._call(self._name, self._stock, options)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stock, name)

    def __repr__(self) -> str:
        return repr(self._stock)


@contextmanager
def calls_through(call: Call) -> Iterator[None]:
    stock = bpy.ops

    def group(name: str, own: Any) -> ModuleType:
        return _standing_in(own, lambda short, found: _Operator(f"{name}.{short}", found, call))

    bpy.ops = sys.modules["bpy.ops"] = _standing_in(stock, group)
    try:
        yield
    finally:
        bpy.ops = sys.modules["bpy.ops"] = stock


def _standing_in(own: Any, wrap: Callable[[str, Any], Any]) -> Any:
    module = ModuleType(own.__name__)

    def find(name: str) -> Any:
        found = getattr(own, name)
        vars(module)[name] = found if name.startswith("_") else wrap(name, found)
        return vars(module)[name]

    vars(module).update(__getattr__=find, __dir__=lambda: dir(own))
    return module
