import gzip
import multiprocessing
import random
import tracemalloc
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest

from colloc_tui.counting import pairs, tally
from colloc_tui.counting.contexts import DEFAULT_CONTEXTS, canonical_context
from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.opening import open_corpus
from colloc_tui.work import Cluster
from tests.corpora import naive
from tests.corpora.helpers import (
    STRONG_TEA,
    VERTICAL_COLUMNS,
    conllu,
    count,
    counts_of,
    everything,
    signatures,
    signatures_in,
    tables_of,
    vertical,
)

WORDS = ["a", "A", "tea", "Tea", ",", "7", "été", "eightlet", "eightlets", "eightletters" * 9]


def test_land_equals_the_ucs_toolkit(reference):
    with gzip.open(reference / "ucs-germaparl1386-Land.ds.gz", "rt", encoding="utf-8") as file:
        rows = [line.rstrip("\n").split("\t") for line in file if line[0].isdigit()]
    expected = {(row[1], row[2]): tuple(map(int, row[3:])) for row in rows}
    corpus = open_corpus(["germaparl1386.vrt.gz"], reference)
    counts = counts_of(corpus, DEFAULT_CONTEXTS, nodes=["Land"], keep_case=True, all_words=True)
    assert len(expected) == 1110
    assert signatures(counts, "L10/R10") == expected
    assert counts.table("sentence").rows["N"][0] == 11364


def test_a_real_treebank_equals_the_loops(reference):
    path = reference / "en_ewt-ud-dev.conllu.gz"
    blocks = gzip.decompress(path.read_bytes()).decode().strip().split("\n\n")
    sentences = [
        [
            ((row[1] if row[2] == "_" else row[2]).lower(), int(row[6]), row[7])
            for row in (line.split("\t") for line in block.split("\n"))
            if row[0].isdigit()
        ]
        for block in blocks
    ]
    contexts = ["syntactic", "syntactic:nmod", "L2/R2"]
    corpus = open_corpus([path.name], reference)
    counts = counts_of(corpus, contexts, all_words=True, shard_bytes=300_000)
    assert counts.tokens == 25147
    for context in contexts:
        assert signatures(counts, context) == naive.signatures(sentences, context)


def random_sentence(rng):
    size = rng.choice([1, 2, 3, 5, 9, 25])
    return [
        (
            "form",
            rng.choice(WORDS),
            rng.choice(["NOUN", "DET"]),
            rng.choice([head for head in range(size + 1) if head != number]),
            rng.choice(["amod", "obj", "punct"]),
        )
        for number in range(1, size + 1)
    ]


def plain(*sentences):
    return "".join(" ".join(word[1] for word in sentence) + "\n" for sentence in sentences)


@pytest.mark.parametrize("seed", range(12))
def test_every_context_equals_a_naive_loop(tmp_path, monkeypatch, little_memory, seed):
    if seed % 3 == 1:
        little_memory(100 * seed)
    rng = random.Random(seed)
    monkeypatch.setattr(pairs, "_BATCH", rng.choice([30, 1000]))
    monkeypatch.setattr(tally, "_MERGED_FROM", rng.choice([1, 10**6]))
    suffix, write = [(".txt", plain), (".conllu", conllu), (".vrt", vertical)][seed % 3]
    parts = [[STRONG_TEA], *([random_sentence(rng) for _ in range(size)] for size in (12, 0, 6))]
    files = {f"{number}{suffix}": write(*part).encode() for number, part in enumerate(parts)}
    files[f"1{suffix}.gz"] = gzip.compress(files.pop(f"1{suffix}"))
    contexts = ["sentence", "L1/R1", "L10/R10"]
    contexts += [f"L{rng.randrange(5)}/R{rng.randrange(1, 5)}" for _ in range(3)] + ["L3/R0"]
    contexts += [] if write is plain else ["syntactic", "syntactic:amod"]
    nodes, collocates = (rng.choice([None, rng.sample(WORDS, 4)]) for _ in range(2))
    keep_case, all_words = rng.random() < 0.5, rng.random() < 0.6
    counts = count(
        tmp_path,
        files,
        contexts,
        columns=VERTICAL_COLUMNS if write is vertical else None,
        nodes=nodes,
        collocates=collocates,
        keep_case=keep_case,
        all_words=all_words,
        shard_bytes=rng.choice([1, 70, 900, 10**6]),
    )

    spell = str if keep_case else str.lower
    sentences = [sentence for part in parts for sentence in part]
    votes = Counter()
    for _, lemma, tag, _, _ in (word for sentence in sentences for word in sentence):
        votes[spell(lemma)] += 1 if write is plain or tag in ("NOUN", "ADJ", "VERB") else -1

    def listed(word, words):
        if words:
            return word in map(spell, words)
        return all_words or (word.isalpha() and votes[word] > 0)

    spelled = [[(spell(word[1]), *word[3:]) for word in sentence] for sentence in sentences]
    assert counts.tokens == sum(map(len, sentences))
    tables = tables_of(counts)
    for context in contexts:
        found = signatures_in(tables[context])
        assert found == {
            (a, b): signature
            for (a, b), signature in naive.signatures(spelled, context).items()
            if listed(a, nodes) and listed(b, collocates) and (all_words or a != b)
        }
        assert list(found) == sorted(found)
        assert tables[context].words.to_list() == sorted({w for p in found for w in p})
        assert all(0 < f <= min(f1, f2) and f1 + f2 - f <= n for f, f1, f2, n in found.values())


def test_overlapping_spans_count_a_token_once(tmp_path):
    counts = count(tmp_path, {"a.txt": "tea tea strong cup of milk"}, ["L2/R2"], nodes=["tea"])
    assert signatures(counts, "L2/R2") == {
        ("tea", "strong"): (1, 3, 1, 6),
        ("tea", "cup"): (1, 3, 1, 6),
        ("tea", "tea"): (1, 3, 2, 6),
    }


def test_a_word_counts_once_in_a_sentence(tmp_path):
    counts = count(tmp_path, {"a.txt": "a b b\na c\nc d\n"}, ["sentence"])
    assert signatures(counts, "sentence")["a", "b"] == (1, 2, 1, 3)


@pytest.mark.parametrize(
    "files",
    [
        {"a.txt": "red wine\ndark sky"},
        {"a.txt": "red wine", "b.txt": "dark sky"},
        {"a.vrt": "red\nwine", "b.vrt": "dark\nsky"},
    ],
)
def test_nothing_crosses_a_boundary(tmp_path, files):
    found = signatures(count(tmp_path, files, ["L10/R10"]), "L10/R10")
    assert set(found) == {("red", "wine"), ("wine", "red"), ("dark", "sky"), ("sky", "dark")}


def test_lemmas_are_the_unit(tmp_path):
    text = vertical(
        [("dogs", "dog"), ("bark", "bark")],
        [("dog", "dog"), ("barks", "bark")],
        [("dogs", "dog"), ("sleep", "sleep")],
    )
    counts = count(tmp_path, {"a.vrt": text}, ["sentence"], columns=["word", "lemma"])
    assert signatures(counts, "sentence")["dog", "bark"] == (2, 3, 2, 3)


def test_case_and_accents_are_folded(tmp_path):
    files = {"a.txt": "Caf\u00e9 noir\ncafe\u0301 NOIR\n"}
    counts = count(tmp_path, files, ["L1/R1"], nodes=[" CAFE\u0301"])
    assert signatures(counts, "L1/R1") == {("caf\u00e9", "noir"): (2, 2, 2, 4)}


def test_degenerate_sentences_and_files(tmp_path):
    files = {"a.txt": "ha ha ha ha ha\none\n", "b.txt": ""}
    counts = count(tmp_path, files, ["L2/R2", "sentence", "syntactic"])
    assert signatures(counts, "L2/R2") == {("ha", "ha"): (4, 4, 5, 6)}
    assert signatures(counts, "sentence") == {}
    assert counts.skipped == {"syntactic": "The corpus has no dependency parse."}


@pytest.mark.parametrize("nodes", [[], ["absent"]])
def test_nodes_that_never_occur_give_empty_tables(tmp_path, nodes):
    counts = count(tmp_path, {"a.conllu": conllu(STRONG_TEA)}, DEFAULT_CONTEXTS, nodes=nodes)
    assert [len(counts.table(context)) for context in DEFAULT_CONTEXTS] == [0] * 8


def test_a_sentence_a_million_times_in_flat_memory(tmp_path):
    def measured(times):
        (tmp_path / "a.txt").write_text("strong tea tea\n" * times)
        corpus = open_corpus(["a.txt"], tmp_path)
        tracemalloc.start()
        with ThreadPoolExecutor(1) as one_thread:
            counts = counts_of(
                corpus, ["L2/R2", "sentence"], shard_bytes=1 << 19, cluster=Cluster(one_thread, 1)
            )
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return counts, peak

    (_, small_peak), (counts, peak) = measured(100_000), measured(10**6)
    assert signatures(counts, "L2/R2")["strong", "tea"] == (2e6, 2e6, 2e6, 3e6)
    assert signatures(counts, "sentence")["strong", "tea"] == (1e6, 1e6, 1e6, 1e6)
    assert peak < 1.5 * small_peak


def test_one_huge_line_gives_its_spans_and_a_reason(tmp_path):
    text = " ".join(f"w{number % 4000}" for number in range(200_000))
    counts = count(tmp_path, {"a.txt": text}, ["L1/R1", "sentence"], shard_bytes=1000)
    assert signatures(counts, "L1/R1")["w5", "w6"] == (50, 100, 50, 200_000)
    assert "not seem to be split into sentences" in counts.skipped["sentence"]


def test_sums_too_large_to_pack_are_exact():
    keys, counts = np.array([2**50, 3, 2**50]), np.array([2**55 + 1, 2, 2**55])
    summed = pairs.Pairs.summed(pairs.Packing(26, 0), keys, counts)
    assert (summed.keys.tolist(), summed.counts.tolist()) == ([3, 2**50], [2, 2**56 + 1])


def test_other_processes_give_the_same_counts(tmp_path):
    rng = random.Random(1)
    texts = (conllu(*(random_sentence(rng) for _ in range(30))) for _ in range(3))
    files = {f"{n}.conllu.gz": gzip.compress(text.encode()) for n, text in enumerate(texts)}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as processes:
        there = count(
            tmp_path, files, DEFAULT_CONTEXTS, cluster=Cluster(processes, 1), shard_bytes=3000
        )
    assert everything(there) == everything(count(tmp_path, files, DEFAULT_CONTEXTS))


@pytest.mark.parametrize(("name", "pack"), [("a.txt", bytes), ("a.txt.gz", gzip.compress)])
def test_progress_rises_to_the_whole(tmp_path, name, pack):
    steps = []
    text = "".join(f"a{number} b\n" for number in range(500)).encode()
    files = {name: pack(text), "b.txt": "c"}
    count(tmp_path, files, ["L1/R1"], on_progress=lambda *step: steps.append(step), shard_bytes=999)
    assert len(steps) > 3
    assert steps == sorted(steps)
    assert steps[-1] == (1.0, 1001)


def test_context_names():
    assert list(map(canonical_context, DEFAULT_CONTEXTS)) == list(DEFAULT_CONTEXTS)
    names = [" l0/r02", "L5R5", "Sentence", "SYNTACTIC:nmod:poss"]
    assert list(map(canonical_context, names)) == ["L0/R2", "L5/R5", "sentence", names[3].lower()]


@pytest.mark.parametrize(
    "name",
    ["", "L0/R0", "L101/R1", "L-1/R1", "5", "syntactic:", "syntactic:punct", "L" + "9" * 5000],
)
def test_bad_context_names(name):
    with pytest.raises(InputError, match="context"):
        canonical_context(name)


def test_a_missing_relation_lists_those_present(tmp_path):
    counts = count(tmp_path, {"a.conllu": conllu(STRONG_TEA)}, ["syntactic:dobj"])
    assert counts.skipped["syntactic:dobj"].endswith("It has: amod, det, nsubj.")


def tagged(tmp_path, tags, **options):
    files = {"a.vrt": vertical(list(zip(["the", "dog", "runs", "very", "far"], tags, strict=True)))}
    counts = count(tmp_path, files, ["L5/R5"], columns=["word", "pos"], all_words=False, **options)
    return counts.table("L5/R5")


@pytest.mark.parametrize(
    "tags",
    ["DET NOUN VERB ADV ADJ", "DT NN VBZ RB JJ", "AT0 NN1 VVZ-NN2 AV0 AJ0", "AT NN1 VVZ RG JJ"],
)
def test_known_tagsets(tmp_path, tags):
    table = tagged(tmp_path, tags.split())
    assert (table.words.to_list(), table.notes) == (["dog", "far", "runs", "very"], ())


def test_other_tagsets(tmp_path):
    tags = ["Td", "Ncs", "Vm3", "Rg", "Ap"]
    unnamed = tagged(tmp_path, tags)
    assert len(unnamed.words) == 5
    assert "lexical_tags" in unnamed.notes[0]
    assert tagged(tmp_path, tags, lexical_tags=["N*", "Ap"]).words.to_list() == ["dog", "far"]
    with pytest.raises(InputError, match="most frequent tags are: Ap, Ncs"):
        tagged(tmp_path, tags, lexical_tags=["NOUN"])
