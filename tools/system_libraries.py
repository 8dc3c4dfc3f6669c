"""Makes sure that the bpy wheel loads: installs the libraries it lacks, or says how to."""

import os
import shutil
import subprocess
import sys
import tempfile

from housewright.sandbox.launch import MISSING_LIBRARY, SYSTEM_LIBRARIES


def load_error() -> str:
    with tempfile.TemporaryDirectory() as profile:
        environment = os.environ | {"BLENDER_USER_RESOURCES": profile}
        loaded = subprocess.run(
            [sys.executable, "-c", "import bpy"], env=environment, capture_output=True, text=True
        )
    return (loaded.stderr.strip() or "It crashed.").splitlines()[-1] if loaded.returncode else ""


def as_root() -> list[str] | None:
    """What to put before a command so that it runs as root without asking, if anything will."""
    if os.geteuid() == 0:
        return []
    if (
        shutil.which("sudo")
        and not subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode
    ):
        return ["sudo", "-n"]
    return None


def main() -> None:
    error = load_error()
    if MISSING_LIBRARY in error and shutil.which("apt-get") and (root := as_root()) is not None:
        for command in ("apt-get update -qq", f"{SYSTEM_LIBRARIES} -y -qq"):
            print(command, flush=True)
            subprocess.run(
                [*root, *command.split()], env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
            )
        error = load_error()
    if error:
        sys.exit(
            f"Blender cannot load: {error}\nOn Debian or Ubuntu, run this and try again "
            f"(elsewhere, install the same libraries):\n  sudo {SYSTEM_LIBRARIES}"
        )


if __name__ == "__main__":
    main()
