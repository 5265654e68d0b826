"""Writing a corpus's index: one reading of the text, and then a pass over its words."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import polars as pl

from colloc_tui.atomic import sync_file, writing
from colloc_tui.counting.blocks import Block, Documents, read_blocks
from colloc_tui.counting.count import annotation_of, likely_annotation
from colloc_tui.counting.filters import Filters
from colloc_tui.counting.index import ARRAYS, DESCRIPTION, Description, mapped, state_of
from colloc_tui.counting.job import Job, Prepared
from colloc_tui.counting.options import CountingOptions
from colloc_tui.counting.pairs import is_first
from colloc_tui.counting.reading import CorpusReader
from colloc_tui.counting.tally import TOKENS, Tally, Total
from colloc_tui.counting.vocabulary import Vocabulary
from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.coding import Coded, Indices, ranges
from colloc_tui.work import parallel_map

_READING = 0.8  # its share of the time, about
_BATCH = 2_000_000  # tokens
_OPTIONAL = ("tags", "heads", "relations")
_OF_TEXT = ("words", "forms", *_OPTIONAL, "bounds", "documents", "numbers")


def write_index(
    reader: CorpusReader,
    options: CountingOptions,
    keep_case: bool,
    folder: Path,
    report: Callable[[float], None],
) -> None:
    """The description comes last, so an index that has one is whole."""
    filters = Filters(None, None, None, False, reader.corpus.lexical_tags)
    job = Job((), filters, options, likely_annotation(reader.corpus, options), keep_case)
    total, names = _write_text(reader, job, folder, report)
    if (annotation := annotation_of(total, options)).tagset != job.annotation.tagset:
        # The starts of the files gave a wrong idea of the tags.
        job = replace(job, annotation=annotation)
        total, names = _write_text(reader, job, folder, report)

    places = total.words.search_sorted(names["words"]).to_numpy()
    starts = _write_sentences(folder, places, lambda done: report(_READING + (1 - _READING) * done))
    is_lexical = filters.by_tags(total, annotation.tagset)[1]
    of_words = {"starts": starts, "frequencies": total.marginal(TOKENS), "lexical": is_lexical}
    for name, values in of_words.items():
        (folder / name).write_bytes(values.astype(ARRAYS[name]).tobytes())
    for name, words in (names | {"words": total.words}).items():
        with (folder / f"{name}.arrow").open("wb") as file:
            words.to_frame().write_ipc(file)
    for path in folder.iterdir():
        with path.open("ab") as file:
            sync_file(file)
    tags = {tag: total.facts["tag", tag] for tag in total.seen("tag")}
    files = {path.name: state_of(path) for path in folder.iterdir()}
    with writing(folder / DESCRIPTION) as file:
        file.write(msgspec.json.encode(Description(tags, total.seen("relation"), files)))


def _write_text(
    reader: CorpusReader, job: Job, folder: Path, report: Callable[[float], None]
) -> tuple[Tally, dict[str, pl.Series]]:
    """Returns the words with their counts, and what the codes of each array stand for."""
    total, documents = Total(), Documents(job.options.where, keeps_names=True)
    vocabularies = {name: Vocabulary() for name in ("words", "forms", "tags", "relations")}
    blocks = read_blocks(reader, job.options, documents, forms=True)
    size = done = 0
    with ExitStack() as stack:
        files = {name: stack.enter_context((folder / name).open("wb")) for name in _OF_TEXT}
        files["bounds"].write(np.zeros(1, ARRAYS["bounds"]).data)
        for block, prepared in parallel_map(lambda each: (each, job.prepared(each)), blocks):
            total.add(prepared.tally)
            for name, values in _arrays(block, prepared, vocabularies, size):
                if name in _OPTIONAL:
                    # A block that lacks them leaves a gap, which reads as zeros.
                    files[name].seek(size * np.dtype(ARRAYS[name]).itemsize)
                files[name].write(values.astype(ARRAYS[name], copy=False).data)
            size, done = size + len(prepared.codes), done + block.share
            report(_READING * reader.fraction(done))
        for name in (name for name in _OPTIONAL if files[name].tell()):
            files[name].truncate(size * np.dtype(ARRAYS[name]).itemsize)
    names = {name: each.words() for name, each in vocabularies.items()}
    return total.result(), names | {"documents": pl.Series(documents.names, dtype=pl.String)}


def _arrays(
    block: Block, prepared: Prepared, vocabularies: dict[str, Vocabulary], start: int
) -> Iterator[tuple[str, np.ndarray]]:
    def recoded(name: str, column: Coded) -> Indices:
        codes, most = vocabularies[name].codes(column.words), np.iinfo(ARRAYS[name]).max
        if vocabularies[name].size > most:
            raise InputError(f"The corpus has over {most:,} different {name}. Check its `columns`.")
        return codes.astype(ARRAYS[name]).take(column.codes)

    tokens = block.tokens
    yield "words", recoded("words", Coded(prepared.tally.words, prepared.codes))
    yield "forms", recoded("forms", tokens.forms or tokens.units)
    yield "bounds", tokens.bounds[1:] + start
    yield "documents", block.documents
    yield "numbers", block.numbers
    if tokens.tags:
        yield "tags", recoded("tags", tokens.tags)
    if arcs := tokens.arcs:
        of_arcs = arcs.heads - arcs.dependents, recoded("relations", arcs.relations)
        for name, values in zip(("heads", "relations"), of_arcs, strict=True):
            column: np.ndarray = np.zeros(len(prepared.codes), ARRAYS[name])
            column[arcs.dependents] = values
            yield name, column


def _write_sentences(folder: Path, places: np.ndarray, report: Callable[[float], None]) -> Indices:
    """Renumbers the words by their `places`, lists each one's sentences, and says where."""
    bounds, counts = mapped(folder / "bounds", ARRAYS["bounds"]), np.zeros(len(places), np.int64)
    if not bounds[-1]:
        (folder / "sentences").touch()
        return np.append(0, counts)
    words = np.memmap(folder / "words", ARRAYS["words"], "r+")
    cuts = np.unique(np.searchsorted(bounds, [*range(0, len(words), _BATCH), len(words)])).tolist()
    batches = list(map(range, cuts, cuts[1:]))

    def by_word(renumbers: bool, batch: range) -> tuple[Indices, Indices, np.ndarray]:
        """The words of some sentences, in how many each occurs, and which those are."""
        own, ends = slice(bounds[batch.start], bounds[batch.stop]), bounds[batch.start :]
        if renumbers:
            words[own] = places.take(words[own])
        keys = np.left_shift(words[own], 32, dtype=np.int64)
        keys |= np.repeat(np.arange(batch.start, batch.stop), np.diff(ends[: len(batch) + 1]))
        keys.sort()
        keys = keys[is_first(keys)]
        firsts = np.flatnonzero(is_first(keys >> 32))
        return keys.take(firsts) >> 32, np.diff(firsts, append=len(keys)), keys.astype(np.uint32)

    for codes, sizes, _ in parallel_map(partial(by_word, True), batches):
        counts[codes] += sizes
    starts = np.append(0, np.cumsum(counts))
    # Written out first: a full disk is then an error, and not a crash in the midst of the mapping.
    with (folder / "sentences").open("wb") as file:
        for first in range(0, starts[-1], _BATCH):
            file.write(np.zeros(min(_BATCH, starts[-1] - first), ARRAYS["sentences"]).data)
    listed, ends = np.memmap(folder / "sentences", ARRAYS["sentences"], "r+"), starts.copy()
    for done, (codes, sizes, own) in enumerate(parallel_map(partial(by_word, False), batches)):
        listed[ranges(ends.take(codes), sizes)] = own
        ends[codes] += sizes
        report(done / len(batches))
    words.flush()
    listed.flush()
    return starts
