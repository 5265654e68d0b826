"""Parsing raw text with spaCy, once, into CoNLL-U files in the cache."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import polars as pl

from colloc_tui.atomic import unwritable, writing
from colloc_tui.cache import PARSES, Cache, Note
from colloc_tui.errors import InputError
from colloc_tui.formats.corpora import plain, prose
from colloc_tui.formats.corpora.marks import ENCLOSING, STOP
from colloc_tui.formats.corpora.shards import Cutter, stored_size
from colloc_tui.formats.corpora.text_layout import TextLayout
from colloc_tui.formats.text import file_errors, stem
from colloc_tui.keys import digest_of
from colloc_tui.stamps import Stamp

_REVISION = 1  # of what is written here; a new one makes every file be parsed again
_BLOCK = 1 << 16  # bytes between reports of progress
_LONGEST_PASSAGE = 10_000  # characters; spaCy's memory grows with them
_BATCH = 32
# Named entities and text categories take time, and are never counted.
_UNUSED = ["ner", "entity_ruler", "entity_linker", "textcat", "textcat_multilabel"]


def check_parser(model: str) -> list[str]:
    """Refuses a missing spaCy or model, without importing either. Returns their versions."""
    try:
        spacy_version = version("spacy")
    except PackageNotFoundError:
        raise InputError(
            "`parser` needs spaCy. Install it beside colloc-tui: pip install spacy"
        ) from None
    # A dotted name would make `find_spec` import a package.
    spec = find_spec(model) if model.isidentifier() else None
    package = Path(spec.origin).parent if spec and spec.origin else None
    folder = package or Path(model)
    try:
        meta = json.loads((folder / "meta.json").read_bytes())
        identity = [spacy_version, *(str(meta[key]) for key in ("lang", "name", "version"))]
        if not package:
            # A model of one's own keeps its name and version when it is trained again.
            stats = [path.stat() for path in sorted(folder.rglob("*")) if path.is_file()]
            identity += [f"{stat.st_size} {stat.st_mtime_ns}" for stat in stats]
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(
            f"'{model}' is neither an installed spaCy model nor the folder of one. Check the "
            f"name, or install it with: python -m spacy download {model}"
        ) from None
    return identity


def load_model(model: str) -> Any:
    try:
        import spacy  # optional, and slow to import

        pipeline = spacy.load(model, exclude=_UNUSED)
    except (ImportError, OSError, ValueError) as error:
        raise InputError(
            f"spaCy cannot load '{model}': {error}\nSee: python -m spacy validate"
        ) from error
    if not {"parser", "senter", "sentencizer"} & set(pipeline.pipe_names):
        pipeline.add_pipe("sentencizer")
    return pipeline


def parsed_files(
    files: Sequence[Path],
    model: str,
    encoding: str | None,
    layout: TextLayout,
    cache: Cache,
    on_progress: Callable[[float], None] | None,
) -> list[Path]:
    """A CoNLL-U file for each of `files`. `on_progress` hears what share of the work is done."""
    settings = [_REVISION, check_parser(model), encoding, astuple(layout)]
    stamps = {path: Stamp.of(path) for path in files}
    digests = [_digest(path) for path in files]
    root = cache.folder(digest_of(settings), Note(PARSES, Path(model).name))
    targets = [
        root / digest[:32] / f"{stem(path)}.conllu"
        for path, digest in zip(files, digests, strict=True)
    ]
    missing = {t: path for path, t in zip(files, targets, strict=True) if not _is_intact(t)}
    if not missing:
        return targets
    total = sum(stored_size(path) for path in missing.values()) or 1
    report = on_progress or (lambda _: None)
    report(0.0)
    parse = partial(_conllu, pipeline=load_model(model), layout=layout)
    cutter = Cutter(layout.cut, layout.joint, encoding, _BLOCK)
    done = 0
    for target, path in missing.items():
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise unwritable(target.parent, error) from error
        with writing(target) as file:
            for shard in cutter.shards([path]):
                file.writelines(cutter.read(shard, parse))
                done += sum(piece.share for piece in shard)
                report(min(done / total, 1.0))
            stamps[path].check(path)
        with writing(target.with_suffix(".sha256")) as file:
            file.write(_digest(target).encode())
    return targets


def _digest(path: Path) -> str:
    with file_errors(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_intact(target: Path) -> bool:
    try:
        return target.with_suffix(".sha256").read_bytes() == _digest(target).encode()
    except (OSError, InputError):
        return False


def _conllu(data: bytes, pipeline: Any, layout: TextLayout) -> bytes:
    documents = [pipeline.make_doc(passage) for passage in _passages(data, layout)]
    if layout.lines == "sentences":
        for document in documents:
            for token in document:
                token.is_sent_start = token.i == 0
    parsed = pipeline.pipe(documents, batch_size=_BATCH)
    return "".join(_rows(sentence) for each in parsed for sentence in each.sents).encode()


def _passages(data: bytes, layout: TextLayout) -> Iterator[str]:
    """Paragraphs or lines, with single spaces, as spaCy makes tokens of other white space."""
    if layout.is_numbered:
        data = plain.without_numbers(data)
    if layout.lines == "wrapped":
        data = prose.unbroken(data)
    ends = r"\n\s*\n" if layout.lines == "wrapped" else r"\n"
    for passage in re.split(ends, data.decode().replace("\ufeff", " ")):
        chunks = passage.split()
        if chunks and layout.separator:
            chunks = plain.split_tags(pl.Series(chunks), layout.separator)[0].to_list()
        yield from _in_pieces(" ".join(chunks))


def _in_pieces(text: str) -> Iterator[str]:
    """Cut after what looks most like the end of a sentence, or else at a space."""
    start = 0
    while len(text) - start > _LONGEST_PASSAGE:
        window = pl.Series([text[start : start + _LONGEST_PASSAGE]])
        ends = (rf"\w{{6}}{STOP}{ENCLOSING}* ", rf"{STOP}{ENCLOSING}* ?", " ", ".")
        piece = next(found for end in ends if (found := window.str.extract(f"^.*{end}", 0).item()))
        yield piece.strip()
        start += len(piece)
    if rest := text[start:].strip():
        yield rest


def _rows(sentence: Any) -> str:
    words = [token for token in sentence if not token.is_space]
    numbers = {token.i: number for number, token in enumerate(words, 1)}
    rows = []
    for token in words:
        # A model's own tokeniser may still make a token of white space, and hang words on it.
        head = next((numbers[above.i] for above in token.ancestors if above.i in numbers), 0)
        relation = token.dep_.lower() if head else "root"
        arc = (str(head), relation) if token.dep_ else ("_", "_")
        cells = (token.text, token.lemma_, token.pos_, token.tag_, "_", *arc, "_", "_")
        written = (" ".join(cell.split()) or "_" for cell in cells)
        rows.append("\t".join([str(numbers[token.i]), *written]) + "\n")
    return "".join(rows) + "\n"
