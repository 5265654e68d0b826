"""Finding a corpus's files, and their format, by name."""

import glob
import re
from collections.abc import Sequence
from pathlib import Path

from colloc_tui.errors import InputError
from colloc_tui.formats.corpora import ngrams
from colloc_tui.formats.text import DECOMPRESSORS, extension

# Richest first: a treebank's folder often holds the bare text as well.
FORMATS = ("conllu", "vertical", "ngrams", "text")
_BY_EXTENSION = {
    ".conllu": "conllu",
    ".conll": "conllu",
    ".vrt": "vertical",
    ".vert": "vertical",
    ".txt": "text",
}
_PAPERWORK = re.compile(r"(readme|licen[cs]e|copying|changelog)(\.|$)|.*totalcounts", re.IGNORECASE)


def format_of(path: Path) -> str | None:
    name = path.stem if path.suffix.lower() in DECOMPRESSORS else path.name
    return "ngrams" if ngrams.FILE_NAME.fullmatch(name) else _BY_EXTENSION.get(extension(path))


def find_files(patterns: Sequence[str], base: Path, format: str | None) -> tuple[Path, ...]:
    """Each file once, however many patterns or links lead to it."""
    if not patterns:
        raise InputError("A corpus needs files. Name a file, a folder or a pattern such as *.txt.")
    found: dict[Path, Path] = {}
    for pattern in patterns:
        for match in _matches(pattern, base):
            for path in _in_folder(match, format) if match.is_dir() else [match]:
                found.setdefault(path.resolve(), path.absolute())
    # Web1T5 has its unigrams twice: by spelling, and by count.
    twins = {
        path.with_name(path.name.replace("vocab", "vocab_cs"))
        for path in found.values()
        if path.name.partition(".")[0] == "vocab" and format_of(path) == "ngrams"
    }
    return tuple(sorted(set(found.values()) - twins))


def common_format(files: Sequence[Path]) -> str:
    examples = {format_of(path): path for path in reversed(files)}
    if None in examples:
        raise InputError.at(
            examples[None],
            None,
            "its name does not tell the corpus format. Rename it to .conllu, .vrt or .txt, or "
            f"set `format` (--corpus-format) to one of: {', '.join(FORMATS)}.",
        )
    if len(examples) > 1:
        listed = " and ".join(f"{path} is {format}" for format, path in examples.items())
        raise InputError(f"A corpus has one format, but {listed}. Make them separate corpora.")
    return str(next(iter(examples)))


def _matches(pattern: str, base: Path) -> list[Path]:
    try:
        literal = base / Path(pattern).expanduser()
        if pattern and literal.exists():
            return [literal]
        # The folders that exist as they are written are no part of the pattern.
        root = next(folder for folder in literal.absolute().parents if folder.is_dir())
        rest = str(literal.absolute().relative_to(root))
        names = glob.glob(rest, root_dir=root, recursive=True) if pattern else []  # noqa: PTH207
    except (OSError, RuntimeError, ValueError) as error:
        raise InputError(f"Cannot look for '{pattern}': {error}. Check the path.") from error
    matches = [root / name for name in sorted(names)]
    if not matches:
        raise InputError(
            f"No file matches '{pattern}' in {base.absolute()}. Check the spelling; in a study, "
            "paths start from the study file's folder."
        )
    return [path for path in matches if path.is_file()] or matches


def _in_folder(folder: Path, format: str | None) -> list[Path]:
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not _PAPERWORK.match(path.name)
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
    for wanted in [format] if format else FORMATS:
        if chosen := [path for path in files if format_of(path) == wanted]:
            return chosen
    if format and files:
        return files
    raise InputError.at(
        folder,
        None,
        "this folder holds no .conllu, .vrt, .vert, .txt or n-gram file. If its files are "
        "named otherwise, set `format` (--corpus-format).",
    )
