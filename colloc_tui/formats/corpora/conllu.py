"""CoNLL-U, the format of Universal Dependencies."""

from collections.abc import Sequence

import numpy as np

from colloc_tui.formats.corpora.columns import Lines, numbers, read_columns
from colloc_tui.formats.corpora.tokens import Tokens, sentence_bounds

CUT = rb"\n[ \t]*\r?\n"
COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_RANGE_OR_EMPTY_NODE = r"^\s*\d+[-.]\d+\s*$"


def read_conllu(data: bytes, names: Sequence[str], forms: bool) -> Tokens:
    lines = Lines.of(data)
    lines = lines[lines.text.bytes[lines.starts()] != ord("#")]
    first = lines.field(0)
    blank = first.matches("^[\\s\ufeff]*(#.*)?$")
    unusual = lines[blank & (lines.widths > 1)]
    unusual.refuse(
        ~unusual.whole().str.contains("^[\\s\ufeff]*(#|$)").to_numpy(),
        lambda _: "this word has no ID. Number the words of each sentence from 1.",
    )
    lines.refuse(
        ~blank & (lines.widths < len(names)),
        lambda row: (
            f"expected {len(names)} columns with tabs between them, but found "
            f"{lines.widths[row]}. Complete the line, or name the file's `columns`."
        ),
    )
    words = np.flatnonzero(~blank & ~first.matches(_RANGE_OR_EMPTY_NODE))
    ids = numbers(first)[words]
    opens = np.zeros(len(words) + 1, bool)
    opens[np.searchsorted(words, np.flatnonzero(blank))] = True
    # Joining files can lose the blank line before a first word.
    opens[:-1] |= ids == 1
    bounds = sentence_bounds(np.flatnonzero(opens), len(words))
    return read_columns(lines[words], names, bounds, forms=forms, ids=ids)
