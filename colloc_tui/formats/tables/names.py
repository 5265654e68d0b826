"""The headers that mean something to us, in the form that `key` gives them."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

_SURE_PAIRS = [("node", "collocate"), ("l1", "l2"), ("word1", "word2"), ("w1", "w2")]
_SURE_PAIRS += [("lemma1", "lemma2"), ("item1", "item2"), ("componenti", "componentii")]
_SURE_PAIRS += [("v1", "v2")]
PAIRS = (*_SURE_PAIRS, ("left", "right"), ("first", "second"))  # The last two may be data.
NODE = "node nodes nodeword headword keyword base basis stichwort".split()
COLLOCATE = "collocate collocator kollokator collocatif colocativo collocates collocations".split()
LISTS = ("collocates", "collocations")
PHRASE = "collocation phrase bigram ngram mwe expression pair wordpair kollokation".split()
# These head a column of words, but do not say which word of the pair.
WORD = (
    "word words lemma lemmas term item verb noun adj adjective adv adverb head dependent modifier "
    "object subject pp prep preposition wort nomen substantiv adjektiv mot nom verbe adjectif"
).split()
ONE_COLUMN = "phrase node nodes lemma lemmas words".split()  # these make a header by themselves
LABEL = "tp btp label gold true truepositive judgement judgment iscolloc iscollocation".split()
LABEL += ["correct"]
FREQUENCY = ("freq", "frequency", "count")
COUNTS = ("f", "f1", "f2", "N", "O11", "O12", "O21", "O22", "R1", "R2", "C1", "N1", "N2")

_COUNT_KEYS = {name.lower() for name in COUNTS}
_KNOWN = {*NODE, *COLLOCATE, *PHRASE, *WORD, *LABEL, *FREQUENCY, *_COUNT_KEYS, "score"}
_KNOWN |= {name for pair in PAIRS for name in pair}
# Nobody lists these as words, so one of them makes a header.
_TECHNICAL = {*COLLOCATE, "headword", "collocation", "bigram", "ngram", "mwe", "kollokation"}
# Two of these may as well be a pair: `word count`, `head word`.
_EVERYDAY = {"word", "words", "head", "base", "term", "item", "count", "frequency", "score", "no"}
_EVERYDAY |= {"gold", "true", "correct", "left", "right", "first", "second", "pair", "class"}
_NUMBERING = re.compile(r"id|no|nr|index|row|rowid|unnamed\d+|indexlevel\d+")
_RANK = re.compile(r"#|r\..+|rank(ing)?([\W_].*|\d+)?|.+[\W_]rank", re.IGNORECASE)
_TAG = re.compile(
    r"(node|collocate|headword|word|[wl])?\d?"
    r"([ux]?pos|(pos)?tag|rel|relation|deprel|(word)?class|partofspeech|wortart)(\d|i|ii)?"
)
_LOWER_IS_BETTER = re.compile(
    r"(adj|adjusted)?[pq](adj|adjusted)?|position|fisherp|.*([pq]val(ue)?s?|fdr)(adj|adjusted)?"
)


@lru_cache(10_000)
def key(header: str) -> str:
    """Headers match whatever their case, spacing and punctuation."""
    return re.sub(r"[\W_]", "", header.lower())


def matching(headers: Collection[str], wanted: Collection[str]) -> list[str]:
    return [header for header in headers if key(header) in wanted]


def word_columns(headers: Collection[str]) -> dict[str, str]:
    """The headers that say that their column holds the `node`, `collocate` or `phrase`."""
    for pair in PAIRS:
        node, collocate = (matching(headers, [name]) for name in pair)
        if node and collocate:
            return {"node": node[0], "collocate": collocate[0]}
    found = {"node": matching(headers, NODE), "collocate": matching(headers, COLLOCATE)}
    found["phrase"] = [] if found["collocate"] else matching(headers, PHRASE)
    words = {role: columns[0] for role, columns in found.items() if len(columns) == 1}
    # `verb noun` are the node and the collocate, in that order. Of three such, nothing is known.
    lacking = [side for side in ("node", "collocate") if side not in words]
    others = matching(headers, WORD)
    if len(others) == len(lacking) and (len(others) == 2 or "phrase" not in words):
        return {side: words.get(side) or others.pop(0) for side in ("node", "collocate")}
    return words


def is_sure_header(cells: Sequence[str], given: Collection[str]) -> bool:
    """Whether no row of data or title could read so. `given` are the keys that the user named."""
    keys = set(map(key, cells))
    return (
        any(keys.issuperset(pair) for pair in _SURE_PAIRS)
        or bool(keys.intersection(NODE) and keys.intersection(COLLOCATE))
        or (len(keys & _COUNT_KEYS) >= 2 and len(cells) > 2)
        or bool(given and keys.issuperset(given))
    )


def is_likely_header(cells: Sequence[str]) -> bool:
    known = [key(cell) for cell in cells if is_known(cell)]
    is_technical = any(key(cell).rstrip("0123456789") in _TECHNICAL for cell in cells)
    if is_technical or (len(cells) == 1 and key(cells[0]) in ONE_COLUMN):
        return True
    return len(known) >= (3 if _EVERYDAY.issuperset(known) else 2)


def is_known(header: str) -> bool:
    return key(header) in _KNOWN or is_numbering(header) or is_tag(header)


def is_numbering(header: str) -> bool:
    return bool(_NUMBERING.fullmatch(key(header)) or _RANK.fullmatch(header))


def is_tag(header: str) -> bool:
    return bool(_TAG.fullmatch(key(header)))


def is_lower_better(header: str) -> bool:
    """A p value ranks lowest first, but not its negative logarithm."""
    return bool(_LOWER_IS_BETTER.fullmatch(key(header))) and "log" not in key(header)
