import polars as pl
import pytest

from colloc_tui.errors import InputError
from colloc_tui.formats.golds.reader import read_gold
from colloc_tui.formats.options import GoldOptions

CLEAN = "tea→strong\ntea→green\nrain→heavy\ncafé→crème\n"
PAIRS = [("café", "crème"), ("rain", "heavy"), ("tea", "green"), ("tea", "strong")]
PHRASES = CLEAN.replace("→", " ")
LISTS = "tea→strong, green\nrain→heavy\ncafé→crème\n"

SAME = {
    "no header": CLEAN,
    "header": "Node→Collocate\n" + CLEAN,
    "another header": "Headword→Adjective\n" + CLEAN,
    "header of pandas": "0→1\n" + CLEAN,
    "header as a comment": "# node→collocate\n" + CLEAN,
    "swapped header": "collocate,node\n" + "".join(f"{b},{a}\n" for a, b in PAIRS),
    "commas": CLEAN.replace("→", ", "),
    "semicolons": "\ufeff" + CLEAN.replace("→", ";").replace("\n", ";\r\n"),
    "case, accents and repeats": CLEAN.replace("é", "e\u0301").title() + "TEA→ strong \n",
    "full-width letters": CLEAN.replace("rain", "ｒａｉｎ"),
    "title": "My gold standard\n" + CLEAN,
    "title above another header": "My list,v2\n\nbase,collocator\n" + CLEAN.replace("→", ","),
    "comments": "# checked twice\n" + CLEAN.replace("rain", "\n# weather, mostly\nrain"),
    "numbered": "".join(f"{i}→{line}\n" for i, line in enumerate(CLEAN.splitlines())),
    "frequencies": "node→collocate→freq\n" + CLEAN.replace("\n", "→12\n"),
    "word classes": CLEAN.replace("→", " (n)→").replace("\n", " (adj.)\n"),
    "R": '"V1" "V2"\n' + "".join(f'"{i}" "{a}" "{b}"\n' for i, (a, b) in enumerate(PAIRS)),
    "R without names": "".join(f'"{a}"→"{b}"\n' for a, b in PAIRS),
    "pandas index": ",0,1\n" + "".join(f"{i},{a},{b}\n" for i, (a, b) in enumerate(PAIRS)),
    "remarks": "node→collocate→remark\n" + CLEAN.replace("\n", '→"two\nlines"\n'),
    "phrases": PHRASES,
    "phrases under a header": "node collocate\n" + PHRASES,
    "phrases under one name": "collocation\n" + PHRASES,
    "phrases under a title": "My own gold standard\n\n" + PHRASES,
    "phrases with remarks": "# mine\n" + PHRASES + "# more to come\n",
    "quoted phrases": "".join(f'"{line}"\n' for line in PHRASES.splitlines()),
    "phrases with sources": "collocation,source\n" + PHRASES.replace("\n", ",book\n"),
    "a space for a tab": CLEAN.replace("rain→", "rain "),
    "a space for the first tab": CLEAN.replace("→", " ", 1),
    "two tabs for one": CLEAN.replace("rain→", "rain→→"),
    "lists": LISTS,
    "lists after a colon": LISTS.replace("→", ": "),
    "lists without spaces": LISTS.replace("→", ";").replace(", ", ","),
    "quoted lists": 'node,collocates\ntea,"strong; green"\nrain,heavy\ncafé,crème\n',
    "lists with spaces": "node→collocates\n" + LISTS.replace(",", ""),
    "lists in cells": "node,collocates\n" + LISTS.replace("→", ","),
    "lists in numbered cells": "node,collocate1,collocate2\n" + LISTS.replace("→", ","),
    "blank lines between groups": CLEAN.replace("café", "\ncafé"),
    "phrases beside their node": "Headword→Collocation\ntea→strong tea\ntea→green\n"
    "rain→heavy rain\ncafé→café crème\n",
    "all true": "node→collocate→tp\n" + CLEAN.replace("\n", "→TRUE\n"),
}


@pytest.mark.parametrize("name", SAME)
def test_the_way_of_writing_changes_nothing(save, name):
    gold = read_gold(save(SAME[name]))
    assert gold.pairs.rows() == [(*pair, True) for pair in PAIRS]
    assert gold.design == "complete"


@pytest.mark.parametrize(
    "pairs",
    [
        [("#metoo", "movement"), ("tea", "strong")],
        [("tea", "strong"), ("say", "no"), ("say", "yes")],
        [("tea", "strong"), ("route", "66"), ("agent", "007")],
        [("say", "no")],
        [("say", "well,"), ("# 1", "hit")],
        [("null", "nan"), ("true", "none")],
        [("prove", "lemma"), ("tea", "strong"), ("rain", "heavy")],
        [("lymph", "node"), ("tea", "strong"), ("rain", "heavy")],
        [("say", '"'), ("end", '"'), ("pay", "1,000"), ("put", ",")],
        [("ice cream", "van"), ("tea", "earl grey"), ("tea", "green")],
    ],
    ids=str,
)
def test_every_row_of_a_headerless_file_is_a_pair(save, pairs):
    gold = read_gold(save("".join(f"{node}→{collocate}\n" for node, collocate in pairs)))
    assert gold.pairs.rows() == [(*pair, True) for pair in sorted(pairs)]


def test_a_title_above_a_header_of_unknown_names(workbook):
    path = workbook([["Collocation list"], [], ["Lemma", "Partner"], *PAIRS, *PAIRS])
    with pytest.raises(InputError, match="It is a title, and row 3 is the header") as asked:
        read_gold(path)
    options = GoldOptions(**asked.value.choices[0].keys, columns={"node": "1", "collocate": "2"})
    assert read_gold(path, options).pairs.rows() == [(*pair, True) for pair in PAIRS]


def test_keep_case(save):
    path = save("Tea→strong\ntea→strong\n")
    assert (read_gold(path).size, read_gold(path, keep_case=True).size) == (1, 2)


def test_workbooks_and_frames(workbook):
    expected = read_gold(pl.DataFrame(PAIRS, ["a", "b"], orient="row")).pairs
    assert expected.rows() == [(*pair, True) for pair in PAIRS]
    assert read_gold(workbook([["My own pairs"], [], *PAIRS])).pairs.equals(expected)
    assert read_gold(workbook([[" ".join(pair)] for pair in PAIRS])).pairs.equals(expected)
    rows = [["node", "collocate", "tp"], ["a", "b", True], ["a", 1984, False], ["a", "d"]]
    assert read_gold(workbook(rows)).pairs.rows() == [("a", "1984", False), ("a", "b", True)]


@pytest.mark.parametrize(
    "content",
    [
        "node,collocate,tp\na,b,1\na,c,0\na,d,\n",
        "node;collocate;Judgement\na;b;WAHR\na;c;FALSCH\na;d;NA\n",
        "verb→object→label\na→d→?\na→b→yes\na→c→no\n",
        "a→d\na→b→1\na→c→0\n",
        "a b 1\na c 0\n",
        "node,collocate,gold\na,b,j\na,c,n\n",
        "phrase,label\na b,x\na c,-\n",
        "id,node,collocate,f,by,TP\n1,a,b,1,me,true\n0,a,c,1,you,false\n",
    ],
)
def test_a_label_column_judges_only_what_it_lists(save, content):
    gold = read_gold(save(content))
    assert gold.pairs.rows() == [("a", "b", True), ("a", "c", False)]
    assert gold.design == "selected"
    assert read_gold(save(content), GoldOptions(sample=True)).design == "sample"
    whole = read_gold(save(content), GoldOptions(complete=True))
    assert (whole.design, whole.size) == ("complete", 1)


def test_crosses_mark_the_true_pairs(save):
    gold = read_gold(save("node,collocate,tp\na,b,x\na,c,\n"), GoldOptions(complete=True))
    assert gold.pairs.rows() == [("a", "b", True), ("a", "c", False)]


def test_an_exported_list_filled_in_with_a_spreadsheet(save):
    path = save(
        "\ufeffrank;node;collocate;score;f;f1;f2;N;tp;kind;anti\n"
        "1;a;'-ing;inf;3;5;6;40;WAHR;x;FALSCH\n"
        "2;a;'-ing;2,5;3;5;6;40;FALSCH;y;FALSCH\n"
        "3;a;b, c;1;3;5;6;40;0;y;WAHR\n"
        "4;a;d;NaN;3;5;6;40;;y;WAHR\n"
    )
    gold = read_gold(path)
    assert gold.pairs.rows() == [("a", "-ing", True), ("a", "b, c", False)]
    assert gold.design == "selected"
    assert read_gold(save("rank,node,collocate,tp\n1,a,b,1\n")).design == "selected"


def test_true_wins_among_variants(save):
    for content in (
        "node,collocate,tp\nA,b,0\na,b,1\n",
        "node,collocate,pos2,tp\na,b,N,0\na,b,V,1\n",
    ):
        assert read_gold(save(content)).pairs.rows() == [("a", "b", True)]


@pytest.mark.parametrize(
    "content, message",
    [
        ("", "the file is empty"),
        ("node→collocate\n", "no pairs"),
        ("tea\nrain\n", "line 1: no entry is a pair"),
        ("node,tp\na,1\n", "which columns hold the words"),
        ("node,collocate,tp\na,b,\n", "no pair is true"),
        ("node,collocate\na,b\nc,d,e\n", "column 3 may say which pairs are true"),
    ],
)
def test_faults_name_their_place(save, content, message):
    with pytest.raises(InputError, match=rf"data\.tsv.*{message}"):
        read_gold(save(content))


@pytest.mark.parametrize(
    ("pairs", "entry"),
    [(PHRASES, "take a walk"), (PHRASES, "wine"), *((CLEAN, e) for e in ("wine", "wine→", "→red"))],
)
def test_an_entry_that_is_no_pair_is_set_aside_and_counted(save, pairs, entry):
    gold = read_gold(save(f"{pairs}{entry}\n"), GoldOptions(fill=False))
    assert gold.pairs.rows() == [(*pair, True) for pair in PAIRS]
    assert "1 entry that cannot match" in gold.notes[0]
    assert any(fact.detail.startswith("1 line (5)") for fact in gold.facts)
