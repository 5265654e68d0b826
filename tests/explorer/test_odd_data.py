import math
import os
import random

import polars as pl
import pytest
from rich.cells import cell_len

import colloc_tui
from colloc_tui.render.terminal_style import TerminalStyle
from colloc_tui.render.text_chart import text_chart
from colloc_tui.tui.controls import all_keys
from colloc_tui.tui.keys import ACTIONS
from colloc_tui.tui.keys import KEYS as STATE_KEYS
from colloc_tui.tui.seen import SeenViews
from colloc_tui.tui.state import State
from colloc_tui.views.catalog import TABS
from colloc_tui.views.selection import Selection
from tests import made_up
from tests.explorer.shortcuts import resample_less
from tests.explorer.user import catch_up, exploring

KEYS = [
    *"123456" * 2, *"ocxtOCXTvvvVzZyYwWibaALRrfupPdsSjkhlgGmnJeI", "tab", "shift+tab", "space",
    *["enter", "escape"] * 5, "pagedown", "pageup", "slash", "colon", "question_mark", "backspace",
    "greater_than_sign", "less_than_sign", "right", "down", "0", "quotation_mark", "asterisk",
    "ctrl+p", "f1",
]  # fmt: skip
SIZES = [(80, 24), (160, 45), (300, 90), (41, 12), (8, 3), (1, 1), (100, 36)]
HOSTILE = made_up.table(
    nodes=made_up.HOSTILE, collocates=made_up.HOSTILE[::-1] + made_up.COLLOCATES[:9]
)
SMALL = made_up.table(nodes=made_up.NODES[:12], collocates=made_up.COLLOCATES[:6])


def odd_scores(values):
    return pl.Series(random.Random(0).choices(values, k=SMALL.height), dtype=pl.Float64)


ODD = {
    "no gold": (SMALL, {}),
    "one row": (SMALL.head(1), {"g": SMALL.head(1)[:, :2]}),
    "nothing but one word": (
        pl.DataFrame({"collocate": ["a"], "f": 4, "f1": 4, "f2": 4, "N": 4}),
        {},
    ),
    "no true pair": (
        SMALL.with_columns(never=False),
        {"g": pl.DataFrame({"node": ["x"], "collocate": "y"})},
    ),
    "infinite scores": (
        SMALL.select(
            "node", "collocate", a=odd_scores([math.inf, -math.inf, None, 2]), measure=2.0
        ),
        {"g": made_up.gold(SMALL)},
    ),
    "partly judged": (SMALL.with_columns(tp=odd_scores([0, 1, None, None])), {}),
    "hostile words": (
        HOSTILE.with_columns(pl.col("node").alias("[b]\x1b"), (-pl.col("f")).alias("[/]'$")),
        {"[/g]\x1b'": made_up.gold(HOSTILE)},
    ),
}


RUNS = range(int(os.environ.get("RANDOM_RUNS", "1")))


@pytest.fixture(autouse=True)
def quick_bootstrap(monkeypatch):
    resample_less(monkeypatch)


def built(name):
    table, golds = ODD[name]
    declared = {"gold_scope": "table"} if golds else {}
    declared |= {"descending": "[/]'$"} if name == "hostile words" else {}
    return colloc_tui.build(table, "results", gold=golds, measure="all", **declared)


@pytest.mark.parametrize("seed", RUNS)
@pytest.mark.parametrize("name", ODD)
def test_thousands_of_random_keys_through_the_state(name, seed):
    """Most keys come before the view that the last one asked for, as when somebody types fast."""
    rng = random.Random(f"{name}{seed}")
    state = State(built(name).opened, Selection("curves"), TerminalStyle(ascii=bool(seed % 2)))
    steps, views, seen = all_keys(), SeenViews(), set()
    for _ in range(3000):
        if rng.random() < 0.5:
            state.step(rng.choice(steps))
        elif (key := rng.choice(STATE_KEYS)).is_offered(state):
            key.do(state)
        if rng.random() < 0.04:
            catch_up(state, views)
            seen.add(state.view.name)
            width, height = rng.choice(SIZES)
            if state.content:
                lines = state.cursor.lines(
                    state.terminal, state.selection["sort"], width, height, True
                )
                if (chart := state.content.chart) and chart.kind != "heat" and 7 < height < 40:
                    lines += text_chart(chart, state.terminal, width, height)
                assert not any("\x1b" in part.text for line in lines for part in line)
    assert len(seen) > 8


@pytest.mark.parametrize(
    "view", [name for names in TABS.values() for name in names if name not in made_up.SPECIAL_VIEWS]
)
def test_a_key_that_is_offered_does_something(study, view):
    views = SeenViews()

    def fresh():
        state = State(study.opened, Selection("curves"), TerminalStyle())
        state.go_to(view, row=1)
        state.cursor.column = 3
        catch_up(state, views)
        state.cursor.lines(state.terminal, None, 200, 30, True)
        return state

    for key in ACTIONS:
        if key.is_offered(state := fresh()):
            before = state.selection
            assert key.do(state) or state.selection != before or (key.keys, view) == ("I", "inputs")


@pytest.mark.parametrize("seed", RUNS)
@pytest.mark.parametrize("name", ["partly judged", "hostile words"])
async def test_random_keys_clicks_and_sizes_never_crash_the_screen(name, seed, timers):
    rng = random.Random(f"{name}{seed}")
    async with exploring(built(name).path, *["--ascii"] * (seed % 2), size=(80, 24)) as user:
        for _ in range(100):
            if rng.random() < 0.05:
                await user.pilot.resize_terminal(*rng.choice(SIZES))
                await user.wait()
            elif rng.random() < 0.1 and user.app.size.height > 5:
                await user.wait()
                width, height = user.app.screen.size
                await user.pilot.click(offset=(rng.randrange(width), rng.randrange(height)))
            else:
                user.send(rng.choice(KEYS))
            if rng.random() < 0.7:
                await user.wait()
                assert "\x1b" not in user.screen
        assert user.app.is_running


async def test_hostile_words_are_shown_as_text_and_line_up():
    table = pl.DataFrame({"node": made_up.HOSTILE, "collocate": "end", "f": range(11, 21)})
    async with exploring(colloc_tui.build(table).path, size=(60, 24)) as user:
        rows = [line for line in user.lines if " end " in line]
        assert [row.split()[1] for row in rows] == [
            w.replace("\x1b", "\ufffd") for w in made_up.HOSTILE[::-1]
        ]
        assert len({cell_len(row[: row.index(" end ")]) for row in rows}) == 1
