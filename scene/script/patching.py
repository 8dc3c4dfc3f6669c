"""Changes that last only while a script runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def patched(owner: object, **values: Any) -> Iterator[None]:
    """Sets attributes, and puts the old ones back whatever the script did to them."""
    before = {name: getattr(owner, name) for name in values}
    try:
        for name, value in values.items():
            if before[name] != value or isinstance(value, list):
                setattr(owner, name, value)
        yield
    finally:
        for name, value in before.items():
            if getattr(owner, name) != value:
                setattr(owner, name, value)


@contextmanager
def added(owner: type, **methods: Any) -> Iterator[None]:
    """Gives a class methods that it otherwise inherits."""
    for name, method in methods.items():
        setattr(owner, name, method)
    try:
        yield
    finally:
        for name in methods:
            delattr(owner, name)
