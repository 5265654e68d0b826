import random

import pytest

from colloc_tui.counting import concordance
from colloc_tui.counting.concordance import Line, find_lines
from colloc_tui.work import watcher
from tests.corpora.helpers import STRONG_TEA, conllu, corpus_of

SURFACE = ("The", "strongest", "teas", "brûlent", ".")


@pytest.mark.parametrize("context", ["syntactic", "syntactic:amod", "L1/R0", "sentence"])
def test_lines_show_forms_and_match_lemmas(tmp_path, context):
    corpus = corpus_of(tmp_path, {"a.conllu": conllu(STRONG_TEA, STRONG_TEA)})
    assert list(find_lines(corpus, "Tea", "strong", context)) == [Line(SURFACE, 2, 1)] * 2
    assert list(find_lines(corpus, "Tea", "strong", context, keep_case=True)) == []


@pytest.mark.parametrize("context", ["syntactic:det", "L0/R3"])
def test_a_pair_outside_the_context_has_no_lines(tmp_path, context):
    corpus = corpus_of(tmp_path, {"a.conllu": conllu(STRONG_TEA, STRONG_TEA)})
    assert list(find_lines(corpus, "tea", "strong", context)) == []


@pytest.mark.parametrize("collocate", ["a", "b"])
def test_spans_equal_a_naive_search(tmp_path, collocate):
    rng = random.Random(0)
    sentences = [tuple(rng.choices("abcd", k=rng.randrange(1, 9))) for _ in range(200)]
    corpus = corpus_of(tmp_path, {"a.txt": "\n".join(map(" ".join, sentences))})
    lines = list(find_lines(corpus, "a", collocate, "L1/R3"))
    # A line for each token of the collocate that f counts.
    assert [(line.tokens, line.collocate) for line in lines] == [
        (each, at)
        for each in sentences
        for at, word in enumerate(each)
        if word == collocate
        if "a" in each[max(at - 3, 0) : at] or (word != "a" and "a" in each[at + 1 : at + 2])
    ]
    assert all(line.tokens[line.node] == "a" for line in lines)
    assert all(line.tokens[line.collocate] == collocate for line in lines)
    assert {line.collocate - line.node for line in lines} - {-1} == {1, 2, 3}


def test_a_long_sentence_is_cut_around_both_words(tmp_path):
    corpus = corpus_of(tmp_path, {"a.txt": "x " * 500 + "tea " + "x " * 500 + "milk"})
    (line,) = find_lines(corpus, "milk", "tea", "sentence")
    assert (line.tokens[line.node], line.tokens[line.collocate]) == ("milk", "tea")
    assert len(line.tokens) < 100
    assert "…" in line.tokens


def test_the_search_is_lazy_and_can_be_watched(tmp_path, monkeypatch):
    monkeypatch.setattr(concordance, "_SHARD_BYTES", 100)
    corpus = corpus_of(tmp_path, {"a.txt": "strong tea\n" * 1000})
    shards = []
    token = watcher.set(shards.append)
    first = next(find_lines(corpus, "tea", "strong", "L1/R1"))
    watcher.reset(token)
    assert (first, len(shards)) == (Line(("strong", "tea"), 1, 0), 1)


def test_ngrams_and_unparsed_text_have_no_lines(tmp_path):
    for files, context in [({"2gm-0000": "a b\t5\n"}, "L1/R1"), ({"a.txt": "a b"}, "syntactic")]:
        assert list(find_lines(corpus_of(tmp_path, files), "a", "b", context)) == []
