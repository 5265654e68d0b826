"""Tuning that only a whole process of our own may do. The API leaves its host's process alone."""

import gc
import os
import sys
from contextlib import suppress
from typing import NoReturn

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def prepare() -> None:
    # Importing makes many objects and no garbage, so collecting often only slows the start.
    gc.set_threshold(100_000)
    # Idle BLAS threads spin on the cores that our own threads need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.platform == "linux":
        import ctypes

        # glibc would keep a heap for each thread, and hand back and fault in every block of scores.
        with suppress(AttributeError):
            mallopt = ctypes.CDLL(None).mallopt
            mallopt(_M_ARENA_MAX, 1)
            mallopt(_M_MMAP_THRESHOLD, 2**23)
            mallopt(_M_TRIM_THRESHOLD, 2**26)


def leave(status: int) -> NoReturn:
    """Exits without waiting for threads or freeing tables. Our files are whole at every moment."""
    with suppress(OSError, ValueError):
        sys.stdout.flush()
        sys.stderr.flush()
    os._exit(status)
