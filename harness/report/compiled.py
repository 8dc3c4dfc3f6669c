"""Keeps compiled templates in the cache folder: compiling takes longer than a run's page."""

import hashlib
from contextlib import suppress
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket

from ...base.errors import HousewrightError
from ...base.files import write_file
from ...base.places import cache_folder
from ...base.version import VERSION


class CompiledTemplates(jinja2.BytecodeCache):
    """One that is damaged, or cannot be stored, only costs the compiling."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            stored = _file(bucket).read_bytes()
            code = stored[hashlib.sha256().digest_size :]
            if stored == _sealed(code):
                bucket.bytecode_from_string(code)  # it checks the source's digest and the Python

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(HousewrightError):
            write_file(_file(bucket), _sealed(bucket.bytecode_to_string()))


def _sealed(code: bytes) -> bytes:
    return hashlib.sha256(code).digest() + code


def _file(bucket: Bucket) -> Path:
    return cache_folder() / "templates" / f"{bucket.key}-{VERSION}-{jinja2.__version__}"
