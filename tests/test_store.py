"""A results folder is only data, and says what is wrong with it."""

import json
import random
import shutil
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import colloc_tui
from colloc_tui import InputError
from colloc_tui.api.judging import Judging
from colloc_tui.store.data import DataFiles
from colloc_tui.store.judgement_log import JudgementLog
from colloc_tui.store.manifest import FORMAT, checksum_of
from colloc_tui.views.selection import Selection
from tests.made_up import PLAIN_VIEWS, VIEWS_WITHOUT_N

FORMAT_1, FORMAT_2, FORMAT_3 = (Path(__file__).with_name(f"format-{n}") for n in (1, 2, 3))


@pytest.fixture
def copy(study, tmp_path):
    return shutil.copytree(study.path, tmp_path / "copy")


def edit_manifest(folder, change):
    manifest = json.loads((folder / "colloc-results.json").read_text())
    change(manifest)
    manifest["checksum"] = checksum_of(json.dumps(manifest).encode())
    (folder / "colloc-results.json").write_text(json.dumps(manifest))


def test_a_copy_opens_without_its_sources_and_is_not_written_to(study, copy):
    before = {path: path.stat().st_mtime_ns for path in [copy, *copy.rglob("*")]}
    for view in PLAIN_VIEWS:
        assert colloc_tui.open_results(copy).report(view).equals(study.report(view)), view
    assert {path: path.stat().st_mtime_ns for path in [copy, *copy.rglob("*")]} == before


def test_it_records_how_it_was_made_but_not_where(study):
    text = (study.path / "colloc-results.json").read_text()
    assert json.loads(text)["made_by"] == f"colloc-tui {colloc_tui.__version__}"
    assert "news-0.tsv" in text
    assert str(study.path.parent) not in text


def test_opening_reads_only_what_is_shown(study, monkeypatch):
    kinds, real = [], DataFiles.read
    monkeypatch.setattr(DataFiles, "read", lambda *a: kinds.append(a[2]) or real(*a))
    colloc_tui.open_results(study.path).view("curves")
    assert kinds == ["summary", "rankings"]


def test_a_newer_format_is_neither_opened_nor_replaced(study, copy):
    edit_manifest(copy, lambda manifest: manifest.update(format=FORMAT + 1, entries=None))
    with pytest.raises(InputError, match=f"newer format {FORMAT + 1}"):
        colloc_tui.open_results(copy)
    with pytest.raises(InputError, match=f"newer format {FORMAT + 1}"):
        colloc_tui.build(study.path.parent / "study.toml", copy)


@pytest.mark.parametrize(
    ("pattern", "harm", "message"),
    [
        ("data/*.candidates.parquet", Path.unlink, "partial"),
        ("*.json", Path.unlink, "partial"),
        ("data/*.rankings.parquet", lambda path: path.write_bytes(b"PAR1"), "damaged"),
        ("*.json", lambda path: path.write_text(path.read_text()[:99]), "damaged"),
    ],
)
def test_damage_is_named_and_a_build_mends_it(study, copy, pattern, harm, message):
    harm(next(copy.glob(pattern)))
    with pytest.raises(InputError, match=message):
        colloc_tui.open_results(copy)
    mended = colloc_tui.build(study.path.parent / "study.toml", copy)
    assert mended.report(n=5).equals(study.report(n=5))


def test_changed_bytes_never_give_other_figures(study, copy):
    rng, outcomes = random.Random(0), set()

    def read(folder):
        results = colloc_tui.open_results(folder)
        return results.report(n=50), results.nbest("all"), results.report("missed")

    expected = read(study.path)
    for path in rng.choices(sorted(copy.glob("data/*.parquet")), k=30):
        whole = path.read_bytes()
        at = rng.randrange(len(whole))
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << rng.randrange(8)]) + whole[at + 1 :])
        try:
            outcomes.add(all(map(pl.DataFrame.equals, read(copy), expected)))
        except InputError as error:
            outcomes.add("damaged" in str(error) and "message")
        path.write_bytes(whole)
    assert outcomes == {True, "message"}


def test_nothing_outside_the_folder_is_read(copy, tmp_path):
    summary = next(copy.glob("data/*.summary.parquet"))
    outside = shutil.move(summary, tmp_path / summary.name)
    summary.symlink_to(outside)
    with pytest.raises(InputError, match="link"):
        colloc_tui.open_results(copy)
    edit_manifest(copy, lambda manifest: manifest.update(summary=f"../../{summary.name[:24]}"))
    with pytest.raises(InputError, match="damaged"):
        colloc_tui.open_results(copy)


def test_a_stored_formula_is_only_arithmetic(copy, tmp_path):
    def plant(manifest):
        for entry in manifest["entries"]:
            entry["evaluation"]["measures"][0]["formula"] = f"open('{tmp_path}/ran', 'w')"

    edit_manifest(copy, plant)
    with pytest.raises(InputError, match="unknown function open"):
        colloc_tui.open_results(copy).nbest()
    assert not (tmp_path / "ran").exists()


def assert_as_released(table, path, is_stored=True):
    """A sample that is evaluated now keeps its labels, but gives no figure from few of them."""
    expected = pl.read_csv(path, separator="\t", schema=table.schema)
    if "judged" in table.columns:
        is_new = pl.col("gold").str.contains("^judgements" if is_stored else "^judgements|partly")
        counts = pl.selectors.string() | pl.selectors.integer() | pl.selectors.contains("judged")
        assert_frame_equal(*(each.filter(is_new).select(counts) for each in (table, expected)))
        table, expected = table.filter(~is_new), expected.filter(~is_new)
    assert_frame_equal(table, expected)


def test_format_1_opens_whole():
    """Users have stored files like these. Never remake them: make the product open them."""
    results = colloc_tui.open_results(FORMAT_1 / "results", FORMAT_1 / "judgements.tsv")
    tables = {
        "report": results.report(n=[5, 20], recall=True),
        "head": results.nbest(3, corpus="text", measure="mine"),
        "list": results.nbest("all", gold="partly", corpus="table", measure="called"),
    }
    for name, table in tables.items():
        assert_as_released(table, FORMAT_1 / f"{name}.tsv")
    for view in PLAIN_VIEWS:
        assert results.report(view, n=None if view in VIEWS_WITHOUT_N else 15).height, view


def test_a_study_file_of_format_1_builds_the_same_once_it_says_what_was_guessed(tmp_path):
    """Format 1 gave a gold standard the whole of a table, but only its own nodes of a corpus."""
    folder = shutil.copytree(FORMAT_1, tmp_path / "study")
    study, text = folder / "study.toml", (FORMAT_1 / "study.toml").read_text()
    with pytest.raises(InputError, match='scope = "table"'):
        colloc_tui.build(study)
    stored = colloc_tui.open_results(FORMAT_1 / "results").report()
    study.write_text(
        text.replace("[gold]", '[gold]\npartly = { column = "partly", sample = true }')
    )
    for scope, corpus in (("table", "table"), ("nodes", "text")):
        built = colloc_tui.build(study, gold_scope=scope).report(corpus=corpus)
        same = stored.filter(pl.col("measure") != "called", corpus=corpus)
        assert_frame_equal(built[:, :6], same[:, :6])
        assert_frame_equal(
            *(each.filter(pl.col("gold") != "partly")[:, :8] for each in (built, same))
        )


def tables_of_format_2(results):
    return {
        "report": results.report(n=[5, 20], recall=True),
        "head": results.nbest(
            3, gold="words", corpus="text (web)", context="L2/R2", measure="logDice"
        ),
        "list": results.nbest("all", gold="partly", corpus="table", measure="cost"),
        "learning": results.report("compare", gold="words", along="corpus", context="L2/R2"),
        "missed": results.report("missed", gold="words", corpus="text", context="L2/R2", n=5),
    }


def tables_of_added_scores(results):
    return {
        "report": results.report(measure=["learned", "cos", "letters", "fused"], n=20),
        "list": results.nbest(30, measure="fused"),
        "model": results.report("model"),
        "why": results.report("why", measure="learned", start=3),
    }


def test_the_added_scores_and_the_model_of_format_2_open_whole():
    folder = FORMAT_2 / "scores"
    for name, table in tables_of_added_scores(colloc_tui.open_results(folder / "results")).items():
        expected = pl.read_csv(folder / f"{name}.tsv", separator="\t", schema=table.schema)
        assert_frame_equal(table, expected)
    rebuilt = colloc_tui.build(folder / "study.toml")
    assert rebuilt.values("measure") == ["G2", "cos", "learned", "fused"]


@pytest.mark.parametrize("is_rebuilt", [False, True])
def test_format_2_opens_whole_and_its_study_builds_the_same(tmp_path, is_rebuilt):
    """Like those of format 1, these files are never made again."""
    folder = FORMAT_2 / "results"
    if is_rebuilt:
        folder = colloc_tui.build(FORMAT_2 / "study.toml", tmp_path / "results").path
    results = colloc_tui.open_results(folder, FORMAT_2 / "judgements.tsv")
    for name, table in tables_of_format_2(results).items():
        assert_as_released(table, FORMAT_2 / f"{name}.tsv", is_stored=not is_rebuilt)
    for view in PLAIN_VIEWS:
        n = None if view in VIEWS_WITHOUT_N else 5
        options = {"corpus": None if view == "inputs" else "table", "all_n": view == "points"}
        assert results.report(view, n=n, **options).height, view


def tables_of_format_3(results):
    return {
        "report": results.report(n=100, threshold=1).drop("ap50_low", "ap50_high"),
        "agreement": results.report("agreement"),
        "disagreements": results.report("disagreements"),
    }


@pytest.mark.parametrize("is_rebuilt", [False, True])
def test_format_3_opens_whole_with_its_judgements_and_its_sheet(tmp_path, is_rebuilt):
    folder = FORMAT_3 / "results"
    if is_rebuilt:
        folder = colloc_tui.build(FORMAT_3 / "study.toml", tmp_path / "results").path
    files = [FORMAT_3 / name for name in ("ann.tsv", "ben.csv", "settled.tsv")]
    for name, table in tables_of_format_3(colloc_tui.open_results(folder, files)).items():
        expected = pl.read_csv(FORMAT_3 / f"{name}.tsv", separator="\t", schema=table.schema)
        assert_frame_equal(table.fill_null(""), expected.fill_null(""))


def test_a_queue_of_format_3_goes_on_where_it_stopped(tmp_path):
    log = JudgementLog(shutil.copy(FORMAT_3 / "ann.tsv", tmp_path / "ann.tsv"), "ann")
    results = colloc_tui.open_results(FORMAT_3 / "results").opened
    assert Judging(log, results, Selection(), "weighted").position == 80
