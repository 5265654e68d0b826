"""The tables that other tools write. Headers are in the form that `names.key` gives them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from colloc_tui.formats.tables.names import key


@dataclass(frozen=True)
class Layout:
    """A header that has all of `signature` is this layout.

    `roles` gives the role of each header that our usual names would not explain. Where a header
    varies, `after` gives its role under the header to its left; "" is left of the first.
    """

    name: str
    signature: tuple[str, ...]
    roles: Mapping[str, str] = field(default_factory=dict)
    after: Mapping[str, str] = field(default_factory=dict)


def _unused(*headers: str) -> dict[str, str]:
    return dict.fromkeys(headers, "ignore")


OUR_LIST = Layout("colloc-tui", ("rank", "node", "collocate", "tp"))  # an exported n-best list
_WORDS_FIRST = {"": "collocate"}
# fmt: off
LAYOUTS = (
    Layout("UCS", ("l1", "l2")),
    Layout("AntConc 3", ("freql", "freqr", "stat"), {"stat": "score"} | _unused("freql", "freqr")),
    Layout("AntConc 3", ("freq", "range", "ngram"), _unused("range")),
    Layout("AntConc 4", ("collocate", "freqlr"),
           {"freqlr": "f", "freqscaled": "ignore", "likelihood": "score", "effect": "score"}
           | _unused("freql", "freqr", "range")),
    Layout("Sketch Engine", ("collfreq",), {"collfreq": "f2"}, _WORDS_FIRST),
    Layout("Sketch Engine", ("cooccurrencecount",),
           {"cooccurrencecount": "f", "candidatecount": "f2"}, _WORDS_FIRST),
    Layout("Sketch Engine", ("cooccurrences",),
           {"cooccurrences": "f", "candidates": "f2"}, _WORDS_FIRST),
    Layout("CQPweb", ("observedcollocatefrequency",),
           {"observedcollocatefrequency": "f", "totalnoinwholecorpus": "f2"}
           | _unused("expectedcollocatefrequency", "innooftexts"), {"no": "collocate"}),
    Layout("quanteda", ("collocation", "count", "lambda"), _unused("countnested", "length")),
    Layout("mwetoolkit", ("id", "ngram", "pos"), _unused("occurs", "sources"), {"pos": "f"}),
    OUR_LIST,
)
# fmt: on
NO_LAYOUT = Layout("", ())
# AntConc 3 writes no header, but its first line says what the file is.
_IMPLIED_HEADERS = {
    "#Total No. of Collocate Types": ["Rank", "Freq", "Freq(L)", "Freq(R)", "Stat", "Collocate"],
    "#Total No. of N-Gram Types": ["Rank", "Freq", "Range", "N-gram"],
    "#Total No. of Cluster Types": ["Rank", "Freq", "Range", "N-gram"],
}


def implied_header(first_line: str) -> list[str] | None:
    return _IMPLIED_HEADERS.get(first_line.partition(":")[0])


def layout_of(headers: Collection[str]) -> Layout:
    keys = set(map(key, headers))
    return next((each for each in LAYOUTS if keys.issuperset(each.signature)), NO_LAYOUT)
