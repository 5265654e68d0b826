"""What the cells and columns of a table mean."""

import math
import pickle
import random
import re

import polars as pl
import pytest

from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import Candidates
from colloc_tui.formats.options import TableOptions
from colloc_tui.formats.tables.delimited import looks_like_table
from colloc_tui.formats.tables.table import read_table

ODD_WORDS = ["null", "nan", "NA", "None", "true", "007", "#metoo", "#", '"', '"quoted"', '""']
ODD_WORDS += ["[/x]", "=1+1", "'=1", "-ing", "50%_a&b", "漢字", "\x1b[0m", "a,b", "a;b", "\\", "*"]


def table(source, **options):
    return read_table(source, TableOptions().updated(options)).with_words()


def test_a_quote_is_a_word(save):
    path = save('w1→w2→f\nsay→"→4\nsay→hello→2\nend→"→3\n')
    assert table(path).rows() == [("say", '"', 4), ("say", "hello", 2), ("end", '"', 3)]


@pytest.mark.parametrize("words", [ODD_WORDS, *([word] for word in ODD_WORDS)], ids=repr)
def test_words_survive_plain_tabs(save, words):
    path = save("node→collocate→f\n" + "".join(f"{word}→{word}→2\n" for word in words))
    assert table(path).rows() == [(word, word, 2) for word in words]


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("style", ["necessary", "non_numeric", "always"])
def test_words_survive_quoting(save, separator, style):
    frame = pl.DataFrame({"node": ODD_WORDS, "collocate": ODD_WORDS, "f": 2})
    guarded = pl.col("node", "collocate").str.replace(r"^('*[=+\-@])", "'${1}")
    written = frame if separator == "\t" else frame.with_columns(guarded)
    path = save(written.write_csv(separator=separator, quote_style=style))
    assert table(path).rows() == frame.rows()


def test_r_escapes_quotes_with_a_backslash(save):
    path = save('"l1" "l2" "f"\n"1" "say" "\\"" 4\n"2" "a \\"b\\"" "NA" 2\n')
    assert table(path).rows() == [("say", '"', 4), ('a "b"', "NA", 2)]


@pytest.mark.parametrize(
    "header, row",
    [
        ("f f1 f2 N", "3 5 6 40"),
        ("n F2 F1 F", "40 6 5 3"),
        ("O11 O12 O21 O22", "3 2 3 32"),
        ("f1 N1 f2 N2", "3 5 3 35"),
        ("O11 R1 C1 N", "3 5 6 40"),
        ("O11 R1 O21 R2", "3 5 3 35"),
        ("freq f1 f2 N", "3.0 5.000000 6 4e+01"),
        ("n f1 f2 N", "3 5 6 40"),
    ],
)
def test_notations(save, header, row):
    found = table(save(f"node collocate {header}\na b {row}\n"))
    assert found.columns == ["node", "collocate", "f", "f1", "f2", "N"]
    assert found.rows() == [("a", "b", 3, 5, 6, 40)]


@pytest.mark.parametrize("header", ["f", "Freq", "frequency", "n", "count"])
def test_a_frequency_alone(save, header):
    assert table(save(f"word1,word2,{header}\na,b,3\nc,d,0\n"))["f"].to_list() == [3, 0]


@pytest.mark.parametrize(
    "counts, cause",
    [
        ("7→5→9→100", "f is above f1"),
        ("7→9→5→100", "f is above f2"),
        ("1→60→60→100", "O22 is negative"),
        ("0→0→0→0", "N is 0"),
        ("1.5→5→9→100", "not a whole number"),
        ("-1→5→9→100", "is negative"),
        ("1→→9→100", "'f1' is missing"),
        ("1→NA→9→100", "is missing"),
        ("1→5→9→inf", "above the limit"),
        ("1→5→9→9007199254740993", "above the limit"),
        ("1→5→9→" + "9" * 30, "above the limit"),
        ("1→five→9→100", "not a number"),
    ],
)
def test_impossible_counts(save, counts, cause):
    path = save(f"# remark\nnode→collocate→f→f1→f2→N\na→b→4→4→4→4\n\nc→d→{counts}\n")
    with pytest.raises(InputError, match=f"line 5: .*{cause}"):
        read_table(path)


def test_counts_that_overflow_a_narrow_type():
    cells = dict.fromkeys(["O11", "O12", "O21", "O22"], pl.Series([2**31], dtype=pl.UInt32))
    frame = pl.DataFrame({"word": ["a"], **cells})
    assert table(frame).rows() == [("", "a", 2**31, 2**32, 2**32, 2**33)]
    with pytest.raises(InputError, match=r"row 1: .*above the limit"):
        read_table(frame.with_columns(O22=pl.Series([2**64 - 1], dtype=pl.UInt64)))


@pytest.mark.parametrize(
    "separator, name, cells, values",
    [
        ("→", "f", ["1,234", "7"], [1234, 7]),
        (";", "f", ["1.234", "7"], [1234, 7]),
        ("→", "f", ["1.234", "1.234.567"], [1234, 1234567]),
        ("→", "f", ["12,34,567", "7"], [1234567, 7]),
        ("→", "f", ["1.234", "7"], None),
        ("→", "f", ["1,000", "2,000"], None),
        ("→", "x", ["1.234", "7"], [1.234, 7]),
        (";", "x", ["1,234", "7"], [1.234, 7]),
        ("→", "x", ["1,234", "0,5"], [1.234, 0.5]),
        ("→", "x", ["1,234", "0.5"], [1234, 0.5]),
        (";", "x", ["1.234", "1.000,5"], [1234, 1000.5]),
        ("→", "x", ["1,5", "2.5"], [1.5, 2.5]),
        ("→", "x", ["1,234", "7"], None),
        (";", "x", ["1.234", "7"], None),
    ],
)
def test_decimal_or_thousands(save, separator, name, cells, values):
    text = f"node→collocate→{name}\na→b→{cells[0]}\na→c→{cells[1]}\n"
    path = save(text.replace("→", separator))
    if values:
        assert table(path)[:, 2].to_list() == values
    else:
        with pytest.raises(InputError, match=r"decimal mark or a thousands separator[^$]*line 2"):
            read_table(path)
        thousands = {"decimal": "." if "," in cells[0] else ","}
        assert table(path, **thousands)[0, 2] == int(re.sub("[.,]", "", cells[0]))


def test_counts_that_a_spreadsheet_may_have_rounded(save):
    assert "rounded" in read_table(save("node,collocate,f\na,b,1.23457E+11\n")).notes[0]


def test_missing_and_infinite_scores(save):
    cells = ["NA", "Inf", "-Inf", "", "#DIV/0!", "inf", "2", "NaN"]
    path = save("node→collocate→x\n" + "".join(f"a→w{i}→{c}\n" for i, c in enumerate(cells)))
    *scores, last = table(path)["score:x"]
    assert scores == [None, math.inf, -math.inf, None, None, math.inf, 2]
    assert math.isnan(last)


def test_a_column_is_judged_by_all_its_rows(save):
    rows = "".join(f"a→w{i}→{i % 2}→{i % 2}→→1\n" for i in range(5000))
    found = table(save(f"node→collocate→x→ok→late→f\n{rows}a→z→0.5→1→7→1\n"))
    assert found.columns[2:] == ["f", "label:ok", "score:x", "score:late"]
    assert found.row(-1)[3:] == (True, 0.5, 7)


@pytest.mark.parametrize(
    "spelling", ["TRUE FALSE", "1 0", "1.0 0.0", "yes No", "T F", "WAHR FALSCH", "VRAI FAUX", "y n"]
)
def test_label_spellings(save, spelling):
    true, false = spelling.split()
    path = save(f"node;collocate;f;BBI\na;b;1;{true}\na;c;1; {false}\na;d;1;NA\na;e;1\n")
    assert table(path)["label:BBI"].to_list() == [True, False, None, None]


def test_a_slip_in_a_label_column(save):
    with pytest.raises(InputError, match=r"'ture' in column 'BBI'[^$]*line 4"):
        read_table(save("node,collocate,f,BBI\na,b,1,true\na,c,1,false\na,d,1,ture\n"))


def test_tags_are_kept_and_tell_rows_apart(save):
    found = table(save("adj→pos1→noun→class→f\nred→J→wine→N→3\nred→N→wine→N→1\n"))
    assert found.columns == ["node", "collocate", "f", "kept:pos1", "kept:class"]
    assert found.rows() == [("red", "wine", 3, "J", "N"), ("red", "wine", 1, "N", "N")]


def test_one_column_of_words(save):
    path = save("collocate→f→remark\nstrong→3→good\n")
    assert table(path).rows() == [("", "strong", 3, "good")]
    assert table(path, node="tea").rows() == [("tea", "strong", 3, "good")]
    assert table(save("node→collocate→f\n→strong→3\n")).rows() == [("", "strong", 3)]
    assert table(save("lemma→f\n007→3\n1984→2\n")).rows() == [("", "007", 3), ("", "1984", 2)]


def test_named_columns_and_constants(save):
    path = save("corpus,mine\nquery,tea\nForm,Tag,Hits,All hits\nstrong,JJ,3,6\n")
    options = TableOptions(node="tea", f1=5, N=40).updated(
        {"columns": {"F": "hits", "f2": "All hits"}}
    )
    assert pickle.loads(pickle.dumps(options)) == options
    assert read_table(path, options).with_words().rows() == [("tea", "strong", 3, 5, 6, 40, "JJ")]
    with pytest.raises(InputError, match="Did you mean 'Hits'"):
        table(save("Form,Tag,Hits\nstrong,JJ,3\n", "t.csv"), columns={"f": "Hitz"})
    with pytest.raises(InputError, match="Unknown column role 'g'"):
        table(path, columns={"g": "Hits"})


def test_an_export_with_settings_above_and_no_name_for_its_words(save):
    path = save('corpus,mine\nsubcorpus,-\n"",Freq,Coll. freq.,T-score\nstrong,3,6,1.5\n')
    assert table(path, node="tea", f1=5, N=40).rows() == [("tea", "strong", 3, 5, 6, 40, 1.5)]


@pytest.mark.parametrize("option", [{"node": "x"}, {"f1": 5}, {"N": 40}])
def test_an_option_never_overrides_a_column(save, option):
    with pytest.raises(InputError, match="Leave out"):
        table(save("node→collocate→f→f1→f2→N\na→b→3→5→6→40\n"), **option)


def test_text_nsp(save):
    path = save("11\nline<>of<>2 3 2 \n#<>,<>1 1 1\n", "out.txt")
    assert looks_like_table(path)
    assert table(path).rows() == [("line", "of", 2, 3, 2, 11), ("#", ",", 1, 1, 1, 11)]
    scored = save("@count.Ngram=2\n11\nline<>of<>1 6.5 2 3 2\n")
    assert table(scored).rows() == [("line", "of", 2, 3, 2, 11, 6.5)]
    with pytest.raises(InputError, match=r"line 3: .*not a Text::NSP bigram"):
        read_table(save("11\nline<>of<>2 3 2\na<>b<>c<>1 1 1\n"))


@pytest.mark.parametrize("size", [0, 1, 3000])
def test_codes_give_back_their_words(size):
    draw = random.Random(size)
    sides = {
        side: ["é" * draw.randrange(9) + str(draw.randrange(200)) for _ in range(size)]
        for side in ("node", "collocate")
    }
    frame = pl.DataFrame(sides, schema=dict.fromkeys(sides, pl.String))
    coded = Candidates.from_words(frame)
    assert coded.words.to_list() == sorted({*sides["node"], *sides["collocate"]})
    assert coded.with_words().equals(frame)
    assert coded.rows.dtypes == [pl.UInt32, pl.UInt32]


def test_categories_that_no_row_uses_are_no_words():
    frame = pl.DataFrame({"node": ["z", "unused"], "collocate": ["a", None]}).cast(pl.Categorical)
    assert Candidates.from_words(frame.head(1)).words.to_list() == ["a", "z"]
    assert Candidates.from_words(frame).with_words().rows() == [("z", "a"), ("unused", "")]


def test_repeats_in_a_large_vocabulary():
    words = [f"w{i}" for i in range(70_000)]
    frame = pl.DataFrame({"node": words, "collocate": words[::-1], "f": 1})
    assert len(read_table(frame)) == 70_000
    with pytest.raises(InputError, match=r"row 70001: .* already in row 6\."):
        read_table(pl.concat([frame, frame[5]]))
