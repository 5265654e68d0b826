"""Whole screens. After a change that is meant, set UPDATE_SNAPSHOTS=1 and read the difference."""

import os
from pathlib import Path

import pytest

from tests.explorer.user import exploring

SCREENS = {
    "curves": "",
    "curves by n, with intervals, a pin and the cursor": "p c v i right",
    "list": "P i C 2",
    "side by side": "v",
    "ranks": "v",
    "detail": "enter",
    "collocates": "escape v w",
    "compare": "v 3",
    "compare as lines": "w w w b",
    "grid": "W W v",
    "overview": "4",
    "ranking": "v",
    "correlation": "5",
    "missed": "6",
    "false positives": "v",
    "nodes": "v",
    "difference": "v",
    "bands": "v",
    "significance": "v",
    "inputs": "v",
    "measures": "1 m",
    "a selector's list": "escape tab tab tab enter",
    "help": "escape escape question_mark",
    "filter": "escape 2 slash",
    "a word": "escape 7 t",
    "its entry": "enter",
    "its measures": "v",
    "judging": "2 J enter enter y n s y",
}


@pytest.mark.parametrize("size", [(80, 24), (160, 45)], ids=str)
async def test_every_view(study, size, monkeypatch):
    monkeypatch.setenv("LOGNAME", "ann")
    screens = []
    async with exploring(study.path, "--n", "50,100,200", size=size) as user:
        for name, keys in SCREENS.items():
            await user.press(*keys.split())
            screens.append(f"=== {name}\n{user.screen}\n")
    path = Path(__file__).with_name("snapshots") / "{}x{}.txt".format(*size)
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text("".join(screens), "utf-8")
    assert "".join(screens) == path.read_text("utf-8")
