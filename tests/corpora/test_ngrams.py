import gzip
import random
from collections import Counter

import pytest

from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.opening import open_corpus
from tests.corpora.helpers import corpus_of, count, counts_of, signatures

LAYOUTS = {
    "{order}gm-0000": lambda gram, n: f"{gram}\t{n}\n",
    "googlebooks-eng-all-{order}gram-20120701-a": lambda gram, n: (
        f"{gram}\t1999\t{n - 1}\t1\n{gram}\t2000\t1\t1\n"
    ),
    "{order}-00000-of-00001": lambda gram, n: f"{gram}\t1999,{n - 1},7\t2000,1,1\n",
}


@pytest.mark.parametrize("name", LAYOUTS)
@pytest.mark.parametrize(
    ("shard_bytes", "by_ranges"), [(4000, False), (4000, True), (10**6, False)]
)
def test_spans_equal_those_of_the_text_behind_the_ngrams(
    tmp_path, little_memory, name, shard_bytes, by_ranges
):
    if by_ranges:
        little_memory()
    rng = random.Random(0)
    # No word is twice in a sentence, so spans do not overlap and nothing is capped.
    sentences = [rng.sample("abcdefghijklmnop", rng.randrange(1, 8)) for _ in range(60)]
    files = {}
    for order in range(1, 6):
        grams = Counter(
            " ".join(each[at : at + order])
            for each in sentences
            for at in range(len(each) - order + 1)
        )
        lines = (LAYOUTS[name](gram, n * 10**9) for gram, n in grams.items())
        files[name.format(order=order)] = "".join(lines)
    spans = {"L1/R1": (1, 1), "L4/R4": (4, 4), "L0/R3": (0, 3), "L2/R1": (2, 1)}
    contexts = [*spans, "L5/R5", "sentence", "syntactic", "syntactic:amod"]
    counts = count(tmp_path, files, contexts, shard_bytes=shard_bytes)
    words = Counter(word for each in sentences for word in each)
    for context, (left, right) in spans.items():
        f = Counter(
            (node, word)
            for each in sentences
            for at, node in enumerate(each)
            for word in each[max(at - left, 0) : at] + each[at + 1 : at + 1 + right]
        )
        assert signatures(counts, context) == {
            (a, b): tuple(
                x * 10**9 for x in (n, (left + right) * words[a], words[b], words.total())
            )
            for (a, b), n in f.items()
        }
    assert list(counts.skipped) == contexts[4:]
    assert "needs the 6-grams" in counts.skipped["L5/R5"]


def google(grams):
    return {"1-00000-of-00001": "".join(f"{gram}\t2000,{n},1\n" for gram, n in grams.items())}


def test_google_annotations_are_not_counted_again(tmp_path):
    unigrams = {"water": 10, "cold": 20, "the": 70, "_NOUN_": 10, "_START_": 9, "_END_": 9}
    tags = {"water_NOUN": 8, "water_VERB": 2, "cold_ADJ": 20, "the_DET": 70}
    bigrams = {"cold water": 3, "cold_ADJ water": 3, "cold _NOUN_": 3, "_START_ cold": 2}
    trigrams = {"the cold water": 2, "the _ADJ_ water": 2, "the cold_ADJ water": 2}
    files = google(unigrams | tags | bigrams | trigrams)
    assert signatures(count(tmp_path, files, ["L0/R2"]), "L0/R2") == {
        ("cold", "water"): (3, 40, 10, 100),
        ("the", "water"): (2, 92, 10, 100),
    }
    lexical = count(tmp_path, files, ["L0/R2"], all_words=False)
    assert list(signatures(lexical, "L0/R2")) == [("cold", "water")]


def test_google_dependencies(tmp_path):
    arcs = {"water=>cold": 3, "drink=>water": 2, "water_NOUN=>cold": 3, "water=>_ADJ_": 3}
    files = google(arcs | {"_ROOT_=>drink": 2, "drink=>.": 2})
    counts = count(tmp_path, files, ["syntactic", "L1/R1"], nodes=["water"])
    assert signatures(counts, "syntactic") == {
        ("water", "cold"): (3, 5, 3, 10),
        ("water", "drink"): (2, 5, 2, 10),
    }
    assert "needs the 1-grams" in counts.skipped["L1/R1"]


def test_a_web1t_folder_with_capped_counts(tmp_path):
    vocabulary = gzip.compress(b"<S>\t9\n</S>\t9\n<UNK>\t85\nha\t10\nHo\t1\nho\t4\n")
    bigrams = "<S> ha\t9\nha ho\t4\nho ha\t3\nha <UNK>\t2\nha hum\t1\n"
    files = {"1gms/vocab.gz": vocabulary, "1gms/vocab_cs.gz": vocabulary, "2gms/2gm-0000": bigrams}
    corpus_of(tmp_path, files)
    (tmp_path / "2gms/2gm.idx").write_text("2gm-0000.gz\t<S> ha\n")
    counts = counts_of(open_corpus(["."], tmp_path), ["L1/R1"], nodes=["ha"])
    assert signatures(counts, "L1/R1") == {("ha", "ho"): (5, 20, 5, 100)}
    assert counts.table("L1/R1").notes[-2:] == (
        "Pairs left out, as the unigrams lack one of their words: 1.",
        "Pairs whose f was capped at min(f1, f2), as n-grams overlap: 1.",
    )


@pytest.mark.parametrize("line", ["b", "b\t", "b\t-1", "b\t2000,1", "b\t2000\t1", "b\t" + "9" * 20])
def test_a_bad_line_is_named(tmp_path, line):
    with pytest.raises(InputError, match="line 3: expected an n-gram"):
        corpus_of(tmp_path, {"vocab": f"a\t1\n\n{line}\nc\t1\n"})
