"""From the corpora that a study names to those that are counted: parsed, split and sampled."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from colloc_tui.cache import Cache
from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.corpus import Corpus
from colloc_tui.keys import key_of
from colloc_tui.store.manifest import Subcorpus
from colloc_tui.store.writer import Writer
from colloc_tui.study.progress import Progress, reporter
from colloc_tui.study.study import CorpusSource, Study
from colloc_tui.work import Cluster

if TYPE_CHECKING:
    from colloc_tui.counting.reading import CorpusReader

MOST_PARTS = 50


class Readers:
    """One reader for each text, which all the parts of a corpus share."""

    def __init__(
        self,
        cache: Cache | None,
        cluster: Cluster | None = None,
        fresh: bool = False,
        for_learning: bool = False,
    ) -> None:
        self.cache, self._cluster, self._fresh = cache, cluster, fresh
        self._for_learning = for_learning
        self._readers: dict[Corpus, CorpusReader] = {}

    def of(self, name: str, text: Corpus) -> "CorpusReader":
        # Imported here: a study of tables starts faster without it.
        from colloc_tui.counting.reading import CorpusReader, Extras

        if text not in self._readers:
            cache = self.cache
            if cache and self._cluster and not self._cluster.sees(cache.scratch()):
                cache = None
            reader = CorpusReader(text, cache, self._cluster, name=name, fresh=self._fresh)
            if self._for_learning and text.format != "ngrams":
                reader.needed_later = Extras(forms=True, documents=True)
            self._readers[text] = reader
        return self._readers[text]


def parsed(
    source: CorpusSource, cache: Cache | None, on_progress: Callable[[float], None] | None
) -> CorpusSource:
    """With its text as the parser has annotated it, if it names one."""
    text, model = source.text, source.counting.parser
    if not (text and model):
        return source
    from colloc_tui.formats.corpora.parser import parsed_files

    # Without a cache there is no place for the parse, and making one says why.
    layout = text.encoding, text.text_layout
    files = parsed_files(text.files, model, *layout, cache or Cache(), on_progress)
    annotated = Corpus(tuple(files), "conllu", lexical_tags=text.lexical_tags, notes=text.notes)
    return replace(source, text=annotated)


class Subcorpora:
    """`corpora` are those to count, and `made` says what each new one is a part of.

    With a `writer`, what a reading of the corpus has shown is kept, under the keys in `step_keys`.
    `sources` are the keys of the texts.
    """

    def __init__(
        self, study: Study, readers: Readers, writer: Writer | None, progress: Progress
    ) -> None:
        self._readers, self._writer, self._progress = readers, writer, progress
        self.corpora: dict[str, CorpusSource] = {}
        self.made: dict[str, Subcorpus] = {}
        self.step_keys: list[str] = []
        self.sources: list[str] = []
        for name, declared in study.corpora.items():
            source = parsed(declared, readers.cache, reporter(progress, f"Parsing {name}"))
            if source.text:
                self.sources.append(readers.of(name, source.text).key)
            parts = dict(self._parts(name, source))
            if source.tables or not parts:
                self.corpora[name] = replace(source, text=None) if parts else source
            for part_name, part in parts.items():
                if part_name != name and part_name in (*study.corpora, *self.corpora):
                    raise InputError(
                        f"A part of {name} is called {part_name}, like another corpus."
                    )
                own = source if part_name == name else replace(source, tables={}, tokens=None)
                self.corpora[part_name], self.made[part_name] = own.narrowed(part), part

    def _parts(self, name: str, source: CorpusSource) -> Iterator[tuple[str, Subcorpus]]:
        options = source.counting
        if not (source.text and (options.split or options.sizes)):
            return
        values = self._values(name, source.text, source) if options.split else []
        for value in (None, *values):
            where = options.where | ({options.split or "": (value,)} if value else {})
            family = f"{name} ({value})" if value else name
            for share in sorted(set(options.sizes)) or [1]:
                size = f"{100 * share:g}%" if share < 1 else None
                labels = ", ".join(filter(None, [value, size]))
                part_name = f"{name} ({labels})" if labels else name
                yield part_name, Subcorpus(name, family, where, share)

    def _values(self, name: str, text: Corpus, source: CorpusSource) -> list[str]:
        from colloc_tui.counting.count import attribute_values

        options, reader = source.counting, self._readers.of(name, text)
        key = key_of("values", reader.key, options.where, options.split)
        values = self._writer and self._writer.finished(key, list[str])
        if not values:
            values = attribute_values(reader, options, reporter(self._progress, f"Reading {name}"))
        if len(values) > MOST_PARTS:
            raise InputError(
                f"`split` makes at most {MOST_PARTS} corpora, and {options.split} has more values. "
                "Choose some with `where`."
            )
        if self._writer:
            self._writer.data.record_step(key, values)
            self.step_keys.append(key)
        return values
