"""Looking through folders. Links are followed, and what cannot be looked at is refused."""

import fnmatch
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.left_out import LeftOut, Reason

# Universal Dependencies keeps the sources of a treebank here, which repeat its released files.
_UNRELEASED = "not-to-release"
_WILDCARD = re.compile(r"[*?[]")


def files_in(folder: Path, left_out: LeftOut) -> list[Path]:
    """With those of its subfolders."""
    return [path for path, is_folder in _walk(folder, left_out, set()) if not is_folder]


def matching(folder: Path, parts: Sequence[str], left_out: LeftOut) -> Iterator[Path]:
    """The files and folders that the parts of a glob pattern lead to."""
    part, *rest = parts
    if part == "**":
        below = list(_walk(folder, left_out, set()))
        if not rest:
            yield from (path for path, is_folder in below if not is_folder)
            return
        found = [folder, *(path for path, is_folder in below if is_folder)]
    elif _WILDCARD.search(part):
        found = []
        for entry in _entries(folder):
            if not fnmatch.fnmatch(entry.name, part):
                continue
            if entry.name.startswith(".") and not part.startswith("."):
                left_out[Path(entry)] = Reason.HIDDEN
            elif entry.name == _UNRELEASED:
                left_out[Path(entry)] = Reason.UNRELEASED
            elif _is_folder(entry) or not rest:
                found.append(Path(entry))
    else:
        found = [folder / entry.name for entry in _entries(folder) if entry.name == part]
        if not found and (folder / part).exists():
            found = [folder / part]  # `..`, or another case where the system ignores it
    for path in found:
        if not rest:
            yield path
        elif path.is_dir():
            yield from matching(path, rest, left_out)


def dangling(link: Path) -> InputError:
    return InputError.at(
        link,
        None,
        f"this link leads to '{link.readlink()}', which is not there. Mend the link or remove it.",
    )


def _walk(folder: Path, left_out: LeftOut, seen: set[Path]) -> Iterator[tuple[Path, bool]]:
    """Each file and subfolder, and whether it is a folder."""
    real = folder.resolve()
    seen.add(real)
    for entry in _entries(folder):
        path = folder / entry.name
        if entry.name.startswith("."):
            left_out[path] = Reason.HIDDEN
        elif entry.name == _UNRELEASED:
            left_out[path] = Reason.UNRELEASED
        elif not _is_folder(entry):
            if entry.is_file():
                yield path, False
            else:
                left_out[path] = Reason.NO_FILE
        elif path.resolve() in seen or path.resolve() in real.parents:
            left_out[path] = Reason.LINKED
        else:
            yield path, True
            yield from _walk(path, left_out, seen)


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted(entries, key=lambda entry: entry.name)
    except OSError as error:
        raise InputError.at(
            folder,
            None,
            f"this folder cannot be read: {error.strerror or error}. Get the right to read it, "
            "or name the other folders.",
        ) from error


def _is_folder(entry: os.DirEntry[str]) -> bool:
    if entry.is_symlink() and not Path(entry).exists():
        raise dangling(Path(entry))
    return entry.is_dir()
