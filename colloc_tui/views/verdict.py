"""The findings for each gold standard, in plain sentences and as a row."""

import numpy as np
import polars as pl

from colloc_tui.evaluation.ranking import HALF_RECALL
from colloc_tui.measures.registry import label_of
from colloc_tui.printing import decimals_for, listed
from colloc_tui.store.layout import SUMMARY
from colloc_tui.views import settings as summary
from colloc_tui.views.axes import AXES
from colloc_tui.views.content import PARAGRAPHS, Column, Table, ViewContent, standard
from colloc_tui.views.figures import written
from colloc_tui.views.findings import TOP, Findings, Row, findings
from colloc_tui.views.glossary import describe_context
from colloc_tui.views.notes import more_figures
from colloc_tui.views.options import FIGURE_TITLES
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection
from colloc_tui.work import part_of_work

FEW_WORDS = 30
_MOST_NAMED = 8
_MEANINGS = {
    "ap50": "the mean share of true pairs in its list, until half of the gold standard is found",
    "ap": "the mean share of true pairs in its list, over the whole gold standard",
    "map": "the mean share of true pairs in each node's own list, over the whole gold standard",
    "best_f1": "the best balance of precision and recall at any length of its list",
}


def verdict(results: OpenResults, selection: Selection) -> ViewContent:
    summary.require_gold(results)
    figure, golds = selection["figure"], selection["gold"] or results.golds
    rows, texts = [], []
    for done, gold in enumerate(golds):
        with part_of_work(done / len(golds), 1 / len(golds)):
            found = findings(results, selection.changed(gold=gold))
        if found:
            numbers = (*found.interval, found.held_out, found.wins)
            rows.append((*(found.best[name] for name in (*AXES, figure)), *numbers))
            texts.append(_paragraphs(results, found, figure))
        else:
            rows.append((gold, *[None] * (len(AXES) + 4)))
            texts.append([_without_figure(results, selection.changed(gold=gold))])
    interval = f"{figure}_low", f"{figure}_high"
    schema = {axis: SUMMARY[axis] for axis in AXES}
    schema |= dict.fromkeys((figure, *interval, "held_out", "wins"), pl.Float64())
    columns = (
        *standard(*AXES),
        Column(figure, FIGURE_TITLES[figure], "percent", interval=interval),
        Column("held_out", "Held out", "percent"),
        Column("wins", "Wins (%)", "count"),
    )
    frame = pl.DataFrame(rows, schema, orient="row").fill_nan(None)
    table = Table(frame.with_columns(pl.Series(PARAGRAPHS, texts)), columns)
    text = [paragraph for each in texts for paragraph in each]
    return ViewContent(table, status="The best setting for each gold standard", text=text)


def _without_figure(results: OpenResults, selection: Selection) -> str:
    gold, title = selection.gold or "", FIGURE_TITLES[selection["figure"]]
    settings = results.settings(selection)
    if settings["baseline"].count() or settings.is_empty():
        cause = f"no setting has an {title}" if settings["found"].sum() else "no candidate is true"
        more = f" {summary.FEW_JUDGED_NOTE}" if summary.is_partial(settings) else ""
        return f"For {gold} there is no verdict, as {cause}.{more}"
    return (
        f"For {gold} there is no verdict: its labels on a selection of the candidates give no "
        f"{title}. {more_figures(results, gold)}"
    )


def _paragraphs(results: OpenResults, found: Findings, figure: str) -> list[str]:
    parts = _advice(results, found, figure), _choices(found), _limits(found)
    return [" ".join(sentences) for sentences in parts if sentences]


def _advice(results: OpenResults, found: Findings, figure: str) -> list[str]:
    best, title = found.best, FIGURE_TITLES[figure]
    digits = decimals_for(best[figure])
    low, high = (f"{end:.{digits}f}" for end in found.interval)
    interval = "" if found.doubt else f" (95% interval {low} to {high})"
    sentences = [
        f"For {best['gold']}, use {_setting(results, best, explained=True)}.",
        f"Its {title} is {written(best[figure])}{interval}: {_MEANINGS[figure]}.",
    ]
    if not found.doubt and found.settings > 1:
        sentences.append(
            f"Of {found.settings:,} settings, it is the best in {found.wins:.0f}% of the resamples."
        )
        if not np.isnan(held_out := found.held_out):
            sentences.append(f"On new words of the same kind, expect about {held_out:.{digits}f}.")
    if plain := found.best_without_model:
        sentences.append(
            "That measure is a cross-validated model, which also learns what kinds of pair this "
            "gold standard lists. "
            f"Without it, the best is {_setting(results, plain)}, at {written(plain[figure])}."
        )
    return sentences


def _choices(found: Findings) -> list[str]:
    sentences = []
    alike = [_alike(axis, rows, found.best) for axis, rows in found.as_good.items() if rows]
    if alike:
        sentences.append(
            f"All else equal, a strict test cannot show these to be worse: {'; '.join(alike)}."
        )
    elif found.as_good and found.settings > 1:
        sentences.append("All else equal, every other choice that could be tested is worse.")
    losses = sorted(found.losses.items(), key=lambda each: -each[1])
    if losses:
        (axis, loss), digits = losses[0], decimals_for(found.best["ap50"])
        opening = "Without the model, the" if found.best_without_model else "The"
        most = " most" if len(losses) > 1 else ""
        others = [f"another {each} {less:.{digits}f}" for each, less in losses[1:]]
        sentences.append(
            f"{opening} choice of {axis} matters{most}: "
            f"{listed([f'another {axis} typically loses {loss:.{digits}f} points', *others])}."
        )
    return sentences


def _limits(found: Findings) -> list[str]:
    best, sentences = found.best, list(found.certainty)
    if best["coverage"] is not None and best["coverage"] < 90:
        remedy = (
            " A larger corpus, a wider context or a lower threshold may help."
            if best["coverage"] < HALF_RECALL
            else ""
        )
        sentences.append(
            f"Only {best['coverage']:.0f}% of the true pairs are candidates there, and no "
            f"measure can find the rest.{remedy}"
        )
    if found.doubt:
        sentences.append(f"{found.doubt} So any of these differences may be chance.")
    for side, (words, effective) in zip(("nodes", "collocates"), found.words, strict=False):
        if effective < FEW_WORDS:
            uneven = (
                f", spread as unevenly as if there were {effective:.0f}"
                if effective < 0.7 * words
                else ""
            )
            sentences.append(
                f"The true pairs have only {words:,} {side}{uneven}, so small differences "
                "may go unseen."
            )
    if found.lists_only_true and (false := np.round(TOP - found.precision_at_top)) >= 10:
        sentences.append(
            f"{false:.0f} of the {TOP} best pairs count as false because {best['gold']} lacks "
            "them. If many of those are good, all figures are too low. The view false-positives "
            "lists them."
        )
    return sentences


def _setting(results: OpenResults, row: Row, explained: bool = False) -> str:
    """It leaves out what the study has only one of."""
    text, meaning = label_of(row["measure"]), describe_context(row["context"])
    text = f"the measure {text}" if explained else text
    if len(results.contexts) > 1:
        text += f" in the context {row['context']}" + (
            f" ({meaning})" if explained and meaning else ""
        )
    if len(results.corpora) > 1:
        text += f" on the corpus {row['corpus']}"
    if len(results.thresholds) > 1:
        text += f", with f ≥ {row['threshold']:,}"
    return text


def _alike(axis: str, rows: list[Row], best: Row) -> str:
    def name(row: Row) -> str:
        if axis == "measure":
            return label_of(row[axis])
        own = "" if row["measure"] == best["measure"] else f" (with {label_of(row['measure'])})"
        return AXES[axis].pattern.format(row[axis]) + own

    names = list(map(name, rows))
    if len(names) > _MOST_NAMED + 1:
        names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED} more"]
    plural = "corpora" if axis == "corpus" else f"{axis}s"
    return f"the {plural if len(rows) > 1 else axis} {listed(names)}"
