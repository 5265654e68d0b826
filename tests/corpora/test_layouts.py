"""The layouts of annotated corpora, and their documents."""

from functools import partial

from tests.corpora.helpers import STRONG_TEA, conllu, corpus_of

SIZES = (1, 40, 170, 1 << 20)


def blocks(corpus, size, **options):
    cutter = corpus.cutter(size)
    for shard in cutter.shards(corpus.files):
        yield from cutter.read(shard, partial(corpus.tokens, **options))


def at_any_size(read):
    first, *others = map(read, SIZES)
    assert all(other == first for other in others)
    return first


def documents(corpus):
    def read(size):
        found, before = [], 0
        for tokens in blocks(corpus, size, documents=True):
            found += [(before + d.position, d.element, d.attributes) for d in tokens.documents]
            before += len(tokens.units.codes)
        return found

    return at_any_size(read)


def test_vertical_documents(tmp_path):
    first = (
        '<file name=\'a "b".txt\'>\n<TEXT genre="R&amp;D" title="a > b=c" year=1990>\n<s>\n'
        "hot\ntea\n</s>\n</text>\n<textual>\n<doc>\n<p n='1'>\nmilk\n<doc by='Ren&#233;'>\n"
    )
    corpus = corpus_of(tmp_path, {"a.vrt": first, "b.vrt": "sugar\n"})
    assert documents(corpus) == [
        (0, "file", {"name": 'a "b".txt'}),
        (0, "text", {"genre": "R&D", "title": "a > b=c", "year": "1990"}),
        (2, "doc", {}),
        (3, "doc", {"by": "René"}),
    ]
    assert not any(tokens.documents for tokens in blocks(corpus, 99))


def test_conllu_documents(tmp_path):
    comments = [
        "# global.Entity = a\n# year = 1990\n# newdoc id = d1\n# meta::genre = a = b\n"
        "# newpar id = p1\n# sent_id = 1\n# text = x\n# a remark\n",
        "# sent_id = 2\n# speaker = Li\n# text = newdoc\n",
        "# newdoc id = empty\n#newdoc\n# newdoc title = Tea\n",
    ]
    text = "".join(block + conllu(STRONG_TEA) for block in comments) + "# newdoc id = last\n"
    assert documents(corpus_of(tmp_path, {"a.conllu": text})) == [
        (0, "newdoc", {"id": "d1", "year": "1990", "genre": "a = b"}),
        (10, "newdoc", {"id": "empty"}),
        (10, "newdoc", {"title": "Tea"}),
        (15, "newdoc", {"id": "last"}),
    ]


def test_samples_are_the_starts_of_files(tmp_path):
    files = {"a.conllu": conllu(STRONG_TEA), "b.conllu": conllu(STRONG_TEA) * 5000}
    small, large = (len(tokens.units.codes) for tokens in corpus_of(tmp_path, files).samples())
    assert small == 5
    assert 1000 < large < 25_000
