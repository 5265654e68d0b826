"""Why a measure's n-best list is as good or bad as it is."""

from dataclasses import replace

import numpy as np
import polars as pl

from colloc_tui.evaluation.marks import Matcher, find_sorted
from colloc_tui.evaluation.ranking import HALF_RECALL, LEAST_JUDGED_SHARE, Ranking, percent, place
from colloc_tui.evaluation.significance import only_in_first, tally
from colloc_tui.formats.candidates import PAIR
from colloc_tui.measures.registry import label_of
from colloc_tui.views.gold_rows import nodes_of, true_pairs
from colloc_tui.views.lists import pair_frame
from colloc_tui.views.selection import Selection
from colloc_tui.views.settings import IS_LOW, JUDGED_NOTE, SELECTED_NOTE, require_gold
from colloc_tui.views.shown import (
    LOW_COVERAGE_NOTE,
    PRIVATE,
    Absent,
    Axis,
    Chart,
    Column,
    Series,
    Shown,
    Table,
    standard,
)
from colloc_tui.views.source import Source

REASONS = (
    "found",
    "tied at the cut",
    "ranked lower",
    "below the threshold",
    "filtered out",
    "not in the table",
    "never together",
    "collocate never seen",
    "node never seen",
)
BAND_STARTS = (0, 1, 2, 5, 10, 50, 100, 1000, 10_000)
NODE_DEPTH = 10
BAND_FILTER = PRIVATE + "filter"


def _fates(source: Source, selection: Selection) -> pl.DataFrame:
    """Each true pair of the gold standard, with what became of it."""
    require_gold(source)
    pool = source.pool(selection)
    pool.require_scores(selection.lead)
    pairs = true_pairs(source, selection, pool)
    row = pairs["row"].fill_null(-1).to_numpy()
    frequencies = pool.unfiltered.frequencies()
    index, listed = find_sorted(np.flatnonzero(frequencies >= selection.threshold), row)
    scored = pool.scored(selection.lead)
    above, tied = place(scored.ordered, scored.keys[index.clip(max=len(scored.keys) - 1)])
    matcher = Matcher(pool.unfiltered, pool.keep_case)
    is_filtered = np.zeros(len(pairs), bool)
    is_filtered[matcher.of_rows(pool.whole).find(pairs, pool.undirected)["pair"].to_numpy()] = True
    stored = source.store.manifest.golds.get(selection.gold or "")
    for side, words in stored.unlisted.items() if stored else ():
        is_filtered |= pairs[side].is_in(words).to_numpy()
    # A table that starts above f = 1 cannot tell a rare pair from one that never occurs.
    is_cut = source.start_above(selection.corpus, selection.context, 1) is not None
    node_seen, collocate_seen = (
        np.append(np.bincount(matcher.forms_of(side), minlength=len(matcher.forms)), 0)[
            matcher.codes(pairs[side])
        ]
        > 0
        for side in PAIR
    )
    tests = [
        listed & (above + tied <= selection.depth),
        listed & (above < selection.depth),
        listed,
        row >= 0,
        is_filtered,
        np.full(len(pairs), is_cut),
        node_seen & collocate_seen,
        node_seen,
    ]
    reason = np.select(tests, range(len(tests)), len(tests))
    has_counts = "f" in pool.table.rows.columns
    return (
        pairs.select(
            *PAIR,
            reason=pl.Series(REASONS, dtype=pl.Enum(REASONS)).gather(reason),
            rank=pl.when(pl.Series(listed)).then(pl.Series(above + 1)),
            f=pl.when(pl.Series((row >= 0) & has_counts)).then(pl.Series(frequencies[row])),
        )
        .sort("reason", "rank", *PAIR)
        .cast({"reason": pl.String})
    )


def _list_name(selection: Selection) -> str:
    return f"the {selection.depth:,} best by {label_of(selection.lead or '')}"


def _tallied(fates: pl.DataFrame) -> list[int]:
    return [int((fates["reason"] == reason).sum()) for reason in REASONS]


def _reason_chart(source: Source, selection: Selection, fates: pl.DataFrame) -> Chart:
    style = source.styles[selection.lead or ""]
    tallied = dict(zip(REASONS, _tallied(fates), strict=True))
    # These two can occur only in some tables.
    drawn = {r: n for r, n in tallied.items() if n or r not in ("filtered out", "not in the table")}
    shares = percent(list(drawn.values()), fates.height)
    counts = tuple(f" ({count:,})" for count in drawn.values())
    series = Series("", style, np.arange(len(drawn), dtype=np.float64), shares, captions=counts)
    x = Axis("", -0.5, len(drawn) - 0.5, categories=tuple(drawn))
    return Chart(
        f"The true pairs and {_list_name(selection)}",
        "bars",
        x,
        Axis("share (%)", 0, 100),
        (series,),
    )


def missed(source: Source, selection: Selection) -> Shown:
    fates = _fates(source, selection)
    frame = fates.filter(pl.col("reason") != "found")
    found = fates.height - frame.height
    status = f"{found:,} of {fates.height:,} true pairs are in {_list_name(selection)}"
    columns = (*standard(*PAIR), Column("reason", "Reason"), *standard("rank", "f"))
    chart = _reason_chart(source, selection, fates)
    return Shown(Table(frame, columns), chart, f"{status} · {frame.height:,} are missed")


def reasons(source: Source, selection: Selection) -> Shown:
    fates = _fates(source, selection)
    counts = _tallied(fates)
    frame = pl.DataFrame(
        {"reason": REASONS, "pairs": counts, "share": percent(counts, fates.height)}
    )
    columns = (
        Column("reason", "Reason"),
        Column("pairs", "Pairs", "count"),
        Column("share", "Share", "percent"),
    )
    chart = _reason_chart(source, selection, fates)
    status = f"{fates.height:,} true pairs and {_list_name(selection)}"
    return Shown(Table(frame.fill_nan(None), columns), chart, status)


def by_node(source: Source, selection: Selection) -> Shown:
    """Each node's own list, evaluated alone. The first row, with no node, is their average."""
    require_gold(source)
    pool = source.pool(selection)
    pool.require_scores(selection.lead)
    nodes, marks = nodes_of(pool, true_pairs(source, selection, pool)), pool.judged()
    keys, depth = pool.keys(selection.lead), selection.n[0] if selection.n else NODE_DEPTH
    # A narrow type makes the stable sort a radix sort.
    narrow = nodes.of_row.astype(np.min_scalar_type(len(nodes.words)))
    sizes, marked_nodes = np.bincount(narrow, minlength=len(nodes.words)), narrow[marks.rows]
    own_keys = np.split(keys[np.argsort(narrow, kind="stable")], np.cumsum(sizes))
    marked_sizes = np.bincount(marked_nodes, minlength=len(nodes.words))
    own_marks = np.split(np.argsort(marked_nodes), np.cumsum(marked_sizes))
    rows = []
    for node in np.flatnonzero(nodes.gold_sizes):
        own, size = own_marks[node], int(nodes.gold_sizes[node])
        ordered, marked = np.sort(own_keys[node]), keys[marks.rows[own]]
        r = Ranking.of_keys(ordered, marked, marks.true[own], size, marks.design)
        # A list that is shorter than n has that many fewer chances, and not a higher precision.
        length = min(depth, r.candidates)
        precision = float(r.precision_at(length)) * length / depth if length else 0.0
        figures = r.coverage, r.ap50, precision
        rows.append((nodes.words[int(node)], r.candidates, r.judged_total, size, r.found, *figures))
    if not rows:
        raise Absent("The gold standard has no true pair.")
    averaged = ["coverage", "ap50", f"p@{depth}"]
    names = ["node", "candidates", "judged", "true_pairs", "found", *averaged]
    frame = pl.DataFrame(rows, names, orient="row").fill_nan(None)
    frame = frame.sort("ap50", descending=True, maintain_order=True)
    average = frame.select(pl.col(averaged).mean())
    frame = pl.concat([frame.clear(), average, frame], how="diagonal").with_columns(IS_LOW)
    partial = marks.design != "complete"
    columns = (
        Column("node", "Node", missing="(macro average)"),
        *standard("candidates", *["judged"] * partial),
        Column("true_pairs", "True pairs", "count"),
        Column("found", "Found", "count"),
        *standard("coverage", "ap50"),
        Column(averaged[-1], f"P@{depth}", "percent"),
    )
    status = f"{len(rows):,} nodes · macro average of AP50 {average['ap50'][0]:.1f}"
    notes: list[str] = [LOW_COVERAGE_NOTE] if (frame["coverage"] < HALF_RECALL).any() else []
    if short := frame[averaged[-1]][1:].null_count():
        notes.append(f"The average of P@{depth} leaves out {short:,} nodes with none judged.")
    return Shown(Table(frame if partial else frame.drop("judged"), columns), None, status, notes)


def difference(source: Source, selection: Selection) -> Shown:
    """What each of two n-best lists holds that the other lacks."""
    pool, names = source.pool(selection), (selection.lead or "", selection.rival or "")
    if names[0] == names[1]:
        raise Absent("Choose two different measures.")
    lists = [pool.scored(name).best(selection.depth) for name in names]
    frames, parts = [], []
    for name, own, other in zip(names, lists, reversed(lists), strict=True):
        rows, shares = only_in_first(own, other)
        ranks = {f"rank_{each}": pool.scored(each).ranks(rows) for each in names}
        frame = pair_frame(pool, rows).select(*PAIR, "f", "tp")
        frame = frame.with_columns(**ranks, share=shares, only_in=pl.lit(name))
        frames.append(frame.select("only_in", pl.exclude("only_in")).sort(f"rank_{name}", *PAIR))
        true = ""
        if pool.marks:
            hits, misses = tally(rows, shares, pool.marks)
            judged = f" of {hits + misses:,.0f} judged" * (pool.marks.design != "complete")
            true = f" ({hits:,.0f} true{judged})"
        parts.append(f"{shares.sum():,.0f} only by {label_of(name)}{true}")
    frame = pl.concat(frames)
    tied = (frame["share"] < 1).any()
    columns = (
        Column("only_in", "Only in", "measure"),
        *standard(*["tp"] * bool(pool.marks), *PAIR, "f"),
        *(Column(f"rank_{name}", f"Rank {label_of(name)}", "count") for name in names),
        *[Column("share", "Share", "rho")] * tied,
    )
    notes = ["Share: the part of a row that counts, where it ties at the cut."] * tied
    return Shown(
        Table(frame, columns), None, f"The {selection.depth:,} best: {', '.join(parts)}", notes
    )


def bands(source: Source, selection: Selection) -> Shown:
    """How much of each n-best list comes from each frequency band, and how much of that is true."""
    require_gold(source)
    pool = source.pool(selection)
    marks = pool.judged()
    band = np.searchsorted(BAND_STARTS, pool.table.frequencies(), "right") - 1
    present = np.flatnonzero(np.bincount(band))
    ends = [*(f"–{start - 1}" for start in BAND_STARTS[1:]), "+"]
    labels = [f"{BAND_STARTS[b]}{ends[b]}" if b > 1 else str(b) for b in present]
    measures = [name for name in selection.measures if name in pool.measures]
    measures = [name for name in measures if not pool.has_gaps(name)] or measures
    for name in measures:
        pool.require_scores(name)
    if not measures:
        raise source.why_absent(selection)
    rows = []
    for measure in measures:
        listed, shares = pool.scored(measure).best(selection.depth)
        for index, label in zip(present, labels, strict=True):
            own = band[listed] == index
            true, false = tally(listed[own], shares[own], marks)
            size = float(shares[own].sum())
            unsupported = marks.design == "selected" and true + false < LEAST_JUDGED_SHARE * size
            precision = np.nan if unsupported else float(percent(true, true + false))
            rows.append((measure, label, size, 100 * size / shares.sum(), true + false, precision))
    names = ["measure", "band", "pairs", "share", "judged", "precision"]
    limits = [*(f" f<{start}" for start in BAND_STARTS[1:]), ""]
    filters = pl.Series(
        BAND_FILTER, [f"f>={BAND_STARTS[b]}{limits[b]}" for b in present] * len(measures)
    )
    frame = pl.DataFrame(rows, names, orient="row").fill_nan(None).with_columns(filters)
    figure = "precision" if not selection.shares else "share"
    places = np.arange(len(present), dtype=np.float64)
    series = tuple(
        Series(label_of(name), source.styles[name], places, part[figure].to_numpy())
        for (name,), part in frame.group_by("measure", maintain_order=True)
    )
    title = f"{figure.capitalize()} of the {min(selection.depth, pool.size):,} best by frequency"
    x = Axis("f", -0.5, len(labels) - 0.5, categories=tuple(labels))
    partial = marks.design != "complete"
    columns = (
        *standard("measure"),
        Column("band", "f"),
        Column("pairs", "Pairs", "count"),
        Column("share", "Share", "percent"),
        replace(standard("precision")[0], judged="judged" if partial else None),
    )
    notes = [JUDGED_NOTE] * partial + [SELECTED_NOTE] * (marks.design == "selected")
    chart = Chart(title, "lines", x, Axis(f"{figure} (%)", 0, 100), series)
    return Shown(
        Table(frame if partial else frame.drop("judged"), columns),
        chart,
        f"{pool.size:,} candidates",
        notes,
    )
