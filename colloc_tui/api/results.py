"""An open results folder. Views and drawing are imported on use: a build needs neither."""

import io
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from colloc_tui.arguments import OneOrMore, names
from colloc_tui.store.reader import Store
from colloc_tui.views.content import ViewContent
from colloc_tui.views.results import OpenResults

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from colloc_tui.render.columns import Chosen
    from colloc_tui.render.look import Size
    from colloc_tui.views.selection import Selection

File = str | PathLike[str]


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
        return self._shown(view, options)[0]

    def _selected(self, view: str, options: dict[str, Any]) -> tuple[OpenResults, "Selection"]:
        from colloc_tui.views.keywords import selection_of

        self.opened = self.opened.refreshed()
        opened = self.opened.with_formulas(options.pop("formulas", None) or {})
        return opened, selection_of(view, **options)

    def _shown(
        self, view: str, options: dict[str, Any], format: str = "parquet"
    ) -> tuple[ViewContent, "Selection"]:
        from colloc_tui.views.keywords import for_export
        from colloc_tui.views.show import show

        opened, selection = self._selected(view, options)
        # Not the results that `show` returns: a measure that one call adds is not for the next.
        _, selection, content = show(opened, for_export(selection, format))
        return content, selection

    def report(self, view: str = "settings", show: "Chosen" = None, **options: Any) -> pl.DataFrame:
        """A row for each setting, or the table of any other view. `show` chooses columns."""
        from colloc_tui.render.columns import with_columns

        return with_columns(self.view(view, **options), show, for_programs=True).table.public()

    def nbest(self, n: OneOrMore = 100, **options: Any) -> pl.DataFrame:
        """The n best candidates of one setting. `n="all"` gives the whole list."""
        return self.report("list", n=n, **options)

    def word(self, word: str, n: int | str | None = None, **options: Any) -> pl.DataFrame:
        """A word's collocates by relation: the `n` best of each, or `"all"`."""
        from colloc_tui.views.keywords import each_of

        return self.report("word", word=word, **{"each": each_of(n), **options})

    def concordance(self, node: str, collocate: str, **options: Any) -> pl.DataFrame:
        """A row for each co-occurrence that `f` counts. `sort` is `"left"` or `"right"`."""
        return self.report("concordance", word=node, collocate=collocate, **{"n": "all", **options})

    def significance(self, **options: Any) -> pl.DataFrame:
        """A row for each pair of measures, or of the values of the axis `along`, with tests."""
        return self.report("significance", **options)

    def verdict(self, **options: Any) -> pl.DataFrame:
        """A row for each gold standard: the setting to use, and how sure that is."""
        return self.report("verdict", **options)

    def verdict_text(self, **options: Any) -> str:
        """The verdict in plain paragraphs."""
        return "\n\n".join(self.view("verdict", **options).text)

    def methods(self, figure: OneOrMore = None, **options: Any) -> str:
        """Paragraphs for a paper's section on methods, which define each `figure`."""
        from colloc_tui.views.methods import methods

        described = methods(*self._selected("verdict", options), names(figure))
        return "\n\n".join(described.as_content().text)

    def plot(self, view: str = "curves", width: int = 100, height: int = 28, **options: Any) -> str:
        """A view's chart and legend as plain text, `width` characters by `height` lines."""
        from rich.console import Console

        from colloc_tui.render.terminal import print_chart
        from colloc_tui.render.terminal_style import TerminalStyle

        text = io.StringIO()
        console = Console(file=text, width=width, color_system=None, force_jupyter=False)
        print_chart(console, self.view(view, **options), TerminalStyle(colours=0), width, height)
        return text.getvalue()

    def figure(
        self, view: str = "curves", size: "Size" = None, title: bool = True, **options: Any
    ) -> "Figure":
        """A view's chart as a matplotlib figure. `size` is such as `"8cm"` or `"8x6cm"`."""
        from colloc_tui.render.figure import make_figure
        from colloc_tui.render.look import Look

        look = Look.of(size, title)
        return make_figure(*self._shown(view, options), look)

    def caption(self, view: str = "curves", size: "Size" = None, **options: Any) -> str:
        """The caption of that figure, or of the table if the view has no chart."""
        from colloc_tui.render.captions import figure_caption, table_caption
        from colloc_tui.render.look import Look

        look = Look.of(size, options.pop("title", True))
        content, selection = self._shown(view, options)
        if content.chart:
            return figure_caption(content, selection, look)
        return table_caption(content, selection)

    def export(
        self,
        path: File,
        view: str | None = None,
        force: bool = False,
        *,
        size: "Size" = None,
        title: bool = True,
        show: "Chosen" = None,
        **options: Any,
    ) -> None:
        """Writes a view's table or chart to `path`, in the format that its extension names.

        Without a `view`, that is a row for each setting, or in .html a page on the whole study.
        A file that colloc-tui did not write is replaced only with `force`.
        """
        from colloc_tui.render import export
        from colloc_tui.render.columns import with_columns
        from colloc_tui.render.encoders import FOR_PROGRAMS
        from colloc_tui.render.look import Look
        from colloc_tui.render.replacing import Destination

        destination = Destination.of(Path(path), force, self.inputs, self.opened)
        destination.check()
        format = export.format_of(Path(path), export.TABLE_EXTENSIONS | export.FIGURE_EXTENSIONS)
        export.refuse_useless(format, size, title, show)
        look = Look.of(size, title)
        if format == "html" and not view:
            export.refuse_for_study(title, show)
            page = export.encode_study(*self._selected("verdict", options))
            with destination.open() as file:
                file.write(page)
            return
        content, selection = self._shown(view or "settings", options, format)
        content = with_columns(content, show, format in FOR_PROGRAMS)
        export.save(content, destination, format, selection, look)


def open_results(
    path: File,
    judgements: File | Sequence[File] | None = None,
    concordance: File | None = None,
    encoding: str | None = None,
) -> Results:
    """Opens the results folder `path`, which `build` has made.

    Args:
        path: The folder.
        judgements: Judgement files or filled-in sheets, each as one more gold standard.
        concordance: The corpus or study file, for lines and words, if the results were built
            elsewhere.
        encoding: That of sheets which are not saved as UTF-8.
    """
    files = [judgements] if isinstance(judgements, str | PathLike) else judgements or ()
    return Results(opened_folder(Path(path), list(map(Path, files)), concordance, encoding))


def opened_folder(
    folder: Path, judgements: Sequence[Path], text: File | None, encoding: str | None
) -> OpenResults:
    store, texts = Store.open(folder), {}
    if text is not None:
        from colloc_tui.api.words import corpora_for

        texts = corpora_for(store.manifest, Path(text))
    return OpenResults(store, judgements, texts=texts, encoding=encoding)
