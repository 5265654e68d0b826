"""The headers that mean something to us, in the form that `key` gives them."""

import re

PAIRS = (("node", "collocate"), ("l1", "l2"), ("word1", "word2"), ("w1", "w2"))
LIST_HEADERS = ("collocates", "collocations")

# Ours, then what CQPweb, Sketch Engine and AntConc call the same count.
COUNT_HEADERS = {
    "f": (
        *("f", "observedcollocatefrequency", "cooccurrences", "cooccurrencecount", "freqlr"),
        *("freq", "frequency", "count"),
    ),
    "f1": ("f1",),
    "f2": ("f2", "totalnoinwholecorpus", "candidates", "candidatecount", "collfreq"),
    **{name: (name.lower(),) for name in ("N", "O11", "O12", "O21", "O22")},
    **{name: (name.lower(),) for name in ("R1", "R2", "C1", "N1", "N2")},
}
COUNT_KEYS = frozenset(header for headers in COUNT_HEADERS.values() for header in headers)

# Words that head a column of words. They are ordinary words too, so one alone proves nothing.
_WORD_HEADER = re.compile(
    r"(first|second|left|right)?"
    r"(node|collocate|collocator|collocation|headword|keyword|word|lemma|base|basis|term|item"
    r"|verb|noun|adj|adjective|adv|adverb|head|dependent|modifier|target"
    r"|object|subject|prep|preposition|kollokator|kollokat|wort|nomen|substantiv|adjektiv"
    r"|mot|nom|verbe|adjectif|collocatif|palabra|colocativo)(word|lemma)?s?\d?"
    r"|(v|x|w|l|col|column)\d"
)
_TERM_OF_ART = re.compile(r"(collocat(e|or|ion)|headword|lemma|kollokat(or)?|bigram|mwe)s?\d?")
_PHRASE_HEADER = re.compile(r"(collocation|phrase|pair|wordpair|bigram|mwe|expression)s?")
_NUMBERING = re.compile(r"|id|no|nr|index|row|rowid|unnamed\d+|indexlevel\d+")
_RANK = re.compile(r"r\..+|rank(ing)?([\W_].*|\d+)?|.+[\W_]rank", re.IGNORECASE)
_LABEL = re.compile(r"tp|btp|label|gold|true|truepositive|judge?ment|iscolloc(ation)?|correct")
_TAG = re.compile(r"(node|collocate|word|[wl])?\d?([ux]?pos|pos)?(pos|tag|rel|relation|deprel)\d?")


def key(header: str) -> str:
    """Headers match whatever their case, spacing and punctuation."""
    return re.sub(r"[\W_]", "", header.lower())


def find(headers: list[str], *wanted: str) -> str | None:
    """The header that matches the earliest of the `wanted` keys."""
    keys = {key(header): header for header in reversed(headers)}
    return next((keys[each] for each in wanted if each in keys), None)


def word_headers(headers: list[str]) -> dict[str, str]:
    """The headers that say that their column holds the `node` or the `collocate`."""
    for pair in PAIRS:
        node, collocate = (find(headers, name) for name in pair)
        if node and collocate:
            return {"node": node, "collocate": collocate}
    return {side: header for side in PAIRS[0] if (header := find(headers, side))}


def heads_words(header: str) -> bool:
    return bool(_WORD_HEADER.fullmatch(key(header)))


def is_term_of_art(header: str) -> bool:
    """A header that nobody would list as a word."""
    return bool(_TERM_OF_ART.fullmatch(key(header)))


def heads_phrases(header: str) -> bool:
    return bool(_PHRASE_HEADER.fullmatch(key(header)))


def is_numbering(header: str) -> bool:
    return bool(_NUMBERING.fullmatch(key(header)) or _RANK.fullmatch(header))


def is_label(header: str) -> bool:
    return bool(_LABEL.fullmatch(key(header)))


def is_tag(header: str) -> bool:
    return bool(_TAG.fullmatch(key(header)))
