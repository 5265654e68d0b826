"""A table as coloured cells."""

import numpy as np
from matplotlib.axes import Axes

from colloc_tui.printing import printable
from colloc_tui.render.cells import Cells, cells_of
from colloc_tui.render.figures.style import POINTS_IN_CM, text_width, wrapped
from colloc_tui.render.look import Look
from colloc_tui.views.content import Table

SMALLEST_FONT = 6


def draw_heat(axes: Axes, table: Table, look: Look) -> float:
    """Returns the height in centimetres that the cells and their titles need."""
    first, *columns = table.columns
    values = table.frame[[column.name for column in columns]].to_numpy().astype(np.float64)
    known = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
    low, high = min(known.min(), 0), known.max() if known.max() > 0 else 1
    mesh = axes.pcolormesh(values, cmap="Blues", vmin=low, vmax=high, edgecolors="white", lw=0.3)

    width = look.width * POINTS_IN_CM
    size = look.font_size - (len(columns) > 12)
    names = [wrapped(name, width / 3.5, size) for name in cells_of(table, first).values]
    titles = [wrapped(column.title, width / 3.5, size) for column in columns]
    slot = (width - max((text_width(name, size) for name in names), default=0) - 14) / len(columns)
    longest = max(text_width(title, size) for title in titles)
    is_upright = longest + 2 > slot
    axes.set_xticks(np.arange(len(titles)) + 0.5, titles, rotation=90 * is_upright, size=size)
    axes.set_yticks(np.arange(len(names)) + 0.5, names, size=size)
    axes.set_ylim(max(len(names), 1), 0)
    axes.tick_params(length=0, pad=2)
    axes.spines[:].set_visible(False)

    below = (longest if is_upright else size) + 10
    tall = ((look.height or 100) * POINTS_IN_CM - below - 30) / max(len(names), 1)
    texts, font = _texts([cells_of(table, each) for each in columns], slot - 2, tall, size)
    for x, column in enumerate(texts):
        for y, text in enumerate(column):
            if text:
                ink = "white" if values[y, x] > low + 0.6 * (high - low) else "black"
                at = x + 0.5, y + 0.5
                axes.text(*at, text, ha="center", va="center", size=font, c=ink, in_layout=False)
    written = [text for column in texts for text in column]
    if not any(sign.isdigit() for text in written for sign in text):
        scale = axes.figure.colorbar(mesh, location="bottom", aspect=40, shrink=0.7, pad=0.02)
        scale.set_label("ρ" if columns[0].kind == "rho" else "%", labelpad=1)
        if scale.solids:
            scale.solids.set(rasterized=False, edgecolor="face")
        below += 32
    lines = 1 + max((text.count("\n") for text in (*written, *names)), default=0)
    row = max(min(slot, 2.2 * size), 1.25 * size * lines + 3 * (lines > 1))
    return (row * len(names) + below) / POINTS_IN_CM


def _texts(
    cells: list[Cells], width: float, height: float, size: float
) -> tuple[list[list[str]], float]:
    """As much of each cell as can be read, and the size of its font. At least the marks stay."""
    for with_more in (True, False):
        texts = [[_text(*cell, with_more) for cell in zip(*each, strict=True)] for each in cells]
        distinct = {text for column in texts for text in column}
        widest = max((text_width(text, size) for text in distinct), default=0)
        lines = 1 + max((text.count("\n") for text in distinct), default=0)
        font = min(size, size * width / max(widest, 1), height / (1.15 * lines))
        if font >= SMALLEST_FONT:
            return texts, font
    return [column.marks for column in cells], SMALLEST_FONT


def _text(value: str, marks: str, more: str, with_more: bool) -> str:
    value = value.replace("-", "−")
    # As journals print a correlation.
    if value.lstrip("−").startswith("0.") and len(value.lstrip("−")) == 4 and not more:
        value = value.replace("0.", ".")
    lines = value + marks, printable(more.strip()) if with_more else ""
    return "\n".join(filter(None, lines))
