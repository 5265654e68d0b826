"""Finding a corpus's files, so that each text counts once, and their format."""

import math
import re
from collections.abc import Collection, Hashable, Sequence
from pathlib import Path

from colloc_tui.errors import InputError
from colloc_tui.formats.compression import unpacked_name
from colloc_tui.formats.corpora import folders, ngrams
from colloc_tui.formats.corpora.copies import copies
from colloc_tui.formats.corpora.left_out import Files, LeftOut, Reason
from colloc_tui.formats.corpora.xml_files import survey
from colloc_tui.formats.paths import folded, located, windows_hint
from colloc_tui.formats.text import extension, file_errors, stem
from colloc_tui.questions import Choice, Question

# Richest first: a treebank's folder often holds the bare text as well.
FORMATS = ("conllu", "vertical", "xml", "ngrams", "text")
_ALIASES = {
    "conllu": ("conll", "conll-u", "cupt"),
    "xml": ("tei", "bnc"),
    "vertical": ("vrt", "vert"),
    "text": ("txt", "plain"),
    "ngrams": ("google", "web1t5"),
}
_EXTENSIONS = {
    "conllu": (".conllu", ".conllup", ".cupt", ".conll", ".conllx", ".conll06", ".conll09"),
    "vertical": (".vrt", ".vert"),
    "xml": (".xml", ".tei"),
    "text": (".txt",),
}
_BY_EXTENSION = {each: format for format in _EXTENSIONS for each in _EXTENSIONS[format]}
_CHECKED_FILES = 32
_PAPERWORK = re.compile(
    r"(\d*readme|licen[cs]e|copying|changelog|contributing)(\.|$)|stats\.xml$|.*totalcounts",
    re.IGNORECASE,
)
_NO_TEXT = re.compile(
    r"\.(log|py|pl|sh|r|ini|toml|ya?ml|lock|dtd|rn[cg]|xsd|xslt?|css|png|jpe?g|gif|svg|wav|mp[34])"
)


def format_of(path: Path) -> str | None:
    if ngrams.FILE_NAME.fullmatch(unpacked_name(path).name):
        return "ngrams"
    return _BY_EXTENSION.get(extension(path))


def is_corpus(path: Path) -> bool:
    """Judges by the name alone, so a `.txt` file may still be a table."""
    return path.is_dir() or format_of(path) is not None


def format_named(written: str) -> str:
    for format, aliases in _ALIASES.items():
        if written.lower() in (format, *aliases):
            return format
    raise InputError.unknown("corpus format", written.lower(), FORMATS)


def find_files(
    patterns: Sequence[str], base: Path, format: str | None, encoding: str | None = None
) -> Files:
    """Leaves out files that repeat another, unless the user names them in full."""
    if not patterns:
        raise InputError("A corpus needs files. Name a file, a folder or a pattern such as *.txt.")
    left_out: LeftOut = {}
    named: set[Path] = set()
    distinct: dict[Hashable, Path] = {}
    for pattern in patterns:
        matches, is_literal = _matches(pattern, base, left_out)
        for match in matches:
            is_folder = match.is_dir()
            for path in _in_folder(match, format, encoding, left_out) if is_folder else [match]:
                first = distinct.setdefault(_identity(path), path)
                if first != path:
                    left_out[path] = Reason.LINKED
                if is_literal and not is_folder:
                    named.add(first)
    files = sorted(distinct.values(), key=lambda path: path not in named)
    repeated = dict.fromkeys(copies([path for path in files if path.is_file()]), Reason.COPY)
    repeated |= dict.fromkeys(_other_layouts(files), Reason.OTHER_LAYOUT)
    repeated = {path: reason for path, reason in repeated.items() if path not in named}
    # Web1T5 has its unigrams twice: by spelling, and by count.
    for path in files:
        if path.name.partition(".")[0] == "vocab" and format_of(path) == "ngrams":
            twin = path.with_name(path.name.replace("vocab", "vocab_cs"))
            if twin in files:
                repeated[twin] = Reason.COPY
    return Files.of((path for path in files if path not in repeated), left_out | repeated)


def some_of(files: Sequence[Path]) -> Sequence[Path]:
    """An evenly spread sample. The layout of a corpus is judged from the starts of these."""
    return files[:: max(math.ceil(len(files) / _CHECKED_FILES), 1)]


def common_format(files: Sequence[Path]) -> str:
    examples = {format_of(path): path for path in reversed(files)}
    if None in examples:
        raise InputError.at(
            examples[None],
            None,
            "its name does not tell the corpus format. Rename it to .conllu, .vrt, .xml or .txt, "
            f"or set `format` (--corpus-format) to one of: {', '.join(FORMATS)}.",
        )
    if len(examples) > 1:
        listed = " and ".join(f"{path} is {format}" for format, path in examples.items())
        raise InputError(f"A corpus has one format, but {listed}. Make them separate corpora.")
    return str(next(iter(examples)))


def _identity(path: Path) -> Hashable:
    """Equal for two paths to one file. Network shares may give every file the same inode."""
    with file_errors(path):
        real, status = path.resolve(), path.stat()
    return (folded(str(real)), status.st_dev, status.st_ino) if status.st_ino else real


def _matches(pattern: str, base: Path, left_out: LeftOut) -> tuple[list[Path], bool]:
    """Files or folders, and whether the pattern is a path as it stands."""
    try:
        literal = located(base, pattern).absolute()
        if pattern and literal.exists():
            return [literal], True
        if pattern and literal.is_symlink():
            raise folders.dangling(literal)
        # The folders that exist as they are written are no part of the pattern.
        root = next((folder for folder in literal.parents if folder.is_dir()), None)
        matches = []
        if pattern and root:
            matches = sorted(set(folders.matching(root, literal.relative_to(root).parts, left_out)))
    except InputError:
        raise
    except (OSError, RuntimeError, ValueError) as error:
        raise InputError(f"Cannot look for '{pattern}': {error}. Check the path.") from error
    if not matches:
        usual = " Check the spelling; in a study, paths start from the study file's folder."
        hint = windows_hint(pattern) or usual
        raise InputError(f"No file matches '{pattern}' in {base.absolute()}.{hint}")
    subfolders = {path for path in matches if path.is_dir()}
    if pattern.endswith(("/", "\\")) and subfolders:
        return sorted(subfolders), False
    files = [path for path in matches if path not in subfolders]
    if files and subfolders:
        entered = {folder for path in files for folder in path.parents}
        left_out |= dict.fromkeys(subfolders - entered, Reason.SUBFOLDER)
    return files or matches, False


def _in_folder(
    folder: Path, format: str | None, encoding: str | None, left_out: LeftOut
) -> list[Path]:
    try:
        every = folders.files_in(folder, left_out)
    except (OSError, RecursionError) as error:
        raise InputError.at(folder, None, f"cannot be searched: {error}.") from error
    left_out |= {path: Reason.PAPERWORK for path in every if _PAPERWORK.match(path.name)}
    formats = {path: format_of(path) for path in every if not _PAPERWORK.match(path.name)}
    chosen = _of_one_format(folder, formats, format, encoding)
    if not chosen:
        raise InputError.at(
            folder,
            None,
            "this folder holds no .conllu, .vrt, .vert, .xml, .txt or n-gram file. If its files "
            "are named otherwise, set `format` (--corpus-format).",
        )
    stems = {stem(path) for path in chosen} if len(chosen) < len(formats) else set()
    for path in formats.keys() - set(chosen):
        left_out[path] = _why_not(path, stems)
    return chosen


def _of_one_format(
    folder: Path, formats: dict[Path, str | None], format: str | None, encoding: str | None
) -> list[Path]:
    by_format = {name: [path for path in formats if formats[path] == name] for name in FORMATS}
    if format:
        return by_format[format] or [p for p in formats if not _NO_TEXT.fullmatch(extension(p))]
    richest = by_format["conllu"] or by_format["vertical"]
    plainer = by_format["ngrams"] or by_format["text"]
    if richest or not plainer:
        return richest or by_format["xml"]
    # XML wins over text files only if it has tokens, as it often holds just their metadata.
    surveys = {path: survey(path, encoding) for path in some_of(by_format["xml"])}
    if any(found.has_tokens for found in surveys.values()):
        return by_format["xml"]
    stems = set(map(stem, plainer))
    if prose := [path for path in surveys if surveys[path].has_prose and stem(path) not in stems]:
        raise Question(
            f"{folder}: this folder holds both TEI and other text, and a corpus has one format.",
            [prose[0].name, plainer[0].name],
            [
                Choice("The TEI files are the corpus", {"format": "xml"}),
                Choice("The others are the corpus", {"format": formats[plainer[0]]}),
            ],
        )
    return plainer


def _why_not(path: Path, counted: Collection[str]) -> Reason:
    if _NO_TEXT.fullmatch(extension(path)):
        return Reason.NO_TEXT
    if stem(path) in counted:
        return Reason.OTHER_LAYOUT
    return Reason.OTHER_FORMAT if format_of(path) else Reason.UNKNOWN


def _other_layouts(files: Sequence[Path]) -> list[Path]:
    """Such as `a.conll` beside `a.conllu`."""
    extensions = {path: extension(path) for path in files}
    if len(set(extensions.values())) == 1:
        return []
    order = list(_BY_EXTENSION)
    known = [path for path in files if extensions[path] in _BY_EXTENSION]
    preferred: dict[tuple[Path, str, str | None], str] = {}
    others = []
    for path in sorted(known, key=lambda path: order.index(extensions[path])):
        text = path.parent, stem(path), format_of(path)
        if preferred.setdefault(text, extensions[path]) != extensions[path]:
            others.append(path)
    return others
