"""A few lines of the corpus in which a pair occurs."""

from itertools import islice

from rich.cells import cell_len
from rich.segment import Segment

from colloc_tui.counting.concordance import Line as Example
from colloc_tui.counting.concordance import find_lines
from colloc_tui.render.terminal_style import BOLD, DIM, TerminalStyle
from colloc_tui.render.text_table import Line
from colloc_tui.study.study import CorpusSource
from colloc_tui.study.subcorpora import parsed
from colloc_tui.tui.lines import Section
from colloc_tui.views.axes import Setting

LINES = 5


def concordance(
    corpus: CorpusSource,
    setting: Setting,
    keep_case: bool,
    terminal: TerminalStyle,
    node: str,
    collocate: str,
) -> Section:
    text = parsed(corpus, None, None).text
    assert text
    found = find_lines(
        text, node, collocate, setting.context, options=corpus.counting, keep_case=keep_case
    )
    examples = list(islice(found, LINES))
    if not examples:
        return lambda _: [[Segment(" The corpus files have no line with this pair.", DIM)]]
    return lambda width: [_aligned(example, terminal, width // 3) for example in examples]


def _aligned(example: Example, terminal: TerminalStyle, room: int) -> Line:
    """The earlier of the two words stands at the same place in every line."""
    words = [terminal.words(token) for token in example.tokens]
    first = min(example.node, example.collocate)
    before = " ".join([*words[:first], ""])[-room:]
    while cell_len(before) > room:
        before = before[1:]
    line = [Segment(" " * (room + 1 - cell_len(before)) + before)]
    styles = {example.node: BOLD + terminal.style(1), example.collocate: BOLD + terminal.style(0)}
    return line + [
        Segment(f"{word} ", styles.get(n)) for n, word in enumerate(words[first:], first)
    ]
