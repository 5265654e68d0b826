"""One table, as different programs and people save it."""

import bz2
import gzip
import lzma

import polars as pl
import pytest

from colloc_tui.errors import InputError
from colloc_tui.formats.options import TableOptions
from colloc_tui.formats.tables.delimited import looks_like_table
from colloc_tui.formats.tables.table import read_table

HEADER = "node→collocate→f→f1→f2→N→mine\n"
BODY = "tea→strong→3→1200→60→50000→1.5\nice cream→café→2→30→1000→50000→-0.25\n"
CLEAN = HEADER + BODY
ROWS = [
    ("tea", "strong", 3, 1200, 60, 50000, 1.5),
    ("ice cream", "café", 2, 30, 1000, 50000, -0.25),
]
COMMAS = CLEAN.replace("→", ",")
GERMAN = CLEAN.replace("→", ";").replace(".", ",")
R_ROWS = '"1" "tea" "strong" 3 1200 60 5e+04 1.5\n"2" "ice cream" "café" 2 30 1000 5e+04 -0.25\n'
R_TABLE = '"node" "collocate" "f" "f1" "f2" "N" "mine"\n' + R_ROWS


def rows_of(source, **options):
    return read_table(source, TableOptions().updated(options)).with_words().rows()


def each_line(text, template):
    return "".join(template.format(line) + "\n" for line in text.splitlines())


def numbered(title, separator="→"):
    lines = CLEAN.splitlines()
    text = f"{title}→{lines[0]}\n0→{lines[1]}\n1→{lines[2]}\n"
    return text.replace("→", separator)


SAME = {
    "commas": COMMAS,
    "spaces after commas": CLEAN.replace("→", ", "),
    "quotes after spaces": each_line(CLEAN.replace("→", '", "'), '"{}"'),
    "all quoted": each_line(CLEAN.replace("→", '","'), '"{}"'),
    "all quoted with tabs": each_line(CLEAN.replace("→", '"→"'), '"{}"'),
    "bars": CLEAN.replace("→", "|"),
    "decimal commas": GERMAN,
    "decimal commas with tabs": CLEAN.replace(".", ","),
    "thousands points": GERMAN.replace("1200", "1.200").replace("50000", "50.000"),
    "thousands commas": CLEAN.replace("1200", "1,200").replace("50000", "50,000"),
    "quoted thousands": COMMAS.replace("50000", '"50,000"'),
    "thousands spaces": GERMAN.replace("50000", "50\u202f000").replace("1200", "1 200"),
    "thousands apostrophes": CLEAN.replace("50000", "50'000"),
    "counts as floats": CLEAN.replace("→3→", "→3.000000→").replace("50000", "5e+04"),
    "counts with three decimals": CLEAN.replace("→3→", "→3.000→").replace("→2→", "→2.000→"),
    "minus sign": CLEAN.replace("-", "−"),
    "percentages": CLEAN.replace("1.5", "150%").replace("-0.25", "-25 %"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "BOM": "\ufeff" + COMMAS,
    "no last line end": CLEAN.rstrip(),
    "separator line": "sep=;\n" + GERMAN,
    "title": 'Pairs of "my corpus, 2024\n\n' + COMMAS,
    "padded title": "Pairs;;;;;;\n;;;;;;\n" + GERMAN,
    "title that names columns": "List of node collocate pairs\n" + CLEAN,
    "comments": "# made by hand\n##:: size = 99\n#x\n" + CLEAN,
    "many comments": "# remark\n" * 500 + CLEAN,
    "comment that names columns": "# columns: node, collocate, f, f1, f2, N\n" + COMMAS,
    "header as a comment": "# " + CLEAN,
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n") + "→→→→→→\n  \n",
    "stray spaces": each_line(CLEAN.replace("→", " → "), " {}\u00a0"),
    "upper-case header": HEADER.upper() + BODY,
    "trailing separator": each_line(COMMAS, "{},"),
    "trailing separator below the header": HEADER + each_line(BODY, "{}→"),
    "margin": each_line(GERMAN, ";;{};;"),
    "pandas index": numbered("", ","),
    "pandas index saved twice": numbered("Unnamed: 0"),
    "hash index": numbered("#"),
    "id": numbered("ID"),
    "rank": numbered("r.mine"),
    "R": R_TABLE,
    "R with tabs": R_TABLE.replace(" ", "→").replace("ice→cream", "ice cream"),
    "R without quotes": numbered("").removeprefix("→"),
    "R with named rows": R_TABLE.replace('"1"', '"a"').replace('"2"', '"b"'),
    "aligned": R_TABLE.replace('" ', '"    '),
    "joined files": CLEAN.replace("1.5\n", "1.5\n" + HEADER),
    "other word headers": CLEAN.replace("node→collocate", "Word 1→Word 2"),
    "unknown word headers": "A title\n" + CLEAN.replace("node→collocate", "PP→Vollverb"),
}


@pytest.mark.parametrize("name", SAME)
def test_the_way_of_saving_changes_nothing(save, name):
    path = save(SAME[name])
    assert rows_of(path) == ROWS
    assert looks_like_table(path)


@pytest.mark.parametrize(
    "suffix, pack", [(".gz", gzip.compress), (".bz2", bz2.compress), (".xz", lzma.compress)]
)
def test_compressed_files_in_a_folder_with_brackets(save, suffix, pack):
    packed = pack(CLEAN.replace("→", "\t").encode())
    assert rows_of(save(packed, f"données [1]/t.tsv{suffix}")) == ROWS
    with pytest.raises(InputError, match="cut short"):
        read_table(save(packed[:-12], f"cut.tsv{suffix}"))


def test_encodings(save):
    assert rows_of(save(CLEAN, encoding="utf-16")) == ROWS
    path = save(CLEAN, encoding="cp1252")
    assert rows_of(path, encoding="cp1252") == ROWS
    with pytest.raises(InputError, match="--encoding"):
        read_table(path)


def test_parquet_and_frames(save):
    frame = read_table(save(CLEAN)).with_words().rename({"score:mine": "mine"})
    frame = frame.cast({"node": pl.Categorical, "f": pl.UInt8, "N": pl.Float64, "mine": pl.Float32})
    frame = frame.with_columns(__index_level_0__=pl.Series([4, 9]), senses=pl.Series([[1], [2]]))
    path = save(b"", "données [1]/t.parquet")
    frame.write_parquet(path)
    assert rows_of(frame) == rows_of(path) == ROWS
    assert rows_of(save(gzip.compress(path.read_bytes()), "t.parquet.gz")) == ROWS
    assert "'senses'" in str(read_table(path).origin.facts)
    with pytest.raises(InputError, match="not a whole Parquet file"):
        read_table(save(path.read_bytes()[:-20], "cut.parquet"))
    with pytest.raises(InputError, match="the data frame, row 2: the collocate is empty"):
        read_table(frame.with_columns(collocate=pl.Series(["a", None])))


def test_workbooks(workbook, save):
    header = HEADER.strip().split("→")
    sheet = [[], [None, "My pairs"], [], *([None, *row] for row in (header, ROWS[0], [], ROWS[1]))]
    path = workbook([["Read me first"]], sheet)
    assert rows_of(path) == ROWS
    assert ("sheet", "'Sheet2'; not read: 'Sheet1'", "") in read_table(path).origin.facts
    with pytest.raises(InputError, match="row 8: impossible"):
        read_table(workbook([*sheet, [None, "a", "b", 7, 5, 9, 100, 1]]))
    with pytest.raises(InputError, match="not a whole workbook"):
        read_table(save(CLEAN, "text.xlsx"))
    with pytest.raises(InputError, match="empty"):
        read_table(workbook([]))


def test_a_workbook_keeps_every_digit(workbook):
    rows = [("007", "b", 1, 2, 3, 10**14 + 1, 1.234), ("a", "b", 1, 2, 3, 9, 1.234567890123e-30)]
    assert rows_of(workbook([HEADER.strip().split("→"), *rows])) == rows


@pytest.mark.parametrize(
    "content, message",
    [
        ("", "the file is empty"),
        ("\n \n", "the file is empty"),
        (HEADER, "no rows"),
        ("# only a remark\n", "no rows"),
        (BODY, "the table has no header"),
        (CLEAN + "a→b→1→2→3→9→1→extra\n", "line 4: this row has more cells.*'extra'"),
        (CLEAN + "\na→b→1→2→3→9\n", "line 5: this row has 6 cells, so 'mine'"),
        (COMMAS + '"a",b,1,2,3,9\n', "line 4: this row has 6 cells"),
        (COMMAS.replace(".", ","), "line 2: this row has more cells"),
        (CLEAN + "a→ →1→2→3→9→1\n", "line 4: the collocate is empty"),
        (CLEAN + "a→b→1→2→3→9→high\n", "line 4: 'high' in column 'mine' is not a number"),
        (CLEAN + "\n tea→strong→1→2→3→9→1\n", "line 5: the pair 'tea strong' is already in line 2"),
        (CLEAN.replace("mine", "f"), "several columns may hold the count f"),
        ('node,collocate,f\nsay,",4\nsay,hello,2\nend,",3\n', "line 2: .*line break"),
        ('node,collocate,f\na,b,1\nsay,"hi,4\nsay,hello,2\n', "line 3: a quote here"),
        ('node,collocate,f,note\na,b,1,"x\ny"\nc,d,-1,z\n', "line 4: the count 'f'"),
        ('node→collocate→f→note\na→b→1→"x\ny"\nc→d→-1→z\n', "line 4: the count 'f'"),
        ("node→collocate→pos\na→b→N\n", "no counts and no scores"),
        ("f→f1→f2→N\n1→2→3→9\n", "does not say which columns hold the words"),
        ("x" * (1 << 20), "line 1: a line is longer"),
        (CLEAN + "a→" * 6000, "line 4: this row has 6,001 cells"),
    ],
    ids=lambda value: value[-30:],
)
def test_faults_name_their_place(save, content, message):
    with pytest.raises(InputError, match=rf"data\.tsv.*{message}"):
        read_table(save(content))


@pytest.mark.parametrize("separator", ["→", ",", " "])
def test_lines_are_counted_across_blank_ones(save, separator):
    lines = ["node→collocate→f"] + [f"x^{i}→w→{i}" if i % 97 else "" for i in range(1, 900)]
    lines[500] = "a→b→7.0"
    text = "\n".join(lines).replace("→", separator)
    expected = [(f"x^{i}", "w", i) if i != 500 else ("a", "b", 7) for i in range(900) if i % 97]
    assert rows_of(save(text)) == expected
    with pytest.raises(InputError, match="line 801: the count 'f'"):
        read_table(save(text.replace(f"w{separator}800", f"w{separator}-1")))


def test_a_missing_file(tmp_path):
    for name in ("absent.tsv", "absent.parquet", "absent.xlsx"):
        with pytest.raises(InputError, match="cannot be read"):
            read_table(tmp_path / name)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "the cat sat on the mat\nthe dog barked\n",
        "each node has a collocate\nand we saw 3 more\nand they saw 4 more\n",
        "Well, we count, too\nYes, 3, 4\nNo, 5, 6\n",
        "the count was\nhe saw 3\n",
        "we count sheep\nonly 3 sheep\n",
        "The→DT→the\ncat→NN→cat\n",
        "if a<>b then c<>d\n",
    ],
)
def test_running_text_is_no_table(save, text):
    assert not looks_like_table(save(text, "corpus.txt"))
