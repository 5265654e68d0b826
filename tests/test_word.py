"""One word's entry, its lines as a table, and workbooks."""

import io
import zipfile
from pathlib import Path

import fastexcel
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import colloc_tui
from colloc_tui import InputError
from colloc_tui.render import workbook
from tests import made_up
from tests.corpora.helpers import conllu

COLUMNS = ["relation", "rank", "collocate", "phrase", "score", "f", "tp"]


def sentence(verb, adjective, noun):
    forms = {"drink": "drank", "brew": "brewed"}
    return [
        ("She", "she", "PRON", 2, "nsubj"),
        (forms[verb], verb, "VERB", 0, "root"),
        ("the", "the", "DET", 5, "det"),
        (adjective, adjective, "ADJ", 5, "amod"),
        (noun, noun, "NOUN", 2, "obj"),
    ]


def write_corpus(path="tea.conllu"):
    uses = [("drink", "strong", "tea")] * 7 + [("brew", "weak", "tea")] * 2
    uses += [("drink", "=iced", "tea"), *[("brew", "strong", "coffee")] * 3]
    Path(path).write_text(conllu(*(sentence(*use) for use in uses)))
    Path("gold.csv").write_text("node,collocate\ntea,strong\ntea,weak\ntea,green\n")


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_corpus()


def printed(done):
    return pl.read_csv(io.StringIO(done.stdout), separator="\t", quote_char=None)


def test_an_entry_has_a_list_for_each_relation_in_both_directions(call):
    entry = printed(call("word", "tea.conllu", "Tea", "--measure", "f"))
    assert entry.columns == COLUMNS
    assert entry.drop("score", "tp").rows() == [
        ("amod", 1, "strong", "strong tea", 7),
        ("amod", 2, "weak", "weak tea", 2),
        ("amod", 3, "=iced", "=iced tea", 1),
        ("obj_of", 1, "drink", "drank the strong tea", 8),
        ("obj_of", 2, "brew", "brewed the weak tea", 2),
    ]
    assert "det" in printed(call("word", "tea.conllu", "tea", "--function-words"))["relation"]
    sides = printed(call("word", "tea.conllu", "strong", "--context", "L2/R1", "--measure", "f"))
    assert sides["relation", "collocate"].rows() == [
        ("left", "drink"),
        ("left", "brew"),
        ("right", "tea"),
        ("right", "coffee"),
    ]


@pytest.mark.parametrize("measure", ["G2", "logDice", "mine"])
def test_its_scores_are_those_of_the_relations_own_table(call, measure):
    flags = ["--measure", measure, "--formula", "mine=t * MI"]
    entry = printed(call("word", "tea.conllu", "tea", *flags))
    for relation in ("amod", "obj_of"):
        own = ["--context", f"syntactic:{relation}", "--filter", "node:tea"]
        listed = printed(call("nbest", "tea.conllu", *own, *flags))["collocate", "score", "f"]
        assert_frame_equal(entry.filter(relation=relation)[listed.columns], listed)


def test_marks_missed_pairs_and_a_word_that_was_not_counted():
    results = colloc_tui.build("tea.conllu", "results", gold="gold.csv", threshold=[1, 5])
    entry = results.word("tea", n=1, measure="f")
    assert entry["relation", "collocate", "f", "tp"].rows() == [
        ("amod", "strong", 7, True),
        ("obj_of", "drink", 8, False),
        ("missed: ranked lower", "weak", 2, True),
        ("missed: not found", "green", None, True),
    ]
    assert "missed: too rare" in results.word("tea", threshold=5)["relation"]
    assert "strong" not in results.nbest("all")["node"]
    assert results.word("strong", measure="f")["relation", "collocate", "f", "tp"].rows() == [
        ("amod_of", "tea", 7, True),
        ("amod_of", "coffee", 3, None),
    ]


def test_each_measures_figures_are_those_of_the_view_nodes(study):
    figures = study.report("measures", word="tea", context="L1/R1")
    for measure in ("G2", "MI"):
        nodes = study.report("nodes", measure=measure, context="L1/R1", figure="ap")
        own = figures.filter(measure=measure)["ap", "p@10"]
        assert_frame_equal(own, nodes.filter(node="tea")["ap", "p@10"])
    assert "AP for this word" in study.view("word", word="tea").notes[0]


def test_a_ready_made_table_gives_its_own_rows(study, sample):
    listed = study.nbest("all", filter="node:tea", context="L5/R5")["collocate", "score", "f", "tp"]
    entry = study.word("tea", n="all").drop_nulls("rank")
    assert_frame_equal(entry[listed.columns], listed)
    assert set(study.word("strong").drop_nulls("rank")["relation"]) == {"as collocate"}
    storm = sample.word("storm", gold="wordnet", corpus="joint")
    assert ("amod", "violent storm", 7, True) in storm["relation", "phrase", "f", "tp"].rows()
    with pytest.raises(InputError, match="no corpus lines"):
        study.concordance("tea", "strong")


def test_a_measure_of_whole_pairs_comes_from_the_table():
    scores = pl.DataFrame({"node": "tea", "collocate": ["weak", "strong"], "score": [2.0, 1.0]})
    results = colloc_tui.build("tea.conllu", scores={"cos": scores}, context="syntactic")
    entry = results.word("tea", measure="cos").filter(relation="amod")
    assert entry["rank", "collocate", "score"].rows() == [
        (1, "weak", 2),
        (2, "strong", 1),
        (3, "=iced", None),
    ]


@pytest.mark.parametrize(
    ("word", "message"),
    [("drank", "counted as 'drink'"), ("coffe", "It has: coffee"), ("", "no word")],
)
def test_a_word_that_the_corpus_lacks(call, word, message):
    assert message in call("word", "tea.conllu", word, status=2).stderr


def test_the_concordance(call):
    done = call(
        "concordance", "tea.conllu", "tea", "drink", "--context", "syntactic", "--sort=left"
    )
    lines = printed(done)
    assert lines.columns == ["source", "left", "node", "right"] and "8 of 8 lines" in done.stderr
    assert lines.row(0) == ("tea.conllu #10", "She drank the =iced", "tea", None)
    call("build", "tea.conllu", "-o", "results")
    assert call("concordance", "results", "tea", "drink", "--sort=left").stdout == done.stdout
    assert len(printed(call("concordance", "results", "tea", "drink", "--filter", "iced"))) == 1
    wrong = call("concordance", "results", "tea", "drink", "--relation", "ob", status=2)
    assert "obj_of" in wrong.stderr


def test_an_entry_for_a_colleague_has_examples_and_notes(call):
    call("word", "tea.conllu", "tea", "--gold", "gold.csv", "-o", "tea.xlsx")
    book = fastexcel.read_excel("tea.xlsx")
    entry = book.load_sheet("Table").to_polars()
    assert entry.columns == [*COLUMNS, "example", "source", "example_2", "source_2"]
    iced = entry.filter(collocate="=iced").row(0, named=True)
    assert (iced["example"], iced["source"], iced["example_2"]) == (
        "She drank the =iced tea",
        "tea.conllu #10",
        None,
    )
    assert "amod: adjective" in str(book.load_sheet("Notes", header_row=None).to_polars().rows())


def test_words_stay_text_in_a_workbook():
    words = [*made_up.HOSTILE, "1-2", "TRUE", "http://a.example", "{=A1}", "_x0041_", "1e5"]
    table = made_up.table(collocates=words).with_columns(own=float("inf"))
    results = colloc_tui.build(table, keep_case=True)
    results.export("list.xlsx", "list", n="all", measure="own")
    sheet = zipfile.ZipFile("list.xlsx").read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in sheet and b"hyperlink" not in sheet
    columns = ["node", "collocate", "f", "score"]
    again = colloc_tui.score("list.xlsx", "score")
    assert_frame_equal(again[columns], results.nbest("all", measure="own")[columns])


@pytest.mark.parametrize("view", made_up.PLAIN_VIEWS)
def test_every_view_is_a_workbook(study, view):
    study.export("a.xlsx", view)
    table, expected = fastexcel.read_excel("a.xlsx").load_sheet(0), study.report(view)
    assert ([c.name for c in table.available_columns()], table.height) == (
        expected.columns,
        len(expected),
    )


def test_what_a_workbook_cannot_hold_is_refused(call, monkeypatch):
    call("count", "tea.conllu", "-o", "pairs.xlsx")
    assert colloc_tui.score("pairs.xlsx")[:, :6].equals(colloc_tui.count("tea.conllu"))
    monkeypatch.setattr(workbook, "MOST_ROWS", 3)
    assert "name a .csv file" in call("count", "tea.conllu", "-o", "b.xlsx", status=2).stderr
    assert not Path("b.xlsx").exists()
