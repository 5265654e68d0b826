"""The web page of a study, its methods and verdict, and chosen columns."""

import re
import sys
from html.parser import HTMLParser

import polars as pl
import pytest

import colloc_tui
from colloc_tui import InputError
from colloc_tui.measures.registry import ALL
from colloc_tui.version import VERSION
from colloc_tui.views.references import REFERENCES
from tests import made_up

MARKUP = [
    "<script>alert(1)</script>",
    '"><img src=x onerror=alert(1)>',
    "</svg><b>",
    "&lt;{{7*7}}",
    "]]>--><!--",
]
TAGS = set(
    "html head meta title style body header nav main section h1 h2 h3 p a ul li div figure "
    "figcaption table thead tbody tr th td sup bdi svg defs g path use text tspan clippath rect "
    "pattern col colgroup".split()
)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.source = path.read_text("utf-8")
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data.replace("\xa0", " ") if self.lasttag != "style" else ""

    def assert_self_contained(self):
        ids = [value for name, value in self.attributes if name == "id"]
        links = [value for name, value in self.attributes if name.endswith(("href", "src"))]
        links += re.findall(r"url\((.*?)\)", self.source)
        assert set(self.tags) <= TAGS and len(ids) == len(set(ids))
        assert set(links) <= {f"#{each}" for each in ids}
        assert not [name for name, _ in self.attributes if name.startswith("on")]
        assert "default-src 'none'" in self.source and "://" not in self.source


def page_of(results, folder, *view, **options):
    results.export(folder / "study.html", *view, **options)
    page = Page(folder / "study.html")
    page.assert_self_contained()
    return page


def test_the_page_has_the_verdict_figures_tables_and_methods(study, call, tmp_path):
    narrowed = {"measure": "G2,MI", "threshold": 1, "context": "L1/R1", "replicates": 50}
    call("report", study.path, *(f"--{k}={v}" for k, v in narrowed.items()), "-o", "study.html")
    page = Page(tmp_path / "study.html")
    page.assert_self_contained()
    for gold in study.values("gold"):
        assert study.verdict_text(gold=gold, **narrowed).split("\n")[0] in page.text
    assert study.methods(**narrowed).split("\n")[0] in page.text
    assert page.tags.count("svg") == page.tags.count("figcaption") == 7
    assert "Error bars are 95% intervals" in page.text and "Dice" not in page.text
    assert not re.search(r"\*|--", page.text) and str(study.path.parent) not in page.source


def test_words_and_names_stay_text(tmp_path):
    table = made_up.table(nodes=MARKUP, collocates=[*MARKUP[:2], "a\x1b[31mb"]).with_columns(
        remark=pl.lit("private")
    )
    gold = {MARKUP[0]: table.head(6)[:, :2]}
    results = colloc_tui.build(table, gold=gold, measure="G2", threshold=1, gold_scope="table")
    page = page_of(results, tmp_path)
    assert all(word in page.text for word in MARKUP)
    assert "\x1b" not in page.source and "private" not in page.source
    one = page_of(results, tmp_path, "compare", along="gold", show="gold")
    assert one.text.count(MARKUP[0]) >= 2 and one.tags.count("svg") == one.tags.count("th") == 1


def test_without_a_gold_standard_the_page_has_lists(tmp_path):
    results = colloc_tui.build(made_up.table(), measure="G2,MI", threshold=1)
    page = page_of(results, tmp_path)
    assert "There is no gold standard" in page.text and "AP50" not in page.text
    assert results.nbest(1)["collocate"].item() in page.text


def test_partial_labels_give_no_verdict_and_the_page_needs_no_matplotlib(tmp_path, monkeypatch):
    table = made_up.table().sort("f", descending=True)
    labels = table.head(60).select("node", "collocate", tp=pl.int_range(60) % 2)
    results = colloc_tui.build(table, gold=labels, gold_complete=False, measure="f", threshold=1)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    for name in [name for name in sys.modules if name.startswith("colloc_tui.render.figure")]:
        monkeypatch.delitem(sys.modules, name)
    page = page_of(results, tmp_path)
    assert "there is no verdict" in page.text and "labels for a selection" in page.text
    assert "bootstrap" not in page.text and "--" not in page.text
    assert "matplotlib was not installed" in page.text and "svg" not in page.tags


def test_the_page_replaces_no_file_of_the_users(study, call, tmp_path):
    (tmp_path / "mine.html").write_text("mine")
    assert "--force" in call("report", study.path, "-o", "mine.html", status=2).stderr
    with pytest.raises(InputError, match="--force"):
        study.export(tmp_path / "mine.html")
    assert (tmp_path / "mine.html").read_text() == "mine"


def test_the_methods_are_those_of_the_selection(study, call):
    flags = ["--gold=wordlist", "--corpus=web", "--threshold=5", "--measure=t,LRC", "--figure=map"]
    text = call("methods", study.path, *flags).stdout
    options = dict(flag[2:].split("=") for flag in flags)
    assert text == study.methods(**options) + "\n"
    del options["figure"]
    rows = study.report(**options)
    for fact in (
        f"{rows['candidates'].max():,} candidates",
        f"{rows['coverage'].max():.1f}%",
        "f ≥ 5 ",
        "Evert 2022",
        "(MAP)",
        "1,000 replicates",
        "E-VIEW-alation",
        f"colloc-tui {VERSION}",
    ):
        assert fact in text
    assert not re.search("news|dictionary |Dunning|AP50|learned|to the left", text)
    assert "Unknown figure" in call("methods", study.path, "--figure=f2", status=2).stderr


def test_the_methods_say_how_a_corpus_was_counted_and_a_model_tested(tmp_path):
    (tmp_path / "a.txt").write_text(made_up.text())
    results = colloc_tui.build(
        tmp_path / "a.txt",
        gold=made_up.gold(made_up.table()),
        context="L1/R2,sentence",
        threshold=1,
        unit="form",
        sizes=[0.5, 1],
        gold_undirected=False,
        learn=True,
        formulas={"mine": "O11 / E11"},
    )
    text = results.methods()
    for fact in (
        "2,400 tokens",
        "a sample of 50% of a",
        "counted as word forms",
        "a word had to hold a letter",
        "L1/R2, 1 token to the left of the node and 2 to its right",
        "the formula O11 / E11",
        "5 folds",
    ):
        assert fact in text
    assert str(tmp_path) not in text and "folds" not in results.methods(measure="G2")


def test_each_reference_is_the_work_that_is_cited():
    for work, reference in REFERENCES.items():
        assert reference.startswith(work.split()[0]) and f"({work[-4:]})" in reference
    assert len(set(REFERENCES) - {measure.reference for measure in ALL}) == 0


def test_the_verdict_is_text_unless_a_format_is_named(study, call, tmp_path):
    flags, options = ["--measure=G2,t", "--replicates=50"], {"measure": "G2,t", "replicates": 50}
    text = study.verdict_text(**options)
    assert call("verdict", study.path, *flags).stdout == text + "\n"
    call("verdict", study.path, *flags, "-o", "a.parquet")
    assert pl.read_parquet(tmp_path / "a.parquet").equals(study.verdict(**options))
    markdown = call("verdict", study.path, *flags, "--format=markdown").stdout
    assert markdown.startswith(text[:20]) and "| Held out |" in markdown


def test_significance_compares_along_any_axis(study, call):
    flags = ["--along=corpus", "--figure=ap", "--measure=G2", "--replicates=50", "--show=a,b,p_ap"]
    header, row = call("significance", study.path, *flags).stdout.splitlines()
    assert header == "a\tb\tp_ap" and set(row.split("\t")[:2]) == {"news", "web"}


def test_columns_are_chosen_by_name_or_title_in_every_format(study, call):
    flags = ["report", study.path, "--view=curves", "--n=50", "--intervals"]
    flags += ["--show", "P@50,measure", "--show", "gold"]
    assert call(*flags).stdout.startswith("p@50\tmeasure\tgold\n")
    header, _, row, *_ = call(*flags, "--format=markdown").stdout.splitlines()
    assert header == "| P@50 | Measure | Gold |" and "\\[" in row and "dictionary" in row
    assert study.nbest(3, show=["f", "N"]).columns == ["f", "N"]
    assert "Choose from: gold," in call(*flags, "--show=nothing", status=2).stderr
    assert "--view" in call("report", study.path, "--show=f", "-o", "a.html", status=2).stderr
