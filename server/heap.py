"""Keeps freed memory for the next job, which would otherwise fault each page in again."""

import ctypes
import platform

from ..base.limits import MEGABYTE

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # of glibc's malloc.h
KEPT, LARGEST_BLOCK = 64 * MEGABYTE, 16 * MEGABYTE


def keep_heap() -> None:
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_TRIM_THRESHOLD, KEPT)
        mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK)
