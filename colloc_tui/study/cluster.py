"""A Dask cluster in the place of this machine's threads."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from colloc_tui.errors import InputError
from colloc_tui.version import VERSION
from colloc_tui.work import Cluster

if TYPE_CHECKING:
    from distributed import Client

CONNECT_SECONDS = 10
# An adaptive cluster grows only while tasks wait.
LEAST_SLOTS = 8
_NEEDED = f"Dask's scheduler and every worker need colloc-tui {VERSION}, as this machine has."


class _Tasks(Executor):
    """Dask's own executor fails if a worker dies just after it has finished a task."""

    def __init__(self, client: "Client") -> None:
        self._client = client

    def submit(self, task: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        return self._client.submit(task, *arguments, **keywords, pure=False)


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
        try:
            _check_versions(client)

            def sees(folder: Path) -> bool:
                return all(client.run(os.path.isdir, str(folder)).values())

            slots = max(sum(client.nthreads().values()), LEAST_SLOTS)
            yield Cluster(_Tasks(client), slots, sees)
        except KilledWorker:
            raise InputError("A task ended several Dask workers. Give them more memory.") from None
        except ModuleNotFoundError as error:
            raise InputError(f"{_NEEDED} One of them says: {error}.") from None


def _check_versions(client: "Client") -> None:
    """With a function of Python's own, which any worker can load."""
    question = resolve_name, "colloc_tui.version:VERSION"
    versions = {client.run_on_scheduler(*question)}
    # Only a task makes an adaptive cluster start a worker. A batch system may take its time.
    versions.add(client.submit(*question, pure=False).result())
    if versions.union(client.run(*question).values()) != {VERSION}:
        raise InputError(_NEEDED)
