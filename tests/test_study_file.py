import random

import pytest

import colloc_tui
from colloc_tui import InputError
from colloc_tui.study.study_file import read_study
from tests import made_up

TABLES = '[corpus.c.tables]\n"L5/R5" = "table.tsv"\n'
WHOLE = f"""thresholds = [1, 3]
measures = ["G2", "pmi"]
[gold]
"Wörter" = {{ file = "gold.tsv", encoding = "utf-8" }}
{TABLES}[formulas]
mine = "log2(O11**1.5 / E11)"
"""


@pytest.fixture
def write(tmp_path):
    made_up.write_tsv(made_up.table(), tmp_path / "table.tsv")
    made_up.write_tsv(made_up.gold(made_up.table()), tmp_path / "gold.tsv")
    (tmp_path / "text.txt").write_text(made_up.text())

    def write(text, encoding="utf-8"):
        (tmp_path / "study.toml").write_bytes(text.encode(encoding))
        return tmp_path / "study.toml"

    return write


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_notepad_saves_it(write, encoding):
    expected = colloc_tui.build(write(WHOLE)).report()
    assert expected["measure"].unique(maintain_order=True).to_list() == ["G2", "MI", "mine"]
    assert colloc_tui.build(write(WHOLE.replace("\n", " \r\n"), encoding)).report().equals(expected)


def test_short_forms(write):
    text = 'thresholds = 2\ncontexts = "l1/r1, Sentence"\nmeasures = "t"\n[corpus]\nc = "text.txt"'
    report = colloc_tui.build(write(text)).report()
    assert report["context", "threshold"].rows() == [("L1/R1", 2), ("sentence", 2)]


def test_a_table_is_used_whole_unless_the_study_lists_its_words(write):
    study = 'contexts = ["L1/R1"]\n[gold]\ng = "gold.tsv"\n' + TABLES
    assert colloc_tui.build(write(study)).nbest("all").height == made_up.table().height
    listed = colloc_tui.build(write('nodes = ["Tea"]\n' + study)).nbest("all")
    assert set(listed["node"]) == {"tea"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no corpus"),
        (
            f"\ntreshold = [1]\n{TABLES}",
            "line 2: Unknown key 'treshold'. Did you mean 'thresholds'",
        ),
        ('[corpus.c]\nfile = "text.txt"', "line 2: Unknown key 'file'. Did you mean 'files'"),
        (f"{TABLES}thresholds = [1]", "line 3: .*Move it above"),
        (f'[gold]\ng = "gold.tsv"\nmeasures = "all"\n{TABLES}', "line 3: .*Move it above"),
        (f"thresholds = [1.5]\n{TABLES}", "line 1: `thresholds` has the wrong kind"),
        (f"thresholds = [-1]\n{TABLES}", "whole numbers"),
        (f'contexts = ["L5"]\n{TABLES}', "line 1"),
        (f'measures = ["Dise"]\n{TABLES}', "Did you mean 'Dice'"),
        (f'[gold]\ng = "gone.tsv"\n{TABLES}', "line 2: there is no file 'gone.tsv'"),
        ('\n[corpus.c]\nfiles = "*.vrt"', r"line [23]: .*\*.vrt"),
        (f'{TABLES}[formulas]\nmine = "O11 / EE"', "line 4: Formula mine: unknown name EE"),
        ("[corpus.c]\nfiles = “text.txt”", "line 2: .*straight quotes"),
        ('[corpus.c]\nfiles = "C:\\Users\\text.txt"', "line 2: .*with /"),
        ('[corpus.c.tables]\nL5/R5 = "table.tsv"', "line 2: .*in quotes"),
        (f'{TABLES}"l5/r5" = "table.tsv"', "line 3: .*twice"),
    ],
)
def test_faults_name_their_line_and_remedy(write, text, message):
    with pytest.raises(InputError, match=message):
        colloc_tui.build(write(text))


def test_headers_are_checked_before_anything_is_counted(write, tmp_path):
    (tmp_path / "bad.tsv").write_text("1\t2\n3\t4\n")
    study = write('[corpus.a]\nfiles = "text.txt"\n[corpus.b.tables]\nx = "bad.tsv"')
    steps = []
    with pytest.raises(InputError, match=r"bad\.tsv"):
        colloc_tui.build(study, progress=steps.append)
    assert {step.label for step in steps} == {"Reading 1 table"}


def test_a_mutated_file_gives_a_study_or_our_error(write):
    rng, outcomes = random.Random(0), set()
    parts = [
        '"',
        "[",
        "]",
        "{",
        "=",
        "\n",
        "1",
        "-1",
        "true",
        "\0",
        ".",
        "[]",
        "{}",
        "1e99",
        "~x/",
        "\\u0000",
    ]
    for _ in range(500):
        at = rng.randrange(len(WHOLE))
        text = WHOLE[:at] + rng.choice(parts) + WHOLE[at + rng.choice([0, 1, 6, 11]) :]
        try:
            outcomes.add(bool(read_study(write(text)).corpora))
        except InputError:
            outcomes.add(False)
    assert outcomes == {True, False}
