"""The views that the explorer has worked out. They come back at once."""

from colloc_tui.tui.state import Outcome
from colloc_tui.views.content import Absent, ViewContent
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection

MOST_VIEWS = 100


class SeenViews:
    """Holds the most recent ones, and only of the results that it was last told of."""

    def __init__(self) -> None:
        self._results: OpenResults | None = None
        self._outcomes: dict[Selection, Outcome] = {}  # the oldest first

    def add(self, results: OpenResults, request: Selection, outcome: Outcome) -> None:
        if results is not self._results:
            self._results, self._outcomes = results, {}
        # Any other error, such as a file that cannot be read, may be gone at the next try.
        if isinstance(outcome, ViewContent | Absent):
            self._outcomes.pop(request, None)
            self._outcomes[request] = outcome
            if len(self._outcomes) > MOST_VIEWS:
                del self._outcomes[next(iter(self._outcomes))]

    def get(self, results: OpenResults, request: Selection) -> Outcome | None:
        is_valid = results is self._results and results.is_current()
        return self._outcomes.get(request) if is_valid else None
