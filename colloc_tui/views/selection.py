"""All that a user has chosen: in the explorer, with flags, or through the API."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, cast

from colloc_tui.errors import InputError
from colloc_tui.views.axes import AXES, Setting
from colloc_tui.views.catalog import OPTIONS, VIEWS
from colloc_tui.views.options import ALONG, AVERAGED, SPLIT, TESTED, Option

FIRST_MEASURES = ("G2", "t", "X2", "MI", "MI2", "Dice")
DEFAULT_N = (100, 500, 1000)


@dataclass(frozen=True)
class Selection:
    """`selection["graph"]` is the value of an option, and `selection["corpus"]` those of an axis.

    An axis with no value is open. It then means all values, or its default if a view needs one.
    """

    view: str = "settings"
    values: Mapping[str, Any] = field(default_factory=dict)  # that are not the default

    def __hash__(self) -> int:
        return hash((self.view, frozenset(self.values.items())))

    def __getitem__(self, name: str) -> Any:
        return self.values[name] if name in self.values else _default(name)

    def changed(self, view: str = "", **changes: Any) -> "Selection":
        """An axis takes one value, a tuple of them, or None."""
        values = dict(self.values)
        for name, value in changes.items():
            if name in AXES and not isinstance(value, tuple):
                value = () if value is None else (value,)
            values[name] = value
            if value == _default(name):
                del values[name]
        return Selection(view or self.view, values)

    def only(self, *names: str) -> "Selection":
        return Selection(self.view, {n: value for n, value in self.values.items() if n in names})

    @classmethod
    def of(cls, setting: Setting) -> "Selection":
        return cls().changed(**setting._asdict())

    def one(self, axis: str) -> Any:
        """None unless exactly one value is chosen."""
        return self[axis][0] if len(self[axis]) == 1 else None

    def allows(self, axis: str, value: object) -> bool:
        return not self[axis] or value in self[axis]

    @property
    def setting(self) -> Setting:
        """For a view of one setting."""
        return Setting(
            self.gold, self.one("corpus"), self.one("context"), self.threshold, self.measure
        )

    @property
    def gold(self) -> str | None:
        return cast(str | None, self.one("gold"))

    @property
    def threshold(self) -> int:
        return int(self["threshold"][0])

    @property
    def measure(self) -> str:
        return self["ranked_by"] or ""

    @property
    def measures(self) -> tuple[str, ...]:
        return tuple(self["measure"])

    @property
    def whole_filter(self) -> str:
        """The user's terms, after any that the view always has."""
        return f"{VIEWS[self.view].fixed_filter} {self['filter']}".strip()

    def meets(self, option: Option) -> bool:
        """Whether the option has an effect, with the other options as they are."""
        if option.needs_any:
            return any(self[name] for name in option.needs_any)
        return all(self[name] in values for name, values in option.needs.items())

    def varied_axes(self) -> list[str]:
        """Those that a comparison runs along."""
        view, along, split = VIEWS[self.view], self["along"], self["split"]
        if not view.has(ALONG):
            return [self["tested"]] if view.has(TESTED) else []
        needs_two = any(each.name == SPLIT.name and each.steps for each in view.options)
        if needs_two and not split:
            split = "corpus" if along != "corpus" else "context"
        if split == along:
            raise InputError(f"Split by another axis than {split}.")
        return [along, split] if split else [along]

    def fixed_axes(self) -> list[str]:
        """Those of which the view shows one value."""
        view = VIEWS[self.view]
        varied: Collection[str] = self.varied_axes()
        if view.has(AVERAGED) and self["averaged"]:
            varied = AXES
        return [axis for axis in view.axes if axis not in varied]

    def for_its_view(self) -> "Selection":
        """Less all that the view does not show. The explorer remembers more."""
        view = VIEWS[self.view]
        for_commands = [option.name for option in view.command_options]
        options = (option.name for option in view.all_options if option.name not in for_commands)
        return self.only(*self.fixed_axes(), *options)


def _default(name: str) -> Any:
    return () if name in AXES else OPTIONS[name].default


def check_value(option: Option, value: Any) -> None:
    for each in value if isinstance(value, tuple) else [value]:
        if option.choices and each not in option.choices:
            name = option.keyword or option.name
            raise InputError.unknown(f"value of {name}", each, filter(None, option.choices))
    low, high = option.limits
    if option.kind in (int, float) and value is not None and not low <= value <= high:
        bounds = (
            "above 0"
            if 0 < low < 1
            else f"from {low:,} " + ("up" if high > 10**9 else f"to {high:,}")
        )
        raise InputError(f"{option.flag} takes a number {bounds}.")
