"""Every view, declared once. Its flags, keys, selectors, footer, help and docs follow from that.

A view's function is named and not imported, so that `--help` answers at once.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from colloc_tui.errors import InputError
from colloc_tui.views import links
from colloc_tui.views import options as o
from colloc_tui.views.axes import AXES, CANDIDATE_AXES
from colloc_tui.views.links import Link, Row
from colloc_tui.views.options import Option


@dataclass(frozen=True)
class View:
    """`function` is `module:name` in this package: from results and a selection to the content."""

    name: str
    function: str
    help: str
    tab: str = ""  # Without one, it is for commands only.
    options: tuple[Option, ...] = ()
    reading: str = ""  # how to read it
    enter: tuple[str, Callable[[Row, str], Link | None]] | None = None  # what Enter opens
    axes: tuple[str, ...] = CANDIDATE_AXES  # of which it shows one value
    command_options: tuple[Option, ...] = ()  # which the explorer does not pass on
    is_list: bool = False  # in the order of a measure, and read a page at a time
    has_chart: bool = False
    fixed_filter: str = ""
    is_about_settings: bool = True
    is_about_words: bool = False  # Its usual context is `syntactic`, whichever ranks best.
    lists_settings: bool = False  # It has a column for each axis, even one with a single value.
    why_empty: str = "No such setting has candidates. Try a lower threshold, or another context."

    @property
    def all_options(self) -> tuple[Option, ...]:
        rows = (o.START, o.ROWS) if self.is_list else (o.SORT,)
        return *self.options, *self.command_options, o.FILTER, *rows

    def has(self, option: Option) -> bool:
        return any(own.name == option.name for own in self.options)


_GRAPH = (o.GRAPH, o.X_MAX, o.N_MAX, o.Y_MAX, o.WINDOW)
_MORE_OF_GRAPH = (o.ALL_N, o.LOG_N, o.AT, o.PINS, o.DIFFERENCES, o.MEASURES, o.WITH_BEST)
_RESAMPLING = (o.REPLICATES, o.SEED)
_AT_N = (
    o.SIZES,
    o.RECALL,
    o.INTERVALS,
    *(o.needing_any(each, "intervals") for each in _RESAMPLING),
)
_IF_TESTED = tuple(
    o.needing_any(each, "bootstrap", "intervals", "differences") for each in _RESAMPLING
)
_CASES = (o.ALL_MEASURES, o.DEPTH.needing(figure=["precision"]), o.MEASURES)
_FEW_PAIRS = replace(o.ALL_N, title="all points")
_DETAIL = ("the pair's tables, scores and examples", links.to_detail)
_SETTING = ("that setting's curves", links.to_curves)
_IN_LIST = ("the pair in the list", links.to_words_in_list)
_AP50 = "AP50 is the average precision until half of the gold standard is found: higher is better."

# fmt: off
_VIEWS = (
    View("settings", "reports:report", "A row for each setting", options=(*_AT_N, o.MORE_FIGURES),
         axes=(), lists_settings=True),
    View("curves", "curves:curves", "Precision and recall of each measure in one setting", "Curves",
         (*_GRAPH, o.FIGURE, o.INTERVALS, o.BOOTSTRAP, *_MORE_OF_GRAPH, o.RECALL, o.SIZES,
          replace(o.ALL_MEASURES, key=""),
          *_IF_TESTED),
         "Each curve goes down one measure's ranked list. Precision is the share of true pairs so "
         "far, and recall the share of the gold standard found so far. The higher curve is the "
         f"better measure, and the baseline is what a random order gives. {_AP50} The table is "
         "the legend: ○ marks a measure that is not drawn.",
         ("the list, at the cursor", links.to_list_at_cursor), has_chart=True),
    View("points", "curves:points", "The points of those curves",
         options=(*_GRAPH, *_MORE_OF_GRAPH),
         why_empty="No curve has a point that rests on enough pairs. --all-n gives all points."),
    View("list", "lists:nbest", "One measure's ranked list", "Lists", (o.RANKED_BY,),
         "The best pair comes first, and pairs with equal scores share a rank. ✓ is in the gold "
         "standard, ? is unjudged, and ↓ is rarer than chance. f is how often the two words occur "
         "together, and f1 and f2 how often each could have.", _DETAIL, is_list=True),
    View("side-by-side", "lists:side_by_side", "The lists of several measures next to each other",
         "Lists", (o.MEASURES,),
         "Each block is the list of one measure, with ✓ for true pairs. f shows whether a measure "
         "favours rare or frequent pairs.", is_list=True),
    View("ranks", "lists:ranks", "One list, with each row's rank under other measures", "Lists",
         (o.RANKED_BY, o.MEASURES),
         "A rank that is much higher than the first shows a pair on which two measures disagree.",
         _DETAIL, is_list=True),
    View("collocates", "collocates:collocates", "With how many nodes each collocate ranks high",
         "Lists", (o.RANKED_BY, o.DEPTH, Option("least_nodes", "The least number of nodes", 1, int,
                                                key="w", title="nodes from", steps=(1, 2, 5, 10))),
         "A collocate that goes with many nodes may be a stop word, or a productive one.",
         ("its pairs in the list", links.to_words_in_list),
         why_empty="No collocate goes with that many nodes among the {depth:,} best."),
    View("pair", "pair:pair", "One row's contingency tables, and its rank under every measure",
         options=(o.RANKED_BY, o.QUICK), is_list=True),
    View("why", "model:why", "Why the model gives one row its score", options=(o.RANKED_BY,),
         is_list=True),
    View("compare", "compare:compare", "A figure along one axis, split by another", "Compare",
         (o.ANY_FIGURE, o.ALONG, o.SPLIT, o.CHART, o.ERROR_BARS, *_CASES, replace(o.ALL_N, key=""),
          *_IF_TESTED),
         "Longer bars are better. Unless the measure is one of the two axes, each case shows its "
         f"best measure, by name. {_AP50}", _SETTING, has_chart=True,
         command_options=(o.ALSO_ERROR_BARS,)),
    View("grid", "compare:grid", "The same as a coloured table of two axes", "Compare",
         (o.ANY_FIGURE, o.ALONG, replace(o.SPLIT, steps=tuple(AXES)), *_CASES),
         f"Darker cells are better, and each names its best measure. {_AP50}",
         ("that setting's curves", links.to_curves_of_cell), has_chart=True),
    View("verdict", "verdict:verdict", "What to use, and how sure that is", "Overview",
         (o.FIGURE, *_RESAMPLING),
         "Held out is the figure to expect on new words: that of a setting that was chosen on some "
         "nodes, on the others. Wins is the share of resamples in which this setting is best.",
         _SETTING, axes=(), lists_settings=True),
    View("overview", "reports:overview", "The best context and measure for each corpus and gold",
         "Overview", (o.FIGURE, o.ERROR_BARS, _FEW_PAIRS, *_IF_TESTED),
         f"Each row is the best that one corpus can do. {_AP50}", _SETTING,
         command_options=(o.ALSO_ERROR_BARS,), axes=("threshold",), has_chart=True,
         lists_settings=True),
    View("ranking", "reports:ranking", "All settings, best first", "Overview", (o.FIGURE,),
         f"The first row is the setting that finds this gold standard best. {_AP50}", _SETTING,
         axes=("gold",), command_options=_AT_N, lists_settings=True),
    View("model", "model:reliance", "What the measure `learned` relies on", "Overview", (),
         "The longer its bar, the more this kind of evidence moves the scores. That describes "
         "which pairs this gold standard lists, and not what makes a collocation. In a list by "
         "learned, a row's detail says why it ranks where it does.", axes=("gold", "corpus"),
         has_chart=True),
    View("agreement", "agreement:agreement", "How far each two judges agree", "Overview", (),
         "Agreement is the share of pairs with the same answer. κ allows for chance: 1 is full "
         "agreement, and 0 is what two judges reach who answer at random.",
         ("the disagreements", links.to_disagreements), axes=(), is_about_settings=False),
    View("disagreements", "agreement:disagreements", "The pairs on which the judges differ",
         "Overview", (),
         "A pair that is settled has that label in the gold standard `majority`. Each judge's own "
         "answer stays as it is.", ("these pairs, to settle them", links.to_settling), axes=(),
         is_about_settings=False, why_empty="The judges agree on every pair."),
    View("sheet", "sheet:sheet", "Pairs to judge in a spreadsheet",
         options=(o.QUEUE, o.TOP, o.SEED, o.MEASURES), is_list=True, is_about_settings=False),
    View("correlation", "correlation:correlation", "How alike the measures rank, in clusters",
         "Correlation", (o.ALL_MEASURES, o.AVERAGED, o.MEASURES, o.SEED),
         "Each cell is Spearman's ρ: 1 means that two measures give the same order, and 0 that "
         "their orders are unrelated. Similar measures stand together.",
         ("how the two lists differ", links.to_difference_of_cell), has_chart=True),
    View("missed", "missed:missed", "Each true pair that the n best miss, and why", "Diagnose",
         (o.RANKED_BY, o.DEPTH),
         "Another measure can help only with the pairs that are ranked lower. The others need a "
         "lower threshold, a wider context or a larger corpus.", _IN_LIST, has_chart=True,
         why_empty="Nothing is missed: every true pair is among the {depth:,} best."),
    View("reasons", "missed:reasons", "How many true pairs are found, or missed for each reason",
         options=(o.RANKED_BY, o.DEPTH), has_chart=True),
    View("false-positives", "lists:nbest", "The highest-ranked false candidates", "Diagnose",
         (o.RANKED_BY,),
         "These pairs rank high, but the gold standard lacks them. Many good collocations here "
         "mean that it understates every measure.", _DETAIL, is_list=True, fixed_filter="is:false",
         why_empty="No false positives: no candidate here is known to be false."),
    View("nodes", "nodes:by_node", "Each node's own list, and the macro average", "Diagnose",
         (o.RANKED_BY, o.FIGURE),
         "Each node's collocates are ranked and evaluated on their own, as for a dictionary entry. "
         "The first row is the average over all nodes.",
         ("the node's list", links.to_words_in_list), command_options=(o.SIZES,)),
    View("difference", "difference:difference", "What one n-best list holds that another lacks",
         "Diagnose", (o.RANKED_BY, o.COMPARED_WITH, o.DEPTH),
         "Pairs that both lists have are left out. The measure with more ✓ here is the better one "
         "at this n.", _IN_LIST,
         why_empty="The two lists do not differ: they have the same {depth:,} best."),
    View("bands", "bands:bands", "Precision and share of each frequency band among the n best",
         "Diagnose", (o.SHARES, o.DEPTH, o.MEASURES, _FEW_PAIRS),
         "The share shows whether a measure fills its list with rare or frequent pairs, and the "
         "precision how many of those are true.",
         ("the band's list", links.to_list_of_band), has_chart=True),
    View("significance", "significance:significance", "Tests between the values of one axis",
         "Diagnose", (o.TESTED, o.FIGURE, o.DEPTH, o.ALL_MEASURES, o.MEASURES, *_RESAMPLING),
         "A p below 0.05 means that the difference between A and B is unlikely to be chance. In "
         "brackets is the 95% interval of their difference. The more pairs are tested, the "
         "larger a difference must be.",
         ("how the two lists differ", links.to_tested), command_options=(o.SIZES,)),
    View("inputs", "inputs:inputs", "How each file was read, what was set aside, and all notes",
         "Diagnose", (), "Check here that each column has the role that you meant.", axes=(),
         is_about_settings=False),
    View("word", "word:word", "One word's collocates, by relation or side", "Word",
         (o.WORD, o.RANKED_BY, o.EACH, o.FUNCTION_WORDS),
         "Each relation has a list of its own, and the commonest comes first. amod has the word's "
         "adjectives, and obj_of the verbs that it is the object of. Without a parse, the lists "
         "are those of the left and the right side. The phrase is a pair's usual wording, and ✓ "
         "is in the gold standard. Its true pairs that no list shows come last, as missed.",
         ("the pair's corpus lines", links.to_lines), command_options=(o.EXAMPLES,),
         is_about_words=True, why_empty="The word has no collocate here. Try a lower threshold."),
    View("measures", "word_measures:word_measures", "How well each measure does for that word",
         "Word", (o.WORD,),
         "All of the word's collocates are ranked in one list. AP is the mean share of true pairs "
         "in it, over all that the gold standard has for the word.",
         ("the word's collocates by that measure", links.to_word_by_measure), has_chart=True,
         is_about_words=True),
    View("concordance", "concordance:concordance", "A corpus line for each time a pair occurs",
         options=(o.WORD, o.COLLOCATE, o.RELATION, o.ORDER), axes=("corpus", "context"),
         is_list=True, is_about_settings=False, is_about_words=True),
)
# fmt: on

VIEWS = {view.name: view for view in _VIEWS}
OPTIONS = {option.name: option for view in _VIEWS for option in view.all_options}
TABS = {
    tab: [view.name for view in _VIEWS if view.tab == tab]
    for tab in dict.fromkeys(view.tab for view in _VIEWS if view.tab)
}


def view_name(spelling: str) -> str:
    """A tab's name stands for its first view."""
    name = spelling.lower().replace("_", "-")
    aliases = {"nbest": "list"} | {tab.lower(): views[0] for tab, views in TABS.items()}
    if name not in VIEWS and name not in aliases:
        raise InputError.unknown("view", spelling, VIEWS)
    return name if name in VIEWS else aliases[name]
