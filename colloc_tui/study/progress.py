"""What a job tells of how far it has come."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    label: str
    fraction: float
    tokens: int = 0


Progress = Callable[[Step], None]


def reporter(progress: Progress, label: str) -> Callable[..., None]:
    """For work that reports only its fraction, and perhaps its tokens."""
    return lambda fraction, tokens=0: progress(Step(label, fraction, tokens))
