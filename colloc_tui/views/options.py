"""What a user can choose in a view. Each option is a flag, a keyword and, with a key, a selector.

Like the catalog, this imports nothing heavy, so that `--help` answers at once.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from colloc_tui.views.axes import AXES

LARGEST = 2**40


@dataclass(frozen=True)
class Option:
    """The option `x_max` is the flag `--x-max`, and a view reads it as `selection["x_max"]`."""

    name: str
    help: str
    default: Any = False
    kind: type = bool
    choices: Sequence[Any] = ()  # if no others are valid
    limits: tuple[float, float] = (1, LARGEST)  # of a number
    # It has an effect only while these other options have one of these values.
    needs: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    needs_any: Sequence[str] = ()  # or while one of these switches is on
    has_flag: bool = True  # If not, it follows from `--measure`, `--n` or the like.
    keyword: str = ""  # in the views that have it, it takes the flag of the option with this name
    # In the explorer:
    key: str = ""
    title: str = ""
    steps: Sequence[Any] = ()  # the values that the key goes through, if not the `choices`
    labels: Mapping[Any, str] = field(default_factory=dict)
    differs_from: str = ""  # an option that must have another value

    @property
    def flag(self) -> str:
        return flag_of(self.name)

    def needing(self, **needs: Sequence[Any]) -> "Option":
        return replace(self, needs=needs)


def needing_any(option: Option, *switches: str) -> Option:
    return replace(option, needs_any=switches)


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


_BY_N = ("precision", "recall", "local")
_AUTO = {None: "auto"}
FIGURE_TITLES = {"ap50": "AP50", "ap": "AP", "map": "MAP", "best_f1": "Best F1"}
_ENDS = (1e-9, LARGEST)

# fmt: off
# Measures. Those that are chosen are the values of the axis `measure`.
MEASURES = Option("measure", "Choose the measures to show", (), tuple, has_flag=False)
RANKED_BY = Option("ranked_by", "The measure that ranks the list", None, str, has_flag=False,
                   key="r", title="ranked by")
COMPARED_WITH = Option("compared_with", "The other measure", None, str, has_flag=False, key="w",
                       title="with", differs_from="ranked_by")
ALL_MEASURES = Option("all_measures", "Use all measures, or the chosen ones", has_flag=False,
                      key="u", title="use", steps=(True, False),
                      labels={True: "all measures", False: "chosen measures"})
WITH_BEST = Option("with_best", "Draw the two best measures too", has_flag=False)

# Rows
FILTER = Option("filter", "Only some rows, such as 'node:tea is:true f>=5 p<.001'", "", str)
SORT = Option("sort", "A column to sort by: rising, or falling as in --sort=-ap50", None, str)
START = Option("start", "The first row of a list", 0, int, limits=(0, LARGEST), has_flag=False)
ROWS = Option("rows", "The number of rows of a list", None, int, has_flag=False)
QUICK = Option("quick", "Leave out what takes long", has_flag=False)

# Figures
SIZES = Option("n", "A column of precision for each n", (), tuple, has_flag=False)
DEPTH = Option("depth", "The size of the n-best list", 500, int, has_flag=False, key="n",
               title="best", steps=(50, 100, 200, 500, 1000, 2000, 5000, 10_000))
RECALL = Option("recall", "Recall at each n too", key="R", title="recall")
INTERVALS = Option("intervals", "95% intervals and bands for precision", key="i", title="intervals")
BOOTSTRAP = Option("bootstrap", "The figure's intervals, and † for what does as well as the best",
                   key="b", title="bootstrap")
REPLICATES = Option("replicates", "Of the bootstrap", 1000, int, limits=(20, 100_000))
SEED = Option("seed", "Of the bootstrap and of samples", 0, int, limits=(0, 2**64))

# Curves
GRAPH = Option("graph", "Precision by recall or by n, recall by n, or local precision", "pr", str,
               ("pr", *_BY_N), key="v", title="graph",
               labels={"pr": "P/R", "precision": "precision by n", "recall": "recall by n",
                       "local": "local precision"})
X_MAX = Option("x_max", "Where the x axis ends", None, float, limits=_ENDS, key="z", title="zoom",
               steps=(None, 100, 50, 25, 10, 5), labels=_AUTO, needs={"graph": ["pr"]})
N_MAX = replace(X_MAX, needs={"graph": _BY_N},
                steps=(None, 100, 200, 500, 1000, 2000, 5000, 10**4, 20_000, 50_000, 10**5, 10**6))
Y_MAX = Option("y_max", "Where the y axis ends", None, float, limits=_ENDS, key="y", title="top",
               steps=(None, 100, 75, 50, 25, 10), labels=_AUTO)
WINDOW = Option("window", "How many neighbours local precision looks at", 200, int, key="w",
                title="window", steps=(50, 100, 200, 500, 1000, 5000), needs={"graph": ["local"]})
LOG_N = Option("log_n", "n on a log scale", key="L", title="log n", needs={"graph": _BY_N})
ALL_N = Option("all_n", "Also draw points that rest on few pairs", key="a", title="n<50")
AT = Option("at", "Read the curves off at this x", None, float, limits=_ENDS)
PINS = Option("pins", "Curves of other settings", (), tuple, has_flag=False)
DIFFERENCES = Option("differences", "Mark the n at which two measures differ")

# Judging
QUEUE = Option("queue", "Which pairs to judge", "weighted", str, ("weighted", "sample", "pool"))
TOP = Option("top", "How far down each list a pool goes", 100, int, needs={"queue": ["pool"]})

# One word
WORD = Option("word", "The word to look up", "", str)
EACH = Option("each", "The most collocates of each relation", 15, int, key="n", title="each",
              steps=(5, 15, 50, LARGEST), labels={LARGEST: "all"})
FUNCTION_WORDS = Option("function_words", "List function words too", key="a",
                        title="function words")
EXAMPLES = Option("examples", "Sentences for each collocate. Default: some in a file for people",
                  None, int, limits=(0, 20))
COLLOCATE = Option("collocate", "The other word of the pair", "", str)
RELATION = Option("relation", "Only the lines of this relation, or side: left or right", "", str)
ORDER = Option("order", "Lines in the order of the corpus, or by the words left or right",
               "corpus", str, ("corpus", "left", "right"), has_flag=False, keyword="sort")

# Comparisons
FIGURE = Option("figure", "ap50, ap, map or best_f1; to compare, also coverage or precision",
                "ap50", str, tuple(FIGURE_TITLES), key="f", title="figure", labels=FIGURE_TITLES)
ANY_FIGURE = replace(FIGURE, choices=(*FIGURE_TITLES, "coverage", "precision"))
MORE_FIGURES = Option("figures", "A column for each of these figures", (), tuple, FIGURE.choices,
                      has_flag=False, keyword="figure")
ERROR_BARS = replace(BOOTSTRAP, key="i", title="intervals")
ALSO_ERROR_BARS = replace(INTERVALS, key="")
TESTED = Option("tested", "The axis whose values are compared", "measure", str,
                ("measure", "context", "corpus", "threshold"), has_flag=False, keyword="along",
                key="a", title="along")
ALONG = Option("along", "The first axis", "context", str, tuple(AXES), key="a", title="along")
# Its flag also names an attribute of documents, and so stands among the flags for reading.
SPLIT = Option("split", "The second axis", None, str, (None, *AXES), has_flag=False, key="w",
               title="with", labels={None: "none"}, differs_from="along")
CHART = Option("chart", "Bars or lines", "bars", str, ("bars", "lines"), key="b", title="as")
AVERAGED = Option("averaged", "Average over all settings", key="a", title="averaged")
SHARES = Option("shares", "Chart each band's share, not its precision", key="f", title="shares")
# fmt: on
