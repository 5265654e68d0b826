"""Progress bars on a terminal. They come only once there is a wait, so nothing flickers."""

import threading
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from colloc_tui.printing import printable

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

PATIENCE = 0.7


@dataclass
class _Bar:
    started: float
    fraction: float | None = None  # None while nobody knows
    rate: str = ""
    task: "TaskID | None" = None


def rate(tokens: int, seconds: float) -> str:
    if not tokens:
        return ""
    return f"{tokens / 1e6:,.1f}M tokens, {tokens / 1e6 / max(seconds, 0.1):,.1f}M/s"


class Bars:
    """Any thread may update them. Once closed, they leave no trace and stay away."""

    def __init__(self) -> None:
        self._bars: dict[str, _Bar] = {}
        self._display: Progress | None = None
        self._lock = threading.RLock()
        self._is_closed = False
        self._timer = threading.Timer(PATIENCE, self._appear)
        self._timer.daemon = True
        self._timer.start()

    def update(self, label: str, fraction: float | None, tokens: int = 0) -> None:
        with self._lock:
            bar = self._bars.setdefault(label, _Bar(time.monotonic()))
            if self._display and bar.task is not None and (fraction or 0) < (bar.fraction or 0):
                # Another step under the same label, to which the old pace does not apply.
                self._display.remove_task(bar.task)
                bar.task = None
            bar.fraction, bar.rate = fraction, rate(tokens, time.monotonic() - bar.started)
            self._draw()

    def say(self, text: str) -> bool:
        """Prints above the bars. False if there are none in the way."""
        with self._lock:
            if self._display:
                self._display.console.out(text, highlight=False)
            return self._display is not None

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._timer.cancel()
            display, self._display = self._display, None
            if display:
                display.stop()

    def _appear(self) -> None:
        from rich import progress
        from rich.console import Console

        console = Console(stderr=True)
        with self._lock:
            if self._is_closed or not console.is_interactive:
                return
            self._display = progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.TaskProgressColumn(),
                progress.TextColumn("{task.fields[rate]}"),
                progress.TimeRemainingColumn(),
                console=console,
                transient=True,
                # Rich would send the data to stderr too.
                redirect_stdout=False,
            )
            self._draw()
            self._display.start()

    def _draw(self) -> None:
        if not self._display:
            return
        for label, bar in self._bars.items():
            if bar.task is None:
                bar.task = self._display.add_task(printable(label), total=None, rate="")
            if bar.fraction is None:
                self._display.update(bar.task, visible=self._pulses(bar))
            else:
                self._display.update(
                    bar.task, total=1, completed=bar.fraction, visible=True, rate=bar.rate
                )

    def _pulses(self, bar: _Bar) -> bool:
        """A bar of unknown length shows only if it is the newest, and no other is in progress."""
        bars = list(self._bars.values())
        return bar is bars[-1] and all(each.fraction in (None, 1) for each in bars)
