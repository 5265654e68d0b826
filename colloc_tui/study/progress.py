"""What a job tells of how far it has come."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

from colloc_tui.work import watching


@dataclass(frozen=True)
class Step:
    label: str
    fraction: float
    tokens: int = 0


Progress = Callable[[Step], None]


def reporting(progress: Progress, label: str) -> AbstractContextManager[None]:
    """For work that tells its fraction at each `checkpoint`."""

    def watch(fraction: float | None) -> None:
        if fraction is not None:
            progress(Step(label, fraction))

    return watching(watch)


def reporter(progress: Progress, label: str) -> Callable[..., None]:
    """For work that reports only its fraction, and perhaps its tokens."""
    return lambda fraction, tokens=0: progress(Step(label, fraction, tokens))
