"""The pairs that a gold standard lists: in two columns, as phrases, or as a list for each node."""

from dataclasses import replace

import polars as pl

from colloc_tui.formats.candidates import PAIR
from colloc_tui.formats.golds.columns import GoldColumns, words_in
from colloc_tui.formats.options import GoldOptions
from colloc_tui.formats.tables.grid import Grid, first, show
from colloc_tui.formats.tables.labels import holds_labels
from colloc_tui.formats.tables.parsing import COLON, TAB
from colloc_tui.formats.tables.phrases import split_phrases
from colloc_tui.questions import Choice

# Marks between the items of a list, but not the one in `1,000`, nor a mark that is a word itself.
_BETWEEN_ITEMS = r"(\S)\s*[,;|]\s+|(\p{L})[,;|]\b"
# The same without the bar, which also stands within lemmas such as `er|es|sie`.
_SURELY_BETWEEN_ITEMS = r"\S\s*[,;]\s+|\p{L}[,;]\b"


def with_gaps_closed(grid: Grid) -> Grid:
    """People type several tabs to line up the second of two columns."""
    if grid.separator != TAB or len(grid.columns) < 3 or set(grid.headers) & set(grid.columns[2:]):
        return grid
    node, collocate, *rest = grid.columns
    cells = pl.DataFrame([grid.text(name).replace("", None) for name in (collocate, *rest)])
    has_two = cells.select((pl.sum_horizontal(pl.all().is_not_null()) > 1).any()).item()
    if has_two or any(holds_labels(cells[name]) for name in rest):
        return grid
    closed = grid.cells.select(node, cells.select(pl.coalesce(pl.all())).to_series())
    return replace(grid, cells=closed, numbers={n: grid.numbers[n] for n in closed.columns})


def read_entries(grid: Grid, columns: GoldColumns, options: GoldOptions) -> pl.DataFrame:
    """`node`, `collocate` and the grid's `row` of each entry. What is no pair has null words."""
    node = columns.one("node")
    nodes = _nodes(grid, node, options) if node else None
    if phrase := columns.one("phrase"):
        entries = split_phrases(words_in(grid, phrase), nodes).with_row_index("row")
    else:
        collocate = columns.one("collocate")
        sources = columns.by_role.get("collocates") or columns.by_role["collocate"]
        cells = [words_in(grid, name) for name in sources]
        entries = pl.DataFrame({"node": nodes, "collocate": cells[0]}).with_row_index("row")
        if grid.widths is not None and len(grid.columns) == len(PAIR):
            entries = _with_typed_spaces(entries, grid.widths)
        if not collocate or (columns.is_by_position and _holds_lists(grid, columns)):
            by_spaces = not collocate or grid.separator == COLON
            entries = _listed(entries, cells[1:], by_spaces)
    if options.reversed:
        entries = entries.rename({"node": "collocate", "collocate": "node"})
    # A gold standard for a table of one node may leave every node empty.
    has_node = (pl.col("node") != "") | (pl.col("node") == "").all()
    is_broken = pl.any_horizontal(pl.col(PAIR).str.contains("[\t\r\n]"))
    # A header ends up among the rows when they are sorted.
    is_header = pl.all_horizontal(pl.col(side).str.to_lowercase() == side for side in PAIR)
    is_pair = has_node & (pl.col("collocate") != "") & ~is_broken & ~is_header
    return entries.select("row", *(pl.when(is_pair).then(side) for side in PAIR))


def _nodes(grid: Grid, column: str, options: GoldOptions) -> pl.Series:
    """Dictionaries often write a headword once, beside the first of its collocates."""
    nodes = words_in(grid, column)
    filled = nodes.replace("", None).forward_fill().fill_null("")
    row = first(filled != nodes)
    if row is not None and options.fill is None:
        raise grid.question(
            f"the node is empty in {grid.place(row)}.",
            [
                Choice("An empty node is that of the row above", {"fill": True}),
                Choice("Set such rows aside", {"fill": False}),
            ],
            [row - 1, row],
        )
    return filled if options.fill else nodes


def _with_typed_spaces(entries: pl.DataFrame, widths: pl.Series) -> pl.DataFrame:
    """In a typed list, some lines have a space where the others have a separator."""
    phrases = split_phrases(entries["node"], None)
    is_phrase = (widths == 1) & phrases["node"].is_not_null()
    return entries.with_columns(phrases[side].zip_with(is_phrase, entries[side]) for side in PAIR)


def _holds_lists(grid: Grid, columns: GoldColumns) -> bool:
    """With no header to say so: `tea: strong green`, or `tea` beside `strong, green`."""
    node, collocate = (columns.one(side) or "" for side in PAIR)
    cells = words_in(grid, collocate)
    if grid.separator == COLON or cells.str.contains(_SURELY_BETWEEN_ITEMS).any():
        return True
    doubtful = cells.str.contains(r"\w\s*\|\s*\w")
    is_spaced = cells.str.contains(" ", literal=True)
    if 2 * is_spaced.sum() > len(cells) and grid.text(node).is_unique().all():
        doubtful |= is_spaced
    if (row := first(doubtful)) is None:
        return False
    node_at, collocate_at = grid.reference(node), grid.reference(collocate)
    raise grid.question(
        f"{show(cells[row])} may be one collocate or several.",
        [
            Choice("One", {"columns": {"node": node_at, "collocate": collocate_at}}),
            Choice("Several", {"columns": {"node": node_at, "collocates": collocate_at}}),
        ],
        [row],
    )


def _listed(entries: pl.DataFrame, further: list[pl.Series], by_spaces: bool) -> pl.DataFrame:
    """An entry for each collocate. Spaces separate them only if the file has no other marks."""
    cells = pl.concat([entries["collocate"], *further])
    # Each kind of separator becomes a NUL, at which the cells are then split.
    items = cells.str.replace_all(_BETWEEN_ITEMS, "${1}${2}\0").str.replace_all(r"\s*\n\s*", "\0")
    if not items.equals(cells):
        items = items.str.replace(r"(\p{L})[,;]$", "${1}")
    elif by_spaces and not further:
        items = cells.str.replace_all(r"\s+", "\0")
    listed = pl.concat([entries] * (1 + len(further))).with_columns(collocate=items.str.split("\0"))
    listed = listed.explode("collocate").with_columns(pl.col("collocate").str.strip_chars())
    # A row without any collocate stays, to be counted as no pair.
    is_filled = pl.col("collocate") != ""
    is_only = ~is_filled.any().over("row") & pl.col("row").is_first_distinct()
    return listed.filter(is_filled | is_only).sort("row", maintain_order=True)
