"""How large the tables of a corpus will be, before their pairs are counted."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import gettempdir

import numpy as np

from colloc_tui.counting.contexts import context_of
from colloc_tui.counting.counts import Counts
from colloc_tui.counting.pairs import Numbers
from colloc_tui.counting.tally import TOKENS
from colloc_tui.disk import free_space, require_space

_BINS_AN_OCTAVE = 4


def require_room(
    counts: Counts, contexts: Sequence[str], folder: Path, bytes_a_row: int, done: int = 0
) -> None:
    """Refuses tables that will not fit in `folder`, where `done` bytes of them may be already."""
    cache = counts.reader.cache
    scratch = cache.scratch() if cache else Path(gettempdir())
    rows = float(sum(map(counts.most_rows, contexts)))
    if rows * bytes_a_row + counts.scratch_bytes() > free_space(folder):
        rows = sum(likely_rows(counts, context) for context in contexts)
    require_space(
        {folder: max(rows * bytes_a_row - done, 0), scratch: counts.scratch_bytes()},
        "Count fewer contexts or nodes, or make room: `colloc-tui cache --clear` empties the "
        "cache, and COLLOC_TUI_CACHE moves it to another disk.",
    )


def likely_rows(counts: Counts, name: str) -> float:
    """As if words met by chance. Real text has fewer rare pairs, and more frequent ones."""
    # Imported here: it is slow to load, and seldom needed.
    from scipy.special import gammainc

    span, widest = (context_of(each).span for each in (name, counts.maker.groups[name][-1]))
    share = sum(span) / sum(widest) if span and widest else 1
    frequencies = counts.total.marginal(TOKENS) * counts.allowed(name)[1]
    (work, nodes), (tokens, collocates) = _binned(counts.work(name)), _binned(frequencies)
    expected = share * np.outer(work, tokens / max(counts.tokens, 1))
    # The chance that a Poisson count with this mean reaches the least f.
    rows = nodes @ gammainc(counts.maker.least_f, expected) @ collocates
    return min(float(rows), counts.most_rows(name))


def _binned(numbers: Numbers) -> tuple[np.ndarray, np.ndarray]:
    """The mean of each group of similar numbers above zero, and how many it has."""
    positive = numbers[numbers > 0]
    bins = (np.log2(positive) * _BINS_AN_OCTAVE).astype(np.intp)
    sizes = np.bincount(bins)
    return np.bincount(bins, positive)[sizes > 0] / sizes[sizes > 0], sizes[sizes > 0]
