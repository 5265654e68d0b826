"""What a job tells of how far it has come."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    label: str
    fraction: float
    tokens: int = 0


Progress = Callable[[Step], None]
