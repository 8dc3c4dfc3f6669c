"""Blenders on older kernels. Each takes a program's options, and runs the wheel."""

import sys

LAUNCHER = """#!{python}
import errno, runpy, sys, py_landlock, pyseccomp as seccomp
{older}
sys.argv = [sys.argv[sys.argv.index("--python") + 1], *sys.argv[-2:]]
runpy.run_path(sys.argv[0], run_name="__main__")
"""
NO_LANDLOCK = """calls = seccomp.SyscallFilter(seccomp.ALLOW)
calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
calls.load()"""


def without_landlock(folder):
    """As before Linux 5.13."""
    return launcher(folder, NO_LANDLOCK)


def with_the_first_landlock(folder):
    """The kernel is asked to handle only what Linux 5.13 could: no truncating, ports or signals."""
    return launcher(folder, "py_landlock.get_abi_version = lambda: 1")


def launcher(folder, older):
    (program := folder / "blender").write_text(LAUNCHER.format(python=sys.executable, older=older))
    program.chmod(0o755)
    return program
