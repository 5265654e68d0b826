"""The corpus lines of a pair, as a table."""

from dataclasses import replace

import polars as pl

from colloc_tui.counting.concordance import Line, Lines, find_lines
from colloc_tui.counting.contexts import context_of
from colloc_tui.counting.index import CorpusIndex
from colloc_tui.counting.words import without_class
from colloc_tui.formats.facts import counted
from colloc_tui.study.at_hand import CorpusAtHand
from colloc_tui.views.content import Absent, Column, Table, ViewContent
from colloc_tui.views.filters import filter_frame
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection

_COLUMNS = (
    Column("source", "Source"),
    Column("left", "Left", "before"),
    Column("node", "Node"),
    Column("right", "Right"),
)
_SIMILAR = 5


def codes_of(index: CorpusIndex, typed: str) -> range:
    """Refuses a word that the corpus lacks, and names the ones that the user may mean."""
    if codes := index.find(typed):
        return codes
    if lemma := counted_as(index, typed):
        raise Absent(f"'{typed}' is counted as '{lemma}'. Look that up.")
    words = without_class(index.words)
    like = words.str.starts_with(index.folded(typed)[:4]).arg_true().to_numpy()
    commonest = words.gather(like[(-index.frequencies.take(like)).argsort()])
    hint = ", ".join(commonest.unique(maintain_order=True).head(_SIMILAR)) if typed else ""
    raise Absent(f"The corpus has no word '{typed}'." + (f" It has: {hint}." if hint else ""))


def counted_as(index: CorpusIndex, typed: str) -> str:
    """The lemma of a word form, or nothing."""
    code = index.word_of_form(typed)
    return without_class(index.words[code : code + 1])[0] if code else ""


def lines_of(corpus: CorpusAtHand, selection: Selection, enough: int | None = None) -> Lines:
    """Of the selection's `word` and `collocate`. Sorting needs them all, `enough` or not."""
    if not (selection["word"] and selection["collocate"]):
        raise Absent("Name a pair, with --word and --collocate.")
    index, order = corpus.index(), selection["order"]
    node, collocate = (codes_of(index, selection[side]) for side in ("word", "collocate"))
    context, relation = context_of(selection.one("context")), selection["relation"].lower()
    is_sorted = order != "corpus"
    lines = find_lines(index, node, collocate, context, relation, None if is_sorted else enough)
    return lines.sorted_by(order) if is_sorted else lines


def concordance(results: OpenResults, selection: Selection) -> ViewContent:
    return concordance_in(results.corpus_at_hand(selection), selection)


def concordance_in(corpus: CorpusAtHand, selection: Selection) -> ViewContent:
    lines, start, rows = lines_of(corpus, selection), selection["start"], selection["rows"]
    page = slice(start, None if rows is None else start + rows)
    if terms := selection["filter"].strip():
        frame = filter_frame(_frame(lines.read()), terms)
        table = Table(frame[page], _COLUMNS, start, frame.height)
    else:
        table = Table(_frame(lines[page].read()), _COLUMNS, start, len(lines))
    pair = " ".join(filter(None, (selection[n] for n in ("word", "collocate", "relation"))))
    status = f"{pair}: {table.frame.height:,} of {counted(len(lines), 'line')}"
    return ViewContent(table, status=status)


def _frame(lines: list[Line]) -> pl.DataFrame:
    rows = []
    for line in lines:
        left, right = line.tokens[: line.node], line.tokens[line.node + 1 :]
        rows.append((line.source, " ".join(left), line.tokens[line.node], " ".join(right)))
    return pl.DataFrame(rows, {column.name: pl.String for column in _COLUMNS}, orient="row")


def cropped(content: ViewContent, width: int) -> ViewContent:
    """With as much of each sentence as a terminal of this width has room for."""
    frame = content.table.frame
    longest = (frame[n].str.len_chars().to_numpy().max(initial=6) for n in ("source", "node"))
    room = max((width - int(sum(longest)) - 2 * len(_COLUMNS)) // 2, 20)
    frame = frame.with_columns(pl.col("left").str.tail(room), pl.col("right").str.head(room))
    return replace(content, table=replace(content.table, frame=frame))
