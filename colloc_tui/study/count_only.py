"""A study's candidates as rows, without evaluating or storing them."""

from collections import Counter
from collections.abc import Generator, Iterator
from pathlib import Path

import polars as pl

from colloc_tui.cache import Cache
from colloc_tui.counting.count import count_corpus
from colloc_tui.counting.counts import Counts, NodeRange
from colloc_tui.counting.first_pass import OnProgress
from colloc_tui.counting.forecast import require_room
from colloc_tui.counting.tables import Part
from colloc_tui.counting.words import without_class
from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import COUNTS, KEPT, PAIR, named
from colloc_tui.study.progress import Progress, reporter
from colloc_tui.study.study import Study
from colloc_tui.study.subcorpora import Readers, Subcorpora

_BYTES_A_ROW = {".parquet": 5}
_BYTES_A_LINE = 30
_ROWS_AT_A_TIME = 2**17  # so that their words stay in the processor's cache


def count_study(
    study: Study, progress: Progress, notes: list[str], output: Path | None = None
) -> Generator[pl.DataFrame, None, None]:
    """The rows for the file `output`, some at a time. `notes` grows as they come."""

    cache = Cache.if_usable()
    try:
        readers = Readers(cache)
        parts = Subcorpora(study, readers, None, progress)
        is_empty = True
        for name, source in parts.corpora.items():
            assert source.text
            counts = count_corpus(
                readers.of(name, source.text),
                study.contexts,
                options=source.counting,
                nodes=study.nodes,
                collocates=study.collocates,
                stop_words=study.stop_words,
                keep_case=study.keep_case,
                all_words=study.all_words,
                on_progress=reporter(progress, f"Counting {name}"),
            )
            for context, reason in counts.skipped.items():
                if len(parts.corpora) == 1 or counts.tokens:
                    raise InputError(f"The context {context} cannot be counted. {reason}")
                if (note := f"{name}: {reason}") not in notes:
                    notes.append(note)
            if output:
                size = _BYTES_A_ROW.get(output.suffix.lower(), _BYTES_A_LINE)
                require_room(counts, counts.contexts, output.absolute().parent, size)
            for context in counts.contexts:
                place = {"corpus": name} if parts.made else {}
                place |= {"context": context} if len(study.contexts) > 1 else {}
                first = [pl.lit(value).alias(axis) for axis, value in place.items()]
                on_progress = reporter(progress, f"Listing the pairs of {name}, {context}")
                for rows in _rows(counts, context, notes, on_progress):
                    is_empty = False
                    yield rows.select(*first, pl.all())
        if is_empty:
            raise InputError(" ".join(notes))
    finally:
        if cache:
            cache.trim()
            cache.close()


def _rows(
    counts: Counts, context: str, notes: list[str], report: OnProgress
) -> Iterator[pl.DataFrame]:
    maker, changes = counts.maker, Counter[str]()
    words = without_class(maker.words)
    for parts in counts.map(_parts_of, [context], report, returns_rows=True):
        for part in parts:
            changes += part.changes
            kept = {each: pl.col(KEPT + each) for each in named(part.rows.columns, KEPT)}
            for start in range(0, max(part.rows.height, 1), _ROWS_AT_A_TIME):
                rows = part.rows.slice(start, _ROWS_AT_A_TIME)
                pair = (words.gather(rows[side]).alias(side) for side in PAIR)
                yield rows.select(*pair, *COUNTS, **kept)
    notes.extend(note for note in maker.notes_on(context, changes) if note not in notes)


def _parts_of(some: NodeRange) -> list[Part]:
    return [part for _, part in some.parts()]
