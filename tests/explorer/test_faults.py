"""Keys and file names that once did harm."""

import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from colloc_tui.cli.main import main
from tests import made_up
from tests.explorer.user import exploring


@pytest.mark.parametrize(("view", "narrower"), [("5", "u"), ("3 v", "w"), ("1 i R", "R")])
async def test_a_table_may_lose_the_column_that_the_cursor_is_in(study, view, narrower):
    async with exploring(study.path, size=(80, 24)) as user:
        await user.press(*view.split(), *("l" if view[0] != "1" else ">") * 20, narrower)
        pane = user.state.cursor
        assert max(pane.column, pane.left) < len(pane.table.columns)
        await user.press("enter")
        assert "q quit" in user.screen


async def test_the_export_form_refuses_inputs_without_asking():
    study = made_up.write_study(Path("in"))
    Path("judged.tsv").write_text("node\tcollocate\ttp\tqueue\n")
    Path("link.tsv").symlink_to("in/web-1.tsv")
    async with exploring(study) as user:
        await user.press("e")
        for name, cause in {"link.tsv": "is an input", "judged.tsv": "your judgements"}.items():
            await user.type(name)
            assert cause in user.screen and "Replace it?" not in user.screen


async def test_the_command_for_names_that_start_with_a_dash_writes_the_same_file():
    made_up.write_tsv(made_up.table(), Path("-t.tsv"))
    async with exploring("./-t.tsv") as user:
        await user.press("e", "enter")
        await user.type("-x.csv")
        command = user.state.message.partition("$ colloc-tui ")[2]
    exported = Path("-x.csv").rename("exported")
    assert CliRunner().invoke(main, shlex.split(command), catch_exceptions=False).exit_code == 0
    assert Path("-x.csv").read_bytes() == exported.read_bytes()


async def test_a_path_that_windows_has_copied_loses_its_quotes(study):
    async with exploring(study.path) as user:
        await user.press("e")
        await user.type('"a b.csv"')
    assert Path("a b.csv").exists()
