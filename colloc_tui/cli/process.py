"""Tuning that only a whole process of our own may do. The API leaves its host's process alone."""

import gc
import os
import sys

from colloc_tui.cli.stopping import stop_on_signals
from colloc_tui.render.streams import prepare_streams


def prepare() -> None:
    prepare_streams()
    stop_on_signals()
    # Importing makes many objects and no garbage, so collecting often only slows the start.
    gc.set_threshold(100_000)
    # Idle BLAS threads spin on the cores that our own threads need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A repaint that just misses a frame of Textual's would wait 17 ms for the next.
    os.environ.setdefault("TEXTUAL_FPS", "250")


def arguments() -> list[str]:
    """On Windows, click would take the * of a filter for file names. Corpora expand their own."""
    words = sys.argv[1:]
    if sys.platform == "win32":
        # The shells there leave ~ to the program.
        return [os.path.expanduser(w) if w[:2] in ("~/", "~\\") else w for w in words]  # noqa: PTH111
    return words
