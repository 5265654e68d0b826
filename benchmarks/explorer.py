"""The explorer in a real pseudo-terminal, on tables of 5M candidates."""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pexpect
import plotext

from benchmarks.tables import Language, write_study
from benchmarks.timing import COMMAND, best_of, run_process

WIDTH, HEIGHT = 170, 40
QUIET = 0.2  # seconds without output, after which a repaint counts as finished
SIZES = {corpus: {"L5/R5": 3_000_000, "L10/R10": 5_000_000} for corpus in ("news", "web")}


class Session:
    def __init__(self, results: Path, *flags: str, folder: str | None = None) -> None:
        environment = {**os.environ, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
        start = time.perf_counter()
        self.process = pexpect.spawn(
            COMMAND,
            [str(results.absolute()), *flags],
            dimensions=(HEIGHT, WIDTH),
            env=environment,
            cwd=folder,
        )
        self.process.delaybeforesend = None
        self.process.expect_exact("quit", timeout=120)
        self.first_frame = time.perf_counter() - start
        self.read()

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.close(force=True)

    def read(self, quiet: float = QUIET) -> tuple[float, int]:
        """The time of the last output, and its bytes. Slow work ticks faster than `QUIET`."""
        last, size = time.perf_counter(), 0
        while True:
            try:
                size += len(self.process.read_nonblocking(2**16, quiet))
            except pexpect.TIMEOUT:
                return last, size
            last = time.perf_counter()

    def press(self, keys: str, quiet: float = QUIET) -> tuple[float, int]:
        """Milliseconds until the screen is finished, and the bytes that it took."""
        start = time.perf_counter()
        self.process.send(keys)
        last, size = self.read(quiet)
        if not size:
            raise RuntimeError(f"The keys {keys!r} changed nothing on the screen.")
        return 1000 * (last - start), size

    def until(self, text: str, keys: str) -> float:
        start = time.perf_counter()
        self.process.send(keys)
        self.process.expect_exact(text)
        return 1000 * (time.perf_counter() - start)

    def slow(self, keys: str) -> float:
        return self.press(keys, quiet=0.6)[0]


def six_curves() -> None:
    plotext.terminal.limit(False, False)
    figure = plotext.figure
    figure.clear()
    figure.plot_size(WIDTH - 50, HEIGHT - 8)
    x = np.linspace(0, 100, 300)
    for number in range(6):
        marker = plotext.marker("braille", pixel=plotext.pixel(foreground=20 + number))
        y = 90 * np.exp(-x / (10 + 8 * number))
        figure.draw(figure.signal(x.tolist(), y.tolist(), marker=marker).lines())
    figure.build().string()


def stepping(results: Path) -> dict[str, float]:
    """The first frame and the selector keys, each beside its peer."""
    imports = [sys.executable, "-c", "import textual.app, polars, numpy, plotext"]
    starts, peers = [], []
    for _ in range(5):
        peers.append(run_process(imports).seconds)
        with Session(results) as session:
            starts.append(session.first_frame)
    with Session(results) as session:
        times, sizes = np.array([session.press(key) for key in "xtoct" * 12]).T
        seen = [session.press(key)[0] for key in "xX" * 20][2:]
        for _ in range(60):
            session.process.send("t")
            session.read(0)
            time.sleep(1 / 30)
        held = session.press("x")[0]
        idle = session.read(2)[1]
    # In a pause the explorer prepares each selector's next value. Of the four thresholds, that
    # leaves the last two.
    unprepared = []
    for _ in range(5):
        with Session(results) as session:
            unprepared += [session.press(key)[0] for key in "TT"]
    peer = 1000 * np.percentile([best_of(1, six_curves) for _ in range(40)], 95)
    return {
        "first frame, s": min(starts),
        "first frame over the libraries' import": min(starts) / min(peers),
        "selector key, median ms": np.median(times),
        "selector key, p95 ms": np.percentile(times, 95),
        "selector key over plotext's six curves, p95": np.percentile(times, 95) / peer,
        "a setting already seen, median ms": np.median(seen),
        "a setting already seen over plotext's, median": np.median(seen) / peer,
        "a setting already seen over plotext's, p95": np.percentile(seen, 95) / peer,
        "a setting neither seen nor prepared, median ms": np.median(unprepared),
        "plotext's six curves, p95 ms": peer,
        "selector key, most kB": sizes.max() / 1000,
        "key after one held for 2 s, ms": held,
        "bytes while idle": idle,
    }


def lists(results: Path) -> dict[str, float]:
    with Session(results, "--corpus", "web", "--context", "L10/R10") as session:
        first_page = session.until("Collocate", "2")
        session.read(0.6)
        figures = {
            "list, first page, ms": first_page,
            "list, another measure, ms": session.slow("r"),
            "list, last page, ms": session.slow("G"),
            "list, jump to the middle, ms": session.slow(":2500000\r"),
            "list, search, ms": session.slow("/ab\r"),
            "list, filter p<.001 is:false, ms": session.slow("/\x15p<.001 is:false\r"),
            "list, a row's detail, ms": session.until("Tied with", "\r"),
        }
        session.slow("q1")
        session.process.send("b")
        time.sleep(0.5)
        session.read(0)
        return figures | {"a key during the bootstrap, ms": session.until("Its keys", "?")}


def judging(results: Path) -> dict[str, float]:
    with (
        tempfile.TemporaryDirectory(dir=results.parent) as folder,
        Session(results, "--context", "L10/R10", folder=folder) as session,
    ):
        session.until("0 judged", "J\r\r")
        session.read()
        return {"judging key, p95 ms": np.percentile([session.press(k)[0] for k in "yn" * 20], 95)}


def figures(folder: Path) -> dict[str, float]:
    results = folder / "explorer" / "results"
    run_process(
        [COMMAND, "build", write_study(results.parent, SIZES, Language(seed=3)), "-o", results]
    )
    return stepping(results) | lists(results) | judging(results)
