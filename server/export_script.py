"""Assembles the stand-alone export script from the exporter's own source.

It takes the definitions that `scene/standalone.py` reaches and no others, since their modules also
import packages that Blender lacks.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from importlib.util import resolve_name
from itertools import chain
from pathlib import Path

from ..base.version import VERSION

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = "housewright_export"
ENTRY = f"{PACKAGE}.scene.standalone"

HEAD = f'''\
"""Writes the members of a Blender scene as a submission. It needs nothing but Blender.

    blender --background house.blend --python THIS_FILE -- [submission.json] [COLLECTION]

It also runs in the Text Editor. By default it writes submission.json beside the .blend file.
These are the parts of Housewright {VERSION} that export a house. Licence: GPL-3.0-or-later.
"""

import importlib
import importlib.util
import sys

SOURCES = {{}}
'''
TAIL = f'''

class Importer:
    def find_spec(self, name, path=None, target=None):
        if name.partition(".")[0] == "{PACKAGE}":
            return importlib.util.spec_from_loader(name, self, is_package=name not in SOURCES)

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        exec(compile(SOURCES.get(module.__name__, ""), module.__name__, "exec"), vars(module))


importer = Importer()
sys.meta_path.insert(0, importer)
try:
    importlib.import_module("{ENTRY}").main()
finally:
    sys.meta_path.remove(importer)
    for name in [name for name in sys.modules if name.partition(".")[0] == "{PACKAGE}"]:
        del sys.modules[name]
'''


def export_script() -> str:
    sources = (
        f'\nSOURCES["{module}"] = {_quoted(source)}\n' for module, source in _reached().items()
    )
    return HEAD + "".join(sources) + TAIL


def _reached() -> dict[str, str]:
    definitions: dict[str, list[tuple[str, ast.stmt]]] = {}
    kept: dict[str, set[ast.stmt]] = defaultdict(set)
    wanted = [(ENTRY, "main")]
    while wanted:
        module, name = wanted.pop()
        if module not in definitions:
            definitions[module] = list(_definitions(module))
        for defined, statement in definitions[module]:  # `NAME |= …` adds to an earlier one
            if defined == name and statement not in kept[module]:
                kept[module].add(statement)
                wanted += _uses(statement, module, dict(definitions[module]))
    return {
        module: "\n\n".join(
            ast.unparse(each)
            for each in dict.fromkeys(statement for _, statement in found)
            if each in kept[module]
        )
        for module, found in sorted(definitions.items())
    }


def _definitions(module: str) -> Iterator[tuple[str, ast.stmt]]:
    """Each top-level name with its statement; an import is split, to one name each."""
    for statement in ast.parse(_file(module).read_text("utf-8")).body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in statement.names:
                single = copy(statement)
                single.names = [alias]
                yield alias.asname or alias.name.partition(".")[0], single
        elif isinstance(statement, ast.FunctionDef | ast.ClassDef):
            yield statement.name, statement
        else:
            targets = getattr(statement, "targets", [getattr(statement, "target", statement)])
            for node in chain.from_iterable(map(ast.walk, targets)):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                    yield node.id, statement


def _uses(
    statement: ast.stmt, module: str, defined: dict[str, ast.stmt]
) -> Iterator[tuple[str, str]]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Name):
            yield module, node.id
        elif isinstance(node, ast.ImportFrom) and node.level:
            origin = _origin(node, module)
            for alias in node.names:
                yield (
                    (origin, alias.name)
                    if _file(origin).exists()
                    else (f"{origin}.{alias.name}", "")
                )
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            source = defined.get(node.value.id)  # as in `from . import stage` and `stage.TAG`
            if isinstance(source, ast.ImportFrom) and source.level:
                inner = f"{_origin(source, module)}.{source.names[0].name}"
                if _file(inner).exists():
                    yield inner, node.attr


def _origin(statement: ast.ImportFrom, module: str) -> str:
    return resolve_name("." * statement.level + (statement.module or ""), module.rpartition(".")[0])


def _file(module: str) -> Path:
    return ROOT.joinpath(*module.split(".")[1:]).with_suffix(".py")


def _quoted(source: str) -> str:
    return repr(source) if "'''" in source else f"r'''\n{source}\n'''"
