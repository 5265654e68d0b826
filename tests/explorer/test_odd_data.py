import math
import os
import random

import polars as pl
import pytest
from rich.cells import cell_len

import colloc_tui
from tests import made_up
from tests.explorer.user import exploring

KEYS = [
    *"123456" * 2, *"ocxtOCXTvvvVzZyYwWibaALRrfupPdsSjkhlgGmnJeI", "tab", "shift+tab", "space",
    *["enter", "escape"] * 5, "pagedown", "pageup", "slash", "colon", "question_mark", "backspace",
    "greater_than_sign", "less_than_sign", "right", "down", "0", "quotation_mark", "asterisk",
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


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_RUNS", "1"))))
@pytest.mark.parametrize("name", ODD)
async def test_random_keys_clicks_and_sizes_never_crash(name, seed):
    rng, (table, golds) = random.Random(f"{name}{seed}"), ODD[name]
    declared = {"gold_scope": "table"} if golds else {}
    declared |= {"descending": "[/]'$"} if name == "hostile words" else {}
    results = colloc_tui.build(table, "results", gold=golds, measure="all", **declared)
    async with exploring(results.path, *["--ascii"] * (seed % 2), size=(80, 24)) as user:
        for _ in range(200):
            if rng.random() < 0.05:
                await user.pilot.resize_terminal(*rng.choice(SIZES))
            elif rng.random() < 0.1 and user.app.size.height > 1:
                width, height = user.app.size
                await user.pilot.click(offset=(rng.randrange(width), rng.randrange(height - 1)))
            else:
                await user.pilot.press(rng.choice(KEYS))
            if rng.random() < 0.7:
                await user.wait()
                assert "\x1b" not in user.screen
        assert user.app.is_running


async def test_hostile_words_are_shown_as_text_and_line_up():
    table = pl.DataFrame({"node": made_up.HOSTILE, "collocate": "end", "f": range(11, 21)})
    async with exploring(colloc_tui.build(table).path) as user:
        rows = [line for line in user.lines if " end " in line]
        assert [row.split()[1] for row in rows] == [
            w.replace("\x1b", "\ufffd") for w in made_up.HOSTILE[::-1]
        ]
        assert len({cell_len(row[: row.index(" end ")]) for row in rows}) == 1
