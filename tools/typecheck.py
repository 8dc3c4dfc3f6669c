"""Runs mypy on the source. The checkout may have any name, so it goes through a link."""

import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

with tempfile.TemporaryDirectory() as folder:
    Path(folder, "housewright").symlink_to(ROOT, target_is_directory=True)
    settings = [f"--config-file={ROOT / 'pyproject.toml'}", f"--cache-dir={ROOT / '.mypy_cache'}"]
    status = subprocess.call(
        [sys.executable, "-m", "mypy", *settings, "-p", "housewright"], cwd=folder
    )
sys.exit(status)
