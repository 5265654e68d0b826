"""The part of the methods that says what was counted, and what it was held against."""

from collections.abc import Iterable, Sequence

import polars as pl

from colloc_tui.counting.contexts import REVERSED, Context, context_of
from colloc_tui.formats.candidates import PAIR
from colloc_tui.formats.draws import Draw
from colloc_tui.formats.facts import counted
from colloc_tui.formats.gold import Gold
from colloc_tui.measures.registry import label_of
from colloc_tui.printing import listed
from colloc_tui.store.manifest import Entry, Manifest
from colloc_tui.views.results import OpenResults

_UNITS = {
    "lemma": "lemmas (or word forms, where the corpus has no lemma)",
    "form": "word forms",
    "lemma+pos": "lemmas with their word class",
}
_UNNAMED = "table"  # the context of a lone table
_OVER_ALL_WORDS = "it is evaluated over all words"
_LISTS = {"nodes": "Nodes were limited to", "collocates": "Collocates were limited to"}


def _range(numbers: Iterable[int]) -> str:
    low, *_, high = sorted([*numbers] * 2)
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"


def on_candidates(manifest: Manifest, entries: Sequence[Entry], settings: pl.DataFrame) -> str:
    corpora = list(dict.fromkeys(entry.corpus for entry in entries))
    named = listed(_corpus(manifest, name) for name in corpora)
    lines = [f"The candidates came from {counted(len(corpora), 'corpus', 'corpora')}: {named}."]
    own = [entry for entry in entries if not entry.table.origin]
    given = [entry for entry in entries if entry.table.origin]
    if own:
        lines += _on_counting(manifest, own)
    if given:
        # How such a table was counted is not known, whatever its context is called.
        which = listed(dict.fromkeys(entry.corpus for entry in given))
        contexts = list(dict.fromkeys(entry.context for entry in given))
        tables = "a ready-made table" if len(given) == 1 else f"{len(given):,} ready-made tables"
        if contexts != [_UNNAMED]:
            tables += f", for the context{'s' * (len(contexts) > 1)} {listed(contexts)}"
        lines.append(f"{f'Those of {which}' if own else 'They'} were read from {tables}.")
    for key, words in _LISTS.items():
        if size := manifest.options.get(key):
            lines.append(f"{words} a list of {counted(size, 'word')}.")
    if size := manifest.options.get("stop_words"):
        lines.append(f"Pairs with any of {counted(size, 'stop word')} were left out.")
    lines.append(f"In matching words, case was {'kept' if manifest.keep_case else 'ignored'}.")
    thresholds = sorted(set(settings["threshold"]))
    lines.append(
        f"Candidates were cut at f ≥ {listed(thresholds)} without changing the marginal "
        f"frequencies, which left {_range(settings['candidates'])} candidates in a ranked list."
    )
    starts = {start.least_f for e in entries if (start := e.table.origin or e.table.rare)}
    if starts := {least for least in starts if least > max(thresholds[0], 1)}:
        some = "The table" if len(entries) == 1 else "Some tables"
        lines.append(f"{some} had no pairs below f = {listed(sorted(starts), 'or')}.")
    return " ".join(lines)


def _corpus(manifest: Manifest, name: str) -> str:
    facts = [counted(tokens, "token")] if (tokens := manifest.tokens.get(name)) else []
    if part := manifest.subcorpora.get(name):
        where = listed(f"{key} {listed(values, 'or')}" for key, values in part.where.items())
        whole = f"the documents of {part.whole} with {where}" if where else part.whole
        if part.share < 1:
            facts.append(f"a sample of {100 * part.share:g}% of {whole}")
        elif where:
            facts.append(whole)
    return f"{name} ({'; '.join(facts)})" if facts else name


def _on_counting(manifest: Manifest, entries: Sequence[Entry]) -> list[str]:
    ways: dict[str, list[str]] = {}
    for name in dict.fromkeys(entry.corpus for entry in entries):
        part = manifest.subcorpora.get(name)
        corpora = manifest.options.get("corpora", {})
        options = corpora.get(name) or corpora.get(part.whole if part else name, {})
        way = f"words were counted as {_UNITS[options.get('unit', 'lemma')]}"
        if parser := options.get("parser"):
            # A model may have been named by its folder.
            model = parser.replace("\\", "/").rstrip("/").rpartition("/")[2]
            way = f"the text was parsed with the spaCy model {model}, and {way}"
        ways.setdefault(way, []).append(name)
    lines = [f"In {listed(names)}, {way}." for way, names in ways.items()]
    contexts = [context_of(name) for name in dict.fromkeys(entry.context for entry in entries)]
    lines.append(
        f"Co-occurrence was counted in {counted(len(contexts), 'context')}: "
        f"{'; '.join(_contexts(contexts))}."
    )
    if any(context.span for context in contexts):
        lines.append("Punctuation took up room in a span, and overlapping spans counted once.")
    if manifest.options.get("all_words"):
        lines.append("Function words and punctuation were candidates too.")
    else:
        lines.append(
            "Unless a list or a context's word class named it, a word had to hold a letter and, "
            "where tags told so, to be mostly a noun, verb, adjective or adverb."
        )
    return lines


def _contexts(contexts: Sequence[Context]) -> list[str]:
    spans = [each for each in contexts if each.span and not each.has_classes]
    if len(spans) < 2:
        return [f"{each}, {_context(each)}" for each in contexts]
    together = (
        f"{listed(spans)}, where Lx/Ry is x tokens to the left of the node and y to its right"
    )
    return [together, *(f"{each}, {_context(each)}" for each in contexts if each not in spans)]


def _context(context: Context) -> str:
    if context.span:
        left, right = context.span
        text = f"{counted(left, 'token')} to the left of the node and {right} to its right"
    elif context.is_sentence:
        text = "the sentences that hold both words"
    elif context.relations:
        text = f"dependency arcs labelled {listed(context.relations, 'or')}, from the node as head"
        if any(relation.endswith(REVERSED) for relation in context.relations):
            text += f" ({REVERSED}: from the collocate as head, unless the corpus has that label)"
    else:
        text = "any dependency arc between the two words, except root and punct"
    sides = {"node": context.node_classes, "collocate": context.collocate_classes}
    classes = [f"{listed(names, 'or')} as {side}" for side, names in sides.items() if names]
    return f"{text}, with {listed(classes)}" if classes else text


def _on_draw(name: str, gold: Gold, draw: Draw) -> str:
    assert gold.weights is not None
    turns = gold.pairs.join(gold.weights, PAIR).unique("turn")
    how = "at random"
    if gold.weights["priority"].n_unique() > 1:
        measures = listed(map(label_of, draw.by.split(",")))
        how += f", with a higher chance for those that rank high by {measures}"
    return (
        f"The gold standard {name} had judgements on {counted(len(turns), 'pair')}, of which "
        f"{turns['tp'].sum():,} were true. They were drawn {how} (seed {draw.seed}), from the "
        f"candidates of {draw.corpus} in {draw.context} with f ≥ {draw.threshold}. Its figures are "
        "estimates for those candidates, in which each judged pair is weighted by the inverse of "
        "its chance. Their intervals and tests come from resampling the judgements."
    )


def on_gold(results: OpenResults, name: str, settings: pl.DataFrame) -> str:
    """`settings` are those of this gold standard."""
    places = settings.select("corpus", "context").unique(maintain_order=True).rows()
    evaluations = (results.entries[place].evaluation for place in places)
    records = [each.golds[name] for each in evaluations if each and name in each.golds]
    gold, stored = results.gold_pairs(name), results.store.manifest.golds.get(name)
    designs = {record.design for record in records} or {gold.design if gold else "selected"}
    if name in results.live and (draw := results.live[name].draw):
        return _on_draw(name, results.live[name], draw)
    if designs != {"complete"}:
        drawn = "a random sample" if designs == {"sample"} else "a selection"
        if name in results.live or any(record.not_random_at for record in records):
            drawn = "some"
        return (
            f"The gold standard {name} had labels for {drawn} of the candidates: "
            f"{_range(settings['judged'].fill_null(0))} in a list, of which "
            f"{_range(settings['found'].fill_null(0))} were true. Unjudged candidates stayed in "
            "the lists, and the figures rest on the judged ones."
        )
    sizes = [record.size for record in records] or [gold.size if gold else 0]
    text = f"The gold standard {name} had {_range(sizes)} true pairs"
    if gold and (nodes := gold.pairs.filter("tp", pl.col("node") != "")["node"].n_unique()):
        text += f" for {counted(nodes, 'node')}"
    if any(record.undirected for record in records):
        text += ", in either order"
    scope = (
        next((fact.detail for fact in stored.facts if fact.item == "scope"), "") if stored else ""
    )
    text += f". It was evaluated over the candidates of {scope}" if scope else ""
    text += ", and any other pair counted as false."
    if stored and any(note.startswith(_OVER_ALL_WORDS) for note in stored.notes):
        text += " As it has pairs with function words, those were candidates for it too."
    if coverage := settings["coverage"].drop_nulls().to_list():
        low, high = f"{min(coverage):.1f}%", f"{max(coverage):.1f}%"
        shares = low if low == high else f"{low} to {high}"
        text += f" Its coverage, the share of its pairs among the candidates, was {shares}."
    return text
