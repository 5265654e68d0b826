"""Everything that a user can choose: in the explorer, with flags, or through the API."""

from dataclasses import dataclass
from typing import NamedTuple

from colloc_tui.errors import InputError

AXES = ("gold", "corpus", "context", "threshold", "measure")
LISTED = {"gold": "golds", "corpus": "corpora", "context": "contexts"}
GRAPHS = ("pr", "precision", "recall", "local")
FIGURES = ("ap50", "coverage", "precision")
CHARTS = ("bars", "lines")
FIRST_MEASURES = ("G2", "t", "X2", "MI", "MI2", "Dice")
DEFAULT_N = (100, 500, 1000)
DEFAULT_DEPTH = 500
LARGEST_N = 2**40
MOST_REPLICATES = 100_000


class Pin(NamedTuple):
    """A setting whose curve stays on the chart."""

    gold: str
    corpus: str
    context: str
    threshold: int
    measure: str


@dataclass(frozen=True)
class Selection:
    """An axis that is left open means all of its values, or its default where a view needs one."""

    view: str = "settings"
    gold: str | None = None
    corpus: str | None = None
    context: str | None = None
    thresholds: tuple[int, ...] = ()
    measures: tuple[str, ...] = ()
    all_measures: bool = False  # in the table, whichever are chosen for the chart
    lead: str | None = None  # the measure of a view that shows one
    rival: str | None = None  # and the one that it is held against
    # Where several are named. These limit an axis that is left open.
    golds: tuple[str, ...] = ()
    corpora: tuple[str, ...] = ()
    contexts: tuple[str, ...] = ()

    n: tuple[int, ...] = ()  # a precision column for each
    depth: int = DEFAULT_DEPTH  # the n of a view that looks at one n-best list
    filter: str = ""
    sort: str | None = None  # a column, falling if it starts with "-"
    start: int = 0  # the stretch of a list that is wanted
    rows: int | None = None

    recall: bool = False
    intervals: bool = False
    bootstrap: bool = False
    differences: bool = False
    replicates: int = 1000
    seed: int = 0

    graph: str = "pr"
    x_max: float | None = None
    y_max: float | None = None
    log_n: bool = False
    all_n: bool = False
    window: int = 200
    at: float | None = None  # the cursor, on the chart's x axis
    pins: tuple[Pin, ...] = ()

    figure: str = "ap50"
    along: str = "context"
    split: str | None = None
    chart: str = "bars"
    averaged: bool = False
    shares: bool = False  # of the frequency bands, in place of their precision

    def __post_init__(self) -> None:
        choices = {"graph": GRAPHS, "figure": FIGURES, "chart": CHARTS, "along": AXES}
        for option, valid in (choices | ({"split": AXES} if self.split else {})).items():
            if getattr(self, option) not in valid:
                raise InputError.unknown(f"value of {option}", getattr(self, option), valid)
        if not all(0 < n <= LARGEST_N for n in (*self.n, self.depth, self.window)):
            raise InputError("n and the window are whole numbers from 1 up, such as 100.")
        if self.start < 0:
            raise InputError("A list starts at row 1.")
        if not 20 <= self.replicates <= MOST_REPLICATES or self.seed < 0:
            raise InputError(f"Choose 20 to {MOST_REPLICATES:,} replicates, and a seed from 0 up.")
        if not all(v is None or 0 < v <= LARGEST_N for v in (self.x_max, self.y_max, self.at)):
            raise InputError("The ends of the axes and the cursor must be above 0.")

    def named(self, axis: str) -> tuple[str, ...]:
        """The chosen values of an axis in `LISTED`. None are all."""
        one = getattr(self, axis)
        return (one,) if one else getattr(self, LISTED[axis])

    def allows(self, axis: str, value: str) -> bool:
        return value in (self.named(axis) or [value])

    @property
    def threshold(self) -> int:
        return self.thresholds[0]
