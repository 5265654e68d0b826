"""Lines and entries come from an index of the corpus. They must agree with the counter."""

import gzip
import random
from dataclasses import replace

import polars as pl
import pytest

import colloc_tui
from colloc_tui import InputError
from colloc_tui.cache import cache_root
from colloc_tui.counting import index, indexing, one_word, reading
from colloc_tui.counting.concordance import REACH, find_lines
from colloc_tui.counting.contexts import context_of
from colloc_tui.counting.filters import Filters
from colloc_tui.counting.options import CountingOptions
from colloc_tui.counting.words import JOINT
from colloc_tui.study import at_hand
from colloc_tui.study.at_hand import CorpusAtHand
from tests.corpora.helpers import (
    STRONG_TEA,
    VERTICAL_COLUMNS,
    conllu,
    corpus_of,
    counts_of,
    tables_of,
)
from tests.corpora.test_grammar import CONTEXTS, random_tree, written

EVERY_WORD = Filters(None, None, None, True, None)


def indexed(corpus, options=None):
    return CorpusAtHand("a", corpus, options or CountingOptions(), False, EVERY_WORD).index()


def lines_in(corpus, node, collocate, context, **options):
    own = indexed(corpus)
    return find_lines(own, own.find(node), own.find(collocate), context_of(context), **options)


def rows_of(table):
    """With the words as the index is asked for them."""
    rows = table.with_words()
    if table.by_class:
        sides = ("node", "kept:pos1"), ("collocate", "kept:pos2")
        rows = rows.with_columns(pl.format("{}/{}", *side).alias(side[0]) for side in sides)
    return rows.filter(pl.col("node") != pl.col("collocate"))[
        "node", "collocate", "f", "f1", "f2", "N"
    ]


@pytest.fixture(params=range(6))
def random_corpus(request, tmp_path, monkeypatch):
    """With its options. Shards and batches are small, so that there are many."""
    rng = random.Random(seed := request.param)
    monkeypatch.setattr(index, "_FIRST_BATCH", rng.choice([40, 10**5]))
    monkeypatch.setattr(indexing, "_BATCH", rng.choice([50, 10**5]))
    monkeypatch.setattr(one_word, "_MOST_KEPT_WHOLE", rng.choice([2, 1000]))
    monkeypatch.setattr(reading, "even_shard_bytes", lambda *_: 900)
    genres, is_conllu = ["news", "web", "news", "web"], seed % 2
    documents = [(genre, [random_tree(rng) for _ in range(12)]) for genre in genres]
    suffix = ".conllu" if is_conllu else ".vrt"
    files = {
        f"1{suffix}": written(documents[:3], is_conllu),
        f"2{suffix}.gz": gzip.compress(written(documents[3:], is_conllu).encode()),
    }
    options = CountingOptions(
        unit=["lemma", "form", "lemma+pos"][seed % 3],
        where=rng.choice([{}, {"genre": ("web",)}]),
        sizes=(rng.choice([1, 0.7]),),
    )
    return corpus_of(tmp_path, files, columns=None if is_conllu else VERTICAL_COLUMNS), options


def test_the_number_of_lines_is_f_in_every_kind_of_context(random_corpus):
    corpus, options = random_corpus
    own, counts = (
        indexed(corpus, options),
        counts_of(corpus, CONTEXTS, options=options, all_words=True),
    )
    for context, table in tables_of(counts).items():
        rows = rows_of(table)
        for node, collocate, f, *_ in rows.sample(min(len(rows), 12), seed=0).rows():
            lines = find_lines(own, own.find(node), own.find(collocate), context_of(context))
            assert len(lines) == f, (context, node, collocate)
            for line in lines.read():
                assert line.tokens[line.node].lower().startswith(node.partition("/")[0])
                assert line.tokens[line.collocate].lower().startswith(collocate.partition("/")[0])


def test_each_relation_of_a_word_has_the_counts_of_its_own_context(random_corpus):
    corpus, options = random_corpus
    relations = [
        f"{name}{end}" for name in ("obj", "obl", "obl:arg", "nsubj:pass") for end in ("", "_of")
    ]
    parts = {
        "syntactic": {name: f"syntactic:{name}" for name in relations},
        "syntactic:obl*_of:NOUN+VERB": {
            n: f"syntactic:{n}:NOUN+VERB" for n in ("obl_of", "obl:arg_of")
        },
        "L3/R2": {"left": "L3/R0", "right": "L0/R2"},
        "L2/R4:NOUN|ADJ+NOUN": {"left": "L2/R0:NOUN|ADJ+NOUN", "right": "L0/R4:NOUN|ADJ+NOUN"},
        "sentence:NOUN+VERB": {"sentence": "sentence:NOUN+VERB"},
    }
    names = [name for each in parts.values() for name in each.values()]
    tables = tables_of(counts_of(corpus, names, options=options, all_words=True))
    own = indexed(corpus, options)
    words = own.words.str.replace(JOINT, "/")
    for context, of_relation in parts.items():
        rows = one_word.count_word(own, own.find("tea"), context_of(context)).rows
        rows = rows.with_columns(
            words.gather(rows[side]).alias(side) for side in ("node", "collocate")
        )
        rows = rows.filter(pl.col("collocate") != "", pl.col("collocate") != pl.col("node"))
        assert set(rows["relation"]) <= of_relation.keys()
        for relation, name in of_relation.items():
            expected = rows_of(tables[name]).filter(pl.col("node").str.contains("^tea(/|$)"))
            found = rows.filter(relation=relation)[expected.columns]
            assert sorted(found.rows()) == sorted(expected.rows()), name
            for node, collocate, f, *_ in found.head(2).rows():
                pair = own.find(node), own.find(collocate)
                assert len(find_lines(own, *pair, context_of(context), relation)) == f


@pytest.mark.parametrize("collocate", ["a", "b"])
def test_spans_equal_a_naive_search(tmp_path, collocate):
    rng = random.Random(0)
    sentences = [rng.choices("abcd", k=rng.randrange(1, 9)) for _ in range(200)]
    corpus = corpus_of(tmp_path, {"a.txt": "\n".join(map(" ".join, sentences))})
    lines = lines_in(corpus, "a", collocate, "L1/R3")
    # A line for each token of the collocate that f counts.
    assert [(line.source, line.tokens, line.collocate) for line in lines.read()] == [
        (f"a.txt #{number}", each, at)
        for number, each in enumerate(sentences, 1)
        for at, word in enumerate(each)
        if word == collocate
        if "a" in each[max(at - 3, 0) : at] or (word != "a" and "a" in each[at + 1 : at + 2])
    ]
    for side, words in (
        ("left", lambda l: l.tokens[: l.node][::-1]),
        ("right", lambda l: l.tokens[l.node + 1 :]),
    ):
        assert lines.sorted_by(side).read() == sorted(lines.read(), key=lambda l: words(l)[:5])


def test_lines_show_forms_and_name_their_document(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "even_shard_bytes", lambda *_: 100)
    text = conllu(STRONG_TEA) + "# newdoc id = menu\n" + conllu(STRONG_TEA, STRONG_TEA)
    lines = lines_in(corpus_of(tmp_path, {"a.conllu": text}), "Tea", "strong", "syntactic").read()
    assert [line.source for line in lines] == [
        "a.conllu #1",
        "a.conllu menu #1",
        "a.conllu menu #2",
    ]
    assert replace(lines[0], source="") == type(lines[0])("", [w[0] for w in STRONG_TEA], 2, 1)


def test_text_without_sentences_is_cut_around_the_pair(tmp_path):
    corpus = corpus_of(tmp_path, {"a.txt": "x " * 500 + "tea milk " + "x " * 500})
    (line,) = lines_in(corpus, "milk", "tea", "sentence").read()
    assert (line.tokens[line.node], line.tokens[line.collocate]) == ("milk", "tea")
    assert (line.tokens[0], line.tokens[-1], len(line.tokens)) == ("…", "…", 2 * REACH + 2)


def test_a_search_for_the_first_lines_stops_early(tmp_path, monkeypatch):
    monkeypatch.setattr(index, "_FIRST_BATCH", 20)
    corpus = corpus_of(tmp_path, {"a.txt": "strong tea\n" * 1000})
    first = lines_in(corpus, "tea", "strong", "L1/R1", enough=5)
    assert 5 <= len(first) < 50 and not first.complete
    assert lines_in(corpus, "tea", "strong", "L1/R1", enough=5000).complete


@pytest.fixture
def built(tmp_path):
    (tmp_path / "a.txt").write_text("strong tea\n" * 7)
    return colloc_tui.build(tmp_path / "a.txt", tmp_path / "results", context="L1/R1").path


def lines_anew(folder, **options):
    """As a new process would find them."""
    at_hand._openings.clear()
    return colloc_tui.open_results(folder, **options).concordance("tea", "strong")


def test_results_find_their_corpus_only_through_the_users_own_cache(built, tmp_path, monkeypatch):
    assert len(lines_anew(built)) == 7
    assert not any(str(tmp_path).encode() in path.read_bytes() for path in built.rglob("*.*"))
    monkeypatch.setenv("COLLOC_TUI_CACHE", str(tmp_path / "another user"))
    with pytest.raises(InputError, match="--concordance"):
        lines_anew(built)
    assert len(lines_anew(built, concordance=tmp_path / "a.txt")) == 7


def test_a_corpus_that_has_changed_gives_no_lines(built, tmp_path):
    (tmp_path / "a.txt").write_text("strong tea\n" * 8)
    with pytest.raises(InputError, match="has changed or moved"):
        lines_anew(built)
    content = colloc_tui.open_results(built).view("word", word="tea")
    assert content.table.frame["f"].to_list() == [7] and "has changed" in " ".join(content.notes)


def test_a_changed_index_is_made_anew(built):
    expected = lines_anew(built)
    (path,) = cache_root().glob("*/sentences")
    path.write_bytes(bytes(path.stat().st_size))
    assert lines_anew(built).equals(expected)
