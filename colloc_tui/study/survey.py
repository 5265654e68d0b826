"""What a table has of each gold standard. The rules need it of all before any is ranked."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import polars as pl
from msgspec import Struct, structs

from colloc_tui.evaluation.labels import Matcher, label_pairs
from colloc_tui.evaluation.ranking import Mask
from colloc_tui.evaluation.scope import own_rows
from colloc_tui.formats.candidates import PAIR, UNLISTED_COLLOCATE, UNLISTED_NODE, Candidates
from colloc_tui.formats.gold import Gold
from colloc_tui.formats.options import LabelColumns


class Matches(Struct, frozen=True):
    """Each field of bytes has a bit for each pair of the gold standard."""

    found: bytes
    listed: bytes  # found without `all_words`
    reversed: bytes  # found with its words the other way round
    words_known: bytes
    other_rows: int  # whose node is none of the gold standard's
    other_nodes: list[str]  # a few of those
    judges_own_rows: bool  # every row of its own nodes has a label


class Survey(Struct, frozen=True):
    rows: int
    is_ready_made: bool
    golds: dict[str, Matches]
    # The true pairs of each label column, where other tables may have the column too.
    labels: dict[str, list[tuple[str, str]]]


def union(packed: Iterable[bytes], size: int) -> Mask:
    """Which of the first `size` bits are set in any of these."""
    result = np.zeros(size, bool)
    for each in packed:
        result |= np.unpackbits(np.frombuffer(each, np.uint8), count=size).astype(bool)
    return result


def packed_union(packed: Iterable[bytes]) -> bytes:
    return bytes(np.bitwise_or.reduce([np.frombuffer(each, np.uint8) for each in packed]))


def survey_table(
    table: Candidates, golds: Mapping[str, Gold], keep_case: bool, labels: LabelColumns | None
) -> Survey:
    """With no `labels`, the label columns are not looked at."""
    matcher = Matcher(table, keep_case, is_folded=table.origin is None)
    true_pairs = {}
    for name, parent in table.origin.parents.items() if table.origin and labels else ():
        is_undirected = bool(labels and labels.options(parent).undirected)
        pairs = label_pairs(table, name, keep_case, is_undirected)
        true_pairs[name] = pairs.filter("tp").select(PAIR).rows()
    near = matcher.of_rows(table.take(matcher.rows_near(golds.values())))
    matches = {name: _matches(matcher, near, gold) for name, gold in golds.items()}
    return Survey(len(table), table.origin is not None, matches, true_pairs)


def combined(surveys: Sequence[Survey]) -> Survey:
    """A table's survey, from the surveys of its batches."""

    golds = {}
    for name in surveys[0].golds:
        parts = [survey.golds[name] for survey in surveys]
        golds[name] = Matches(
            packed_union(part.found for part in parts),
            packed_union(part.listed for part in parts),
            packed_union(part.reversed for part in parts),
            parts[0].words_known,
            sum(part.other_rows for part in parts),
            [node for part in parts for node in part.other_nodes][:5],
            all(part.judges_own_rows for part in parts),
        )
    return structs.replace(surveys[0], rows=sum(survey.rows for survey in surveys), golds=golds)


def _matches(whole: Matcher, matcher: Matcher, gold: Gold) -> Matches:
    """`matcher` has only those rows of the `whole` table that may match."""

    def packed(pairs: pl.Series) -> bytes:
        has = np.zeros(len(gold.pairs), bool)
        has[pairs.to_numpy()] = True
        return np.packbits(has).tobytes()

    table, is_undirected = matcher.table, bool(gold.options.undirected)
    found = matcher.find(gold.pairs, is_undirected, gold.classes)
    listed = found
    if UNLISTED_NODE in table.rows.columns:
        # In a row that is found the other way round, the collocate stands in the node's place.
        rows = table.rows[found["row"]]
        is_turned = matcher.forms_of("node")[found["row"]] != matcher.codes(
            gold.pairs["node"].gather(found["pair"])
        )
        listed = found.filter(
            ~rows[UNLISTED_NODE].zip_with(pl.Series(is_turned), rows[UNLISTED_COLLOCATE])
        )
    turned = matcher.find(gold.pairs.rename({"node": "collocate", "collocate": "node"}))
    known = np.logical_and(*(matcher.codes(gold.pairs[side]) >= 0 for side in PAIR))
    others = np.flatnonzero(~own_rows(whole, gold.nodes, is_undirected))
    examples = table.words.gather(
        whole.table.rows["node"].gather(others[:10_000]).unique(maintain_order=True)
    )
    return Matches(
        packed(found["pair"]),
        packed(listed["pair"]),
        packed(turned["pair"]),
        np.packbits(known).tobytes(),
        len(others),
        examples.head(5).to_list(),
        found.height >= len(whole.table) - len(others),
    )
