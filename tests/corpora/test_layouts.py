"""The layouts of annotated corpora, and their documents."""

from functools import partial
from itertools import pairwise

import pytest

from colloc_tui.errors import InputError
from colloc_tui.formats.corpora import tei
from colloc_tui.formats.corpora.corpus import Corpus
from colloc_tui.questions import Question
from tests.corpora.helpers import STRONG_TEA, conllu, corpus_of, count, signatures

TAB = "\t"
SIZES = (1, 40, 170, 1 << 20)


def blocks(corpus, size, **options):
    cutter = corpus.cutter(size)
    for shard in cutter.shards(corpus.files):
        yield from cutter.read(shard, partial(corpus.tokens, **options))


def at_any_size(read):
    first, *others = map(read, SIZES)
    assert all(other == first for other in others)
    return first


def documents(corpus):
    def read(size):
        found, before = [], 0
        for tokens in blocks(corpus, size, documents=True):
            found += [(before + d.position, d.element, d.attributes) for d in tokens.documents]
            before += len(tokens.units.codes)
        return found

    return at_any_size(read)


def spelled(coded):
    return coded.words.gather(coded.codes).to_list()


def text_of(corpus, column="units"):
    """With a bar between sentences."""

    def read(size):
        sentences = []
        for tokens in blocks(corpus, size, forms=True):
            words = spelled(getattr(tokens, column))
            sentences += (" ".join(words[a:b]) for a, b in pairwise(tokens.bounds))
        return " | ".join(sentences)

    return at_any_size(read)


def arcs_of(corpus):
    def read(size):
        found = []
        for tokens in blocks(corpus, size):
            words, arcs = spelled(tokens.units), tokens.arcs
            each = zip(arcs.heads, spelled(arcs.relations), arcs.dependents, strict=True)
            found += [f"{words[head]} {label} {words[other]}" for head, label, other in each]
        return found

    return at_any_size(read)


def tabbed(*rows):
    return "".join(
        f"{row if row.startswith(('# ', '<')) else row.replace(' ', TAB)}\n" for row in rows
    )


def test_vertical_documents(tmp_path):
    first = (
        '<file name=\'a "b".txt\'>\n<TEXT genre="R&amp;D" title="a > b=c" year=1990>\n<s>\n'
        "hot\ntea\n</s>\n</text>\n<textual>\n<doc>\n<p n='1'>\nmilk\n<doc by='Ren&#233;'>\n"
    )
    corpus = corpus_of(tmp_path, {"a.vrt": first, "b.vrt": "sugar\n"})
    assert documents(corpus) == [
        (0, "file", {"name": 'a "b".txt'}),
        (0, "text", {"genre": "R&D", "title": "a > b=c", "year": "1990"}),
        (2, "doc", {}),
        (3, "doc", {"by": "René"}),
    ]
    assert not any(tokens.documents for tokens in blocks(corpus, 99))


def test_conllu_documents(tmp_path):
    comments = [
        "# global.Entity = a\n# year = 1990\n# newdoc id = d1\n# meta::genre = a = b\n"
        "# newpar id = p1\n# sent_id = 1\n# text = x\n# a remark\n",
        "# sent_id = 2\n# speaker = Li\n# text = newdoc\n",
        "# newdoc id = empty\n#newdoc\n# newdoc title = Tea\n",
    ]
    text = "".join(block + conllu(STRONG_TEA) for block in comments) + "# newdoc id = last\n"
    assert documents(corpus_of(tmp_path, {"a.conllu": text})) == [
        (0, "newdoc", {"id": "d1", "year": "1990", "genre": "a = b"}),
        (10, "newdoc", {"id": "empty"}),
        (10, "newdoc", {"title": "Tea"}),
        (15, "newdoc", {"id": "last"}),
    ]


def test_samples_are_the_starts_of_files(tmp_path):
    files = {"a.conllu": conllu(STRONG_TEA), "b.conllu": conllu(STRONG_TEA) * 5000}
    small, large = (len(tokens.units.codes) for tokens in corpus_of(tmp_path, files).samples())
    assert small == 5
    assert 1000 < large < 25_000


def test_samples_need_no_sentence_marks(tmp_path):
    corpus = corpus_of(tmp_path, {"a.vrt": "tea\tNN\n" * 20_000}, columns=["word", "pos"])
    (sample,) = corpus.samples()
    assert set(spelled(sample.tags)) == {"NN"}


REORDERED = tabbed(
    "# global.columns = FORM UPOS ID LEMMA DEPREL HEAD",
    "# text = #cold rivers",
    "#cold ADJ 1 _ amod 2",
    "rivers' _ 2-3 _ _ _",
    "rivers NOUN 2 river root 0",
    "",
)
CUPT = tabbed(
    "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE",
    "1 Gave give VERB _ _ 0 root _ _ 1:VPC.full",
    "2 up up ADP _ _ 1 compound:prt _ _ 1",
    "",
)


@pytest.mark.parametrize("name", ["a.conllu", "a.txt"])
def test_declared_columns_in_any_order(tmp_path, name):
    corpus = corpus_of(tmp_path, {name: REORDERED * 3})
    assert text_of(corpus) == " | ".join(["#cold river"] * 3)
    assert text_of(corpus, "tags") == " | ".join(["ADJ NOUN"] * 3)
    assert arcs_of(corpus) == ["river amod #cold"] * 3


def test_declared_columns_without_ids(tmp_path):
    text = tabbed("# global.columns = FORM LEMMA", "cats cat", "purr purr", "", "dogs dog")
    assert text_of(corpus_of(tmp_path, {"a.conllup": text})) == "cat purr | dog"


def test_cupt_beside_conllu(tmp_path):
    corpus = corpus_of(tmp_path, {"a.cupt": CUPT * 2, "b.conllu": conllu(STRONG_TEA)})
    assert arcs_of(corpus)[:3] == ["give compound:prt up", "give compound:prt up", "tea det the"]


def test_files_with_other_columns_are_refused(tmp_path):
    files = {f"{number:03}.conllu": conllu(STRONG_TEA) for number in range(100)}
    with pytest.raises(InputError, match=r"one layout, but .*001\.conllu has the columns form"):
        corpus_of(tmp_path, files | {"001.conllu": REORDERED})


@pytest.mark.parametrize("size", SIZES)
def test_other_columns_further_down_are_refused(tmp_path, size):
    (tmp_path / "a.conllu").write_text(conllu(STRONG_TEA) * 2 + REORDERED)
    with pytest.raises(InputError, match="line 13: the columns from here on are form upos"):
        list(blocks(Corpus((tmp_path / "a.conllu",), "conllu"), size))


@pytest.mark.parametrize(
    "layout",
    [
        "{id} {form} {lemma} {tag} {tag} _ {head} {label} _ _",
        "{id} {form} {lemma} {tag} {tag} _ _ _ {head} {label}",
        "{id} {form} {lemma} x {tag} X _ _ {head} 0 {label} DEP _ _",
        "{id} {form} _ {lemma} _ {tag} _ _ _ {head} _ {label} _ _ A0",
    ],
)
def test_conll_x_and_2009(tmp_path, layout):
    words = ["Old old JJ 2 NMOD", "dogs dog NNS 3 SBJ", "nap nap VBP 0 ROOT", ". . . 3 P"]
    keys = ("form", "lemma", "tag", "head", "label")
    rows = [
        layout.format(id=number, **dict(zip(keys, word.split(), strict=True)))
        for number, word in enumerate(words, 1)
    ]
    corpus = corpus_of(tmp_path, {"a.conll": tabbed(*rows, "") * 2})
    assert arcs_of(corpus) == ["dog nmod old", "nap sbj dog"] * 2
    assert text_of(corpus, "tags") == "JJ NNS VBP . | JJ NNS VBP ."
    counts = count(tmp_path, {"a.conll": tabbed(*rows)}, ["syntactic"])
    assert signatures(counts, "syntactic")["dog", "old"][3] == 4


def test_a_label_that_is_not_always_punctuation(tmp_path):
    words = [("nap", 0, "ROOT"), ("!", 1, "IU"), ("now", 1, "IU"), (",", 1, "PUNC")]
    text = conllu([(word, word, "_", head, label) for word, head, label in words])
    assert arcs_of(corpus_of(tmp_path, {"a.conll": text})) == ["nap iu now"]


DECLARED = tabbed(
    "<!-- #vrt positional-attributes: word ref pos lemma/ dephead deprel -->",
    "<sentence>",
    "kalla 01 |JJ| |kall| 02 AT",
    "sj&#xF6;ar 02 NN |sj&#246;|sjöa|  ROOT",
    "Qux 03 __UNDEF__ | 02 ET",
    "zap 04 NN __UNDEF__ 02 ET",
    "| 05 MID | 02 IK",
    "&#0;&nope; 06 X _ | _",
    "</sentence>",
)


def test_declared_vertical_with_sets(tmp_path):
    corpus = corpus_of(tmp_path, {"a.vrt": DECLARED})
    assert text_of(corpus) == "kall sjö Qux zap | &#0;&nope;"
    assert text_of(corpus, "forms") == "kalla sjöar Qux zap | &#0;&nope;"
    assert text_of(corpus, "tags") == "JJ NN _ NN MID X"
    assert arcs_of(corpus) == ["sjö at kall", "sjö et Qux", "sjö et zap"]
    assert "several lemmas" in corpus.notes[0]


def test_the_users_columns_override_a_declaration(tmp_path):
    corpus = corpus_of(tmp_path, {"a.vrt": DECLARED}, columns=["word"])
    assert text_of(corpus).startswith("kalla sjöar")
    assert "overrides" in corpus.notes[0]


def test_vertical_files_that_disagree(tmp_path):
    other = DECLARED.replace("pos lemma/", "lemma pos")
    with pytest.raises(InputError, match="one layout"):
        corpus_of(tmp_path, {"a.vrt": DECLARED, "b.vrt": other})
    with pytest.raises(InputError, match="line 10: the columns from here on"):
        corpus_of(tmp_path, {"a.vrt": DECLARED + other})
    with pytest.raises(Question, match=r"b\.vrt: this file does not name its columns"):
        corpus_of(tmp_path, {"a.vrt": DECLARED, "b.vrt": DECLARED.partition("\n")[2]})


@pytest.mark.parametrize("final", ["SENT", "$.", "."])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_taggers_sentence_ends(tmp_path, final, line_end):
    rows = ["Snow NN", "melts VVZ", f". {final}", "Why WRB", f"? {final}", f"! {final}", "” ''"]
    text = tabbed(*rows, "So RB", ") )", "on RP", f". {final}", "<g/>", "” ''", "Ah UH") * 3
    corpus = corpus_of(tmp_path, {"a.vrt": text.replace("\n", line_end)}, columns=["word", "pos"])
    assert text_of(corpus) == " ".join(["Snow melts . | Why ? ! ” | So ) on . | ” Ah"] * 3)
    assert corpus.sentence_marks == "final tags"


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["<s>", "a X", "? SENT", "b X", "</s>"], "a ? b"),
        (["a X", "? SENT", "b X", ". SENT", "", "c X", ". SENT"], "a ? b . | c ."),
        (["a X", ". SENT", "b X", ". SENT"] * 2 + ["c X", "", "d X"], "a . | b . | " * 2 + "c | d"),
        (["a X", ", .", "b X", ". .", "c X"], "a , b . c"),
    ],
)
def test_final_tags_give_way_to_better_marks(tmp_path, rows, expected):
    corpus = corpus_of(tmp_path, {"a.vrt": tabbed(*rows)}, columns=["word", "pos"])
    assert text_of(corpus) == expected


COMPOUNDS = [
    ("kirjakaupassa", "kirja#kauppa", "kirjakauppa"),
    ("kirjakauppa", "kirja|kauppa", "kirjakauppa"),
    ("raudteel", "raud_tee", "raudtee"),
    ("lugemise", "luge=mine", "lugemine"),
    ("Teetassen", "Tee+Tasse", "TeeTasse"),
    ("linja-autolla", "linja#auto", "linja-auto"),
    ("C#", "C#", "C#"),
    ("snake_cases", "snake_case", "snake_case"),
    ("snakecase", "snake_case", "snakecase"),
    ("hashtag", "#tag", "#tag"),
    ("ad hoc", "ad_hoc", "ad_hoc"),
    ("fällt", "fallen|fällen", "fallen|fällen"),
    ("Ecken", "Eck|Ecke", "Eck|Ecke"),
    ("a=b", "_", "a=b"),
]


def test_compound_marks(tmp_path):
    parsed = conllu([(form, lemma, "X", "_", "_") for form, lemma, _ in COMPOUNDS])
    tagged = "".join(f"{form}\t{lemma}\n" for form, lemma, _ in COMPOUNDS)
    expected = " ".join(word for *_, word in COMPOUNDS)
    assert text_of(corpus_of(tmp_path, {"a.conllu": parsed})) == expected
    assert text_of(corpus_of(tmp_path, {"a.vrt": tagged}, columns=["word", "lemma"])) == expected


@pytest.mark.parametrize(
    ("name", "rows", "likeliest"),
    [
        ("a.vrt", ["cats NNS cat", "purr VBP purr"], {"columns": ["word", "pos", "lemma"]}),
        ("a.vrt", ["cats cat NNS", "purr purr VBP"], {"columns": ["word", "lemma", "pos"]}),
        ("a.txt", ["cats", "purr"], {"columns": ["word"]}),
        ("a.txt", ["1 cats _ _ _ _ 2 x _ _", "2 purr _ _ _ _ 0 x _ _"], {"format": "conllu"}),
        ("a.conll", ["cats NNS", "purr VBP"], {"format": "vertical", "columns": ["word", "pos"]}),
        (
            "a.conll",
            ["1 cats NNS 2 SBJ", "2 purr VBP 0 ROOT"],
            {"columns": ["id", "word", "pos", "head", "deprel"]},
        ),
    ],
)
def test_unnamed_columns_are_asked_about(tmp_path, name, rows, likeliest):
    files = {name: tabbed(*rows, "") * 20}
    with pytest.raises(Question) as asked:
        corpus_of(tmp_path, files)
    assert "cats" in asked.value.lines[0]
    assert asked.value.choices[0].keys == likeliest
    for choice in asked.value.choices:
        corpus = corpus_of(tmp_path, files, **choice.keys)
        assert corpus.format == "text" or text_of(corpus, "forms").startswith("cats purr | ")


def tei_of(body):
    return (
        '<?xml version="1.0"?>\n<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="t1">\n'
        "<teiHeader><title>No <w>corpus</w> text</title></teiHeader>\n"
        f'<text type="a &amp; b"><body>{body}</body></text></TEI>\n'
    )


def test_bnc(tmp_path):
    text = (
        '<bncDoc xml:id="Z9Z"><teiHeader><title>Ponds</title></teiHeader><wtext type="NEWS">'
        '<p><s n="1"><w c5="NN2" hw="frog" pos="SUBST">Frogs </w><mw c5="AV0">'
        '<w c5="PRP" hw="at">at </w><w c5="ORD" hw="last">last </w></mw><gap desc="noise"/>'
        '<w c5="VVD" hw="sing">sang</w><c c5="PUN">. </c></s><s><c c5="PUQ">&lt;</c></s></p>'
        "</wtext></bncDoc>"
    )
    corpus = corpus_of(tmp_path, {"a.xml": text, "b.xml": text.replace("wtext", "stext")})
    assert text_of(corpus) == "frog at last sing . | < | frog at last sing . | <"
    assert text_of(corpus, "tags").startswith("NN2 PRP ORD VVD PUN | PUQ")
    assert documents(corpus) == [
        (0, "text", {"id": "Z9Z", "type": "NEWS", "mode": "written"}),
        (6, "text", {"id": "Z9Z", "type": "NEWS", "mode": "spoken"}),
    ]


def test_tei_tokens(tmp_path):
    body = (
        '<s><w lemma="go" pos="v" msd="UPosTag=VERB|Tense=Past">We\n <lb break="no"/>nt</w>'
        '<c> </c><w>au<w norm="à" ana="#Sp"/><w norm="le" type="ART"/></w><note><w>no</w></note>'
        "<choice><sic><w>prak</w></sic><corr><w>park</w></corr></choice>"
        '<w lemma="teapot" pos="N"><w>tea</w><c>-</c><w>pots</w></w><mw pos="PB">it\'s</mw></s>'
        '<p><w>One</w><pc unit="sentence">.</pc><w>Two</w></p><p><w>&lt;s&gt;</w></p>'
    )
    corpus = corpus_of(tmp_path, {"a.xml": tei_of(body)})
    assert text_of(corpus) == "go à le prak teapot it's | One . | Two | <s>"
    assert text_of(corpus, "forms").startswith("Went à le prak tea-pots it's")
    assert text_of(corpus, "tags").startswith("VERB Sp ART _ N PB")
    assert documents(corpus) == [(0, "text", {"id": "t1", "type": "a & b"})]


def test_tei_dependency_links(tmp_path):
    body = (
        '<s xml:id="s"><w xml:id="a">Bread</w><w xml:id="b">sold</w><pc xml:id="c">.</pc>'
        '<linkGrp type="UD-SYN" targFunc="head argument"><link ana="ud-syn:root" target="#s #b"/>'
        '<link ana="ud-syn:nsubj_pass" target="#b #a"/><link ana="ud-syn:punct" target="#b #c"/>'
        "</linkGrp></s>"
    )
    corpus = corpus_of(tmp_path, {"a.xml": tei_of(body * 3)})
    assert arcs_of(corpus) == ["sold nsubj:pass Bread"] * 3


def test_tei_prose(tmp_path):
    first = "<head>A <hi>p</hi>ond</head><p>Frogs<note>Green.</note> sang\n\n all<lb/>day. Why?</p>"
    body = f'<group><text n="1">{first}</text><text n="2"><p>Rain</p></text></group>'
    corpus = corpus_of(tmp_path, {"a.xml": tei_of(body)})
    assert text_of(corpus) == "A pond | Frogs sang all day . | Why ? | Rain"
    assert [(at, its.get("n")) for at, _, its in documents(corpus)] == [
        (0, None),
        (0, "1"),
        (9, "2"),
    ]


def test_tei_with_few_tokens_is_asked_about(tmp_path):
    files = {"a.xml": tei_of("<p>Frogs sang in the <w>pond</w></p>")}
    with pytest.raises(Question) as asked:
        corpus_of(tmp_path, files)
    assert "outside <w>" in asked.value.problem
    prose, tokens = (corpus_of(tmp_path, files, **choice.keys) for choice in asked.value.choices)
    assert (text_of(prose), text_of(tokens)) == ("Frogs sang in the pond", "pond")
    assert "not counted" in tokens.notes[0]


@pytest.mark.parametrize("chunk", [3, 1000])
def test_xml_encodings_and_entities(tmp_path, monkeypatch, chunk):
    monkeypatch.setattr(tei, "_CHUNK", chunk)
    text = (
        '<?xml version="1.0" encoding="ISO-8859-2"?>'
        '<!DOCTYPE text SYSTEM "absent.dtd" [<!ENTITY town "Łeba">]>'
        '<text><w>żaba</w><w lemma="caf&eacute;">x</w><w>&town;</w></text>'
    )
    assert text_of(corpus_of(tmp_path, {"a.xml": text.encode("iso-8859-2")})) == "żaba café Łeba"


@pytest.mark.parametrize(
    ("doctype", "word", "message"),
    [
        ("", "<hi>", "line 2: this is not well-formed XML: mismatched tag"),
        ('<!DOCTYPE text SYSTEM "a.dtd">', "&own;", "line 2: &own; is declared in another file"),
        ('<!DOCTYPE text [<!ENTITY b SYSTEM "b.txt">]>', "&b;", "'b.txt', which is never opened"),
    ],
)
def test_xml_faults(tmp_path, doctype, word, message):
    (tmp_path / "b.txt").write_text("milk")
    with pytest.raises(InputError, match=message):
        corpus_of(tmp_path, {"a.xml": f"{doctype}<text><w>tea</w>\n<w>{word}</w></text>"})


def test_an_endless_xml_sentence_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tei, "LONGEST_HELD", 1 << 20)
    word = f"<w>{'tea' * 100}</w>"
    with pytest.raises(InputError, match="longer than 1 MB"):
        corpus_of(tmp_path, {"a.xml": tei_of(f"<s>{word * 5000}</s>")})
