"""Running a task for each of several tables, and following how far they have come."""

import operator
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from functools import partial

from colloc_tui.formats.facts import counted
from colloc_tui.study.progress import Progress, reporter
from colloc_tui.work import Cluster, Outcome, cores, parallel_map, sharing_cores, watching

# A second table fills the gaps in which the first reads or writes.
TABLES_AT_ONCE = 2


def run_for_tables(
    verb: str,
    sizes: Sequence[int],
    task: Callable[[int], Callable[[], Outcome]],
    cluster: Cluster | None,
    progress: Progress,
) -> Iterator[Outcome]:
    """`task` gets the number of a table, once that is due, and returns what to call for it."""
    if not sizes:
        return
    # Starting with the largest lets the threads finish at about the same time.
    order = sorted(range(len(sizes)), key=lambda number: -sizes[number])
    at_once = min(TABLES_AT_ONCE, cores())
    sharers = at_once if at_once * max(sizes) <= sum(sizes) else 1
    report = reporter(progress, f"{verb} {counted(len(sizes), 'table')}")
    follower = _Follower([size + 1 for size in sizes], report)

    def run_here(number: int, call: Callable[[], Outcome]) -> Outcome:
        with sharing_cores(sharers), watching(partial(follower.note, number)):
            return call()

    report(0)
    calls = (task(n) if cluster else partial(run_here, n, task(n)) for n in order)
    with ThreadPoolExecutor(at_once) as threads:
        try:
            outcomes = parallel_map(operator.call, calls, cluster or Cluster(threads, at_once))
            for outcome, number in zip(outcomes, order, strict=True):
                follower.note(number, 1)
                yield outcome
        finally:
            follower.is_stopped = True


class _Follower:
    """Adds up the progress of tasks on several threads, and ends them if the build has failed."""

    def __init__(self, weights: Sequence[int], report: Callable[[float], None]) -> None:
        self.is_stopped = False
        self._weights, self._report = weights, report
        self._done = [0.0] * len(weights)
        self._lock = threading.Lock()

    def note(self, number: int, fraction: float | None) -> None:
        if self.is_stopped:
            raise CancelledError
        if fraction is not None:
            with self._lock:
                self._done[number] = max(self._done[number], fraction * self._weights[number])
                self._report(sum(self._done) / sum(self._weights))
