"""The pairs that a gold standard lists: in two columns, as phrases, or as a list for each node."""

from dataclasses import replace

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import PAIR
from colloc_tui.formats.tables import names
from colloc_tui.formats.tables.grid import Grid, first, show
from colloc_tui.formats.tables.numbers import holds_numbers
from colloc_tui.formats.tables.roles import word_columns
from colloc_tui.formats.tables.splitting import COLON, SPACE, TAB

# Marks between the items of a list, but not the one in `1,000`, nor a mark that is a word itself.
_BETWEEN_ITEMS = r"(\S)\s*[,;|]\s+|(\p{L})[,;|]\b"


def read_pairs(grid: Grid, label: str | None) -> tuple[pl.DataFrame, list[str]]:
    """`node`, `collocate` and the `row` of the grid that gives them, and notes on the reading."""
    grid = _with_gaps_closed(grid) if label is None else grid
    headers = [header for header in grid.columns if header != label]
    sides = _sides(grid, headers)
    rest = headers[headers.index(sides[-1]) + 1 :]
    notes = []
    if len(sides) == 1:
        grid.refuse_long_rows()
        pairs = _phrases(grid, grid.text(sides[0]))
    else:
        node, collocate = (grid.text(header) for header in sides)
        pairs = pl.DataFrame({"node": node, "collocate": collocate}).with_row_index("row")
        if grid.widths is not None and len(grid.columns) == len(PAIR):
            pairs = _with_typed_spaces(pairs, grid.widths)
        further = _further_collocates(grid, sides, rest, label)
        sides += further
        pairs = _lists(grid, pairs, sides[1], further) if label is None else pairs
        if len(pairs) > len(grid):
            notes.append(f"Read {len(grid):,} rows as lists, of {len(pairs):,} collocates in all.")
    # A header ends up among the rows when they are sorted, or files are joined.
    folded = (pairs[side].str.to_lowercase() == side for side in PAIR)
    pairs = pairs.filter(~pl.all_horizontal(folded))
    for side in PAIR:
        _refuse_broken(grid, pairs, side)

    if grid.headed and len(names.word_headers(sides)) < len(PAIR):
        notes.append(f"Read the pairs from the columns {', '.join(map(show, sides[:2]))}.")
    unused = [h for h in headers if h not in sides and not names.is_numbering(h)]
    if unused and label is None:
        notes.append(f"Every listed pair counts as true, whatever is in {show(', '.join(unused))}.")
    if not grid.headed and _stands_out(pairs):
        notes.append(
            f"Read {grid.place(0)} as a pair. If it is a header, write it as `node` and "
            "`collocate`."
        )
    return pairs, notes


def _with_gaps_closed(grid: Grid) -> Grid:
    """People type several tabs to line up the second of two columns."""
    headers = list(grid.columns)
    if grid.separator != TAB or len(headers) < 3 or not grid.unnamed.issuperset(headers[2:]):
        return grid
    cells = pl.DataFrame([grid.text(header).replace("", None) for header in headers[1:]])
    if cells.select((pl.sum_horizontal(pl.all().is_not_null()) > 1).any()).item():
        return grid
    closed = cells.select(pl.coalesce(pl.all())).to_series()
    return replace(grid, columns={headers[0]: grid.columns[headers[0]], headers[1]: closed})


def _sides(grid: Grid, headers: list[str]) -> list[str]:
    """The columns of the node and the collocate, or the one column of phrases."""
    named = names.word_headers(headers)
    if named.keys() == {"node"} and (lists := names.find(headers, *names.LIST_HEADERS)):
        named["collocate"] = lists
    others = [header for header in headers if header not in named.values()]
    text = [header for header in others if not holds_numbers(grid.columns[header])]
    if not grid.headed and len(headers) == 2 and not grid.text(headers[0]).str.contains(" ").any():
        text = headers
    if grid.headed and not named and text and _holds_phrases(grid, text[0]):
        return text[:1]
    found = iter(word_columns(grid, text, named, len(PAIR)))
    sides = [header for side in PAIR if (header := named.get(side) or next(found, None))]
    if not sides:
        raise grid.fault(
            None, f"no words are among the columns {grid.listing()}. Call them `node` `collocate`."
        )
    return sides


def _holds_phrases(grid: Grid, header: str) -> bool:
    return names.heads_phrases(header) and grid.text(header).str.contains(r"\s").all()


def _phrases(grid: Grid, phrases: pl.Series) -> pl.DataFrame:
    words = phrases.str.extract_all(r"\S+")
    if (row := first(words.list.len() != len(PAIR))) is not None:
        raise _not_a_pair(grid, row, phrases[row])
    pairs = pl.DataFrame({"node": words.list.first(), "collocate": words.list.last()})
    return pairs.with_row_index("row")


def _not_a_pair(grid: Grid, row: int, text: str) -> InputError:
    return grid.fault(
        row,
        f"{show(text)} is not two words. Write each pair as its node, a tab and its collocate, "
        "and start a title or a remark with `# `.",
    )


def _with_typed_spaces(pairs: pl.DataFrame, widths: pl.Series) -> pl.DataFrame:
    """In a typed list, some lines have a space where the others have a separator."""
    words = pl.col("node").str.extract_all(r"\S+").list
    is_phrase = (words.len() == len(PAIR)) & (widths == 1)
    return pairs.with_columns(
        node=pl.when(is_phrase).then(words.first()).otherwise("node"),
        collocate=pl.when(is_phrase).then(words.last()).otherwise("collocate"),
    )


def _further_collocates(
    grid: Grid, sides: list[str], rest: list[str], label: str | None
) -> list[str]:
    """The columns that go on with the list of a row's collocates."""
    if grid.headed:
        stem = names.key(sides[1]).removesuffix("1")
        if label is None and stem in names.LIST_HEADERS:
            return [header for header in rest if header in grid.unnamed]
        grid.refuse_long_rows()
        if label is None and stem == "collocate":
            return [header for header in rest if names.key(header).rstrip("0123456789") == stem]
        return []
    text = [header for header in rest if not holds_numbers(grid.columns[header])]
    if not text or (label and list(grid.columns).index(label) < list(grid.columns).index(text[0])):
        return []
    row = first(grid.text(text[0]) != "") or 0
    cells = (grid.text(header)[row] for header in (*sides, *text))
    if grid.separator == SPACE:
        raise _not_a_pair(grid, row, " ".join(cells).strip())
    # Lists differ in length and name each node once, which a column of tags or remarks does not.
    is_ragged = (grid.text(text[-1]) == "").any()
    is_common = 2 * (grid.text(text[0]) != "").sum() >= len(grid)
    if label or not (is_ragged and is_common and grid.text(sides[0]).is_unique().all()):
        raise grid.fault(
            row,
            f"{show(grid.text(text[0])[row])} may be a further collocate, or something else. Add "
            "a header: `node` and `collocates` for lists, or else a name for every column.",
        )
    return text


def _lists(grid: Grid, pairs: pl.DataFrame, header: str, further: list[str]) -> pl.DataFrame:
    """A row for each collocate, where a cell or a row has several."""
    cells = pairs["collocate"]
    is_declared = names.key(header) in names.LIST_HEADERS or grid.separator == COLON
    items = cells.str.replace_all(_BETWEEN_ITEMS, "${1}${2}\0")
    if items.equals(cells) and not further:
        spaced = cells.str.contains(" ", literal=True)
        if is_declared:
            items = cells.str.replace_all(r"\s+", "\0")
        elif not grid.headed and 2 * spaced.sum() > len(cells) and pairs["node"].is_unique().all():
            row = first(spaced) or 0
            raise grid.fault(
                row,
                f"{show(cells[row])} may be one collocate or several. Add a header: `node` and "
                "`collocate` for one, or `node` and `collocates` for lists.",
            )
    if is_declared:
        items = items.str.replace_all(r"\s*\n\s*", "\0")
    if not items.equals(cells):
        items = items.str.replace(r"(\p{L})[,;]$", "${1}")
    lists = pairs.with_columns(collocate=items.str.split("\0")).explode("collocate")
    more = (pairs.with_columns(collocate=grid.text(name)) for name in further)
    everything = pl.concat([lists, *more]).with_columns(pl.col("collocate").str.strip_chars())
    # A row without any collocate stays, to be refused.
    is_filled = pl.col("collocate") != ""
    return everything.filter(is_filled | ~is_filled.any().over("row")).sort(
        "row", maintain_order=True
    )


def _refuse_broken(grid: Grid, pairs: pl.DataFrame, side: str) -> None:
    lines = pairs["row"] + 1 if grid.lines is None else grid.lines.gather(pairs["row"])
    Grid(grid.source, {}, lines, grid.unit).refuse_broken_words(side, pairs[side])


def _stands_out(pairs: pl.DataFrame) -> bool:
    """Whether only the first row is capitalised, as a header that we do not know would be."""
    capital = pairs["node"].str.contains(r"^\p{Lu}")
    return len(pairs) > 2 and capital[0] and not capital[1:].any()
