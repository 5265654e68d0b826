"""What the terminal can show: colours, signs, and text that is only ever text."""

from dataclasses import dataclass
from functools import lru_cache

from rich.console import Console
from rich.style import Style

from colloc_tui.printing import printable

# After Okabe and Ito's colour-blind-safe set, in shades that stand out on white and on black.
_XTERM = (32, 166, 36, 169, 178, 99, 74, 101)
_BASIC = (4, 1, 6, 5, 3, 2, 12, 8)
PRINT_COLOURS = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7"),
    *("#E69F00", "#7F5FD0", "#56B4E9", "#666633"),
)
# views/charting.py counts on 8 colours and 11 signs.
_SIGNS = "●■▲◆▼★✚✖◀▶♥"
_ASCII_SIGNS = "o#^x+%@&$=v"
# Dark to light blue: an order that every kind of colour vision agrees on.
_HEAT = ((195, 16), (153, 16), (117, 16), (75, 16), (32, 231), (25, 231), (18, 231))

_TO_ASCII = str.maketrans(
    dict(
        zip(
            "²³⁴₁₂Δρ‹›·–−─│┤├┬┴└┄┊█▌✓✗↓†○▲▼←→↑…√Σα½“”’",
            '23412Dr<>|---|+++++.:##+-v+ ^v<>^~VSah""\'',
            strict=True,
        )
    )
    | {"≥": ">=", "≤": "<=", "∞": "inf"}
)

PLAIN = Style()
BOLD = Style(bold=True)
DIM = Style(dim=True)
REVERSE = Style(reverse=True)


@dataclass(frozen=True)
class TerminalStyle:
    ascii: bool = False
    colours: int = 256
    encoding: str = "utf-8"

    @classmethod
    def of(cls, console: Console, ascii: bool) -> "TerminalStyle":
        system = None if console.no_color else console.color_system
        colours = {None: 0, "standard": 16, "windows": 16}.get(system, 256)
        return cls(ascii or not console.encoding.startswith("utf"), colours, console.encoding)

    def text(self, text: str) -> str:
        """Our own wording, with plain stand-ins for its signs where they are needed."""
        return self.words(text.translate(_TO_ASCII) if self.ascii else text)

    def words(self, text: str) -> str:
        """The user's words, which stay as they are wherever the terminal has their letters."""
        text = printable(text)
        if self.ascii:
            text = (
                text.replace("\ufffd", "?").encode(self.encoding, "replace").decode(self.encoding)
            )
        return text

    def sign(self, index: int) -> str:
        signs = _ASCII_SIGNS if self.ascii else _SIGNS
        return signs[index % len(signs)]

    def style(self, index: int) -> Style:
        if not self.colours:
            return PLAIN
        palette = _XTERM if self.colours > 16 else _BASIC
        return _colour(palette[index % len(palette)])

    def heat(self, share: float) -> Style:
        if self.colours <= 16:
            return (
                DIM if share < 0.4 else PLAIN if share < 0.7 else BOLD if share < 0.9 else REVERSE
            )
        background, foreground = _HEAT[min(max(int(share * len(_HEAT)), 0), len(_HEAT) - 1)]
        return _colour(foreground, background)


@lru_cache
def _colour(foreground: int, background: int | None = None) -> Style:
    behind = None if background is None else f"color({background})"
    return Style(color=f"color({foreground})", bgcolor=behind)
