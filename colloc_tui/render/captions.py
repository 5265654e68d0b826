"""Captions: what a figure or table shows, in which setting, and what each of its signs means."""

import re

import numpy as np

from colloc_tui.measures.definition import LEARNED
from colloc_tui.measures.registry import label_of
from colloc_tui.printing import printable
from colloc_tui.render.cells import cells_of
from colloc_tui.render.fitting import AS_GOOD_SIGN, fitted
from colloc_tui.render.in_print import LOW_SIGN, in_print, table_notes
from colloc_tui.render.look import Look
from colloc_tui.render.points import error_bars
from colloc_tui.views.axes import AXES
from colloc_tui.views.catalog import VIEWS
from colloc_tui.views.content import IN_EVERY_ROW, Chart, SignNote, Table, ViewContent
from colloc_tui.views.notes import CROSS_VALIDATED
from colloc_tui.views.options import RANKED_BY
from colloc_tui.views.selection import Selection

# Where a view's help speaks to its user, and would not do for a reader.
_TABLE_TITLES = {
    "settings": "Evaluation of each setting",
    "curves": "Evaluation of the measures",
    "points": "The points of the curves",
    "list": "Ranked candidates",
    "side-by-side": "The best candidates by several measures",
    "ranks": "Ranked candidates, with their ranks under other measures",
    "pair": "One pair's score and rank under each measure",
    "why": "What moves one pair's odds of being true",
    "ranking": "Settings, best first",
    "overview": "The best context and measure for each corpus and gold standard",
    "missed": "True pairs that are missed, and why",
    "nodes": "Evaluation of each node's own list",
    "significance": "Tests of differences",
    "inputs": "How the inputs were read",
    "verdict": "The best setting for each gold standard",
}
_NAME_THE_BEST = ("compare", "grid", "overview", "verdict")
_MOST_NAMED = 6
_AXIS_NAMES = {"gold": "gold standard"}
_TERMS = {
    r"\bAP50\b": "AP50: average precision up to 50% recall.",
    r"\bAP\b": "AP: average precision over all true pairs.",
    r"\bMAP\b": "MAP: the mean of the average precision of each node's own list.",
    r"\b[Bb]est F1\b": "Best F1: the highest F1 of any n-best list.",
    r"\bHeld out\b": "Held out: the figure of a setting that was chosen on other nodes.",
    r"\bWins\b": "Wins: the share of resamples in which this setting is best.",
    r"\bCov\.": "Cov.: coverage, the share of the gold standard among the candidates.",
    r"\bP@\d": "P@n: precision among the n best candidates.",
    r"\bR@\d": "R@n: recall among the n best candidates.",
}


def setting_in_words(content: ViewContent, selection: Selection) -> str:
    """The values that the view holds fixed, and those that the user has narrowed it to."""
    view, fixed, parts = VIEWS[selection.view], selection.fixed_axes(), []
    axes = AXES if view.lists_settings else view.axes
    for axis in ("gold", "corpus", "context"):
        if axis in axes and (value := selection.one(axis)):
            parts.append(f"{_AXIS_NAMES.get(axis, axis)} {value}")
    if "threshold" in fixed:
        # The setting ends with the threshold, and says if the table starts above it.
        parts.append(content.setting.rpartition(" · ")[2])
    elif "threshold" in axes and selection.one("threshold") is not None:
        parts.append(AXES["threshold"].pattern.format(selection.threshold))
    chosen = () if selection["all_measures"] else selection.measures
    if view.has(RANKED_BY) and selection.measure:
        parts.append(f"ranked by {label_of(selection.measure)}")
    elif len(chosen) == 1 and view.name != "model":
        parts.append(f"measure {label_of(selection.measures[0])}")
    elif chosen and view.name in _NAME_THE_BEST and "measure" not in selection.varied_axes():
        named = f": {', '.join(map(label_of, chosen))}" if len(chosen) <= _MOST_NAMED else ""
        parts.append(f"among {len(chosen)} measures{named}")
    if terms := selection["filter"].strip():
        parts.append(f"only rows with {terms}")
    return ", ".join(filter(None, parts))


def table_caption(content: ViewContent, selection: Selection) -> str:
    """The notes, which explain the signs, stand under the table."""
    title = _TABLE_TITLES.get(selection.view) or (
        content.chart.title if content.chart else VIEWS[selection.view].help
    )
    lines = [_opening(title, content, selection)]
    # These only count the rows, or repeat the title.
    if selection.view not in ("settings", "ranking", "compare", "grid", "overview", "verdict"):
        lines.append(_sentence(content.status.replace(" · ", "; ")))
    return printable(" ".join(filter(None, lines)))


def under_table(content: ViewContent, has_key: bool) -> tuple[list[str], list[list[str]]]:
    """The key and the notes, and the rows of any contingency tables."""
    notes, grid = table_notes(content.notes)
    return list(filter(None, [table_key(content.table) if has_key else "", *notes])), grid


def table_key(table: Table) -> str:
    """What the terms and signs in a table mean, beyond those that the view's notes explain."""
    lines = _terms(" | ".join(column.title for column in table.columns))
    if any(column.kind == "percent" for column in table.columns):
        shares = [column.title for column in table.columns if column.kind == "percent"]
        is_grid = any(column.heat for column in table.columns)
        lines.append("Figures are in percent." if is_grid else f"In percent: {', '.join(shares)}.")
    if any(column.interval for column in table.columns):
        lines.append("In square brackets: the 95% interval.")
    for column in (column for column in table.columns if column.name.partition("_")[0] == "tp"):
        is_partial = table.frame[column.name].null_count()
        lines.append("✓ A true pair." + (" ? Unjudged." if is_partial else ""))
    return " ".join(dict.fromkeys(lines))


def figure_caption(content: ViewContent, selection: Selection, look: Look) -> str:
    content, chart = in_print(content), fitted(content.require_chart(), selection, look)
    lines = [_opening(chart.title, content, selection.changed(filter=""))]
    if chart.kind == "curves" or selection.view in ("correlation", "model"):
        lines.append(_sentence(content.status.replace(" · ", "; ")))
    if chart.kind == "heat":
        cells = [cells_of(content.table, column) for column in content.table.columns]
        written = " ".join(text for each in cells for text in (*each.marks, *each.more))
        names = " ".join(text for each in cells for text in each.values)
        lines.append("Darker cells have higher values.")
    else:
        written = " ".join(each.remark + " ".join(each.captions) for each in chart.series)
        names = " ".join(each.label for each in chart.series)
        written += LOW_SIGN * any(any(each.low) for each in chart.series)
        lines += _drawn_signs(chart)
    lines += _terms(f"{chart.title} | {chart.y.name} | {written}")
    for note in content.notes:
        if note == CROSS_VALIDATED and LEARNED not in f"{names} {written} {chart.title}":
            continue
        is_sign = isinstance(note, SignNote)
        lines.append(
            _sign_note(note, chart, written, lines[0].removesuffix(".")) if is_sign else note
        )
    return printable(" ".join(filter(None, lines)))


def _drawn_signs(chart: Chart) -> list[str]:
    is_curves = chart.kind == "curves"
    has_bars = not is_curves and any(np.isfinite(error_bars(s)[0]).any() for s in chart.series)
    captions = [caption for series in chart.series for caption in series.captions]
    signs = {
        "The grey dashed line is the baseline: the precision of a random order.": chart.baseline
        is not None,
        "The dotted line marks 50% recall.": chart.x_mark or chart.y_mark,
        "Dashed curves are of the other settings that the legend names.": any(
            series.dashed for series in chart.series
        ),
        "Shading is the 95% interval of precision.": is_curves
        and any(series.band for series in chart.series),
        "Error bars are 95% intervals.": has_bars,
        "Labels name the best measure.": any(re.search(r"[^\W\d]", c) for c in captions),
        "In brackets: the number of true pairs.": not chart.x.name and any(captions),
        "The vertical axis does not start at 0.": chart.y.low > 0,
    }
    return [text for text, applies in signs.items() if applies]


def _sign_note(note: str, chart: Chart, written: str, said: str) -> str:
    """Nothing for a sign that only the view's table has."""
    if note.startswith(IN_EVERY_ROW):
        # Such as the only gold standard of a study.
        values = note.removeprefix(IN_EVERY_ROW).split(" · ")
        new = [
            value for value in values if value.rpartition(" ")[2] not in re.split("[ ,()]", said)
        ]
        return f"Throughout: {', '.join(new)}." if new else ""
    if note.startswith("In brackets"):
        return note if re.search(r"\([\d,]+\)", written) else ""
    if note[0] in (LOW_SIGN, AS_GOOD_SIGN) and note[0] not in written:
        return ""
    if note[0] == AS_GOOD_SIGN and len(chart.series) > 1:
        return f"{note} Each series of the legend is tested by itself."
    if note[0] == LOW_SIGN and chart.kind == "lines":
        return f"Open markers: {note[2].lower()}{note[3:]}"
    return note


def _opening(title: str, content: ViewContent, selection: Selection) -> str:
    setting = setting_in_words(content, selection)
    return f"{title} ({setting})." if setting else f"{title}."


def _terms(text: str) -> list[str]:
    return [meaning for term, meaning in _TERMS.items() if re.search(term, text)]


def _sentence(text: str) -> str:
    return text if not text or text.endswith(".") else f"{text}."
