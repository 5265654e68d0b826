"""Spreading work over the cores or a cluster, and following it."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import polars as pl

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# Called at each `checkpoint` with the fraction that is done. It may raise to stop the work.
watcher: ContextVar[Callable[[float | None], None] | None] = ContextVar("watcher", default=None)
_sharers = ContextVar("sharers", default=1)


@dataclass(frozen=True)
class Cluster:
    """Workers elsewhere. Their tasks must be picklable, and safe to run twice."""

    executor: Executor
    slots: int
    sees: Callable[[Path], bool] = Path.exists  # whether the workers have this folder


def cores() -> int:
    """The threads that we may use. Polars decides, so POLARS_MAX_THREADS caps both."""
    return max(pl.thread_pool_size() // _sharers.get(), 1)


def memory() -> int:
    """The bytes that this machine has."""
    # Imported here: few jobs ask.
    import psutil

    return int(psutil.virtual_memory().total)


@contextmanager
def sharing_cores(sharers: int) -> Iterator[None]:
    """Divides `cores()` among several threads that each start threads of their own."""
    token = _sharers.set(sharers)
    try:
        yield
    finally:
        _sharers.reset(token)


def checkpoint(fraction: float | None = None) -> None:
    if watch := watcher.get():
        watch(fraction)


def parallel_map(
    task: Callable[[Item], Outcome], items: Iterable[Item], cluster: Cluster | None = None
) -> Generator[Outcome, None, None]:
    """Like `map`, on threads or a cluster. Only a few items are in memory at a time."""
    slots = cluster.slots if cluster else cores()
    if slots == 1 and not cluster:
        for item in items:
            checkpoint()
            yield task(item)
        return
    running: deque[Future[Outcome]] = deque()
    with nullcontext(cluster.executor) if cluster else ThreadPoolExecutor(slots) as executor:
        try:
            for item in items:
                running.append(executor.submit(task, item))
                if len(running) >= 2 * slots:
                    checkpoint()
                    yield running.popleft().result()
            while running:
                checkpoint()
                yield running.popleft().result()
        finally:
            for future in running:
                future.cancel()


def share_of_work(steps: Sequence[Item]) -> Iterator[Item]:
    """Yields the steps, and reports each as an equal share of the whole."""
    for done, step in enumerate(steps):
        checkpoint(done / len(steps))
        yield step


@contextmanager
def watching(watch: Callable[[float | None], None] | None) -> Iterator[None]:
    token = watcher.set(watch)
    try:
        yield
    finally:
        watcher.reset(token)


def part_of_work(start: float, share: float) -> AbstractContextManager[None]:
    """Within it, the fractions from 0 to 1 are reported as those from `start` over `share`."""
    outer = watcher.get()

    def watch(fraction: float | None) -> None:
        if outer:
            outer(None if fraction is None else start + share * fraction)

    return watching(watch)
