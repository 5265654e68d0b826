"""Describing a finished build: its summary, its gold standards and its manifest."""

from datetime import UTC, datetime

import msgspec
import polars as pl

from colloc_tui.formats.facts import Fact
from colloc_tui.formats.gold import Gold
from colloc_tui.keys import fingerprint, key_of
from colloc_tui.store.manifest import FORMAT, Entry, Learning, Manifest, StoredGold, storable
from colloc_tui.store.writer import Writer
from colloc_tui.study.inputs import unlisted_words
from colloc_tui.study.study import Study, describe
from colloc_tui.study.subcorpora import Subcorpora
from colloc_tui.version import VERSION


def write_description(
    writer: Writer,
    study: Study,
    parts: Subcorpora,
    golds: dict[str, Gold],
    owners: dict[str, str],
    entries: list[Entry],
    summary: pl.DataFrame,
    thresholds: list[int],
    inputs: dict[str, list[Fact]],
    learning: dict[str, Learning],
) -> Manifest:
    """Writes the summary and the gold standards, and returns the manifest to commit."""
    # By its content: a fresh build may get other scores from the same inputs, as from a model.
    key = key_of(fingerprint(summary))
    files = writer.write_once(key, "summary", summary)
    stored_golds = {}
    for name, gold in golds.items():
        owner = study.golds.get(owners.get(name, ""))
        stored = stored_golds[name] = StoredGold(
            key_of(*(fingerprint(each) for each in (gold.pairs, gold.weights) if each is not None)),
            describe(owner.source) if owner else "",
            gold.design,
            list(gold.notes),
            storable(gold.facts),
            gold.logged,
            unlisted_words(study, gold),
            None if gold.weights is None else gold.draw,
        )
        files |= writer.write_once(stored.key, "pairs", gold.pairs)
        if gold.weights is not None:
            files |= writer.write_once(stored.key, "weights", gold.weights)
    tokens = {name: corpus.tokens for name, corpus in parts.corpora.items()}
    for entry in entries:
        files |= entry.table.files | (entry.evaluation.files if entry.evaluation else {})
        tokens[entry.corpus] = tokens[entry.corpus] or entry.table.tokens
    for each in learning.values():
        files |= each.files
    options = {
        "measures": study.measures,
        "formulas": study.formulas,
        "nodes": study.nodes and len(study.nodes),
        "collocates": study.collocates and len(study.collocates),
        "stop_words": study.stop_words and len(study.stop_words),
        "all_words": study.all_words,
        "corpora": {
            name: vars(text) | {"files": len(text.files)} | study.corpora[name].counting.given()
            for name, text in study.texts().items()
        },
    }
    return Manifest(
        format=FORMAT,
        made_by=f"colloc-tui {VERSION}",
        built=datetime.now(UTC).isoformat(timespec="seconds"),
        options=msgspec.json.decode(msgspec.json.encode(options, enc_hook=str)),
        keep_case=study.keep_case,
        thresholds=thresholds,
        golds=stored_golds,
        tokens=tokens,
        entries=entries,
        summary=key,
        files=files,
        inputs={name: storable(facts) for name, facts in inputs.items()},
        subcorpora=parts.made,
        language=study.language,
        learning=learning,
    )
