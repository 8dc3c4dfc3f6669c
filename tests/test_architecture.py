"""The rules that keep the package's shape."""

import ast
import subprocess
import sys
import tomllib
from collections import Counter
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest
from housewright.base.version import VERSION
from places import ROOT

# A package imports only from itself and from the rows below its own.
LAYERS = [
    {"__init__", "__main__"},
    {"panels"},
    {"operators", "cli"},
    {"api", "server", "sidebar"},
    {"install", "mock_model", "integrations"},
    {"tracks"},
    {"evaluation"},
    {"scene"},
    {"sandbox", "agents"},
    {"taskpack"},
    {"builder", "drawing"},
    {"validation"},
    {"base"},
]
RANK = {name: rank for rank, names in enumerate(LAYERS) for name in names}
BLENDER = {"bpy", "bmesh", "mathutils", "blf", "bpy_extras", "gpu", "gpu_extras"}
SOURCES = [*ROOT.glob("*.py"), *(path for name in RANK for path in (ROOT / name).rglob("*.py"))]


def imports(path):
    package = ".".join(["housewright", *path.relative_to(ROOT).parent.parts])
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not (node.module or "").startswith("housewright"), (
                f"{path} must import relatively"
            )
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}" for alias in node.names)


def test_imports_point_one_way_and_only_three_packages_touch_blender():
    for path in SOURCES:
        own = path.relative_to(ROOT).parts[0].removesuffix(".py")
        for top, *rest in (name.split(".") for name in imports(path)):
            if top == "housewright":
                assert rest[0] == own or RANK[rest[0]] > RANK[own], f"{path} imports {rest[0]}"
            assert top not in BLENDER or own in {"scene", "operators", "panels"}, path


def module_name(path):
    parts = path.relative_to(ROOT).with_suffix("").parts
    return ".".join(["housewright", *parts]).removesuffix(".__init__")


def test_no_modules_import_each_other_in_a_circle():
    paths = {module_name(path): path for path in SOURCES}
    graph = {
        module: {name if name in paths else name.rpartition(".")[0] for name in imports(path)}
        for module, path in paths.items()
    }
    TopologicalSorter(graph).prepare()


def test_no_two_classes_share_a_name():
    trees = (ast.parse(path.read_text("utf-8")) for path in SOURCES)
    names = Counter(node.name for t in trees for node in t.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert set(listed) - {"housewright_tasks"} == {
        ".".join(["housewright", *path.relative_to(ROOT).parent.parts]) for path in SOURCES
    }
    assert {path.parent.name for path in ROOT.glob("*/__init__.py")} <= RANK.keys()


def test_the_manifest_has_the_packages_version():
    assert tomllib.loads((ROOT / "blender_manifest.toml").read_text())["version"] == VERSION


def test_the_zip_bundles_the_versions_that_are_tested():
    def pins(name):
        return {line for line in (ROOT / "tools" / name).read_text().splitlines() if "==" in line}

    assert pins("extension-wheels.txt") <= pins("requirements-dev.txt")


@pytest.mark.parametrize(
    ("code", "allowed"),
    [
        ("import housewright.cli.main as m; m.parser()", set()),
        ("import housewright.agents.helper", set()),
        ("import housewright.scene.worker", {"bpy", "numpy"}),
        ("import housewright; housewright.register()", {"bpy", "numpy"}),
    ],
    ids=["help", "agent's process", "worker", "enabling the add-on"],
)
def test_heavy_packages_load_only_where_they_are_needed(code, allowed):
    heavy = {"bpy", "numpy", "pydantic", "shapely", "PIL", "requests", "psutil"}
    report = f"{code}; import sys; print(*(set(sys.modules) & {heavy}))"
    loaded = subprocess.run(
        [sys.executable, "-P", "-c", report],
        capture_output=True,
        text=True,
        check=True,
        timeout=120,
    )
    assert set(loaded.stdout.split()) & heavy <= allowed
