"""A Dask cluster in the place of this machine's threads."""

from collections.abc import Iterator
from contextlib import contextmanager

from colloc_tui.errors import InputError
from colloc_tui.version import VERSION
from colloc_tui.work import Cluster

CONNECT_SECONDS = 10


@contextmanager
def connect(scheduler: str | None) -> Iterator[Cluster | None]:
    if scheduler is None:
        yield None
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError('--scheduler needs Dask: pip install "dask[distributed]"') from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"There is no Dask scheduler at {scheduler} ({error}).") from None
    with client:
        # A batch system may take its time to start the first worker.
        client.wait_for_workers(1)
        if set(client.run(_version).values()) != {VERSION}:
            raise InputError(f"Every Dask worker needs colloc-tui {VERSION}, as this machine has.")
        try:
            yield Cluster(client.get_executor(pure=False), sum(client.nthreads().values()))
        except KilledWorker:
            raise InputError("A task ended several Dask workers. Give them more memory.") from None


def _version() -> str:
    from colloc_tui import version

    return version.VERSION
