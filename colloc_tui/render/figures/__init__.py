"""Charts for print, drawn with matplotlib, which is optional and slow to load."""

from importlib.util import find_spec

from colloc_tui.errors import InputError

if not find_spec("matplotlib"):
    raise InputError(
        "Figures need matplotlib. Install it beside colloc-tui: pip install matplotlib"
    )
