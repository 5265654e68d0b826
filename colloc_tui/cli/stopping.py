"""Ending the process: when the work is done, or because a signal says so."""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from colloc_tui.cli.messages import clear_bars
from colloc_tui.render.drafts import drafts_discarded

# Windows has no SIGHUP, and only Windows has SIGBREAK.
_NAMES = ("SIGTERM", "SIGHUP", "SIGBREAK")
# Shells and `timeout` send a signal twice. A later one means: exit now, without unwinding.
_ECHO_SECONDS = 2


class Stopped(BaseException):
    """Unwinds the main thread as Ctrl+C does."""

    def __init__(self, status: int) -> None:
        self.status = status


def stop_on_signals() -> None:
    first: float | None = None

    def stop(status: int) -> None:
        nonlocal first
        if first is None:
            first = time.monotonic()
            raise Stopped(status)
        if time.monotonic() - first > _ECHO_SECONDS:
            leave(status)

    _handle(_NAMES, stop)


@contextmanager
def signals_go_to(stop: Callable[[int], None]) -> Iterator[None]:
    """For an event loop, which must not be torn open. `stop` gets the exit status."""
    before = _handle((*_NAMES, "SIGINT"), stop)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _handle(names: tuple[str, ...], stop: Callable[[int], None]) -> "dict[int, signal._HANDLER]":
    """Returns the former handlers. What is ignored, as by nohup, stays so."""
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    return {
        number: signal.signal(number, lambda number, _: stop(128 + number))
        for number in numbers
        if signal.getsignal(number) != signal.SIG_IGN
    }


def leave(status: int) -> NoReturn:
    """Exits without waiting for threads or freeing tables. Our files are whole at every moment."""
    _handle((*_NAMES, "SIGINT"), lambda _: None)
    with drafts_discarded():
        clear_bars()
        # Without importing it, which would slow `--help`.
        if cache := sys.modules.get("colloc_tui.cache"):
            cache.close_all()
        # Not stdout: a command that succeeds has flushed it, and its reader may be stuck.
        with suppress(OSError, ValueError, RuntimeError):
            sys.stderr.flush()
        os._exit(status)
