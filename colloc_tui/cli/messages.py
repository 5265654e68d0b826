"""Progress and notes. They go to stderr, so that stdout holds only data."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from colloc_tui.printing import printable

if TYPE_CHECKING:
    from colloc_tui.study.build import Progress, Step

LOG_EVERY_SECONDS = 30


def tell(message: str) -> None:
    print("\n".join(map(printable, message.replace("\t", "  ").split("\n"))), file=sys.stderr)


def _rate(step: "Step", seconds: float) -> str:
    if not step.tokens:
        return ""
    return f"{step.tokens / 1e6:,.1f}M tokens, {step.tokens / 1e6 / max(seconds, 0.1):,.1f}M/s"


@contextmanager
def progress() -> Iterator["Progress"]:
    """Bars on a terminal, and a line now and then in a log."""
    if not sys.stderr.isatty():
        yield _logger()
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TextColumn("{task.fields[rate]}"),
        bars.TimeRemainingColumn(),
    )
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as display:
        tasks: dict[str, bars.TaskID] = {}

        def show(step: "Step") -> None:
            if step.label not in tasks:
                tasks[step.label] = display.add_task(printable(step.label), total=1, rate="")
            task = tasks[step.label]
            rate = _rate(step, display.tasks[task].elapsed or 0)
            display.update(task, completed=step.fraction, rate=rate)

        yield show


def _logger() -> "Progress":
    started: dict[str, float] = {}
    last = time.monotonic()

    def log(step: "Step") -> None:
        nonlocal last
        now = time.monotonic()
        seconds = now - started.setdefault(step.label, now)
        if now - last >= LOG_EVERY_SECONDS and step.fraction:
            last = now
            left = f"{seconds * (1 - step.fraction) / step.fraction:,.0f} s left"
            parts = filter(None, (f"{step.fraction:.0%}", _rate(step, seconds), left))
            tell(f"{step.label}: {', '.join(parts)}")

    return log
