"""The selectors. Each steps one part of the selection; keys, bar and help all come from here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from colloc_tui.measures.registry import label_of
from colloc_tui.views.catalog import VIEWS, fixed_axes
from colloc_tui.views.graphs import TITLES
from colloc_tui.views.selection import AXES, CHARTS, FIGURES, GRAPHS, Selection
from colloc_tui.views.source import Source

TABS = {
    "Curves": ("curves",),
    "Lists": ("list", "side-by-side", "ranks"),
    "Compare": ("compare", "grid"),
    "Overview": ("overview", "ranking"),
    "Correlation": ("correlation",),
    "Diagnose": (
        "missed",
        "false-positives",
        "nodes",
        "difference",
        "bands",
        "significance",
        "inputs",
    ),
}
_N_ZOOMS = (None, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000, 10**6, 10**7)


def tab_of(view: str) -> str:
    return next(tab for tab, views in TABS.items() if view in views)


@dataclass(frozen=True)
class Control:
    """With no `values`, a switch. Otherwise Shift and the key step backwards."""

    key: str
    title: str
    field: str
    help: str
    values: Callable[[Source, Selection], Sequence[Any]] | None = None
    label: Callable[[Any], str] = str
    only_if: Callable[[Selection], bool] = lambda _: True

    @property
    def is_axis(self) -> bool:
        return self.field in AXES

    def applies(self, selection: Selection) -> bool:
        if self.is_axis:
            return self.field in fixed_axes(selection) and self.only_if(selection)
        own = self.field == "view" or self.field in VIEWS[selection.view].options
        return own and self.only_if(selection)

    def value(self, selection: Selection) -> Any:
        return getattr(selection, self.field)

    def stepped(self, source: Source, selection: Selection, step: int) -> Selection:
        values = list(self.values(source, selection)) if self.values else [False, True]
        current = self.value(selection)
        value = values[(values.index(current) + step) % len(values) if current in values else 0]
        changes = {"thresholds": (value,)} if self.field == "threshold" else {self.field: value}
        return _consistent(selection, replace(selection, **changes))


def _consistent(old: Selection, new: Selection) -> Selection:
    if (old.graph == "pr") != (new.graph == "pr"):
        new = replace(new, x_max=None, at=None)
    if new.split == new.along:
        new = replace(new, split=old.along)
    if (old.split == "measure") != (new.split == "measure"):
        # Twenty lines would be a tangle, but the best in each case should be the best of all.
        new = replace(new, all_measures=new.split != "measure")
    if new.rival == new.lead:
        new = replace(new, rival=old.lead)
    return new


def _axis(name: str) -> Callable[[Source, Selection], Sequence[Any]]:
    return lambda source, _: source.values(name)


def _among(*values: Any) -> Callable[[Source, Selection], Sequence[Any]]:
    return lambda _source, _selection: values


def _zoom(value: float | None) -> str:
    return "auto" if value is None else f"{value:,.0f}"


def _in_curves(selection: Selection) -> bool:
    return selection.view == "curves"


# fmt: off
CONTROLS = (
    Control("o", "Gold", "gold", "Next gold standard", _axis("gold"),
            only_if=lambda s: s.gold is not None),
    Control("c", "Corpus", "corpus", "Next corpus", _axis("corpus")),
    Control("x", "Context", "context", "Next context", _axis("context")),
    Control("t", "Threshold", "threshold", "Next frequency threshold", _axis("threshold"),
            lambda value: f"f ≥ {value}"),
    Control("v", "view", "view", "Next view of this tab", lambda _, s: TABS[tab_of(s.view)],
            lambda view: view.replace("-", " "), lambda s: len(TABS[tab_of(s.view)]) > 1),
    Control("v", "graph", "graph", "Curves: precision by recall or by n, recall, local precision",
            _among(*GRAPHS), lambda graph: "P/R" if graph == "pr" else TITLES[graph].lower()),
    Control("z", "zoom", "x_max", "Curves: where the x axis ends",
            lambda _, s: (None, 50, 25, 10, 5) if s.graph == "pr" else _N_ZOOMS, _zoom),
    Control("y", "top", "y_max", "Curves: where the y axis ends",
            _among(None, 100, 75, 50, 25, 10), _zoom),
    Control("w", "window", "window", "Curves: the window of local precision",
            _among(50, 100, 200, 500, 1000, 5000), only_if=lambda s: s.graph == "local"),
    Control("i", "intervals", "intervals", "Curves: 95% bands and intervals for precision"),
    Control("b", "bootstrap", "bootstrap", "Curves: AP50's intervals, and † for the best's rivals"),
    Control("a", "n<50", "all_n", "Curves: show the erratic start too"),
    Control("L", "log n", "log_n", "Curves: n on a log scale", only_if=lambda s: s.graph != "pr"),
    Control("R", "recall", "recall", "Curves: recall at each n in the table", only_if=_in_curves),
    Control("r", "ranked by", "lead", "Lists, Diagnose: next measure", _axis("measure"), label_of),
    Control("w", "with", "rival", "Difference: the other measure",
            lambda source, s: [m for m in source.measures if m != s.lead] or [s.lead], label_of),
    Control("f", "figure", "figure", "Compare: AP50, coverage or precision at n",
            _among(*FIGURES), lambda figure: "AP50" if figure == "ap50" else figure),
    Control("a", "along", "along", "Compare: the first axis", _among(*AXES)),
    Control("w", "with", "split", "Compare: the second axis",
            lambda _, s: [*[None] * (s.view != "grid"), *(a for a in AXES if a != s.along)],
            lambda axis: axis or "none"),
    Control("b", "as", "chart", "Compare: bars or lines", _among(*CHARTS)),
    Control("u", "use", "all_measures", "Compare, Correlation: all measures, or the chosen ones",
            _among(True, False), lambda every: "all measures" if every else "chosen measures",
            lambda s: not _in_curves(s)),
    Control("a", "averaged", "averaged", "Correlation: average over all settings"),
    Control("f", "shares", "shares", "Bands: chart each band's share, not its precision"),
)
# fmt: on
