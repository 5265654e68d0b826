import shlex
from pathlib import Path

import polars as pl
import pytest
from click.testing import CliRunner

from colloc_tui.cli.main import main
from colloc_tui.tui.exporting import Export
from colloc_tui.tui.keys import KEYS
from colloc_tui.tui.seen import SeenViews
from tests import made_up
from tests.explorer.shortcuts import draw_coarsely, resample_less
from tests.explorer.user import catch_up, explorer_for, exploring


async def test_the_hundred_best_by_g2_hold_42_true_pairs(reference):
    async with exploring(reference / "krenn_pp_verb.ds") as user:
        assert user.row("G²")[1:4] == ["34.3", "100.0", "42.0"]
        assert sum("⠁" <= sign <= "⣿" for sign in user.screen) > 300
        await user.press("2", "e", "enter", "enter")
    (path,) = Path().glob("*G2-100-best.csv")
    exported = pl.read_csv(path)
    assert exported.columns == ["rank", "node", "collocate", "score", "f", "f1", "f2", "N", "tp"]
    assert (exported.height, exported["tp"].sum()) == (100, 42)


async def test_a_file_is_never_replaced_unasked(study):
    Path("mine.csv").write_text("mine")
    async with exploring(study.path) as user:
        await user.press("2", "e")
        await user.type("7")
        assert "7-best.csv" in user.screen
        await user.type("no/such/folder.csv")
        assert "there is no folder" in user.screen
        await user.type("mine.csv")
        assert "mine.csv exists. Replace it?" in user.screen
        await user.press("enter", "enter", "n")
        assert Path("mine.csv").read_text() == "mine"
        await user.press("enter", "y")
        assert "Saved mine.csv" in user.screen
    assert pl.read_csv("mine.csv").height == 7


@pytest.mark.parametrize(
    ("keys", "file"),
    [
        ("i R s s", "a.tex"),
        ("p c v z right b", "a.json"),
        ("v L a space", "a.png"),
        ("2 r t", "a.csv"),
        ("2 v", "a.md"),
        ("2 v v r", "a.tsv"),
        ("2 V w", "a.tsv"),
        ("3 f f w w w", "a.tsv"),
        ("3 b a", "a.png"),
        ("3 v u", "a.tsv"),
        ("4", "a.tex"),
        ("4 v v o s s s", "a.tsv"),
        ("5 a u", "a.tsv"),
        ("5 u", "a.png"),
        ("6 r", "a.tsv"),
        ("6 v", "a.tsv"),
        ("6 v v", "a.md"),
        ("6 v v v w r", "a.tsv"),
        ("6 V V V f", "a.png"),
        ("6 V V", "a.tex"),
        ("I", "a.tsv"),
    ],
)
def test_the_command_that_is_shown_writes_the_same_file(study, monkeypatch, keys, file):
    resample_less(monkeypatch)
    draw_coarsely(monkeypatch)
    app, views, jobs = explorer_for(study.path, "--n", "50,100"), SeenViews(), []
    state, named = app.state, {name: key for key in KEYS for name in key.keys.split(",")}
    catch_up(state, views)
    for name in keys.split():
        if name in named and named[name].is_offered(state):
            assert not named[name].do(state)
        else:
            assert state.control_for(name)
            state.step(name)
        catch_up(state, views)
    Export(state, app.origin, jobs.append).submit({"n": "100", "File": file})
    assert_that_its_command_writes_the_same(file, jobs[0]())


async def test_so_it_does_with_a_measure_that_the_results_lack(study):
    async with exploring(study.path) as user:
        await user.press("m", *"lrc", "enter", "e")
        await user.type("a.tsv")
    assert "LRC" in Path("a.tsv").read_text()
    assert_that_its_command_writes_the_same("a.tsv", user.state.message)


def assert_that_its_command_writes_the_same(file, message):
    command, exported = message.partition("$ colloc-tui ")[2], Path(file).rename("exported")
    assert CliRunner().invoke(main, shlex.split(command), catch_exceptions=False).exit_code == 0
    assert Path(file).read_bytes() == exported.read_bytes()
    assert exported.stat().st_size > 100


async def test_a_measure_that_a_flag_adds_is_exported(study):
    async with exploring(study.path, "--measure", "LRC,G2") as user:
        await user.press("e")
        await user.type("a.tsv")
        assert "LRC" in user.state.message
    assert "LRC" in Path("a.tsv").read_text()


async def test_the_command_names_the_users_own_files():
    table = made_up.table()
    Path("t.csv").write_text(table.rename({"f": "häufig"}).write_csv(), "cp1252")
    made_up.write_tsv(made_up.gold(table), Path("g.tsv"))
    flags = ["--gold=g.tsv", "--encoding=cp1252", "--keep-case", "--column=f=häufig"]
    async with exploring("t.csv", *flags) as user:
        await user.press("e")
        await user.type("a.tsv")
        command = shlex.split(user.state.message.partition("$ colloc-tui ")[2])
    assert command[:6] == ["report", "t.csv", *flags]
    assert CliRunner().invoke(main, command[:-2]).stdout == Path("a.tsv").read_text()
