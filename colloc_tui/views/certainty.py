"""Whether weighted judgements have found the best measure, or how many more that may take."""

from collections.abc import Sequence
from math import log10

import numpy as np

from colloc_tui.evaluation.estimates import EstimatedRanking
from colloc_tui.evaluation.ranking import LEAST_TRUE, Ranking
from colloc_tui.evaluation.significance import ALPHA
from colloc_tui.formats.draws import LONGEST_QUEUE
from colloc_tui.measures.registry import label_of
from colloc_tui.views.comparisons import Comparison
from colloc_tui.views.selection import Selection

# Measures that are closer than this, in points of AP50, are as good as each other.
TRIFLE = 1


def how_sure(names: Sequence[str], rankings: Sequence[Ranking], selection: Selection) -> list[str]:
    """One sentence or two, on these measures in one setting. None for other kinds of label."""
    estimated = {
        name: each
        for name, each in zip(names, rankings, strict=True)
        if isinstance(each, EstimatedRanking) and not each.has_gaps
    }
    if not estimated:
        return []
    first = next(iter(estimated.values()))
    assert first.labels.turns is not None
    judged, left = len(np.unique(first.labels.turns)), first.candidates - first.judged_total
    if first.found < LEAST_TRUE:
        more = min(judged * (LEAST_TRUE - first.found) / max(first.found, 1), left)
        guess = f" That may take about {_about(more)} more judgements." if first.found >= 3 else ""
        return [f"AP50 needs {LEAST_TRUE} true pairs, and there are {first.found}.{guess}"]
    if len(estimated) < 2:
        return []
    cases = [
        e.resampled("ap50", selection["replicates"], selection["seed"]) for e in estimated.values()
    ]
    best = int(np.argmax([case.value for case in cases]))
    labels = list(map(label_of, estimated))
    among = f"among {len(cases)} measures"
    if (np.delete(Comparison(cases).against(best), best) < ALPHA).all():
        return [f"Settled {among}: {labels[best]} is the best."]
    leads = [cases[best] - case for case in cases]
    # By how much each interval must shrink, until it rules out that the other is much better.
    factors = np.array(
        [(lead.value - lead.estimate().low) / (lead.value + TRIFLE) for lead in leads]
    )
    if factors.max() <= 1:
        return [f"Settled {among}: none is over {TRIFLE} point better than {labels[best]}."]
    more = min(judged * (factors.max() ** 2 - 1), left)
    outlook = f"If the lead holds, about {_about(more)} more judgements will show it."
    if judged + more > LONGEST_QUEUE:
        outlook = f"At this lead, even {LONGEST_QUEUE:,} judgements would not show it."
    rival = labels[factors.argmax()]
    return [f"Not settled {among}: {labels[best]} leads, but {rival} may be better. {outlook}"]


def _about(number: float) -> str:
    number = max(number, 10)
    return f"{round(number, -int(log10(number))):,.0f}"
