"""Relations, word classes, units, subcorpora and details."""

import gzip
import random

import numpy as np
import polars as pl
import pytest

import colloc_tui
from colloc_tui.counting import details, pairs
from colloc_tui.counting.contexts import canonical_context
from colloc_tui.counting.options import CountingOptions
from colloc_tui.errors import InputError
from tests.corpora import naive_grammar
from tests.corpora.helpers import VERTICAL_COLUMNS, conllu, count, tables_of, vertical
from tests.corpora.naive_grammar import Sentence, Token

LEMMAS = ["a", "b", "tea", "été", "c", ","]
PENN = {"NOUN": "NNS", "VERB": "VBD", "ADJ": "JJ", "DET": "DT"}
RELATIONS = ["obj", "obl", "obl:arg", "nsubj:pass", "punct"]
# Each as its base, relations, classes of nodes and classes of collocates.
CONTEXTS = {
    "syntactic": ("syntactic", (), (), ()),
    "syntactic:obj_of": ("syntactic", ("obj_of",), (), ()),
    "syntactic:obj|nsubj:pass": ("syntactic", ("obj", "nsubj:pass"), (), ()),
    "syntactic:obl*": ("syntactic", ("obl*",), (), ()),
    "syntactic:obl*_of|obj": ("syntactic", ("obl*_of", "obj"), (), ()),
    "syntactic:obj_of:NOUN+VERB": ("syntactic", ("obj_of",), ("NOUN",), ("VERB",)),
    "syntactic:*+ADJ": ("syntactic", (), (), ("ADJ",)),
    "L3/R3": ("L3/R3", (), (), ()),
    "L1/R0:NOUN+VERB": ("L1/R0", (), ("NOUN",), ("VERB",)),
    "L3/R4:NOUN+VERB": ("L3/R4", (), ("NOUN",), ("VERB",)),
    "L2/R1:NOUN|ADJ+NOUN": ("L2/R1", (), ("NOUN", "ADJ"), ("NOUN",)),
    "sentence": ("sentence", (), (), ()),
    "sentence:NOUN+*": ("sentence", (), ("NOUN",), ()),
    "sentence:*+VERB": ("sentence", (), (), ("VERB",)),
}


def random_tree(rng):
    size = rng.choice([1, 2, 3, 5, 9, 14])
    order = rng.sample(range(1, size + 1), size)
    heads = {word: rng.choice(order[:n]) if n else 0 for n, word in enumerate(order)}
    return [
        (
            (lemma := rng.choice(LEMMAS)) + rng.choice(["", "s", "S"]),
            lemma,
            rng.choice(list(PENN)),
            heads[number],
            rng.choice(RELATIONS) if heads[number] else "root",
        )
        for number in range(1, size + 1)
    ]


def written(documents, is_conllu):
    if is_conllu:
        return "".join(
            f"# newdoc id = d\n# meta::genre = {genre}\n{conllu(*trees)}"
            for genre, trees in documents
        )
    return "".join(
        f'<text genre="{genre}">\n'
        + vertical(*([(*w[:2], PENN[w[2]], *w[3:]) for w in tree] for tree in trees))
        + "</text>\n"
        for genre, trees in documents
    )


@pytest.mark.parametrize("seed", range(16))
def test_every_context_unit_subcorpus_and_detail_equals_a_naive_loop(
    tmp_path, monkeypatch, little_memory, seed
):
    rng, by_ranges = random.Random(seed), seed % 8 > 5
    if by_ranges:
        little_memory(rng.choice([100, 300]))
    monkeypatch.setattr(pairs, "_BATCH", rng.choice([30, 1000]))
    monkeypatch.setattr(details, "_BATCH", rng.choice([60, 10**6]))
    is_conllu, unit = seed % 2, ["lemma", "form", "lemma+pos"][seed % 3]
    genres = ["news", "web", "fiction", "news", "web"]
    documents = [(g, [random_tree(rng) for _ in range(rng.randint(3, 9))]) for g in genres]
    suffix = ".conllu" if is_conllu else ".vrt"
    files = {
        f"1{suffix}": written(documents[:3], is_conllu),
        f"2{suffix}.gz": gzip.compress(written(documents[3:], is_conllu).encode()),
    }
    chosen, share = rng.choice([(), ("news",), ("Web", "fiction")]), rng.choice([1, 1, 0.7])
    options = CountingOptions(
        unit=unit,
        where={"genre": chosen} if chosen else {},
        sizes=(share,),
        details=rng.random() < 0.7,
    )
    nodes, stop_words = rng.choice([None, ["a", "tea", "teas"]]), rng.choice([None, ["b", "cs"]])
    counts = count(
        tmp_path,
        files,
        list(CONTEXTS),
        columns=None if is_conllu else VERTICAL_COLUMNS,
        options=options,
        nodes=nodes,
        stop_words=stop_words,
        shard_bytes=rng.choice([1500, 10**6] if by_ranges else [1, 200, 1500, 10**6]),
    )

    def token(form, lemma, tag, *arc):
        word = (form.lower() if unit == "form" else lemma, tag * (unit == "lemma+pos"))
        return Token(word, form, tag, *arc)

    every = [(n, genre, tree) for n, (genre, trees) in enumerate(documents) for tree in trees]
    draws = np.random.PCG64(0).random_raw(len(every)) / 2**64
    sentences = [
        Sentence(number, [token(*word) for word in tree])
        for (number, genre, tree), draw in zip(every, draws, strict=True)
        if draw < share and (not chosen or genre in map(str.lower, chosen))
    ]
    assert counts.tokens == sum(len(sentence.tokens) for sentence in sentences)
    names = ["f", "f1", "f2", "N"]
    if options.details:
        names += [f"kept:{n}" for n in ("pos1", "pos2", "relation", "phrase", "docs", "node_f")]
    tables = tables_of(counts)
    for context, parts in CONTEXTS.items():
        expected = {
            (a, b): row[: len(names)]
            for (a, b), row in naive_grammar.table(sentences, *parts).items()
            if a[0] in (nodes or a) and not {a[0], b[0]} & set(stop_words or ())
        }
        rows = [] if context in counts.skipped else tables[context].with_words().to_dicts()
        found = {
            tuple(
                (row[side], row[tag] if unit == "lemma+pos" else "")
                for side, tag in (("node", "kept:pos1"), ("collocate", "kept:pos2"))
            ): tuple(row[name] for name in names)
            for row in rows
        }
        assert (len(rows), found) == (len(expected), expected), context


def test_a_reversed_relation_is_the_transposed_table(reference):
    treebank = reference / "en_ewt-ud-dev.conllu.gz"
    verbs, nouns = (colloc_tui.count(treebank, f"syntactic:obj{end}") for end in ("", "_of"))
    turned = verbs.select(node="collocate", collocate="node", f="f", f1="f2", f2="f1", N="N")
    assert len(nouns) > 500
    assert nouns.equals(turned.sort("node", "collocate"))


def test_context_names():
    names = ["l3/r3:noun+verb", "Sentence:adj|noun + *", "L1/R1:*+*", "syntactic:OBJ_of|obj_of"]
    expected = ["L3/R3:NOUN+VERB", "sentence:NOUN|ADJ+*", "L1/R1", "syntactic:obj_of"]
    assert list(map(canonical_context, names)) == expected
    with pytest.raises(InputError, match="Did you mean 'NOUN'"):
        canonical_context("L3/R3:NOUNS+VERB")


def counted(tmp_path, name, text, context, **options):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return colloc_tui.count(tmp_path / name, context, **options)


@pytest.mark.parametrize(
    "tags",
    ["Pron N V Adj", "DET NC V ADJ", "ART NOUN VER:fin ADJ"],
    ids=["a tagset of its own", "French", "Italian"],
)
def test_a_tagset_that_shares_some_names_with_ours_drops_no_word(tmp_path, tags):
    words = ["il", "governo", "prende", "atto"]
    text = vertical(list(zip(words, tags.split(), strict=True)))
    found = counted(tmp_path, "a.vrt", text, "L3/R3", columns="word,pos")
    assert set(found["node"]) == set(words)


def test_classes_give_another_tagset_its_patterns(tmp_path):
    text = vertical([("le", "DET"), ("conseil", "NC"), ("prend", "Vind"), ("acte", "NC")])
    with pytest.raises(InputError, match="--classes NOUN="):
        counted(tmp_path, "a.vrt", text, "L1/R1:NOUN+VERB", columns="word,pos")
    classes = {"NOUN": "NC,NP", "VERB": "V*"}
    found = counted(tmp_path, "a.vrt", text, "L1/R1:NOUN+VERB", columns="word,pos", classes=classes)
    assert found.rows() == [("acte", "prend", 1, 1, 1, 4), ("conseil", "prend", 1, 2, 1, 4)]


def test_turkish_capitals(tmp_path):
    text = "İyi gün\niyi gün\nIlık süt\nılık süt\n"
    assert counted(tmp_path, "a.txt", text, "L0/R1")["f"].to_list() == [1, 2, 1]
    found = counted(tmp_path, "a.txt", text, "L0/R1", language="tr")
    assert found[:, :3].rows() == [("iyi", "gün", 2), ("ılık", "süt", 2)]
    gold = pl.DataFrame({"node": ["ILIK"], "collocate": ["SÜT"]})
    for source in (tmp_path / "a.txt", found.with_columns(node=pl.Series(["İyi", "Ilık"]))):
        results = colloc_tui.build(
            source, gold=gold, gold_scope="table", context="L0/R1", language="tr"
        )
        assert set(results.report()["coverage"]) == {100}


@pytest.mark.parametrize("spellings", [("o’clock", "o'clock"), ("tea\xadpot", "teapot")])
def test_spellings_that_readers_take_for_one_word(tmp_path, spellings):
    text = "".join(f"one {word}\n" for word in spellings)
    assert counted(tmp_path, "a.txt", text, "L0/R1")[:, :3].rows() == [("one", spellings[1], 2)]


def test_log_dice_of_a_perfect_pair_is_14_in_any_span(tmp_path):
    (tmp_path / "a.txt").write_text("a b c d green tea e f g h i\n")
    options = {"nodes": ["tea"], "context": "L5/R5"}
    table = colloc_tui.count(tmp_path / "a.txt", details=True, **options)
    assert set(colloc_tui.score(table, "logDice")["logDice"]) == {14}
    results = colloc_tui.build(tmp_path / "a.txt", measure="logDice", **options)
    assert set(results.nbest()["score"]) == {14}


def test_a_relation_that_is_mostly_subtypes_points_to_the_wildcard(tmp_path):
    relations = ["obl", *["obl:arg"] * 9]
    trees = ([("va", "aller", "VERB", 0, "root"), ("x", "x", "NOUN", 1, r)] for r in relations)
    (tmp_path / "a.conllu").write_text(conllu(*trees))
    narrow = colloc_tui.build(tmp_path / "a.conllu", context="syntactic:obl")
    assert any("syntactic:obl* counts them all" in note for note in narrow.notes)
    wide = colloc_tui.build(tmp_path / "a.conllu", context="syntactic:obl*")
    assert (wide.nbest()["N"][0], wide.notes) == (10, [])
