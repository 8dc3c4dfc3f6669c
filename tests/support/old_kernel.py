"""A Blender for which Landlock's calls do not exist, as before Linux 5.13."""

import sys

LAUNCHER = f"""#!{sys.executable}
import errno, os, sys, pyseccomp as seccomp
calls = seccomp.SyscallFilter(seccomp.ALLOW)
calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
calls.load()
os.execv(sys.executable, [sys.executable, sys.argv[sys.argv.index("--python") + 1], *sys.argv[-2:]])
"""


def without_landlock(folder):
    """It takes a program's options, and runs the wheel."""
    (program := folder / "blender").write_text(LAUNCHER)
    program.chmod(0o755)
    return program
