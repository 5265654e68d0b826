"""Looking up words and pairs in 100M tokens, once the corpus has been read."""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import colloc_tui
from benchmarks.counting_corpora import NODES, corpus_file
from benchmarks.timing import COMMAND, Figures, run_process
from colloc_tui.views.concordance import lines_of
from colloc_tui.views.selection import Selection

TOKENS = 100_000_000
# Words by their rank in frequency. The commonest has 6% of the tokens.
RANKS = (1, 10, 100, 1000, 100_000)


def milliseconds(action: Callable[[], object]) -> float:
    """The first time, as a second would find its answer kept."""
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def of_corpus(corpus: Path, context: str, cache: Path) -> Figures:
    os.environ["COLLOC_TUI_CACHE"] = str(cache)
    figures = run_process([COMMAND, "word", corpus, NODES[0]], cache).figures("the first word")
    figures["its index, MB"] = sum(path.stat().st_size for path in cache.rglob("*")) / 1e6
    figures["another word, whole process, s"] = run_process(
        [COMMAND, "word", corpus, NODES[1]], cache
    ).seconds
    results = colloc_tui.build(corpus, nodes=NODES[:1], context=context, measure="G2")
    setting = Selection().changed(corpus=results.values("corpus")[0], context=context)
    at_hand = results.opened.corpus_at_hand(setting)
    index = at_hand.index()
    commonest = index.words.gather((-index.frequencies).argsort())
    commonest = commonest.filter(commonest.str.contains(r"\w"))
    words = {rank: commonest[rank - 1] for rank in RANKS}
    for rank, word in words.items():
        tokens = index.frequencies[index.find(word).start]
        label = f"the entry of word {rank:,} ({tokens:,} tokens), ms"
        figures[label] = milliseconds(lambda: results.word(word))  # noqa: B023
    pairs = [setting.changed(word=a, collocate=b) for a in words.values() for b in words.values()]
    firsts = [milliseconds(lambda: lines_of(at_hand, p, 40)[:40].read()) for p in pairs]  # noqa: B023
    return figures | {"the first 40 lines, slowest of their 25 pairs, ms": max(firsts)}


def figures(folder: Path) -> Figures:
    found, usual = {}, os.environ["COLLOC_TUI_CACHE"]
    for name, context in (("text.txt", "L5/R5"), ("parsed.conllu", "syntactic")):
        with tempfile.TemporaryDirectory(dir=usual) as cache:
            own = of_corpus(corpus_file(folder, name, TOKENS), context, Path(cache))
        os.environ["COLLOC_TUI_CACHE"] = usual
        found |= {f"{context}: {label}": figure for label, figure in own.items()}
    return found
