"""Makes `housewright` importable in a child process, which cannot see an installed extension.

Run as `python child.py MODULE [ARGS]`, or by Blender with `--python child.py -- MODULE`:
loads the package from where this file lies, and calls that module's `main()`.
"""

import importlib
import importlib.util
import os
import sys
from pathlib import Path
from typing import IO

# The variable with the word by which a worker proves to the harness who it is.
WORKER_PASS = "HOUSEWRIGHT_WORKER_PASS"
# And the one with the folder of the libraries that confine it.
LIBRARIES = "HOUSEWRIGHT_WORKER_LIBRARIES"


def private_stdin() -> IO[bytes]:
    """Standard input, moved aside for a thread to wait on.

    On Windows, a library that loads meanwhile, as NumPy does, would look at it and wait too.
    """
    ours = os.fdopen(os.dup(0), "rb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    if sys.platform == "win32":  # a library with a C runtime of its own asks the system
        import ctypes
        import msvcrt

        ctypes.windll.kernel32.SetStdHandle(-10, ctypes.c_void_p(msvcrt.get_osfhandle(0)))
    return ours


def _start() -> None:
    root = Path(__file__).resolve().parents[1]
    # Python puts this file's folder first, where its modules would hide the user's.
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != root / "base"]
    spec = importlib.util.spec_from_file_location(
        "housewright", root / "__init__.py", submodule_search_locations=[str(root)]
    )
    assert spec and spec.loader
    sys.modules["housewright"] = package = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)
    module, *arguments = sys.argv[sys.argv.index("--") + 1 if "--" in sys.argv else 1 :]
    importlib.import_module(f"housewright.{module}").main(*arguments)


if __name__ == "__main__":
    _start()
