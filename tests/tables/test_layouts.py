"""The exports of other tools, and seeded random files in many layouts."""

import csv
import io
import random
import zipfile
from collections import Counter

import pytest

import colloc_tui
from colloc_tui import InputError
from colloc_tui.formats.golds.reader import read_gold
from colloc_tui.formats.options import GoldOptions, TableOptions
from colloc_tui.formats.tables.table import read_table
from colloc_tui.formats.tables.word_list import read_words
from colloc_tui.questions import Question
from tests import made_up

RAIN = [("rain", "heavy", 8), ("rain", "cold", 1)]
# Each has the rows of RAIN. Then its score columns, and its file's extension.
EXPORTS = {
    "AntConc 3": (
        "#Total No. of Collocate Types: 2\n#Total No. of Collocate Tokens: 9\n"
        "1→8→8→0→5.25000→heavy\n2→1→0→1→2.50000→cold\n",
        ["Stat"],
    ),
    "AntConc 4": (
        "Collocate→Rank→Freq(Scaled)→FreqLR→FreqL→FreqR→Range→Likelihood→Effect\n"
        "heavy→1→90→8→1→7→1→31.5→4.2\ncold→2→70→1→0→1→1→2.5→1.0\n",
        ["Likelihood", "Effect"],
    ),
    "Sketch Engine": (
        '"corpus","mine"\n"query","rain"\n"","Freq","Coll. freq.","logDice"\n'
        '"heavy",8,20,9.5\n"cold",1,300,4.25\n',
        ["logDice"],
    ),
    "CQPweb": (
        "There are 2 different words in the collocation database\n____\n\n"
        "No.→Word→Total no. in whole corpus→Expected collocate frequency→Observed collocate "
        "frequency→In no. of texts→Log-likelihood value\n\n1→heavy→20→0.1→8→1→31.5\n"
        "2→cold→300→1.5→1→1→0.2\n",
        ["Log-likelihood value"],
    ),
    "quanteda": (
        '"","collocation","count","count_nested","length","lambda","z"\n'
        '"1","rain heavy",8,0,2,5.5,9.1\n"2","rain cold",1,1,2,1.5,2.2\n'
        '"3","a b c",1,0,3,1.0,1.1\n',
        ["lambda", "z"],
    ),
    "mwetoolkit": (
        "id→ngram→pos→news→occurs→sources→pmi_news→\n"
        "0→rain heavy→N A→8→rain heavy→→5.5\n1→rain cold→N A→1→rains cold→→1.5\n",
        ["pmi_news"],
    ),
}


@pytest.mark.parametrize("tool", EXPORTS)
def test_exports(save, tool):
    content, scores = EXPORTS[tool]
    path = save(content, "export.txt")
    node = {} if tool in ("quanteda", "mwetoolkit") else {"node": "rain"}
    results = colloc_tui.build(path, **node)
    assert results.values("gold") == []
    assert set(results.values("measure")) == {"f", *scores}
    assert results.nbest(measure=scores[0])["node", "collocate", "f"].rows() == RAIN
    assert ("layout", tool) in results.report("inputs")["item", "detail"].rows()


def test_pairs_beside_their_phrase(save):
    path = save(
        "keyword,left,right,freq,pmi\nrain heavy,rain,heavy,8,2.5\nrain cold,rain,cold,1,1.5\n"
    )
    assert read_table(path).with_words()[:, :3].rows() == RAIN


def test_an_id_tells_homographs_apart(save):
    path = save("id→l1→l2→f→f1→f2→N\n7→look→up→2→5→9→900\n8→look→up→1→4→3→900\n", "a.ds")
    assert read_table(path).with_words()["f", "kept:id"].rows() == [(2, "7"), (1, "8")]


def test_two_columns_for_parts_of_speech(save):
    gold = read_gold(save("Headword,POS,Collocate,POS\nrain,n,heavy,adj\nblow,v,hard,adv\n"))
    assert gold.pairs.rows() == [("blow", "hard", True), ("rain", "heavy", True)]


def test_under_the_header_collocate_a_cell_is_one_word(save):
    assert read_gold(save("node→collocate\nirren→er|es|sie\n")).pairs["collocate"][0] == "er|es|sie"


@pytest.mark.parametrize("cell", ["Z1048576", "XFD1048576"])
def test_a_stray_cell_is_refused_before_the_sheet_is_loaded(workbook, tmp_path, cell):
    stray = f'<row r="1048576"><c r="{cell}"><v>1</v></c></row></sheetData>'.encode()
    path = tmp_path / "stray.xlsx"
    with zipfile.ZipFile(workbook([["tea", "strong"]])) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</sheetData>", stray))
    with pytest.raises(InputError, match=f"column {cell[:-7]} and row 1048576"):
        read_gold(path)


WORDS = [
    *made_up.NODES,
    *made_up.COLLOCATES,
    "café",
    "null",
    "o'clock",
    "word",
    "lemma",
    "no",
    "чай",
]


def written(draw, header, rows, save, workbook):
    """The rows in a random layout. A `header` of None is left out."""
    if header:
        header = [
            draw.choice([str.lower, str.upper, str.title, str])(h) if len(h) > 2 else h
            for h in header
        ]
        order = draw.sample(range(len(header)), len(header))
        header, rows = [header[at] for at in order], [[row[at] for at in order] for row in rows]
    lines = [list(row) for row in rows]
    for _ in range(draw.choice([0, 0, 2])):
        lines.insert(draw.randrange(len(lines) + 1), [])
    if header:
        titles = draw.choice([[], [["Results of my study"]], [["My list"], []], [["# a remark"]]])
        lines = [*titles, header, *lines]
    if draw.random() < 0.15:
        return workbook(lines)
    separator, text = draw.choice(["\t", ",", ";"]), io.StringIO()
    if separator != "," and draw.random() < 0.5:
        lines = [
            [str(c).replace(".", ",") if isinstance(c, float) else c for c in r] for r in lines
        ]
    if draw.random() < 0.3:
        width = max(map(len, lines)) + draw.randrange(2)
        lines = [line + [""] * (width - len(line)) for line in lines]
    if draw.random() < 0.2:
        lines = [[f" {cell} " if cell != "" else "" for cell in line] for line in lines]
    quoting = draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC])
    ending = draw.choice(["\n", "\r\n", "\r"])
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=ending).writerows(lines)
    return save(text.getvalue(), "file.csv", draw.choice(["utf-8", "utf-8-sig", "utf-16"]))


def random_pairs(draw):
    return list(dict.fromkeys(tuple(draw.sample(WORDS, 2)) for _ in range(draw.randint(1, 40))))


def a_gold_standard(draw, *writers):
    pairs = random_pairs(draw)
    rows, labels = [list(pair) for pair in pairs], [True] * len(pairs)
    header = draw.choice([["node", "collocate"], ["Headword", "Collocate"], ["w1", "w2"], None])
    if draw.random() < 0.2:
        header, rows = header and ["phrase"], [[" ".join(pair)] for pair in pairs]
    if draw.random() < 0.5:
        labels = [True, *(draw.random() < 0.5 for _ in pairs[1:])]
        false, true = draw.choice([(0, 1), ("no", "yes"), ("FALSCH", "WAHR"), ("false", "true")])
        rows = [[*row, true if label else false] for row, label in zip(rows, labels, strict=True)]
        header = header and [*header, draw.choice(["tp", "label"])]
    found = read_gold(written(draw, header, rows, *writers), GoldOptions()).pairs.rows()
    return found, sorted((*pair, label) for pair, label in zip(pairs, labels, strict=True))


def a_table(draw, *writers):
    rows = [
        (
            *pair,
            draw.randint(1, 50),
            2000,
            draw.randint(50, 9000),
            10**6,
            draw.randint(-999, 999) / 8,
        )
        for pair in random_pairs(draw)
    ]
    header = [*draw.choice([("node", "collocate"), ("l1", "l2")]), "f", "f1", "f2", "N", "score"]
    table = read_table(written(draw, header, rows, *writers), TableOptions())
    return table.with_words().rows(), rows


def a_word_list(draw, *writers):
    words = ["first", *draw.sample(sorted(set(WORDS)), draw.randint(2, 30))]
    header, rows = draw.choice([None, ["node"], ["Headword"]]), [[word] for word in words]
    if draw.random() < 0.3:
        header, rows = header and [*header, "freq"], [[w, draw.randint(2, 99)] for w in words]
    return read_words(written(draw, header, rows, *writers)).words, words


@pytest.mark.parametrize("kind", [a_gold_standard, a_table, a_word_list])
def test_any_layout_gives_the_clean_rows_or_a_question(save, workbook, kind):
    outcomes = Counter()
    for seed in range(80):
        try:
            found, clean = kind(random.Random(seed), save, workbook)
        except Question:
            outcomes["asked"] += 1
        else:
            assert found == clean, seed
            outcomes["read"] += 1
    assert outcomes["read"] > 6 * outcomes["asked"]
