"""A study's candidates as one table, without evaluating or storing them."""

from functools import partial

import polars as pl

from colloc_tui.counting.count import count_corpus
from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import COUNTS, KEPT, PAIR, named
from colloc_tui.study.build import Progress, Step
from colloc_tui.study.study import Study
from colloc_tui.study.subcorpora import Subcorpora


def count_study(study: Study, progress: Progress) -> tuple[pl.DataFrame, list[str]]:
    """The rows, and notes."""

    def report(label: str, fraction: float, tokens: int = 0) -> None:
        progress(Step(label, fraction, tokens))

    parts = Subcorpora(study, None, report)
    frames, notes = [], []
    for name, source in parts.corpora.items():
        assert source.text
        counts = count_corpus(
            source.text,
            study.contexts,
            options=source.counting,
            nodes=study.nodes,
            collocates=study.collocates,
            stop_words=study.stop_words,
            keep_case=study.keep_case,
            all_words=study.all_words,
            on_progress=partial(report, "Counting"),
        )
        for context, reason in counts.skipped.items():
            if len(parts.corpora) == 1 or counts.tokens:
                raise InputError(f"The context {context} cannot be counted. {reason}")
            notes.append(f"{name}: {reason}")
        for context, table in counts.tables.items():
            place = {"corpus": name} if parts.made else {}
            place |= {"context": context} if len(study.contexts) > 1 else {}
            kept = {each: pl.col(KEPT + each) for each in named(table.rows.columns, KEPT)}
            first = (pl.lit(value).alias(axis) for axis, value in place.items())
            frames.append(table.with_words().select(*first, *PAIR, *COUNTS, **kept))
            notes += table.notes
    if not frames:
        raise InputError(" ".join(notes))
    return pl.concat(frames), list(dict.fromkeys(notes))
