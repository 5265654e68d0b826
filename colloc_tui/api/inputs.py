"""Results remember the files that they were built from, so that `export` never replaces one."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, ParamSpec

from colloc_tui.study.files_read import recording

if TYPE_CHECKING:
    from colloc_tui.api.results import Results

Arguments = ParamSpec("Arguments")


def knowing_its_inputs(build: Callable[Arguments, "Results"]) -> Callable[Arguments, "Results"]:
    @wraps(build)
    def recorded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> "Results":
        with recording() as files:
            results = build(*args, **kwargs)
        results.inputs = files
        return results

    return recorded
