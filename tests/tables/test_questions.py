"""Files that can be read in several ways. Each reading is offered, and its flags give it."""

import json
import re
import shlex

import pytest
from click.testing import CliRunner

import colloc_tui
from colloc_tui.cli.main import main
from colloc_tui.formats.golds.reader import read_gold
from colloc_tui.formats.options import FileOptions, GoldOptions, TableOptions
from colloc_tui.formats.tables.table import read_table
from colloc_tui.formats.tables.word_list import read_words
from colloc_tui.questions import Question
from tests import made_up
from tests.explorer.terminal import Terminal

THREE = "tea→strong\ntea→green\nrain→heavy\n"
ALL = {"tea strong", "tea green", "rain heavy"}
TWO = {"tea strong", "rain heavy"}


def with_third(*cells):
    return "".join(f"{line}→{c}\n" for line, c in zip(THREE.splitlines(), cells, strict=True))


# A file, some words of the reading that is meant, and the true pairs that this gives.
GOLDS = [
    ("node→collocate→idiom\n" + with_third("yes", "no", "yes"), "labels are in", TWO),
    ("node→collocate→idiom\n" + with_third("yes", "no", "yes"), "Every listed", ALL),
    ("node→collocate→label\n" + with_third("fixed", "free", "fixed"), "'fixed' is true", TWO),
    ("node→collocate→kind\n" + with_third("fixed", "free", "fixed"), "'fixed' is true", TWO),
    (with_third(1, 2, 1), "'1' is true", TWO),
    (with_third(1, -1, 1), "'1' is true", TWO),
    (with_third(4, 1, 3), ">=3", TWO),
    (with_third(12, 7, 90), "Every listed", ALL),
    (with_third("ADJ", "ADJ", "ADJ"), "Every listed", ALL),
    (with_third("x", "", "x"), "not marked is false", TWO),
    ("node→collocate→tp→BBI\n" + with_third("1→0", "0→1", "1→0"), "column 'tp'", TWO),
    ("node→collocate→A→B→C\n" + with_third("1→1→0", "0→0→1", "1→1→1"), "majority", TWO),
    ("node→collocate→tp\n" + with_third(1, 0, 1) + "tea→green→1\n", "any of its rows", ALL),
    ("node→collocate→tp\n" + with_third(1, 0, 1) + "tea→green→1\n", "majority", TWO),
    ("Stichwort→Partner\n" + THREE, "no pair", ALL),
    ("Gold standard, 2024\n\n" + THREE.replace("→", ","), "no pair", ALL),
    ("word→count\n" + THREE, "is a pair", ALL | {"word count"}),
    ("my→list\nnode→collocate\n" + THREE, "is the header", ALL),
    (THREE + "node→collocate\n", "no header", ALL),
    ("Headword→Collocate\ntea→strong\n→green\nrain→heavy\n", "row above", ALL),
    ("Headword→Collocate\ntea→strong\n→green\nrain→heavy\n", "aside", TWO),
    ("tea→strong green\nrain→heavy cold\n", "Several", ALL | {"rain cold"}),
    ("tea→strong|green\nrain→heavy\n", "Several", ALL),
    ("tea,strong,green,weak\nrain,heavy\n", "then its collocates", ALL | {"tea weak"}),
    ("tea strong→yes\ntea green→no\nrain heavy→yes\n", "labels in", TWO),
    ("tea strong,x,x,1\ntea green,0,1,0\nrain heavy,1,1,0\n", "labels in", TWO),
]


def asked(read, *arguments):
    with pytest.raises(Question) as raised:
        read(*arguments)
    return raised.value


def reading(question, words):
    return next(choice.keys for choice in question.choices if words in choice.meaning)


@pytest.mark.parametrize(("content", "meant", "true"), GOLDS)
def test_gold_standards(save, content, meant, true):
    path = save(content)
    keys = reading(asked(read_gold, path), meant)
    pairs = read_gold(path, GoldOptions().updated(keys)).pairs.filter("tp")
    assert {f"{node} {collocate}" for node, collocate, _ in pairs.rows()} == true


@pytest.mark.parametrize(("content", "meant", "true"), GOLDS[::2])
def test_the_flags_and_the_study_keys_of_the_message_work(save, tmp_path, content, meant, true):
    corpus, gold = save("strong tea\n", "corpus.txt"), save(content, "mine.tsv")
    message = str(asked(lambda: colloc_tui.check(corpus, gold=gold)))
    found = re.search(rf"{re.escape(meant)}.*\n +(--.*)\n +in a study: \[gold\] (.*)", message)
    flags, line = found.groups()
    line = line.replace("…", '"mine.tsv"')
    study = save(f'[gold]\n{line}\n[corpus.c]\nfiles = "corpus.txt"', "study.toml")
    for target in ([corpus, "--gold", gold, *shlex.split(flags)], [study]):
        done = CliRunner().invoke(main, ["check", *map(str, target), "--format", "json"])
        read = next(row["detail"] for row in json.loads(done.stdout) if row["item"] == "read")
        assert f": {len(true)} true" in read


@pytest.mark.parametrize(
    ("content", "meant", "row"),
    [
        ("node,collocate,count,frequency\na,b,3,9\n", "'frequency'", ("a", "b", 9, 3)),
        ("A,B,C,f\na,b,c,3\n", "'A' is the node", ("a", "b", 3, "c")),
        ("item,f\nstrong tea,3\n", "a pair", ("strong", "tea", 3)),
        ("item,f\nearl grey,3\n", "one collocate", ("", "earl grey", 3)),
        ("node;collocate;x\na;b;1.234\na;c;7\n", "1234", ("a", "b", 1234)),
    ],
)
def test_tables(save, content, meant, row):
    path = save(content)
    options = TableOptions().updated(reading(asked(read_table, path), meant))
    assert read_table(path, options).with_words().row(0) == row


def test_a_word_list_with_tags(save):
    path = save("tea,N\nrain,N\nblow,V\n")
    options = FileOptions().updated(reading(asked(read_words, path), "column 1"))
    assert read_words(path, options).words == ["tea", "rain", "blow"]


def test_the_sheets_of_a_workbook(workbook):
    pairs = [line.split("→") for line in THREE.splitlines()]
    summary = [["Category", "Entries"], ["idiom", 3]]
    assert read_gold(workbook(summary, [["Headword", "Collocate"], *pairs])).size == 3
    path = workbook(summary, pairs)
    keys = reading(asked(read_gold, path), "Sheet2")
    assert read_gold(path, GoldOptions().updated(keys)).size == 3


@pytest.fixture
def graded(tmp_path, monkeypatch):
    """A table, and a dictionary that raises two questions: on its grades, then on its scope."""
    monkeypatch.chdir(tmp_path)
    made_up.write_tsv(made_up.table(), tmp_path / "t.tsv")
    rows = "tea,strong,3\ntea,hot,2\ntea,deep,1\nrain,heavy,3\n"
    (tmp_path / "g.csv").write_text("node,collocate,label\n" + rows)
    return ["t.tsv", "--gold", "g.csv", "--gold-complete"]


def test_a_script_gets_one_message_and_nothing_is_left_behind(graded, call, tmp_path):
    done = call("build", *graded, "--gold-true", ">=2", "-o", "r", status=2)
    assert done.stderr.count("Error") == 1
    assert "--gold-scope nodes" in done.stderr and 'scope = "table"' in done.stderr
    assert not (tmp_path / "r").exists()


def test_on_a_terminal_the_user_picks_and_the_command_goes_on(graded, call, tmp_path):
    with Terminal("report", *graded, "-o", "picked.tsv", size=(120, 60)) as terminal:
        terminal.expect("3. Others are true")
        terminal.expect("Labels:", after="3\r")
        terminal.expect("Next time, add: --gold-true 2,3", after="2,3\r")
        terminal.expect("2. It covers the whole table")
        terminal.expect("Next time, add: --gold-scope nodes", after="1\r")
        assert terminal.finish("") == 0
    by_flags = call("report", *graded, "--gold-true", "2,3", "--gold-scope", "nodes")
    assert (tmp_path / "picked.tsv").read_text() == by_flags.stdout


def test_a_question_offers_no_flag_that_a_study_file_would_refuse(save):
    save("node,collocate,count,freq\na,b,3,9\n", "t.csv")
    message = str(asked(colloc_tui.build, save('[corpus.c.tables]\nx = "t.csv"', "s.toml")))
    assert "--column" not in message and 'columns = { f = "freq" }' in message
