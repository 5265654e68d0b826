"""Evaluate association measures for collocations on your own data."""

from importlib import import_module
from typing import TYPE_CHECKING

from colloc_tui.errors import InputError
from colloc_tui.version import VERSION

if TYPE_CHECKING:
    from colloc_tui.api.jobs import build, check, count, score
    from colloc_tui.api.results import Results, open_results
    from colloc_tui.api.suggesting import suggest
    from colloc_tui.measures.cells import Cells

__all__ = [
    "Cells",
    "InputError",
    "Results",
    "build",
    "check",
    "count",
    "open_results",
    "score",
    "suggest",
]
__version__ = VERSION

# Loaded on first use, so that `colloc-tui --help` does not wait for Polars.
_HOMES = {
    "Cells": "measures.cells",
    "Results": "api.results",
    "build": "api.jobs",
    "check": "api.jobs",
    "count": "api.jobs",
    "open_results": "api.results",
    "score": "api.jobs",
    "suggest": "api.suggesting",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
