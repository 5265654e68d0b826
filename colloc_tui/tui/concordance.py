"""A few lines of the corpus in which a pair occurs."""

from itertools import islice

from rich.cells import cell_len

from colloc_tui.counting.concordance import Line, find_lines
from colloc_tui.render.look import BOLD, DIM, PLAIN
from colloc_tui.study.study import CorpusSource
from colloc_tui.study.subcorpora import parsed
from colloc_tui.tui.panels import Section
from colloc_tui.tui.sheet import Page

LINES = 5


def concordance(
    corpus: CorpusSource, node: str, collocate: str, context: str, keep_case: bool
) -> Section:
    text = parsed(corpus, None, None).text
    assert text
    found = find_lines(text, node, collocate, context, options=corpus.counting, keep_case=keep_case)
    lines = list(islice(found, LINES))

    def write(page: Page) -> None:
        for line in lines:
            _add(page, line)
        if not lines:
            page.start_line("The corpus files have no line with this pair.", DIM)

    return write


def _add(page: Page, line: Line) -> None:
    """The earlier of the two words stands at the same place in every line."""
    words = [page.look.words(token) for token in line.tokens]
    first, room = min(line.node, line.collocate), page.width // 3
    before = " ".join([*words[:first], ""])[-room:]
    while cell_len(before) > room:
        before = before[1:]
    page.start_line(" " * (room - cell_len(before)) + before)
    for index, word in enumerate(words[first:], first):
        found = index in (line.node, line.collocate)
        page.add(word, BOLD + page.look.style(index == line.node) if found else PLAIN)
        page.add(" ")
