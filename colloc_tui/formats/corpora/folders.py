"""Looking through folders. Links are followed, and what cannot be looked at is refused."""

import fnmatch
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.left_out import LeftOut, Reason
from colloc_tui.formats.paths import child, composed, folded, is_system_file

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
            name = _name_in_icloud(entry.name) or entry.name
            if not fnmatch.fnmatchcase(folded(name), folded(part)) and not _fits(name, part):
                continue
            if _is_hidden(name) and not (part.startswith(".") and not is_system_file(name)):
                left_out[Path(entry)] = Reason.HIDDEN
            elif not _fits(name, part):
                left_out[Path(entry)] = Reason.OTHER_CASE
            elif entry.name == _UNRELEASED:
                left_out[Path(entry)] = Reason.UNRELEASED
            elif _is_folder(entry) or not rest:
                found.append(Path(entry))
    else:
        found = [folder / entry.name for entry in _entries(folder) if entry.name == part]
        if not found and (other := child(folder, part)).exists():
            found = [other]  # `..`, or the name as another system writes it
    for path in found:
        if path.is_symlink() and not path.exists():
            raise dangling(path)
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


def _fits(name: str, pattern: str) -> bool:
    """Windows ignores case."""
    return fnmatch.fnmatch(composed(name), composed(pattern))


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or is_system_file(name)


def _name_in_icloud(name: str) -> str | None:
    """macOS keeps `.a.txt.icloud` in place of an `a.txt` that it has moved off the disk."""
    found = re.fullmatch(r"\.(.+)\.icloud", name)
    return found[1] if found else None


def _walk(folder: Path, left_out: LeftOut, seen: set[Path]) -> Iterator[tuple[Path, bool]]:
    """Each file and subfolder, and whether it is a folder."""
    real = folder.resolve()
    seen.add(real)
    for entry in _entries(folder):
        path = folder / entry.name
        if _is_hidden(_name_in_icloud(entry.name) or entry.name):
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
    if name := _name_in_icloud(entry.name):
        path = Path(entry).with_name(name)
        raise InputError.at(path, None, "this file is only in iCloud. Download it first.")
    if entry.is_symlink() and not Path(entry).exists():
        raise dangling(Path(entry))
    return entry.is_dir()
