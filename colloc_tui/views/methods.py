"""The methods of a study in words. All of it comes from the results and the registry."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from colloc_tui.errors import InputError
from colloc_tui.formats.facts import counted
from colloc_tui.learning.examples import FOLDS
from colloc_tui.measures.definition import LEARNED, Definition
from colloc_tui.measures.registry import BUILT_IN, label_of
from colloc_tui.printing import listed, printable
from colloc_tui.version import VERSION
from colloc_tui.views.content import Absent, Table, ViewContent
from colloc_tui.views.defaults import up_to_date
from colloc_tui.views.methods_data import on_candidates, on_gold
from colloc_tui.views.references import EVALUATION, N_BEST, REFERENCES
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection

FIGURES = {
    "ap50": "AP50 is the mean of the precision at each true pair, until half of the gold standard "
    "is found; pairs that a list lacks count as 0.",
    "ap": "Average precision (AP) is the sum of the precision at each true candidate, divided by "
    "the number of true pairs in the gold standard.",
    "map": "Mean average precision (MAP) is the mean, over all nodes of the gold standard, of the "
    "average precision of each node's own list.",
    "best_f1": "Best F1 is the highest harmonic mean of precision and recall at any n.",
}


@dataclass(frozen=True)
class Methods:
    paragraphs: Sequence[str]
    references: Sequence[str]

    def as_content(self) -> ViewContent:
        text = [*self.paragraphs, *(["References", *self.references] if self.references else [])]
        return ViewContent(Table(pl.DataFrame(), ()), text=text)


def methods(results: OpenResults, selection: Selection, figures: Sequence[str] = ()) -> Methods:
    """Of the settings that the selection leaves."""
    figures = [name.lower() for name in figures] or ["ap50"]
    if unknown := [name for name in figures if name not in FIGURES]:
        raise InputError.unknown("figure", unknown[0], FIGURES)
    results, selection = up_to_date(results, selection)
    settings = results.settings(selection)
    if settings.is_empty():
        raise Absent("No such setting has candidates. Try a lower threshold, or another context.")
    manifest = results.store.manifest
    places = settings.select("corpus", "context").unique(maintain_order=True).rows()
    golds = settings["gold"].drop_nulls().unique(maintain_order=True).to_list()
    used = settings["measure"].unique(maintain_order=True).to_list()
    known = {
        name: definition
        for gold, *place in settings.select("gold", "corpus", "context").unique().rows()
        for name, definition in results.table(*place).definitions(gold).items()
    }
    cited = [BUILT_IN[name].reference for name in used if _is_built_in(known[name])]
    paragraphs = [
        on_candidates(manifest, [results.entries[place] for place in places], settings),
        " ".join(on_gold(results, name, settings.filter(gold=name)) for name in golds),
        _on_measures([known[name] for name in used]),
    ]
    parts = (part for name in used for part in known[name].parts())
    if any(part.name == LEARNED and part.gold for part in parts):
        paragraphs.append(_on_learning(results, settings))
    if golds:
        has_figures = bool(settings["ap50"].count())
        paragraphs.append(_on_evaluation(figures if has_figures else []))
        is_drawn = all(name in results.live and results.live[name].draw for name in golds)
        if not is_drawn:
            paragraphs.append(_on_uncertainty(selection) if has_figures else _ON_PRECISION)
        cited += [EVALUATION, N_BEST]
    version = f"colloc-tui {VERSION}"
    software = f"The results were computed with {manifest.made_by} on {manifest.built[:10]}"
    software += "." if manifest.made_by == version else f", and analysed with {version}."
    paragraphs[-1] += f" {software}"
    references = sorted(REFERENCES[work] for work in set(cited) if work in REFERENCES)
    return Methods([printable(text) for text in paragraphs if text], references)


def _is_built_in(definition: Definition) -> bool:
    return definition.formula is None and not definition.column


def _on_measures(definitions: Sequence[Definition]) -> str:
    described = "; ".join(map(_measure, definitions))
    text = f"Candidates were ranked by {counted(len(definitions), 'measure')}: {described}."
    if any(not each.column for each in definitions):
        text += (
            " Here O and E are the observed and expected frequencies in a pair's contingency "
            "table, and R and C the sums of its rows and columns; O11 is the co-occurrence "
            "frequency f."
        )
    return text


def _measure(definition: Definition) -> str:
    label = label_of(definition.name)
    if definition.formula is not None:
        return f"{label} (the formula {definition.formula})"
    measure = definition.measure()
    # After a semicolon comes advice, such as "favours rare pairs".
    meaning = measure.description.partition("; ")[0]
    return f"{label} ({'; '.join(filter(None, (meaning, measure.reference)))})"


def _on_learning(results: OpenResults, settings: pl.DataFrame) -> str:
    pairs = set(settings.select("corpus", "gold").rows())
    models = [
        f"{gold} in {corpus} ({model.true:,} true and {model.false:,} false pairs, "
        f"{counted(model.nodes, 'node')})"
        for corpus, learning in results.store.manifest.learning.items()
        for gold, model in learning.models.items()
        if (corpus, gold) in pairs and not model.skipped
    ]
    return (
        f"The measure {LEARNED} is a model of gradient-boosted trees (LightGBM), one for each gold "
        f"standard and corpus, with labels from {listed(models)}. It was cross-validated: the "
        f"nodes fell into {FOLDS} folds by a fixed hash of their spelling, and each fold was "
        "scored by a model that was trained on the others, less the pairs whose collocate is a "
        "node of that fold. So no label of a node reached its own scores."
    )


def _on_evaluation(figures: Sequence[str]) -> str:
    lines = [
        f"The evaluation follows {_cited(EVALUATION)} and {_cited(N_BEST)}. The candidates of all "
        "nodes were pooled and ranked by falling score, with ties counted as is to be expected in "
        "a random order. Precision is the share of true pairs among the n best candidates."
    ]
    if figures:
        lines.append("Recall is the share of the gold standard among them.")
    return " ".join([*lines, *(FIGURES[name] for name in dict.fromkeys(figures))])


def _cited(work: str) -> str:
    authors, _, year = work.rpartition(" ")
    return f"{authors.replace('&', 'and')} ({year})"


_ON_PRECISION = "The labels give precision only, as they are not known to be a random sample."


def _on_uncertainty(selection: Selection) -> str:
    return (
        f"Intervals and tests come from a paired bootstrap with Poisson weights "
        f"({selection['replicates']:,} replicates, seed {selection['seed']}), run once over nodes "
        "and once over collocates. Each run gives a standard error, and from that a 95% interval "
        "and a p value by Student's t with (Σt)²/Σt² − 1 degrees of freedom, t being each word's "
        "number of true candidates. The wider interval and the larger p were taken. The "
        "interval of a precision is the wider of that one and Clopper and Pearson's. P values "
        "have Holm's correction for all pairs of the cases that were compared; intervals have none."
    )
