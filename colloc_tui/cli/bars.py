"""Progress bars on a terminal. They come only once there is a wait, so nothing flickers."""

import threading

from rich import progress
from rich.console import Console

from colloc_tui.printing import printable

PATIENCE = 0.7


class Bars:
    """Any thread may update them. Once closed, they leave no trace and stay away."""

    def __init__(self) -> None:
        self._display = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TextColumn("{task.fields[rate]}"),
            progress.TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            # Rich would send the data to stderr too.
            redirect_stdout=False,
        )
        self._tasks: dict[str, progress.Task] = {}
        self._lock = threading.RLock()
        self._timer = threading.Timer(PATIENCE, self._appear)
        self._timer.daemon = True
        self._timer.start()

    def update(self, label: str, fraction: float | None, rate: str) -> None:
        """`fraction` is None while nobody knows."""
        with self._lock:
            task = self._tasks.get(label)
            if task and (fraction or 0) < task.completed:
                # Another step under the same label, to which the old pace does not apply.
                self._display.remove_task(task.id)
                task = None
            if not task:
                self._display.add_task(printable(label), total=None, visible=False, rate="")
                task = self._tasks[label] = self._display.tasks[-1]
            if fraction is not None:
                self._display.update(task.id, total=1, completed=fraction, rate=rate)
            # A bar of unknown length shows only if it is the newest, and no other is in progress.
            tasks = list(self._tasks.values())
            is_alone = all(each.total is None or each.finished for each in tasks)
            for each in tasks:
                each.visible = each.total is not None or (each is tasks[-1] and is_alone)

    def say(self, text: str) -> bool:
        """Prints above the bars. False if there are none in the way."""
        with self._lock:
            if self._display.live.is_started:
                self._display.console.out(text, highlight=False)
            return self._display.live.is_started

    def close(self) -> None:
        with self._lock:
            self._timer.cancel()
            self._display.live.stop()

    def _appear(self) -> None:
        with self._lock:
            is_closed = self._timer.finished.is_set()
            if self._display.console.is_interactive and not is_closed:
                self._display.start()
