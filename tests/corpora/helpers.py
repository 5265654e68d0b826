from colloc_tui.counting.count import count_corpus
from colloc_tui.counting.reading import CorpusReader
from colloc_tui.formats.candidates import COUNTS, PAIR
from colloc_tui.formats.corpora.opening import open_corpus

READING = ("format", "columns", "tokenize", "tagged", "encoding", "lexical_tags")


def corpus_of(folder, files, **options):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return open_corpus(list(files), folder, **options)


def count(folder, files, contexts, **options):
    """Writes the files and counts them, with all words unless told otherwise."""
    reading = {name: options.pop(name) for name in READING if name in options}
    return counts_of(
        corpus_of(folder, files, **reading), contexts, **{"all_words": True, **options}
    )


def counts_of(corpus, contexts, shard_bytes=None, cluster=None, **options):
    reader = CorpusReader(corpus, cluster=cluster, shard_bytes=shard_bytes)
    return count_corpus(reader, contexts, **options)


def tables_of(counts):
    """Every context's table. Counting by ranges then reads the corpus only once more."""
    parts = {context: [] for context in counts.contexts}
    for of_range in counts.map(lambda nodes: list(nodes.parts()), counts.contexts):
        for context, part in of_range:
            parts[context].append(part)
    return {context: counts.maker.table(context, each) for context, each in parts.items()}


def signatures(counts, context):
    return signatures_in(counts.table(context))


def signatures_in(table):
    rows = table.with_words().select(*PAIR, *COUNTS).iter_rows()
    return {(node, collocate): tuple(signature) for node, collocate, *signature in rows}


def everything(counts):
    tables = {context: signatures(counts, context) for context in counts.contexts}
    return counts.tokens, tables, counts.skipped


def sentences_in(corpus, size=1 << 20):
    cutter = corpus.cutter(size)
    found = []
    for shard in cutter.shards(corpus.files):
        for tokens in cutter.read(shard, corpus.tokens):
            words = tokens.units.words.gather(tokens.units.codes).to_list()
            found += map(words.__getitem__, map(slice, tokens.bounds, tokens.bounds[1:]))
    return found


def conllu(*sentences):
    """Each word is (form, lemma, tag, head, relation)."""
    return "".join(
        "".join(
            f"{number}\t{form}\t{lemma}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_\n"
            for number, (form, lemma, tag, head, relation) in enumerate(sentence, 1)
        )
        + "\n"
        for sentence in sentences
    )


def vertical(*sentences):
    return "".join(
        "<s>\n" + "".join("\t".join(map(str, word)) + "\n" for word in sentence) + "</s>\n"
        for sentence in sentences
    )


VERTICAL_COLUMNS = ["word", "lemma", "pos", "head", "deprel"]
STRONG_TEA = [
    ("The", "the", "DET", 3, "det"),
    ("strongest", "strong", "ADJ", 3, "amod"),
    ("teas", "tea", "NOUN", 4, "nsubj"),
    ("brûlent", "brûler", "VERB", 0, "root"),
    (".", ".", "PUNCT", 4, "punct"),
]
