import pytest

from colloc_tui.errors import InputError
from tests.corpora.helpers import STRONG_TEA, conllu, corpus_of, count, sentences_in, signatures


def read(tmp_path, name, text, **options):
    corpus = corpus_of(tmp_path, {name: text}, **options)
    whole = sentences_in(corpus)
    assert sentences_in(corpus, size=max(len(text) // 20, 1)) == whole
    return whole


def test_conllu_words(tmp_path):
    rest = "\t_\t_\t_\t_\t_\t_\t_\n"
    rows = ["1-2\tdon't\t_", "1\tdo\tdo", "2\tn't\tnot", "2.1\tgo\tgo", '3\t"\t"', "4\t#tea\t_"]
    text = "# text = x\ty\n" + rest.join([*rows, "5\tNew York\tNew York", "1\t_\t_", ""])
    assert read(tmp_path, "a.conllu", text) == [["do", "not", '"', "#tea", "New York"], ["_"]]
    assert list(count(tmp_path, {"a.conllu": text}, ["syntactic"]).skipped) == ["syntactic"]


def test_conllu_falls_back_on_xpos(tmp_path):
    words = [("the", "DT"), ("strong", "JJ"), ("tea", "NN")]
    text = "".join(f"{n}\t{w}\t_\t_\t{t}\t_\t_\t_\t_\t_\n" for n, (w, t) in enumerate(words, 1))
    counts = count(tmp_path, {"a.conllu": text}, ["L0/R2"], all_words=False)
    found = {pair: signature[:4] for pair, signature in signatures(counts, "L0/R2").items()}
    assert found == {("strong", "tea"): (1, 1, 1, 3)}


@pytest.mark.parametrize(
    ("good", "bad", "message"),
    [
        ("\t4\tnsubj", "\t6\tnsubj", "the head '6' is no word of this sentence.*1 to 5"),
        ("\t4\tnsubj", "\t-1\tnsubj", "the head '-1'"),
        ("\t4\tnsubj", "\tx\tnsubj", "the head 'x'"),
        ("nsubj\t_\t_", "nsubj", "expected 10 columns.*found 8"),
        ("3\tteas", "4\tteas", "this is word 3 of its sentence"),
        ("3\tteas", "\tteas", "this word has no ID"),
        ("teas", "te\0as", "this is not text"),
    ],
)
@pytest.mark.parametrize("shard_bytes", [9000, 10**6])
def test_conllu_faults_name_their_line(tmp_path, good, bad, message, shard_bytes):
    sentence = conllu(STRONG_TEA)
    files = {"a.conllu": sentence, "b.conllu": sentence * 500 + sentence.replace(good, bad)}
    with pytest.raises(InputError, match=rf"b\.conllu, line 3003: {message}"):
        count(tmp_path, files, ["L1/R1"], shard_bytes=shard_bytes)


def test_vertical_markup(tmp_path):
    text = (
        '<?xml version="1.0"?>\n<!-- a note -->\n<doc title="a > b">\n<s id="1">\nR&amp;D\n<g/>\n'
        "<\n\n<name>\n&lt;s&gt;\n</name>\n<3\n&amp;lt;\n</s>\n  <S> \na\n</text>\nb\n<doc>\nc\n"
    )
    expected = [["R&D", "<", "<s>", "<3", "&lt;"], ["a"], ["b"], ["c"]]
    assert read(tmp_path, "a.vert", text) == expected


def test_vertical_lemmas(tmp_path):
    text = "teas\tNNS\ttea\textra\nOolong\tNP\t<unknown>\n7\tCD\t@card@\n<b>\tSYM\t<b>\nx\tX\t\n"
    found = read(tmp_path, "a.vrt", text, columns=["Word", "pos", "lemma"])
    assert found == [["tea", "Oolong", "7", "<b>", "x"]]
    text = "teas\ttea-n\nx-rays\tx-ray-n\n"
    assert read(tmp_path, "a.vrt", text, columns=["word", "lempos"]) == [["tea", "x-ray"]]


def test_vertical_sentences_by_blank_lines(tmp_path):
    assert read(tmp_path, "a.vrt", "a\nb\n\nc\n \nd\n") == [["a", "b"], ["c"], ["d"]]


def test_vertical_without_sentences_gives_only_spans(tmp_path):
    counts = count(tmp_path, {"a.vrt": "<text>\na\nb\n</text>\n"}, ["L1/R1", "sentence"])
    assert counts.contexts == ["L1/R1"]
    assert "marks no sentences" in counts.skipped["sentence"]


@pytest.mark.parametrize("text", ["teas\tNNS\ttea\n", "<s>\ntea\n</s>\n", conllu(STRONG_TEA)])
def test_a_token_per_line_is_not_taken_for_text(tmp_path, text):
    with pytest.raises(InputError, match="seems to have a token per line"):
        corpus_of(tmp_path, {"a.txt": text * 30})
    assert corpus_of(tmp_path, {"a.txt": text * 30}, format="text").format == "text"
    assert corpus_of(tmp_path, {"a.txt": text * 30}, columns=["word"]).format == "vertical"


def test_vertical_short_row(tmp_path):
    with pytest.raises(InputError, match=r"line 3: expected 2 columns \(word, pos\)"):
        corpus_of(tmp_path, {"a.vrt": "<s>\ntea\tNN\nmilk\n"}, columns=["word", "pos"])


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.vrt", {"columns": ["pos"]}, "must include `word` or `lemma`"),
        ("a.vrt", {"tokenize": True}, "is for plain text"),
        ("vocab", {"columns": ["word"]}, 'format = "vertical"'),
        ("a.conllu", {"columns": ["word"]}, "include `id`"),
        ("a.txt", {"format": "vertcal"}, "Did you mean 'vertical'"),
        ("a.txt", {"encoding": "utf-9"}, "unknown encoding 'utf-9'"),
        ("a.txt", {"encoding": "hex"}, "unknown encoding 'hex'"),
        ("a.dat", {}, "set `format`"),
        ("a.xml", {}, "neither TEI.*set `format`"),
    ],
)
def test_options_are_checked_on_opening(tmp_path, name, options, message):
    with pytest.raises(InputError, match=message):
        corpus_of(tmp_path, {name: "tea\n"}, **options)
