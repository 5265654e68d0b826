"""The word class of a tag, as a UPOS name, in each of the tagsets that we know."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import translate
from functools import cached_property

UPOS = "NOUN PROPN VERB AUX ADJ ADV ADP DET PRON NUM CCONJ SCONJ PART INTJ SYM PUNCT X".split()
LEXICAL = ("NOUN", "PROPN", "VERB", "ADJ", "ADV")
# Real corpora have a few stray tags. With more, the tagset is another that shares some names.
LEAST_KNOWN_SHARE = 0.98


@dataclass(frozen=True)
class Tagset:
    """`patterns` has a regular expression for each class. `suffix` is what may follow any tag."""

    name: str
    patterns: tuple[tuple[str, str], ...]
    suffix: str = ""

    @classmethod
    def declared(cls, classes: Mapping[str, Sequence[str]]) -> "Tagset":
        """From the user's tags for each class, with `*` as a wildcard. All others are X."""
        patterns = {
            name: f"(?-i:{'|'.join(map(translate, tags))})" for name, tags in classes.items()
        }
        patterns.pop("X", None)
        return cls("as declared", (*patterns.items(), ("X", ".*")))

    def class_of(self, tag: str) -> str | None:
        if found := self._any.fullmatch(tag):
            return found.lastgroup
        return "PUNCT" if re.fullmatch(r"[^\w\s]+", tag) else None

    @cached_property
    def _any(self) -> re.Pattern[str]:
        groups = (f"(?P<{name}>(?:{tags}){self.suffix})" for name, tags in self.patterns)
        return re.compile("|".join(groups), re.IGNORECASE)


def _tagset(name: str, suffix: str = "", **classes: str) -> Tagset:
    return Tagset(
        name, tuple((each, tags.replace(" ", "|")) for each, tags in classes.items()), suffix
    )


# fmt: off
TAGSETS = (
    # With the names of Google's n-grams and of the BNC's simple tags.
    _tagset("UPOS", **{name: name for name in UPOS} | {
        "NOUN": "NOUN SUBST", "ADP": "ADP PREP", "DET": "DET ART", "CCONJ": "C?CONJ",
        "PART": "PART PRT", "INTJ": "INTJ INTERJ", "PUNCT": "PUNCT STOP PU[LNQR]",
        "X": "X UNC SPACE",
    }),
    # With TreeTagger's and spaCy's additions.
    _tagset(
        "Penn", NOUN="NNS?", PROPN="NN?PS?", VERB="V[BVDH][DGNPZ]?", AUX="MD", ADJ="JJ[RS]? AFX",
        ADV="RB[RS]?", ADP="IN RP", DET="[PW]?DT", PRON=r"PR?P[$Z]? WP\$? EX", NUM="CD", CCONJ="CC",
        SCONJ="WRB IN/that", PART="TO POS", INTJ="UH", SYM="SYM",
        PUNCT="SENT HYPH NFP -[LR][RSC]B-", X="FW LS ADD XX GW _?SP -NONE-",
    ),
    # A doubtful word has two tags with a hyphen between them.
    _tagset(
        "CLAWS5", "(-[A-Z]{2}[A-Z0-9])?", NOUN="NN[012]", PROPN="NP0", VERB="V[BDHV][BDGINZ]",
        AUX="VM0", ADJ="AJ[0CS]", ADV="AV0", ADP="PR[FP] AVP", DET="AT0 DPS DT[0Q]",
        PRON="PN[IPQX] EX0", NUM="CRD ORD", CCONJ="CJC", SCONJ="CJ[ST] AVQ", PART="POS TO0 XX0",
        INTJ="ITJ", PUNCT="PU[LNQR]", X="UNC ZZ0",
    ),
    # Digits at the end number the words of a fixed phrase.
    _tagset(
        "CLAWS7", r"(\d\d)?[@%]?", NOUN="N[DN][ABLOTU]?[12]?", PROPN="NP[DM]?[12]?",
        VERB="V[BDHV]([0DGIMNRZ]|DR|DZ|GK|NK)", AUX="VMK?", ADJ="JJ[RT]? JK",
        ADV="R[ALT] R[GR][RT]? REX", ADP="I[FIOW] RPK?",
        DET="AT1? APPGE DA[12RT]? DB2? DD[12]? DDQ(GE|V)?",
        PRON="PN(1|Q[OSV]|X1)? PP(GE|H1|[HI][OS][12]|X[12]|Y) EX", NUM="MC([12]|GE|MC)? M[DF]",
        CCONJ="CCB?", SCONJ="CS[ANTW]? BCL R[GR]QV?", PART="GE TO XX", INTJ="UH",
        PUNCT="Y[A-Z]*", X="F[OUW] ZZ[12]",
    ),
    # Tags may be joined by +, negated by *, and marked as titles, headlines or cited words.
    _tagset(
        "Brown", r"\$?\*?(\+[A-Z$*]+)*(-(TL|HL|NC))*", NOUN="N[NR]S?", PROPN="NPS?",
        VERB="VB[DGNZ]? HV[DGNZ]? DO[DZ]?", AUX="MD BE(D|DZ|G|M|N|R|Z)?", ADJ="JJ[RST]?",
        ADV="RB[RT]? RN QLP?", ADP="IN RP", DET="AT AP AB[LNX] DT[ISX]? WDT",
        PRON=r"PN PP(\$|LS?|O|SS?) WP[OS]? EX", NUM="[CO]D", CCONJ="CC", SCONJ="CS WRB WQL",
        PART=r"TO \*", INTJ="UH", PUNCT=r"[^\w\s]+", X="FW-.+ NIL",
    ),
    _tagset(
        "STTS", NOUN="NN", PROPN="NN?E", VERB="VV(FIN|IMP|INF|IZU|PP)", AUX="V[AM](FIN|IMP|INF|PP)",
        ADJ="ADJ[AD]", ADV="ADV", ADP="APPR(ART)? APPO APZR PTKVZ", DET="ART P(D|I|ID|POS|REL|W)AT",
        PRON="P(D|I|POS|REL|W)S PPER PRF P(W|RO)?AV", NUM="CARD", CCONJ="KON KOKOM",
        SCONJ="KOU[IS]", PART="PTK(ZU|NEG|ANT|A)", INTJ="ITJ", X="FM XY TRUNC",
    ),
)
# As dictionaries abbreviate them.
_ABBREVIATIONS = _tagset(
    "", r"\.?", NOUN="n noun subst", VERB="v vb vi vt vpp verb", ADJ="a j adj adjective",
    ADV="r adv adverb", ADP="prep preposition",
)
# fmt: on


def find_tagset(counts: Mapping[str, int]) -> Tagset | None:
    """The tagset of all but a few of these tokens. Sharing some names with one is not enough."""

    def known(tagset: Tagset) -> int:
        return sum(count for tag, count in counts.items() if tagset.class_of(tag))

    if counts and known(TAGSETS[0]) == sum(counts.values()):
        return TAGSETS[0]  # The usual case, which spares compiling the others.
    best = max(TAGSETS, key=known)
    return best if counts and known(best) >= LEAST_KNOWN_SHARE * sum(counts.values()) else None


def class_in_dictionary(written: str) -> str | None:
    """`n.`, `Noun` and `NN` are NOUN. None for what names no class, which then stands for any."""
    found = (tagset.class_of(written) for tagset in (_ABBREVIATIONS, *TAGSETS[:2]))
    return next((name for name in found if name and name != "PUNCT"), None)
