"""Clocks and memory gauges that every benchmark shares."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("colloc-tui"))
Figures = dict[str, float]


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float

    def figures(self, label: str) -> Figures:
        return {f"{label}, s": self.seconds, f"{label}, peak MB": self.megabytes}


def run_process(arguments: Sequence[object], cache: Path | None = None) -> Run:
    """Wall time and peak memory of a whole process with its start-up. By default in a new cache."""
    # A child inherits its parent's peak, so a small go-between starts and gauges it.
    gauge = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(time.perf_counter() - start, resource.getrusage(-1).ru_maxrss / 1024)"
    )
    command = [sys.executable, "-c", gauge, *map(str, arguments)]
    with tempfile.TemporaryDirectory(dir=os.environ.get("COLLOC_TUI_CACHE")) as empty:
        environment = {**os.environ, "COLLOC_TUI_CACHE": str(cache or empty)}
        done = subprocess.run(command, capture_output=True, text=True, env=environment)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return Run(*map(float, done.stdout.split()))


def fastest_process(repeats: int, arguments: Sequence[object]) -> Run:
    return min((run_process(arguments) for _ in range(repeats)), key=lambda run: run.seconds)


def best_of(repeats: int, action: Callable[[], object]) -> float:
    """The shortest of several runs, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)
