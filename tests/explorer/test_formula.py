"""Typing a formula."""

import shlex
import tomllib

import polars as pl

from tests.explorer.user import exploring


async def test_a_formula_is_checked_drawn_changed_and_exported(study, call):
    async with exploring(study.path) as user:
        await user.press("=", *"G2 * Dic")
        assert "Did you mean Dice?" in user.screen
        await user.press("enter")
        assert "A measure of your own" in user.screen
        await user.press("e")
        assert '✓ In a study file, under [formulas]: my1 = "G2 * Dice"' in user.screen
        await user.press("enter")
        setting = user.state.selection.setting._asdict() | {"measure": "my1"}
        formulas = tomllib.loads(user.state.message.partition("[formulas]: ")[2])
        expected = study.report(formulas=formulas, **setting)["ap50"][0]
        assert user.table.filter(measure="my1")["ap50"][0] == expected
        assert "my1" in [series.label for series in user.state.content.chart.series]

        await user.press("2", "=")
        assert user.app.focused.value == "my1 = G2 * Dice"
        await user.type("my1 = -rank(f)")
        assert user.table["f"][0] == user.table["f"].max() and user.table["score"][0] < 0
        await user.press("e", "enter")
        await user.type("mine.csv")
        command = shlex.split(user.state.message.partition("$ ")[2])
    exported = pl.read_csv("mine.csv")
    call(*command[1:-1], "again.csv")
    assert pl.read_csv("again.csv").equals(exported)
