"""Exports that are compiled, and read back from the PDF."""

import os
import re
import shutil
import subprocess
import unicodedata

import polars as pl
import pytest

import colloc_tui
from colloc_tui.measures.registry import ALL
from colloc_tui.render.latex import latex
from colloc_tui.render.latex_text import beyond_pdflatex, escaped
from colloc_tui.views.content import ViewContent, plain_table
from colloc_tui.views.glossary import measure_table
from tests import made_up

WORDS = [
    *("US$−5", "$²$", "$$", "ręka", "«oui»", "„so“", "þú", "Straße", "łódź", "ţară", "ḥadīṯ"),
    *("re\u0328ka", "50%_a&b", "#1", "[x]", "*x", "a|b", "<b>", "\\x{}", "~^", '"so"', "½"),
    *("a--b", "a-–b", "a,,b", "!‘", "?`", "<<", "l’eau", "β-Blocker", "x₁", "€5"),
]
VECTOR_FONTS = r"\usepackage{lmodern}"


def words_table(words):
    return latex(ViewContent(plain_table(pl.DataFrame({"word": words}))))


def letters(text):
    """Where a PDF has spaces and which of two look-alikes it names is up to its fonts."""
    text = unicodedata.normalize("NFKC", text).replace("’", "'").replace("∆", "Δ")
    return "".join(text.split())


def lacking(what):
    """CI has installed TeX, and must not pass without it."""
    (pytest.fail if os.environ.get("COLLOC_TUI_NEEDS_TEX") else pytest.skip)(f"needs {what}")


@pytest.fixture
def exported(tmp_path):
    def exported(results, view, **options):
        results.export(tmp_path / "table.tex", view, **options)
        return (tmp_path / "table.tex").read_text("utf-8")

    return exported


@pytest.fixture
def typeset(tmp_path):
    def typeset(body, preamble="", engine="pdflatex", options=""):
        if not (shutil.which(engine) and shutil.which("pdftotext")):
            lacking(f"{engine} and pdftotext")
        for package in re.findall(r"usepackage\{(\w+)", r"\usepackage{booktabs}" + preamble):
            if subprocess.run(["kpsewhich", f"{package}.sty"], capture_output=True).returncode:
                lacking(f"the package {package}")
        start = rf"\documentclass[{options}]{{article}}\usepackage{{booktabs}}{preamble}"
        start += r"\pagestyle{empty}"
        source = f"{start}\\begin{{document}}\n{body}\\end{{document}}"
        (tmp_path / "paper.tex").write_text(source, "utf-8")
        command = [engine, "-halt-on-error", "paper"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, input=b"")
        assert done.returncode == 0, done.stdout[-800:]
        log = (tmp_path / "paper.log").read_text("latin-1")
        assert not re.findall(r"Missing character.*|Overfull.*|Float too large.*", log)
        command = ["pdftotext", "-layout", "-enc", "UTF-8", "paper.pdf", "-"]
        return subprocess.check_output(command, cwd=tmp_path).decode()

    return typeset


@pytest.mark.parametrize(
    ("engine", "preamble"),
    [
        ("pdflatex", VECTOR_FONTS),
        ("pdflatex", VECTOR_FONTS + r"\usepackage[T1]{fontenc}"),
        ("xelatex", r"\usepackage{fontspec}"),
    ],
)
def test_words_read_the_same(typeset, engine, preamble):
    # A PDF has no letter for an accent that was put together with its base.
    words = [word for word in WORDS if word != "ḥadīṯ"]
    page = letters(typeset(words_table(words), preamble, engine))
    assert page == letters("".join(["word", *words]))


def test_all_that_is_said_to_suit_pdflatex_compiles_with_booktabs_alone(typeset):
    signs = [chr(code) for code in (*range(0x21, 0x2800), *range(0xFB00, 0xFB07))]
    suited = [sign for sign in signs if not beyond_pdflatex(escaped(sign))]
    assert set("ę«þșṣǎ½√Σα") <= set(suited)
    rows = [" ".join(suited[start : start + 20]) for start in range(0, len(suited), 20)]
    source = words_table([*rows, *WORDS])
    assert "XeLaTeX" not in source
    assert "US$" in typeset(source, VECTOR_FONTS)
    assert typeset(source).strip()


def test_other_scripts_stay_as_they_are_and_name_their_engine(typeset):
    words = ["λόγος", "рука", "người"]
    source = words_table(words)
    assert all(word in source for word in words) and "XeLaTeX" in source.splitlines()[1]
    if not shutil.which("fc-list") or not subprocess.check_output(["fc-list", "DejaVu Serif"]):
        lacking("the font DejaVu Serif")
    page = typeset(source, r"\usepackage{fontspec}\setmainfont{DejaVu Serif}", "xelatex")
    assert letters(page) == letters("".join(["word", *words]))


def test_the_table_of_measures_is_on_the_page(typeset):
    page = letters(typeset(latex(ViewContent(measure_table(ALL))), VECTOR_FONTS))
    for text in ("2·ΣO·ln(O/E)", "α=0.00001", "√", letters("½"), "Rychl", "Baroni&Evert2007"):
        assert text in page


def test_a_long_list_goes_on_over_the_pages(typeset):
    words = [f"w{number}" for number in range(130)]
    assert [word for word in typeset(words_table(words)).split() if word != "word"] == words


def test_every_view_compiles_and_fits_the_page(typeset, exported, study, tmp_path):
    table = made_up.table()
    learned = colloc_tui.build(table, gold=made_up.gold(table), threshold=1, learn=True)
    few = {"settings": {"measure": "G2,t"}, "points": {"measure": "t"}, "ranking": {"measure": "t"}}
    tables = [
        exported(learned if view in ("model", "why") else study, view, **few.get(view, {}))
        for view in (*made_up.PLAIN_VIEWS, "model", "why")
    ]
    (tmp_path / "a.txt").write_text(made_up.text())
    counted = colloc_tui.build(tmp_path / "a.txt", gold=made_up.gold(table), context="L1/R1")
    tables += [exported(counted, view, word="tea") for view in ("word", "measures")]
    pair = {"word": "tea", "collocate": counted.word("tea")["collocate"][0]}
    tables.append(exported(counted, "concordance", **pair))
    tables.append(exported(learned, "pair", measure="learned"))
    tables.append(exported(study, "curves", bootstrap=True, intervals=True, recall=True))
    tables.append(exported(study, "overview", bootstrap=True))
    source = "\n".join(tables)
    assert "XeLaTeX" not in source and "--" not in source
    for options in ("10pt", "12pt"):
        page = typeset(source, VECTOR_FONTS, options=options)
        assert len(re.findall(r"Table \d+:", page)) == len(tables)
    assert re.search(r"Observed +collocate +other", page)


def test_a_table_names_its_setting_unless_the_author_writes_the_caption(typeset, exported, study):
    setting = {"gold": "wordlist", "corpus": "web", "context": "L1/R1", "threshold": 5}
    named = "gold standard wordlist, corpus web, context L1/R1, f ≥ 5"
    page = typeset(exported(study, "curves", **setting), VECTOR_FONTS)
    assert letters(named) in letters(page.replace("-\n", ""))
    bare = exported(study, "curves", **setting, title=False, show="measure,ap50")
    page = typeset(rf"\begin{{table}}\caption{{Mine}}{bare}\end{{table}}", VECTOR_FONTS)
    assert "Table 1: Mine" in page and "wordlist" not in page and "P@" not in page


def test_twenty_measures_correlate_in_one_table(exported, study):
    source = exported(study, "correlation")
    assert source.count(r"\begin{tabular}") == 1 and "& 19 " in source and "\n20 " in source


def test_with_graphicx_a_table_fits_one_of_two_columns(typeset, exported, study):
    page = typeset(exported(study, "overview"), r"\usepackage{graphicx}", options="twocolumn")
    assert "Coverage" in page


def test_long_words_and_many_columns_lose_nothing(typeset):
    long = {f"text{n}": [f"{'Donaudampfschiff' * 5} w{n}x", "b"] for n in range(3)}
    numbers = {f"{'title' * (n + 1)}": [10**12 + n, 0] for n in range(12)}
    page = letters(typeset(latex(ViewContent(plain_table(pl.DataFrame(long | numbers))))))
    assert all(f"w{n}x" in page for n in range(3))
    assert all(f"{10**12 + n:,}" in page for n in range(12))


def test_a_list_of_many_pages_keeps_its_number(typeset, exported):
    results = colloc_tui.build(made_up.table(nodes=[f"n{n}" for n in range(80)]), measure="f")
    page = typeset(exported(results, "list", n="all", show="rank,node"), VECTOR_FONTS)
    assert page.count("Table 1 (continued)") > 52  # LaTeX's limit on waiting floats
    assert len(re.findall(r"\bn\d+", page)) == results.nbest("all").height


def test_a_table_near_the_length_of_a_page_is_cut_only_between_pages(typeset, exported, study):
    sources = {n: exported(study, "list", n=n, show="rank,node") for n in range(18, 42)}
    for source in sources.values():
        assert all(own.count(r"\begin{tabular}") == 1 for own in source.split(r"\end{table}")[:-1])
    longest = max(n for n, source in sources.items() if "continued" not in source)
    assert r"\sbox0{\footnotesize" in sources[longest]
    assert typeset(sources[longest], options="12pt").count("\f") == 1
