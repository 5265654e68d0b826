"""What the readers of running text hand on."""

from dataclasses import dataclass

import numpy as np

from colloc_tui.formats.corpora.coding import Coded, Indices


class BadLine(Exception):
    """A fault in a block of text. The block knows the file and line behind the byte offset."""

    def __init__(self, offset: int, message: str) -> None:
        super().__init__(offset, message)
        self.offset, self.message = int(offset), message


@dataclass(frozen=True)
class Arcs:
    """Dependencies between token positions, without `root` and `punct`."""

    heads: Indices
    dependents: Indices
    relations: Coded


@dataclass(frozen=True)
class DocumentStart:
    """A mark such as `<text genre="news">` or `# newdoc`, before the token at `position`."""

    position: int
    element: str
    attributes: dict[str, str]


@dataclass(frozen=True)
class Tokens:
    """Whole sentences. Sentence `i` runs from `bounds[i]` up to `bounds[i + 1]`.

    `units` are the lemmas or, failing those, the word forms, spelled as in the file.
    """

    units: Coded
    bounds: Indices
    tags: Coded | None = None
    arcs: Arcs | None = None
    forms: Coded | None = None
    documents: tuple[DocumentStart, ...] = ()  # in order; read only when they are asked for


def sentence_bounds(breaks: Indices, tokens: int) -> Indices:
    """From the rising positions of breaks, which may repeat."""
    bounds = np.concatenate([[0], breaks, [tokens]])
    return np.asarray(bounds[np.diff(bounds, prepend=-1) > 0])
