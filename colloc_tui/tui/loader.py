"""Work off the interface's thread. One job runs at a time, and only the newest one counts."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Generic

from textual.dom import DOMNode

from colloc_tui.errors import InputError
from colloc_tui.work import Outcome, watcher


class _Superseded(Exception):
    pass


class Loader(Generic[Outcome]):
    """Its work stops when the `owner` leaves the screen."""

    def __init__(self, owner: DOMNode, deliver: Callable[[Outcome | InputError], None]) -> None:
        self._owner, self._deliver = owner, deliver
        self._wanted: Callable[[], Outcome] | None = None
        self._idle = asyncio.Event()
        self._idle.set()
        self.fraction: float | None = None
        self.seconds = 0.0  # that the last job took

    @property
    def busy(self) -> bool:
        return self._wanted is not None

    def request(self, job: Callable[[], Outcome]) -> None:
        self._wanted, self.fraction = job, None
        if self._idle.is_set():
            self._idle.clear()
            self._owner.run_worker(self._work())

    def cancel(self) -> None:
        self._wanted = None

    async def settle(self, seconds: float) -> None:
        """Waits a little for the answer, so that keys typed ahead act on what they meant."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._idle.wait(), seconds if self.busy else 0)

    async def _work(self) -> None:
        try:
            while job := self._wanted:
                with suppress(_Superseded):
                    outcome = await asyncio.to_thread(self._run, job)
                    if job is self._wanted:
                        self._wanted = None
                        self._idle.set()
                        self._deliver(outcome)
                        return
        except asyncio.CancelledError:
            self.cancel()
            raise
        self._idle.set()

    def _run(self, job: Callable[[], Outcome]) -> Outcome | InputError:
        def watch(fraction: float | None) -> None:
            if job is not self._wanted:
                raise _Superseded
            if fraction is not None:
                self.fraction = fraction

        watcher.set(watch)
        start = time.monotonic()
        try:
            return job()
        except InputError as error:
            return error
        finally:
            self.seconds = time.monotonic() - start
