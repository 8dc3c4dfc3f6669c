"""Makes `housewright` importable in a child process, which cannot see an installed extension.

Run as `python child.py MODULE [ARGS]`, or by Blender with `--python child.py -- MODULE`:
loads the package from where this file lies, and calls that module's `main()`.
"""

import gc
import importlib
import importlib.util
import os
import sys
from pathlib import Path
from typing import IO

# The environment variable with the token by which a worker proves itself to its parent.
WORKER_TOKEN_VARIABLE = "HOUSEWRIGHT_WORKER_PASS"
# The environment variable with the folder of the libraries that confine a worker.
LIBRARIES = "HOUSEWRIGHT_WORKER_LIBRARIES"


def private_stdin() -> IO[bytes]:
    """Moves standard input to a private descriptor, for a thread to block on.

    On Windows, a library that loads meanwhile, such as NumPy, would inspect it and block too.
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
    gc.disable()  # the imports make no garbage, and collections would slow each start by a tenth
    main = importlib.import_module(f"housewright.{module}").main
    gc.freeze()  # or a fork's collections would copy every page that they walk
    gc.enable()
    main(*arguments)


if __name__ == "__main__":
    _start()
