"""Exports that are compiled, and read back from the PDF."""

import re
import shutil
import subprocess
import unicodedata

import polars as pl
import pytest

from colloc_tui.measures.registry import ALL
from colloc_tui.render.latex import latex
from colloc_tui.render.latex_text import beyond_pdflatex, escaped
from colloc_tui.views.content import ViewContent, plain_table
from colloc_tui.views.glossary import measure_table
from tests.made_up import VIEWS_WITHOUT_MODEL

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


@pytest.fixture
def typeset(tmp_path):
    def typeset(body, preamble="", engine="pdflatex"):
        if not (shutil.which(engine) and shutil.which("pdftotext")):
            pytest.skip(f"needs {engine} and pdftotext")
        for package in re.findall(r"usepackage\{(\w+)", r"\usepackage{booktabs}" + preamble):
            if subprocess.run(["kpsewhich", f"{package}.sty"], capture_output=True).returncode:
                pytest.skip(f"needs the package {package}")
        start = rf"\documentclass{{article}}\usepackage{{booktabs}}{preamble}\pagestyle{{empty}}"
        source = f"{start}\\begin{{document}}\n{body}\\end{{document}}"
        (tmp_path / "paper.tex").write_text(source, "utf-8")
        command = [engine, "-halt-on-error", "paper"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, input=b"")
        assert done.returncode == 0, done.stdout[-800:]
        assert b"Missing character" not in (tmp_path / "paper.log").read_bytes()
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
        pytest.skip("needs the font DejaVu Serif")
    page = typeset(source, r"\usepackage{fontspec}\setmainfont{DejaVu Serif}", "xelatex")
    assert letters(page) == letters("".join(["word", *words]))


def test_the_table_of_measures_is_on_the_page(typeset, tmp_path):
    page = letters(typeset(latex(ViewContent(measure_table(ALL))), VECTOR_FONTS))
    for text in ("2·ΣO·ln(O/E)", "α=0.00001", "√", letters("½"), "Rychl", "Baroni&Evert2007"):
        assert text in page
    overhangs = re.findall(
        r"Overfull .[hv]box \((\d+)", (tmp_path / "paper.log").read_text("latin-1")
    )
    assert all(int(points) < 30 for points in overhangs)


def test_a_long_list_goes_on_over_the_pages(typeset):
    words = [f"w{number}" for number in range(130)]
    assert [word for word in typeset(words_table(words)).split() if word != "word"] == words


def test_every_view_compiles(typeset, study):
    views = [study.view(view) for view in VIEWS_WITHOUT_MODEL if view != "points"]
    views.append(study.view("curves", bootstrap=True, intervals=True))
    source = "\n\n".join(map(latex, views))
    assert "XeLaTeX" not in source
    assert "Coverage" in typeset(source)
