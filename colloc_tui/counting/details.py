"""How each pair of a table is used: its commonest tags, relation and wording, and its documents."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from colloc_tui.counting.blocks import Block
from colloc_tui.counting.contexts import Context
from colloc_tui.counting.job import Job
from colloc_tui.counting.joining import joined
from colloc_tui.counting.occurrences import Links, Occurrences
from colloc_tui.counting.pairs import in_order, is_first
from colloc_tui.formats.corpora.coding import Coded, Indices, Mask
from colloc_tui.work import parallel_map

SCHEMA = pl.Schema(
    dict.fromkeys(("pos1", "pos2", "relation", "phrase"), pl.String) | {"docs": pl.Int64}
)
# A wording has up to two words between the pair's: `make a quick decision`. More are a gap.
_GAP = "…"
_BATCH = 1 << 17  # co-occurrences


class Details:
    """Holds the sentences that have a node. `vocabulary` has the corpus's words, sorted."""

    def __init__(self, blocks: Sequence[Block], job: Job, vocabulary: pl.Series) -> None:
        self._annotation = job.annotation
        self._tokens = tokens = joined([block.tokens for block in blocks])
        words = job.words_of(tokens)
        codes = vocabulary.search_sorted(words.words).to_numpy().astype(np.intp)
        self._words = replace(words, words=vocabulary, codes=codes.take(words.codes))
        self._classes = words.classes and words.classes.respelled(words.classes.words)
        forms = tokens.forms or tokens.units
        self._forms = forms.respelled(forms.words)
        self._links = tokens.arcs and Links.of(tokens.arcs, len(words.codes))
        documents = np.concatenate([block.documents for block in blocks])
        self._documents = np.repeat(documents.astype(np.int32), np.diff(tokens.bounds))

    def of(self, context: Context, nodes: Indices, collocates: Indices, f: Indices) -> pl.DataFrame:
        """A row for each of these pairs, which are sorted."""
        is_node, is_collocate = np.zeros((2, len(self._words.words)), bool)
        is_node[nodes] = is_collocate[collocates] = True
        occurrences = Occurrences(self._tokens, self._words, context, self._annotation, is_node)
        # A batch has whole nodes, as the spans of a node depend on each other.
        firsts = np.flatnonzero(is_first(nodes))
        starts = firsts[is_first((np.cumsum(f) - f).take(firsts) // _BATCH)].tolist()
        batches = map(slice, starts, [*starts[1:], len(nodes)])
        describe = partial(self._describe, occurrences, is_collocate)
        parts = parallel_map(lambda some: describe(nodes[some], collocates[some]), batches)
        return pl.concat([pl.DataFrame(schema=SCHEMA), *parts], rechunk=True)

    def _describe(
        self, occurrences: Occurrences, is_collocate: Mask, nodes: Indices, collocates: Indices
    ) -> pl.DataFrame:
        first, second = occurrences.of(range(nodes[0], nodes[-1] + 1), is_collocate)
        # By pair, and then in the order of the corpus.
        wanted = nodes << 32 | collocates
        keys = occurrences.nodes.take(first) << 32 | occurrences.collocates.take(second)
        keys, first, second = in_order(keys, first, second)
        rows = np.searchsorted(wanted, keys).clip(max=len(wanted) - 1)
        listed = np.flatnonzero(wanted.take(rows) == keys)
        rows, first, second = (each.take(listed) for each in (rows, first, second))

        columns = {
            name: pl.repeat(None, len(nodes), dtype=pl.String, eager=True) for name in SCHEMA
        }
        if classes := self._classes:
            tags = [classes.codes.take(side) for side in (first, second)]
            usual = _commonest(rows, [tags[0] << 32 | tags[1]])
            for name, codes in zip(("pos1", "pos2"), tags, strict=True):
                columns[name] = classes.words.gather(codes.take(usual)).replace("", None)
        if links := self._links:
            relations = links.between(first, second)
            linked = np.flatnonzero(relations >= 0)
            usual = linked.take(_commonest(rows.take(linked), [relations.take(linked)]))
            columns["relation"].scatter(rows.take(usual), links.names.gather(relations.take(usual)))
        columns["phrase"] = usual_phrases(
            self._forms, rows, np.minimum(first, second), np.maximum(first, second)
        )
        is_new = is_first(rows) | is_first(self._documents.take(first))
        columns["docs"] = pl.Series(np.bincount(rows[is_new], minlength=len(nodes)))
        return pl.DataFrame(columns)


def usual_phrases(forms: Coded, rows: Indices, starts: Indices, ends: Indices) -> pl.Series:
    """The commonest wording of each row, from the positions of its earlier and later word."""
    between, gap, nothing = ends - starts - 1, len(forms.words), len(forms.words) + 1
    first, second, third, last = (
        forms.codes.take(places, mode="clip").astype(np.intp, copy=False)
        for places in (starts, starts + 1, starts + 2, ends)
    )
    second = np.select([between < 1, between > 2], [nothing, gap], second)
    third = np.where(between == 2, third, nothing)
    usual = _commonest(rows, [first << 32 | last, second << 32 | third])
    spellings = forms.words.extend_constant(_GAP, 1).extend_constant(None, 1)
    words = (pl.lit(spellings.gather(slot.take(usual))) for slot in (first, second, third, last))
    return pl.select(pl.concat_str(words, separator=" ", ignore_nulls=True)).to_series()


def _commonest(rows: Indices, values: Sequence[Indices]) -> Indices:
    """For each run of `rows`: where its commonest values first stand. The first wins ties."""
    is_start = is_first(rows)
    starts, runs = np.flatnonzero(is_start), np.cumsum(is_start) - 1
    # A pair that occurs once or twice needs no counting: its first occurrence wins. Most do.
    some = np.flatnonzero(np.diff(starts, append=len(rows)).take(runs) > 2)
    columns = {str(number): each.take(some) for number, each in enumerate((runs, *values))}
    groups = pl.DataFrame({**columns, "at": some}).group_by(list(columns))
    tally = groups.agg(pl.len().cast(pl.Int64), pl.col("at").min())
    merit = np.zeros(len(starts), np.int64)
    np.maximum.at(merit, tally["0"].to_numpy(), (tally["len"] * 2**32 - tally["at"]).to_numpy())
    return np.where(merit > 0, -merit % 2**32, starts)
