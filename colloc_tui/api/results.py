"""An open results folder. Views and drawing are imported on use: a build needs neither."""

import io
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from colloc_tui.arguments import OneOrMore
from colloc_tui.store.reader import Store
from colloc_tui.views.content import ViewContent
from colloc_tui.views.results import OpenResults

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Results:
    """The figures and lists of a build, from `build` or `open_results`.

    A setting is one gold standard, corpus, context, threshold and measure. In every method:

    - `view` names what to show, such as `"settings"`, `"curves"` or `"compare"`.
      `colloc-tui report --help` lists all views.
    - `**options` are the flags of `colloc-tui report`, with `_` for `-`. They choose settings
      (`gold="BBI"`, `threshold=5`, `measure=["G2", "t"]`) or adjust the view (`n=[100, 500]`).
      `formulas={"mine": "G2 * Dice"}` adds measures for that one call.
    """

    def __init__(self, opened: OpenResults, inputs: Sequence[Path] = ()) -> None:
        self.opened = opened
        self.inputs = list(inputs)  # the files that `build` read, which `export` never replaces

    def __repr__(self) -> str:
        return f"Results({str(self.path)!r})"

    @property
    def path(self) -> Path:
        return self.opened.store.folder

    @property
    def notes(self) -> list[str]:
        """Remarks to read before trusting the figures, such as pairs that were left out."""
        from colloc_tui.views.notes import notes_for
        from colloc_tui.views.selection import Selection

        return notes_for(self.opened, Selection())

    def values(self, axis: str) -> list[Any]:
        """What was built of one `axis`: gold, corpus, context, threshold or measure."""
        return self.opened.refreshed().values(axis)

    def view(self, view: str, **options: Any) -> ViewContent:
        """A view whole: its table, the description of its chart, and its notes."""
        from colloc_tui.views.keywords import selection_of
        from colloc_tui.views.show import show

        # Not the results that `show` returns: a measure that one call adds is not for the next.
        self.opened = self.opened.refreshed()
        opened = self.opened.with_formulas(options.pop("formulas", None) or {})
        return show(opened, selection_of(view, **options))[2]

    def report(self, view: str = "settings", **options: Any) -> pl.DataFrame:
        """A row for each setting, or the table of any other view."""
        return self.view(view, **options).table.public()

    def nbest(self, n: OneOrMore = 100, **options: Any) -> pl.DataFrame:
        """The n best candidates of one setting. `n="all"` gives the whole list."""
        return self.report("list", n=n, **options)

    def significance(self, **options: Any) -> pl.DataFrame:
        """A row for each pair of measures, with tests of precision at n and of AP50."""
        return self.report("significance", **options)

    def plot(self, view: str = "curves", width: int = 100, height: int = 28, **options: Any) -> str:
        """A view's chart and legend as plain text, `width` characters by `height` lines."""
        from rich.console import Console

        from colloc_tui.render.terminal import print_chart
        from colloc_tui.render.terminal_style import TerminalStyle

        text = io.StringIO()
        console = Console(file=text, width=width, color_system=None, force_jupyter=False)
        print_chart(console, self.view(view, **options), TerminalStyle(colours=0), width, height)
        return text.getvalue()

    def figure(self, view: str = "curves", **options: Any) -> "Figure":
        """A view's chart as a matplotlib figure."""
        from colloc_tui.render.figure import make_figure

        return make_figure(self.view(view, **options))

    def export(
        self, path: str | PathLike[str], view: str = "settings", force: bool = False, **options: Any
    ) -> None:
        """Writes a view's table or chart to `path`, in the format that its extension names.

        A file that colloc-tui did not write is replaced only with `force`.
        """
        from colloc_tui.render.export import save
        from colloc_tui.render.replacing import Destination

        destination = Destination.of(Path(path), force, self.inputs, self.opened)
        destination.check()
        save(self.view(view, **options), destination)


def open_results(
    path: str | PathLike[str], judgements: str | PathLike[str] | None = None
) -> Results:
    """Opens the results folder `path`, which `build` has made.

    `judgements` is a .tsv file of pairs judged in the explorer, to use as one more gold standard.
    """
    return Results(
        OpenResults(Store.open(Path(path)), None if judgements is None else Path(judgements))
    )
