"""Runs mypy on the source. The checkout may have any name, so it goes through a link."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Types are checked against the oldest NumPy that we support, which `make test` puts here. With
# NumPy 2's stubs, mypy takes eight minutes.
os.environ["MYPYPATH"] = str(Path(sys.prefix, "oldest-numpy"))

with tempfile.TemporaryDirectory() as folder:
    Path(folder, "housewright").symlink_to(ROOT, target_is_directory=True)
    settings = [f"--config-file={ROOT / 'pyproject.toml'}", f"--cache-dir={ROOT / '.mypy_cache'}"]
    status = subprocess.call(
        [sys.executable, "-m", "mypy", *settings, "-p", "housewright"], cwd=folder
    )
sys.exit(status)
