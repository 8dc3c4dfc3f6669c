"""Puts the exporter's own modules into one script, for a Blender without Housewright."""

from pathlib import Path

from ..base.version import VERSION

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = "housewright_export"
ENTRY = f"{PACKAGE}.scene.standalone"
# All that it imports. They need only what Blender brings.
MODULES = (
    *(f"base/{name}" for name in ("errors", "files", "limits", "wording")),
    *(f"validation/frame/{name}" for name in ("frame", "roles")),
    *(f"validation/frame/geometry/{name}" for name in ("arrays", "boxes", "fitting", "notches")),
    *(f"scene/{name}" for name in ("export", "pieces", "stage", "standalone", "units")),
)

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
        f'\nSOURCES["{PACKAGE}.{module.replace("/", ".")}"] = {_quoted(module)}\n'
        for module in MODULES
    )
    return HEAD + "".join(sources) + TAIL


def _quoted(module: str) -> str:
    source = (ROOT / f"{module}.py").read_text("utf-8")
    return repr(source) if "'''" in source else f"r'''\n{source}'''"
