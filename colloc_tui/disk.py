"""Sizes of files as people write them, and whether work will fit on a disk."""

import re
import shutil
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from colloc_tui.errors import InputError

_UNITS = {"TB": 10**12, "GB": 10**9, "MB": 10**6, "kB": 10**3}


def written_size(size: float) -> str:
    unit = next((unit for unit, each in _UNITS.items() if size >= each), "kB")
    return f"{size / _UNITS[unit]:,.1f} {unit}"


def parse_size(text: str) -> int:
    found = re.fullmatch(r"\s*([0-9]{1,15}(?:\.[0-9]+)?)\s*([kmgt])b?\s*", text.lower())
    if not found:
        raise InputError(f"'{text}' is no size. Give one with its unit, such as 500MB or 50GB.")
    return int(float(found[1]) * 1000 ** (1 + "kmgt".index(found[2])))


def free_space(folder: Path) -> int:
    return shutil.disk_usage(folder).free


def require_space(needs: Mapping[Path, float], advice: str) -> None:
    """`needs` has the bytes that will be written into each folder. Folders may share a disk."""
    by_disk: Counter[int] = Counter()
    for folder, size in needs.items():
        by_disk[folder.stat().st_dev] += int(size)
    for folder in needs:
        size, free = by_disk[folder.stat().st_dev], free_space(folder)
        if size > free:
            raise InputError(
                f"This needs about {written_size(size)} on the disk of {folder}, which has "
                f"{written_size(free)} free. {advice}"
            )
