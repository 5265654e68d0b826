"""A corpus that does not fit in memory gives the results of one that does."""

import random
import shutil
import tracemalloc
from collections import namedtuple

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import colloc_tui
from colloc_tui import InputError
from colloc_tui.cache import cache_root
from colloc_tui.counting import forecast, range_counter
from colloc_tui.formats.corpora.opening import open_corpus
from colloc_tui.study import counted, table_task
from colloc_tui.views.catalog import VIEWS
from tests import made_up
from tests.corpora.helpers import conllu, counts_of

GOLD = made_up.gold(made_up.table(0, made_up.NODES[:8]))
CONTEXTS = "L1/R1,L3/R3,sentence"


@pytest.fixture
def text(tmp_path):
    (tmp_path / "text.txt").write_text(made_up.text(sentences=200))
    return tmp_path / "text.txt"


@pytest.fixture
def parsed(tmp_path):
    """Some words are nouns in one sentence and verbs in another."""
    rng, sentences = random.Random(0), []
    for line in made_up.text(sentences=120).splitlines():
        tags = ["DET", "ADJ", *rng.choices(["NOUN", "NOUN", "VERB"], k=3), "PUNCT"]
        words = enumerate(zip(line.split(), tags, strict=True), 1)
        sentences.append([(w, w, tag, 3 * (n != 3), "dep") for n, (w, tag) in words])
    (tmp_path / "text.conllu").write_text(conllu(*sentences))
    return tmp_path / "text.conllu"


def every_view(results, **options):
    views = {}
    for view in VIEWS:
        try:
            views[view] = results.report(view, **options).rows()
        except InputError as error:
            views[view] = str(error)
    views["top"] = results.nbest(5, threshold=2, measure="LRC", **options).rows()
    views["all"] = results.nbest("all", threshold=2, measure="LRC", **options).rows()
    return views, results.report(n=[5, 30]).rows(), results.notes


def sample_of(text, path):
    rows = colloc_tui.count(text, "L3/R3").sample(60, seed=1).select("node", "collocate").rows()
    lines = (f"{a}\t{b}\t{'true' if a < b else 'false'}\tsample\n" for a, b in rows)
    path.write_text("node\tcollocate\ttp\tqueue\n" + "".join(lines))
    return path


STUDIES = {
    "no gold": {"context": "L3/R3,syntactic"},
    "two golds": {
        "context": "L3/R3,syntactic",
        "gold": {"a": GOLD, "b": GOLD.head(40)},
        "gold_undirected": False,
    },
    "undirected": {"gold": GOLD, "gold_undirected": True},
    "whole table": {"gold": GOLD, "gold_scope": "table", "gold_undirected": False},
    "classes": {"gold": GOLD, "gold_undirected": True, "unit": "lemma+pos"},
    "details": {"details": True, "sizes": [0.5, 1]},
    "function": {"formulas": {"mine": lambda cells: cells.O11 / cells.O11.sum()}},
    "judgements": {},
}


@pytest.mark.parametrize("study", STUDIES)
def test_every_view_is_the_same_in_little_memory(
    tmp_path, parsed, monkeypatch, little_memory, study
):
    monkeypatch.setattr(table_task, "LEAST_ROWS_FOR_HEAD", 0)
    monkeypatch.setattr(table_task, "HEAD_SIZE", 6)
    options = {"context": "L3/R3", "threshold": [1, 2], "measure": "G2,MI,LRC"}
    options |= STUDIES[study]
    if study == "judgements":
        options["gold"] = sample_of(parsed, tmp_path / "judged.tsv")
    usual = every_view(colloc_tui.build(parsed, tmp_path / "usual", **options), context="L3/R3")
    for first_pass in (False, True) if study == "two golds" else (True,):
        little_memory(200 if study == "two golds" else 600, first_pass)
        in_parts = colloc_tui.build(parsed, tmp_path / f"{first_pass}", fresh=True, **options)
        assert len(in_parts.opened.store.manifest.entries[0].table.parts) > 2
        assert every_view(in_parts, context="L3/R3") == usual


def test_count_gives_the_same_rows_in_little_memory(parsed, little_memory):
    options = {"context": "syntactic,L1/R1,L2/R2", "details": True, "unit": "lemma+pos"}
    usual = colloc_tui.count(parsed, **options)
    little_memory()
    assert_frame_equal(colloc_tui.count(parsed, **options), usual)


def write_zipfian(path, tokens, words=3000):
    weights = 1 / np.arange(1, words + 1)
    ranks = np.random.default_rng(0).choice(words, (tokens // 20, 20), p=weights / weights.sum())
    path.write_text("".join(" ".join(f"w{rank}" for rank in line) + "\n" for line in ranks))
    return path


def test_memory_does_not_grow_with_the_pairs(tmp_path, monkeypatch, little_memory):
    monkeypatch.setattr("colloc_tui.counting.reading.even_shard_bytes", lambda *_: 25_000)
    monkeypatch.setattr(table_task, "LEAST_ROWS_FOR_HEAD", 0)
    little_memory(50_000)

    def measured(tokens):
        text = write_zipfian(tmp_path / f"{tokens}.txt", tokens, 2100)
        tracemalloc.start()
        results = colloc_tui.build(text, context="L10/R10", measure="G2")
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return results.report()["candidates"].max(), peak

    measured(5_000)  # for the imports
    (few, small_peak), (many, peak) = measured(20_000), measured(120_000)
    assert many > 3.5 * few
    assert peak < 1.6 * small_peak


@pytest.fixture
def large(text, monkeypatch):
    monkeypatch.setattr(counted, "MOST_TOKENS_WITH_RARE_PAIRS", 1000)
    return text


@pytest.mark.parametrize("in_parts", [False, True])
def test_rare_pairs_of_a_large_corpus_are_left_out_and_no_score_changes(
    large, little_memory, in_parts
):
    if in_parts:
        little_memory(1000)
    options = {"context": "L3/R3", "measure": "G2,LRC"}
    usual = colloc_tui.build(large, **options)
    whole = colloc_tui.build(large, threshold=[1, 5, 9], **options)
    assert (usual.values("threshold"), whole.values("threshold")) == ([5, 50, 1000], [1, 5, 9])
    assert "--threshold 1" in usual.notes[0] and not whole.notes
    stored = usual.opened.store.manifest.entries[0].table
    assert stored.rows == usual.report()["candidates"].max() < whole.report()["candidates"].max()
    higher = colloc_tui.build(large, threshold=9, **options)
    for results, measure, least in ((usual, "G2", 5), (usual, "LRC", 5), (higher, "LRC", 9)):
        setting = {"measure": measure, "threshold": least}
        assert_frame_equal(results.nbest("all", **setting), whole.nbest("all", **setting))
    assert colloc_tui.build(large, threshold=3, **options).nbest("all")["f"].min() == 3


def test_nodes_or_a_gold_standard_keep_the_rare_pairs(large):
    for options in ({"nodes": ["tea"]}, {"gold": GOLD}):
        results = colloc_tui.build(large, context="L1/R1", **options)
        assert results.nbest("all")["f"].min() == 1


def test_a_threshold_in_a_flag_or_a_study_file_brings_the_rare_pairs(large, tmp_path):
    from colloc_tui.cli.exploring import make_explorer
    from colloc_tui.cli.main import explore

    def thresholds(*arguments):
        options = explore.make_context("explore", list(map(str, arguments))).params
        del options["mouse"]
        return make_explorer(**options).state.results.thresholds

    study = tmp_path / "study.toml"
    study.write_text('contexts = ["L1/R1"]\n[corpus.c]\nfiles = "text.txt"\n')
    assert thresholds(study) == [5, 50, 1000]
    assert thresholds(study, "--threshold", 1) == [1, 5, 50, 1000]
    study.write_text("thresholds = [1, 5, 50, 1000]\n" + study.read_text())
    assert thresholds(study) == [1, 5, 50, 1000]


def test_a_count_that_is_cut_off_resumes(tmp_path, text, monkeypatch, little_memory):
    little_memory(700)
    ranges, real = [], range_counter.RangeCounter.count

    def count(self, total, nodes):
        if len(ranges) == stop:
            raise KeyboardInterrupt
        ranges.append((self.group, nodes))
        return real(self, total, nodes)

    monkeypatch.setattr(range_counter.RangeCounter, "count", count)
    stop = None
    expected = colloc_tui.build(text, tmp_path / "whole", context=CONTEXTS).nbest("all")
    every = len(ranges)
    shutil.rmtree(tmp_path / "whole")
    ranges.clear()
    stop = every // 2
    with pytest.raises(KeyboardInterrupt):
        colloc_tui.build(text, tmp_path / "results", context=CONTEXTS)
    stop = None
    resumed = colloc_tui.build(text, tmp_path / "results", context=CONTEXTS)
    assert len(ranges) == len(set(ranges)) == every > 10
    assert_frame_equal(resumed.nbest("all"), expected)


def test_a_job_that_will_not_fit_the_disk_says_so_before_it_counts(
    tmp_path, text, monkeypatch, little_memory
):
    little_memory()
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(3000))
    monkeypatch.setattr(range_counter.RangeCounter, "count", None)
    with pytest.raises(InputError, match=r"needs about [\d.]+ kB .* has 3.0 kB free"):
        colloc_tui.build(text, tmp_path / "results")
    table = made_up.write_tsv(made_up.table(nodes=[f"n{n}" for n in range(99)]), tmp_path / "t.tsv")
    with pytest.raises(InputError, match="needs about"):
        colloc_tui.build(table, tmp_path / "results")
    assert not list(tmp_path.rglob("*.parquet"))
    assert not list(cache_root().rglob("*.tokens"))


@pytest.mark.parametrize("least_f", [1, 5])
def test_the_forecast_of_rows_is_close(tmp_path, least_f):
    corpus = open_corpus([write_zipfian(tmp_path / "a.txt", 60_000).name], tmp_path)
    counts = counts_of(corpus, ["L2/R2", "L5/R5", "sentence"], least_f=lambda _: least_f)
    for context in counts.contexts:
        rows = len(counts.table(context))
        assert forecast.likely_rows(counts, context) == pytest.approx(rows, rel=0.35)


def test_a_view_that_would_not_fit_in_memory_says_so_and_the_top_of_a_list_shows(
    text, monkeypatch, little_memory
):
    little_memory(1000)
    monkeypatch.setattr(table_task, "LEAST_ROWS_FOR_HEAD", 0)
    results = colloc_tui.build(text, context="L3/R3", threshold=[1, 20])
    monkeypatch.setattr("colloc_tui.views.tables.memory", lambda: 20_000)
    assert results.nbest(50).height == 50
    assert results.nbest("all", threshold=20)["f"].min() >= 20
    with pytest.raises(InputError, match="higher threshold"):
        results.nbest("all")


def test_progress_rises_to_the_end_of_every_step(text, little_memory):
    little_memory(1000)
    steps = []
    colloc_tui.build(text, context=CONTEXTS, progress=steps.append)
    frame = pl.DataFrame(
        [(s.label, float(s.fraction)) for s in steps], ["label", "at"], orient="row"
    )
    by_step = dict(frame.group_by("label").agg("at").rows())
    assert {"Counting text", "Counting the pairs of text", "Evaluating 3 tables"} <= set(by_step)
    assert len(by_step["Evaluating 3 tables"]) > 6
    for fractions in by_step.values():
        assert fractions == sorted(fractions) and fractions[-1] == pytest.approx(1)
