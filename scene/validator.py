"""Calls the user's DreamHouse validator on a collection of members. Only for the worker."""

import importlib.machinery
import importlib.util
import json
import math
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..base.errors import RulesError, describe_raised
from ..base.formats import compiled_for
from ..sandbox.job import Job
from ..validation.frame.geometry.boxes import CORNER_SIGNS, FACES

MODULE = "dreamhouse_validator"
DEEPEST = 4  # levels of an answer that are kept


def consult(job: Job) -> dict[str, Any]:
    """Runs the validator for its `answer` or an `error`. With no submission, only loads it."""
    assert job.validator
    collection = _collection(job) if job.submission.exists() else None
    job.running.touch()
    try:
        run_all_tests = _load(Path(job.validator))
        return {"answer": _plain(run_all_tests(collection)) if collection else None}
    except RulesError as error:
        return {"error": str(error)}
    except BaseException as error:
        return {"error": f"raised {describe_raised(error)}. Check that it is DreamHouse's."}


def _collection(job: Job) -> Any:
    """Builds the submission's members, each a box about its own origin, placed by its matrix."""
    collection = bpy.data.collections.new(job.collection)
    for member in json.loads(job.submission.read_text("utf-8"))["members"]:
        mesh = bpy.data.meshes.new(member["name"])
        mesh.from_pydata((CORNER_SIGNS * member["dimensions"] / 2).tolist(), [], FACES.tolist())
        made = bpy.data.objects.new(member["name"], mesh)
        made.matrix_world = Matrix(member["matrix_world"])
        collection.objects.link(made)
    bpy.context.scene.collection.children.link(collection)
    bpy.context.view_layer.update()
    return collection


def _load(path: Path) -> Any:
    compiled = path.suffix.lower() == ".pyc"
    if compiled and (magic := path.read_bytes()[:4]) != importlib.util.MAGIC_NUMBER:
        raise RulesError(_wrong_python(magic))
    machinery = importlib.machinery
    loader = machinery.SourcelessFileLoader if compiled else machinery.SourceFileLoader
    spec = importlib.util.spec_from_file_location(MODULE, path, loader=loader(MODULE, str(path)))
    assert spec and spec.loader
    sys.dont_write_bytecode = True
    sys.modules[MODULE] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    if not callable(function := getattr(module, "run_all_tests", None)):
        raise RulesError(
            "has no function run_all_tests(collection). Check that it is DreamHouse's."
        )
    return function


def _wrong_python(magic: bytes) -> str:
    if not (theirs := compiled_for(magic)):
        return "is not compiled Python. Download it again."
    ours = "{}.{}".format(*sys.version_info)
    return (
        f"was compiled for {theirs}, and Blender {bpy.app.version_string} has {ours}. Get the "
        f"validator for {ours}, or set BLENDER_PATH to a Blender with its Python."
    )


def _plain(value: Any, depth: int = DEEPEST) -> Any:
    """Converts a value for JSON. Anything else becomes text, which no test accepts as a result."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, dict) and depth:
        return {str(key): _plain(each, depth - 1) for key, each in value.items()}
    is_number = isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))
    return value if is_number or value is None or isinstance(value, str) else f"<{value!r:.200}>"
