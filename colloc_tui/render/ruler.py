"""An axis on the cells of a terminal, with round ticks at equal distances."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from colloc_tui.evaluation.ranking import Ints
from colloc_tui.measures.cells import Floats
from colloc_tui.views.content import Scale

_FEW_CELLS = 12  # On fewer, steps of 3 and 4 count as round too.
_SPARE = 0.06  # the share of an axis that may stay empty for the sake of denser ticks
_INSET = 0.25  # of a cell, so that a tick's value lies inside its cell and not on the edge


@dataclass(frozen=True)
class Ruler:
    """The scale starts on the other axis's line, which is cell −1, and takes `length` cells."""

    scale: Scale
    cells: int
    length: float
    ticks: dict[float, str]

    @classmethod
    def fit(cls, scale: Scale, cells: int, least_gap: int) -> "Ruler":
        """Steps take whole cells, so a few may be left over at the far end."""
        ticks: dict[float, str]
        if scale.categories:
            steps, ticks = float(len(scale.categories)), dict(enumerate(scale.categories))
        elif scale.log:
            steps = np.log10(scale.high / scale.low)
            factors = (1, 2, 5) if steps < 2 else (1,)
            values = [factor * 10.0**power for power in range(13) for factor in factors]
            ticks = {value: _short(value) for value in values if scale.low <= value <= scale.high}
        else:
            steps = scale.high / (step := _round_step(scale.high, cells, least_gap))
            end = min(100, scale.high + step) if scale.percent else scale.high
            ticks = {value: _short(value) for value in np.arange(0, end + step / 100, step)}
        return cls(scale, cells, cells // steps * steps or cells, ticks)

    def share(self, values: ArrayLike) -> Floats:
        """How far along the cells each value lies: from 0 to 1 if it is in sight."""
        places = self.scale.to_unit(values) * self.length
        return np.where(places >= 0, np.maximum(places - _INSET, 0) / self.cells, np.nan)

    def cell(self, values: ArrayLike) -> Ints:
        """−1 for a value that is out of sight."""
        shares = self.share(values)
        return np.where(shares < 1, shares * self.cells, -1).astype(np.int64)

    def labels(self) -> dict[int, str]:
        cells = self.cell(list(self.ticks)).tolist()
        labels = dict(zip(cells, self.ticks.values(), strict=True))
        labels.pop(-1, None)
        if self.scale.low == 0:
            return {-1: "0"} | {cell: label for cell, label in labels.items() if cell > 0}
        return labels


def _round_step(high: float, cells: int, least_gap: int) -> float:
    """Of the steps whose labels have room, the smallest that leaves few cells over."""
    factors = (1, 2, 2.5, 3, 4, 5) if cells < _FEW_CELLS else (1, 2, 2.5, 5)
    rounds = [factor * 10.0**power for power in range(-2, 14) for factor in factors]
    roomy = [step for step in rounds if cells * step / high >= least_gap]
    steps = [step for step in roomy if step <= high / 2] or roomy[:1]
    return min(steps, key=lambda step: max(cells % (high / step) / cells, _SPARE))


def _short(value: float) -> str:
    if value >= 1e6:
        return f"{value / 1e6:g}M"
    return f"{value / 1e3:g}k" if value >= 1e4 else f"{value:g}"
