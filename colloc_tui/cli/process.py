"""Tuning that only a whole process of our own may do. The API leaves its host's process alone."""

import gc
import os
import sys
from contextlib import suppress

from colloc_tui.cli.stopping import stop_on_signals
from colloc_tui.render.streams import prepare_streams

_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -2, -3, -8
_MADV_HUGEPAGE = 14
_KEPT_HEAP = 2**28


def prepare() -> None:
    prepare_streams()
    stop_on_signals()
    # Importing makes many objects and no garbage, so collecting often only slows the start.
    gc.set_threshold(100_000)
    # Idle BLAS threads spin on the cores that our own threads need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A repaint that just misses a frame of Textual's would wait 17 ms for the next.
    os.environ.setdefault("TEXTUAL_FPS", "250")
    if sys.platform == "linux":
        with suppress(AttributeError):
            _keep_heap()


def arguments() -> list[str]:
    """On Windows, click would take the * of a filter for file names. Corpora expand their own."""
    words = sys.argv[1:]
    if sys.platform == "win32":
        # The shells there leave ~ to the program.
        return [os.path.expanduser(w) if w[:2] in ("~/", "~\\") else w for w in words]  # noqa: PTH111
    return words


def _keep_heap() -> None:
    """glibc would keep a heap for each thread, and hand back and fault in every large array."""
    import ctypes

    libc = ctypes.CDLL(None)
    libc.mallopt(_M_ARENA_MAX, 1)
    libc.mallopt(_M_MMAP_THRESHOLD, 2**25)
    libc.mallopt(_M_TRIM_THRESHOLD, 2 * _KEPT_HEAP)
    # The heap grows at once, untouched, so that its first use can fault in huge pages.
    libc.mallopt(_M_TOP_PAD, _KEPT_HEAP)
    libc.malloc.restype = ctypes.c_void_p
    if start := libc.malloc(2**24):
        libc.madvise(ctypes.c_void_p(start & -(2**16)), _KEPT_HEAP, _MADV_HUGEPAGE)
        libc.free(ctypes.c_void_p(start))
