from pathlib import Path

import fastexcel
import pytest

from tests.explorer.user import exploring
from tests.test_word import write_corpus


@pytest.fixture(autouse=True)
def corpus(plain_terminal):
    write_corpus()


async def test_an_entry_from_a_parsed_corpus_to_a_workbook(call):
    async with exploring("tea.conllu", "--gold", "gold.csv", "--context", "L1/R1") as user:
        await user.press("7", "t", "e")
        assert user.row("tea", "tokens")[:3] == ["tea", "10", "tokens"]
        await user.press("enter", "m", "f", "enter")
        assert user.row("amod", "strong")[:6] == ["amod", "1", "✓", "strong", "strong", "tea"]
        assert "tea + strong (amod) · 7 of 7 lines" in user.screen
        assert "missed: not found" in user.screen

        await user.press("j", "j", "j", "enter", "s", "enter")
        assert "Line 1 of 8 · sorted to the left" in user.screen
        assert len({line.rindex("tea") for line in user.lines[3:11]}) == 1  # aligned on the node
        assert user.lines[-3:-1] == [" tea.conllu #10", " She drank the =iced tea"]
        await user.press("e", "enter", "enter")
        assert fastexcel.read_excel("tea-drink-obj_of-concordance.xlsx").load_sheet(0).height == 8

        await user.press("escape", "W")
        assert user.table.row(0)[:3] == ("obj", 1, "tea")  # drink was never counted as a node
        await user.press("backspace", "e", "enter")
        command = user.state.message.split("$ colloc-tui ")[1].split()
        await user.press("1")
        assert user.state.selection.one("context") == "L1/R1"
    entry = fastexcel.read_excel("tea-word.xlsx").load_sheet(0).to_polars()
    assert entry["relation", "collocate", "example"].row(0) == (
        "amod",
        "strong",
        "She drank the strong tea",
    )
    Path("tea-word.xlsx").unlink()
    call(*command)
    assert fastexcel.read_excel("tea-word.xlsx").load_sheet(0).to_polars().equals(entry)


@pytest.mark.parametrize("size", [(80, 24), (170, 40)])
async def test_lines_stand_beside_a_list_or_first_in_its_detail(size):
    async with exploring(
        "tea.conllu", "--context=syntactic:amod", "--measure=f", size=size
    ) as user:
        await user.press(*["enter"] * (size[0] == 80))
        assert "tea + strong · 7 of 7 lines" in user.screen
        await user.press("K", "G")
        assert "Line 7 of 7" in user.screen
