"""The selectors of a view. They follow from the table of axes and the view's own options."""

from dataclasses import dataclass, field
from typing import Any

from colloc_tui.measures.registry import label_of
from colloc_tui.views.axes import AXES
from colloc_tui.views.catalog import TABS, VIEWS
from colloc_tui.views.options import COMPARED_WITH, RANKED_BY, Option
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection

VIEW_KEY = "v"
_OF_MEASURES = (RANKED_BY.name, COMPARED_WITH.name)


@dataclass(frozen=True)
class Control:
    """Its `key` steps through the `values`, and backwards with Shift. A switch has two."""

    name: str
    key: str
    title: str
    help: str
    values: tuple[Any, ...]
    value: Any
    option: Option | None = field(default=None, compare=False)

    @property
    def is_switch(self) -> bool:
        return bool(self.option and self.option.kind is bool and not self.option.steps)

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.key,) if self.is_switch else (self.key, self.key.upper())

    def label(self, value: Any) -> str:
        if self.is_switch:
            return "on" if value else "off"
        if self.name in AXES:
            return AXES[self.name].pattern.format(value)
        if self.name in _OF_MEASURES:
            return label_of(value)
        if self.option and value in self.option.labels:
            return self.option.labels[value]
        return value.replace("-", " ") if isinstance(value, str) else f"{value:,.0f}"

    def stepped(self, step: int) -> Any:
        if self.value not in self.values:
            return self.values[0]
        return self.values[(self.values.index(self.value) + step) % len(self.values)]


def controls_of(results: OpenResults, selection: Selection) -> list[Control]:
    view, controls = VIEWS[selection.view], []
    for name in selection.fixed_axes():
        if values := tuple(results.values(name)):
            axis = AXES[name]
            controls.append(
                Control(name, axis.key, axis.title, axis.help, values, selection.one(name))
            )
    if len(TABS[view.tab]) > 1:
        controls.append(
            Control("view", VIEW_KEY, "view", "The next view", (*TABS[view.tab],), view.name)
        )
    for option in view.options:
        if option.key and selection.meets(option):
            controls.append(_of_option(option, results, selection))
    return controls


def _of_option(option: Option, results: OpenResults, selection: Selection) -> Control:
    values: list[Any] = list(option.steps or option.choices or (False, True))
    if option.name in _OF_MEASURES:
        values = results.measures
    if option.differs_from:
        values = [value for value in values if value != selection[option.differs_from]] or values
    value = selection[option.name]
    return Control(option.name, option.key, option.title, option.help, tuple(values), value, option)


def all_keys() -> list[str]:
    """Those that step a selector in any view."""
    options = (option for view in VIEWS.values() for option in view.options)
    keys = {VIEW_KEY, *(axis.key for axis in AXES.values()), *(option.key for option in options)}
    return sorted({form for key in keys if key for form in (key, key.upper())})
