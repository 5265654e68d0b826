"""A pair's corpus lines, aligned on the node: drawing them, and the pane with the first few."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len
from rich.segment import Segment

from colloc_tui.errors import InputError
from colloc_tui.formats.candidates import CLASSES
from colloc_tui.formats.facts import counted
from colloc_tui.render.terminal_style import BOLD, DIM, TerminalStyle
from colloc_tui.render.text_table import Line
from colloc_tui.tui.lines import LoadedView, Section, paragraph
from colloc_tui.views.links import MISSED, WORD
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection

if TYPE_CHECKING:
    from colloc_tui.counting.concordance import Line as CorpusLine

LINES_KEY = "K"


def lines_request(
    results: OpenResults, selection: Selection, row: Mapping[str, Any] | None
) -> Selection | None:
    """The view `concordance` for a row of a list or of an entry. None if it has no pair."""
    row = row or {}
    pair = [row.get("node") or row.get(WORD), row.get("collocate")]
    if not all(pair):
        return None
    entry = results.entries.get((selection.one("corpus"), selection.one("context")))
    if entry and entry.table.by_class and all(map(row.get, CLASSES)):
        pair = [f"{word}/{row[name]}" for word, name in zip(pair, CLASSES, strict=True)]
    relation = row["relation"] if WORD in row and not row["relation"].startswith(MISSED) else ""
    place = selection.only("corpus", "context")
    return place.changed("concordance", word=pair[0], collocate=pair[1], relation=relation)


def title_of(request: Selection) -> str:
    relation = f" ({request['relation']})" if request["relation"] else ""
    return f"{request['word']} + {request['collocate']}{relation}"


def marked(line: "CorpusLine", terminal: TerminalStyle) -> Line:
    """A segment for each token, with the space after it."""
    styles = {line.node: BOLD + terminal.style(1), line.collocate: BOLD + terminal.style(0)}
    return [
        Segment(f"{terminal.words(word)} ", styles.get(n)) for n, word in enumerate(line.tokens)
    ]


def aligned(line: "CorpusLine", terminal: TerminalStyle, width: int) -> Line:
    """The node starts at the same place in every line, a little left of the middle."""
    tokens, room = marked(line, terminal), width * 9 // 20
    before = tokens[max(line.node - room, 0) : line.node]
    excess = sum(cell_len(token.text) for token in before) - room
    if excess > 0:
        before = list(Segment.divide(before, [excess, excess + room]))[1]
    return [Segment(" " * max(-excess, 0)), *before, *tokens[line.node : line.node + width]]


def first_lines(
    results: OpenResults, request: Selection, terminal: TerminalStyle, most: int, f: int | None
) -> Section:
    """Nothing for a ready-made table. `f` is the number of lines, if that is known."""
    if results.table(request.one("corpus"), request.one("context")).entry.table.origin:
        return lambda _: []
    # Imported here: ready-made tables have no use for the counter.
    from colloc_tui.views.concordance import lines_of

    try:
        corpus = results.corpus_at_hand(request)
        if not corpus.is_quick:
            raise InputError(f"{LINES_KEY} reads the corpus, once. Its lines then stand here.")
        found = lines_of(corpus, request, enough=most)
    except InputError as error:
        reason = str(error)
        return lambda width: [*paragraph(terminal, reason, width, DIM), []]
    shown, total = found[:most].read(), len(found) if found.complete else f
    count = f"{len(shown)} of " + ("many lines" if total is None else counted(total, "line"))
    more = f" · {LINES_KEY} shows all" if len(shown) != total else ""
    heading = f"{title_of(request)} · {count}{more}"

    def lines(width: int) -> list[Line]:
        body = [[Segment(" "), *aligned(each, terminal, width - 1)] for each in shown]
        # Always as many, so that what stands below holds still.
        blank: list[Line] = [[] for _ in range(most - len(body) + 1)]
        return [*paragraph(terminal, heading, width, BOLD)[:1], *body, *blank]

    return lines


class LinesPane(LoadedView):
    """The first lines of whichever pair it is told of."""

    _shown: tuple[OpenResults, Selection | None, int] | None = None

    def follow(
        self, results: OpenResults, request: Selection | None, most: int, f: int | None = None
    ) -> None:
        if (results, request, most) == self._shown:
            return
        self._shown = results, request, most
        if request:
            self.loader.request(partial(first_lines, results, request, self._terminal, most, f))
        else:
            self.clear()
