"""What the terminal and the figures both read off the points of a chart."""

import numpy as np

from colloc_tui.measures.cells import Floats
from colloc_tui.printing import decimals_for
from colloc_tui.views.content import Chart, Series


def error_bars(series: Series) -> tuple[Floats, Floats]:
    """The low and the high end for each point of a bar or line. NaN where it has none."""
    low, high = np.full((2, len(series.x)), np.nan)
    for x, below, above in zip(*series.band or (), strict=True):
        if np.isfinite(below) and np.isfinite(above):
            own = (series.x == x) & np.isfinite(series.y)
            low[own], high[own] = max(below, 0), above
    return low, high


def largest(*arrays: Floats) -> float:
    """Of their finite values, or else 0."""
    values = np.concatenate([[0], *arrays])
    return float(values[np.isfinite(values)].max())


def chart_decimals(chart: Chart) -> int:
    return decimals_for(largest(*(series.y for series in chart.series)))
