"""What the views are called and what they show. Apart from them, so that `--help` starts fast."""

from colloc_tui.errors import InputError

DESCRIPTIONS = {
    "settings": "A row for each setting",
    "curves": "Precision and recall of each measure in one setting",
    "points": "The points of those curves",
    "list": "One measure's ranked list",
    "ranks": "That list, with each row's rank under other measures",
    "side-by-side": "The lists of several measures next to each other",
    "pair": "One row's contingency tables, and its score and rank under every measure",
    "compare": "AP50, coverage or precision along one axis, split by another",
    "grid": "The same as a coloured table of two axes",
    "overview": "The best context and measure for each corpus and gold standard",
    "ranking": "All settings, best first",
    "correlation": "Spearman's rho between the measures, in clusters",
    "missed": "Each true pair that the n best miss, and why",
    "reasons": "How many true pairs are found, or missed for each reason",
    "false-positives": "The highest-ranked false candidates",
    "nodes": "Each node's own list, and the macro average",
    "difference": "What one measure's n best hold that another's lack",
    "bands": "Precision and share of each frequency band among the n best",
    "significance": "Tests between pairs of measures",
    "inputs": "How each file was read, what was set aside, and all notes",
}
# The explorer's tabs name their first view too.
_ALIASES = {"lists": "list", "nbest": "list", "diagnose": "missed"}


def view_name(spelling: str) -> str:
    name = spelling.lower().replace("_", "-")
    name = _ALIASES.get(name, name)
    if name not in DESCRIPTIONS:
        raise InputError.unknown("view", spelling, DESCRIPTIONS)
    return name
