"""Exporting what the explorer shows: the form, and the job that writes the file."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from colloc_tui.errors import InputError
from colloc_tui.render.export import FIGURE_EXTENSIONS, TABLE_EXTENSIONS, format_of, save
from colloc_tui.render.replacing import Destination
from colloc_tui.tui.form import Form, Question, Values, typed_number
from colloc_tui.tui.origin import Origin
from colloc_tui.tui.state import State
from colloc_tui.views.catalog import VIEWS
from colloc_tui.views.keywords import DEFAULT_ROWS, command_for, for_export
from colloc_tui.views.options import WITH_BEST
from colloc_tui.views.selection import Selection
from colloc_tui.views.show import show


class Export:
    """`run` is handed the job, which returns what to tell the user."""

    def __init__(
        self,
        state: State,
        origin: Origin,
        run: Callable[[Callable[[], str]], None],
        request: Selection | None = None,
    ) -> None:
        self.results, self.request = state.results, request or state.request
        self.is_list = VIEWS[self.request.view].is_list
        self.origin, self.run = origin, run
        self.terminal, self.drawn = state.terminal, state.drawn_measures()
        has_chart = bool(state.content and state.content.chart and not request)
        self.extensions = TABLE_EXTENSIONS | (FIGURE_EXTENSIONS if has_chart else {})

    def form(self) -> Form:
        rows = "all" if self.request["word"] else str(DEFAULT_ROWS)
        values = {"n": rows} if self.is_list else {}
        values |= self._suggest(values)
        return Form(self.terminal, "Export", values, self.submit, self._hint, self._suggest)

    def _suggest(self, values: Values) -> Values:
        request = self.request
        what = f"{values['n']}-best" if request.view == "list" else request.view
        ending = ".xlsx" if request["word"] else ".csv"
        threshold = request["threshold"] and f"f{request.threshold}"
        parts = (*request["corpus"], *request["context"], threshold, request.measure, what)
        if request["word"]:
            parts = (request["word"], request["collocate"], request["relation"], what)
        safe = (re.sub(r"\W+", "", part)[:40] if part != what else part for part in parts if part)
        return {"File": re.sub(r"[^\w-]", "", "-".join(safe)).lstrip("-") + ending}

    def _hint(self, values: Values) -> str:
        figures = [each for each in self.extensions if each in FIGURE_EXTENSIONS]
        lines = ["n is a number of rows, or all."] if self.is_list else []
        charts = f"   Chart: {' '.join(figures)}" if figures else ""
        lines.append(f"Table: {' '.join(TABLE_EXTENSIONS)}{charts}")
        try:
            return "\n".join([*lines, "", f"$ {self._plan(values)[2]}"])
        except InputError:
            return "\n".join(lines)

    def _plan(self, values: Values) -> tuple[Selection, Path, str]:
        path = typed_path(values["File"])
        format = format_of(path, self.extensions)
        chart, request = format in FIGURE_EXTENSIONS.values(), self.request
        if self.is_list:
            rows = None if values["n"].lower() == "all" else typed_number(values["n"])
            request = request.changed(start=0, rows=rows)
        if chart and VIEWS[request.view].has(WITH_BEST):
            request = request.changed(all_measures=False, measure=self.drawn, with_best=False)
        added = self.results.added
        results = [str(self.results.store.folder)] if added else list(self.origin.arguments)
        results += [f"--formula={name}={text}" for name, text in self.results.formulas.items()]
        for judgements in self.results.judgements:
            results += ["--judgements", str(judgements)]
        command = command_for(request, results, str(path), chart, added)
        return for_export(request, format), path, command

    def submit(self, values: Values) -> None:
        request, path, command = self._plan(values)
        destination = Destination.of(path, True, self.origin.inputs, self.results)
        destination.check()

        def write(force: bool) -> str:
            _, selection, content = show(self.results, request)
            save(content, replace(destination, force=force), selection=selection)
            return f"Saved {path}\n$ {command}"

        if path.exists():
            raise Question(f"{path} exists. Replace it?", lambda: self.run(lambda: write(True)))
        self.run(lambda: write(False))


def typed_path(text: str) -> Path:
    # Windows copies a path with quotes around it.
    text = text[1:-1] if re.fullmatch('".+"', text) else text
    try:
        is_valid = "\0" not in text and len(os.fsencode(Path(text).name)) <= 240
    except UnicodeEncodeError:
        is_valid = False
    if not is_valid:
        raise InputError("That cannot be the name of a file.")
    return Path(os.path.expanduser(text))  # noqa: PTH111, as Path's own fails on an unknown user
