"""The user's cache: results that have no folder of their own, and the record of exports."""

import os
from pathlib import Path

from platformdirs import user_cache_path

from colloc_tui.atomic import unwritable
from colloc_tui.errors import InputError


def cache_root() -> Path:
    """Only its owner can look inside: on a shared server, it holds licensed data."""
    root = Path(os.environ.get("COLLOC_TUI_CACHE") or user_cache_path("colloc-tui"))
    try:
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{unwritable(root, error)} COLLOC_TUI_CACHE names another.") from error
    return root
