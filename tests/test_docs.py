"""The manual's commands and code run as they are written."""

import gzip
import re
import shlex
import shutil
import tomllib
from pathlib import Path

import polars as pl
import pytest
from click.testing import CliRunner

import colloc_tui
from colloc_tui import InputError
from colloc_tui.cli.main import main
from colloc_tui.measures.registry import ALL
from colloc_tui.store.judgement_log import JudgementLog
from colloc_tui.study.study_file import read_study
from colloc_tui.tui.keys import ACTIONS
from colloc_tui.views.catalog import VIEWS
from tests import made_up
from tests.explorer.shortcuts import draw_coarsely, resample_less
from tests.explorer.terminal import Terminal

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")


def follow(text):
    """Returns how many commands and programs were run."""
    blocks = re.findall(r"^```(sh|toml|python)\n(.*?)^```", text, re.M | re.S)
    blocks += [("sh", line) for line in re.findall(r"\| `(colloc-tui [a-z].*?)` \|$", text, re.M)]
    done = 0
    for language, code in blocks:
        if language == "toml":
            Path("study.toml").write_text(code)
        elif language == "python":
            exec(code, {})
            done += 1
        for line in filter(None, code.splitlines()) if language == "sh" else ():
            program, *arguments = shlex.split(line)
            assert program == "colloc-tui"
            if arguments[0] in main.commands:
                outcome = CliRunner().invoke(main, arguments, catch_exceptions=False)
                assert outcome.exit_code == 0, outcome.stderr
                written = arguments[-2:-1] == ["-o"]
                assert (
                    Path(arguments[-1]).exists() if written else outcome.stdout.count("\n") > 1
                ), line
            else:
                with Terminal(*arguments) as terminal:
                    terminal.expect("Precision by")
                    assert terminal.finish() == 0
            done += 1
    return done


@pytest.fixture
def readers_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    resample_less(monkeypatch)
    draw_coarsely(monkeypatch)
    tags = ["DET", "ADJ", "NOUN", "VERB", "ADV", "PUNCT"]
    arcs = ["3\tdet", "3\tamod", "4\tnsubj", "0\troot", "4\tadvmod", "4\tpunct"]
    sentences = (
        "".join(
            f"{n + 1}\t{w}\t{w}\t{tags[n]}\t_\t_\t{arcs[n]}\t_\t_\n"
            for n, w in enumerate(line.split())
        )
        for line in made_up.text().splitlines()
    )
    Path("corpus.conllu").write_text("\n".join(sentences))
    made_up.gold(made_up.table()).write_excel("gold.xlsx")


@pytest.fixture
def built_demo(readers_files, sample):
    """`demo` without its model, which takes a while to learn."""
    shutil.copytree(sample.path, "sample")
    return lambda text: text.replace("colloc-tui build demo -o sample/", "").replace(
        "colloc-tui demo", "colloc-tui sample/"
    )


def test_the_tutorial(built_demo):
    Path("texts").mkdir()
    Path("texts/a.txt").write_text(made_up.text() + "a great pleasure .\n" * 3)
    Path("stop.txt").write_text("the\na\n")
    assert follow(built_demo(page("tutorial"))) == 15


def test_the_tutorial_shows_what_the_demo_prints(sample):
    pattern = r"```sh\ncolloc-tui (\w+) sample/ (.*)\n```\n\n```text\n([^`]*)```"
    steps = [step for step in re.findall(pattern, page("tutorial")) if step[0] != "verdict"]
    assert len(steps) == 3
    for command, flags, shown in steps:
        arguments = [command, str(sample.path), *flags.split(), "--format=table"]
        printed = " ".join(CliRunner().invoke(main, arguments).output.split())
        assert [line for line in shown.splitlines() if " ".join(line.split()) not in printed] == []


def test_the_recipes(readers_files):
    sentences = Path("corpus.conllu").read_text().replace("nsubj", "obj").split("\n\n")
    starts = {0: "news", 200: "fiction"}
    Path("corpus.conllu").write_text(
        "\n\n".join(
            (f"# newdoc id = d{n}\n# genre = {starts[n]}\n" if n in starts else "") + sentence
            for n, sentence in enumerate(sentences)
        )
    )
    gold = pl.read_excel("gold.xlsx").filter(pl.col("node") != "tea")
    gold.write_excel("gold.xlsx")
    entries = gold.select(Lemma="node", Partner="collocate", Pattern=pl.lit("V+N"))
    entries.write_excel("dictionary.xlsx", worksheet="Entries")
    scores = pl.DataFrame({"node": made_up.NODES})
    scores = scores.join(pl.DataFrame({"collocate": made_up.COLLOCATES}), how="cross")
    scores = scores.with_columns(score=pl.col("collocate").str.len_chars())
    scores.write_csv("scores.tsv", separator="\t")
    Path("new.txt").write_text("tea\n")
    Path("export.csv").write_text("Collocate,Freq,Coll. freq.\ngreen,40,60\ncup,150,2000\n")

    before, mark, after = page("recipes").partition("Each of you fills in a copy")
    assert follow(before) == 13
    sheet = pl.read_excel("sheet.xlsx", drop_empty_cols=False)
    for name, every in (("first", 2), ("second", 4)):
        answers = ["n" if row % every else "y" for row in range(sheet.height)]
        sheet.with_columns(tp=pl.Series(answers)).write_excel(f"{name}.xlsx")
    assert follow(mark + after) == 5


def test_the_pages_on_judging_and_words(readers_files):
    colloc_tui.build("corpus.conllu", "results", gold="gold.xlsx", context="L2/R2")
    JudgementLog(Path("judgements.tsv")).append("tea", "strong", True, "sample")
    assert follow(page("judging")) == 3
    assert follow(page("word")) == 2


def test_the_commands_and_the_papers_figures(readers_files, sample):
    shutil.copytree(sample.path, "sample")
    assert follow(page("commands")) == 11
    assert follow(page("publishing")) == 5
    assert follow(page("papers")) == 19


def test_the_page_on_scores(readers_files):
    """With the made-up study in the sample's place, as that takes a while to learn from."""
    text = page("scores").replace("demo", "corpus.conllu --learn --gold gold.csv --gold-directed")
    text = re.sub(r" --(gold w|corpus j)\w+", "", text)
    made_up.gold(made_up.table()).filter(pl.col("node") != "tea").write_csv("gold.csv")
    Path("new.txt").write_text("tea\n")
    assert follow(text) == 4


def test_the_page_on_gold_standards(readers_files):
    assert follow(page("gold")) == 1
    Path("idioms.csv").write_text("node,collocate,idiom\ntea,strong,no\nherring,red,yes\n")
    with pytest.raises(InputError) as asked:
        colloc_tui.check("corpus.conllu", gold="idioms.csv")
    assert f"Error: {asked.value}\n" in page("gold")


def test_the_example_study_is_valid(tmp_path):
    (tmp_path / "study.toml").write_text(re.search(r"```toml\n(.*?)```", page("studies"), re.S)[1])
    (tmp_path / "news").mkdir()
    (tmp_path / "news" / "a.vrt.gz").write_bytes(gzip.compress(b"<s>\nTeas\tNN\ttea\n</s>\n"))
    for name in ("lexicon.txt", "dictionary.tsv", "learners.csv", "web-l1r1.ds.gz"):
        (tmp_path / name).write_text("tea\n")
    assert list(read_study(tmp_path / "study.toml").corpora) == ["news", "web"]


def test_every_measure_and_view_is_documented():
    for measure in ALL:
        assert f"| `{measure.name}` | {measure.description} | {measure.reference} |" in page(
            "methods"
        )
    for view in set(VIEWS) - {"settings"}:
        assert f"`{view}`" in page("explorer") + page("commands")


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", path.read_text("utf-8")):
        target = path.parent / file if file else path
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_wheel_takes_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = [
        ".".join(path.parent.relative_to(ROOT).parts)
        for path in ROOT.glob("colloc_tui/**/__init__.py")
    ]
    assert sorted(listed) == sorted([*found, "colloc_tui.sample_data"])


def test_the_architecture_page_shows_a_real_view_and_the_explorers_page_every_key():
    views = Path(colloc_tui.__file__).with_name("views")
    for name, code in re.findall(r"```\w+\n# views/(\S+)\n(.*?)```", page("architecture"), re.S):
        assert " ".join(code.split()) in " ".join((views / name).read_text("utf-8").split())
    assert "def collocates" in page("architecture")
    for key in ACTIONS:
        assert re.search(rf"(?<!\w){re.escape(key.display)}(?!\w)", page("explorer")), key.display
