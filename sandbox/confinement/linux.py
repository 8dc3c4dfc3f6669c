"""Landlock keeps a process to its files, and seccomp to the system calls that building needs.

Landlock binds only the calling thread and those that it starts, so this is for a fresh fork.
"""

import errno
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from .access import Access

# Any other call is refused, such as those for sockets, programs, links and other processes,
# `truncate` and io_uring.
CALLS = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    ftruncate fsync fdatasync sendfile poll ppoll select pselect6
    brk mmap munmap mremap mprotect madvise msync futex set_robust_list rseq membarrier
    sched_yield sched_getaffinity getcpu getpid gettid getppid getuid geteuid getgid getegid
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    uname sysinfo getrandom getrlimit alarm setitimer
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall exit exit_group
"""
# Landlock does not see these. They seem to succeed and do nothing, so that a file can be copied.
IDLE_CALLS = "chmod fchmod fchmodat fchown listxattr llistxattr flock"
LOCKS = (6, 7)  # as `fcntl` takes them
CLONE_THREAD = 0x10000
FCNTLS = (0, 1, 2, 3, 4, 5, 1030)  # duplicating and flags; others can signal a process
IOCTLS = (0x5450, 0x5451)  # close-on-exec


@cache
def libraries(place: str) -> Any:
    """Imports the Landlock and seccomp bindings from `place`, which is not on Blender's path."""
    sys.path.append(place)
    try:
        import py_landlock
        import pyseccomp
    finally:
        sys.path.pop()
    py_landlock.get_abi_version()
    return py_landlock, pyseccomp


@cache
def system_calls(place: str) -> Any:
    """Builds the seccomp filter. A fork calls this while it waits for its job."""
    seccomp = libraries(place)[1]
    calls, equal = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM)), seccomp.EQ

    def allow(name: str, *conditions: tuple[int, ...], action: int = seccomp.ALLOW) -> None:
        if (number := seccomp.resolve_syscall(seccomp.Arch.NATIVE, name)) >= 0:
            calls.add_rule(action, number, *(seccomp.Arg(*each) for each in conditions))

    for name in CALLS.split():
        allow(name)
    for name in IDLE_CALLS.split():
        allow(name, action=seccomp.ERRNO(0))
    # With no times given it is refused, or `touch` would take the file to exist.
    allow("utimensat", (2, seccomp.NE, 0), action=seccomp.ERRNO(0))
    for command in LOCKS:
        allow("fcntl", (1, equal, command), action=seccomp.ERRNO(0))
    # Before Linux 6.2, Landlock lets a file be emptied by opening it for reading with O_TRUNC.
    for name, flags in (("open", 1), ("openat", 2)):
        allow(name, (flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, (flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    allow("clone", (0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    allow("clone3", action=seccomp.ERRNO(errno.ENOSYS))  # its flags cannot be seen; libc falls back
    for name in ("kill", "tgkill"):
        allow(name, (0, equal, os.getpid()))
    for name, commands in (("fcntl", FCNTLS), ("ioctl", IOCTLS)):
        for command in commands:
            allow(name, (1, equal, command))
    allow("prlimit64", (0, equal, 0), (2, equal, 0))
    return calls


def confine(access: Access, folder: Path, place: str) -> None:
    """Confines this process. It uses py_landlock's low-level API, far faster with many rules."""
    landlock, calls = libraries(place)[0], system_calls(place)
    kernel, may = landlock.landlock_sys, landlock.AccessFs
    known = landlock.abi.get_supported_fs(landlock.get_abi_version())
    rules = kernel.create_ruleset(kernel.RulesetAttr(known))

    def allow(rights: int, paths: Iterable[str | Path]) -> None:
        for path in paths:
            with suppress(FileNotFoundError):
                opened = os.open(path, os.O_PATH | os.O_NOFOLLOW)
                kernel.add_rule(rules, kernel.PathBeneathAttr(rights, opened))
                os.close(opened)

    making = may.MAKE_REG | may.MAKE_DIR | may.REMOVE_FILE | may.REMOVE_DIR | may.REFER
    allow(may.READ_DIR, (path for path in access.readable if path.is_dir()))
    allow(may.READ_FILE, access.whole())
    allow(may.WRITE_FILE, [os.devnull])
    allow(known & (making | may.WRITE_FILE | may.TRUNCATE), [folder])
    landlock.prctl.set_no_new_privs()
    kernel.restrict_self(rules, None)
    os.close(rules)
    calls.load()
