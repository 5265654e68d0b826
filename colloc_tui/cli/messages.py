"""Progress and notes. They go to stderr, so that stdout holds only data."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from colloc_tui.printing import printable

if TYPE_CHECKING:
    from colloc_tui.cli.bars import Bars
    from colloc_tui.study.progress import Progress

LOG_EVERY_SECONDS = 30
# Takes a label, the fraction that is done if that is known, and the tokens so far.
_Report = Callable[[str, float | None, int], None]
_open_bars: list["Bars"] = []


def tell(message: str) -> None:
    text = "\n".join(map(printable, message.replace("\t", "  ").split("\n")))
    # The work is worth finishing even if nobody listens.
    with suppress(OSError):
        if not any(bars.say(text) for bars in _open_bars):
            print(text, file=sys.stderr)


def clear_bars() -> None:
    """Takes the bars off the terminal for the rest of their work, as something else needs it."""
    for bars in _open_bars:
        bars.close()


@contextmanager
def progress() -> Iterator["Progress"]:
    """Bars on a terminal, and a line now and then in a log."""
    with _reporting() as report:
        yield lambda step: report(step.label, step.fraction, step.tokens)


@contextmanager
def pulsing(label: str) -> Iterator[None]:
    """For work of unknown length. The bar gives way to any that knows more."""
    with _reporting() as report:
        report(label, None, 0)
        yield


@contextmanager
def waiting(label: str) -> Iterator[None]:
    """Like `pulsing`, until the work reports its progress at a `checkpoint`."""
    # Imported here: `--help` does not wait for Polars.
    from colloc_tui.work import watching

    with _reporting() as report:

        def watch(fraction: float | None) -> None:
            if fraction is not None:
                # The end of one step says nothing of the next.
                report(label, fraction if 0 < fraction < 1 else None, 0)

        report(label, None, 0)
        with watching(watch):
            yield


@contextmanager
def _reporting() -> Iterator[_Report]:
    """Work within other work shares its bars."""
    started: dict[str, float] = {}
    logged = time.monotonic()

    def report(label: str, fraction: float | None, tokens: int) -> None:
        nonlocal logged
        now = time.monotonic()
        seconds = now - started.setdefault(label, now)
        millions = tokens / 1e6
        rate = f"{millions:,.1f}M tokens, {millions / max(seconds, 0.1):,.1f}M/s" if tokens else ""
        if _open_bars:
            _open_bars[0].update(label, fraction, rate)
        elif now - logged >= LOG_EVERY_SECONDS and fraction:
            logged = now
            left = f"{seconds * (1 - fraction) / fraction:,.0f} s left"
            parts = filter(None, (f"{fraction:.0%}", rate, left))
            tell(f"{label}: {', '.join(parts)}")

    if _open_bars or not sys.stderr.isatty():
        yield report
        return
    # Imported here: `--help` does not wait for Rich.
    from colloc_tui.cli.bars import Bars

    _open_bars.append(Bars())
    try:
        yield report
    finally:
        clear_bars()
        _open_bars.clear()
