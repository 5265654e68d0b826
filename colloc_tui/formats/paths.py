"""File names as Windows, macOS and Linux each write them."""

import os
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

_SYSTEM_FILE = re.compile(
    r"\.DS_Store|\._.*|__MACOSX|Icon\r|(eh)?thumbs\.db|desktop\.ini|~\$.*|.*[:\uf03a]Zone\.Identifier"
    r"|\$RECYCLE\.BIN|System Volume Information|lost\+found|@eaDir|\.nfs[0-9a-f.]+"
    r"|\.fuse_hidden[0-9a-f]+",
    re.IGNORECASE,
)


def is_system_file(name: str) -> bool:
    """Whether a system or a file manager leaves such a file in folders, unasked."""
    return bool(_SYSTEM_FILE.fullmatch(name))


def composed(name: str) -> str:
    """macOS may store `é` as `e` and an accent."""
    return unicodedata.normalize("NFC", name)


def folded(name: str) -> str:
    """As Windows and macOS compare names."""
    return composed(name).casefold()


def located(base: Path, written: str) -> Path:
    """The path that was meant, though it may have been written on another system."""
    exact = base / Path(written).expanduser()
    if os.path.lexists(exact):
        return exact
    path = base / Path(written.replace("\\", "/")).expanduser()
    found = Path()
    for part in path.parts:
        found = child(found, part)
    return found


def child(folder: Path, name: str) -> Path:
    """The entry of that name, or else the only one that differs just in case or composition."""
    if not os.path.lexists(folder / name):
        with suppress(OSError, ValueError):
            alike = [path for path in folder.iterdir() if folded(path.name) == folded(name)]
            if len(alike) == 1:
                return alike[0]
    return folder / name


def windows_hint(written: str) -> str:
    """What to add when a path from Windows leads nowhere."""
    if re.search("[\b\t\n\f\r]", written):
        return " Write paths with / in place of \\."
    if re.match(r"[A-Za-z]:[\\/]", written) and not Path(written[:3]).is_dir():
        return f" This machine has no drive {written[:2]}."
    return ""
