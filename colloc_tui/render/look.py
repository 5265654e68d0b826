"""How large a figure is, and whether it has a title. Light enough for the flags to import."""

import re
from dataclasses import dataclass

from colloc_tui.errors import InputError

Size = str | float | tuple[float, float] | None
_CENTIMETRES = {"cm": 1, "mm": 0.1, "in": 2.54, "pt": 2.54 / 72.27}
_LENGTH = r"(\d+(?:\.\d+)?)\s*(cm|mm|in|pt)?"
LEAST, MOST = 4, 100


@dataclass(frozen=True)
class Look:
    """In centimetres. Without a height, a figure takes what its chart needs."""

    width: float = 16
    height: float | None = None
    title: bool = True

    @classmethod
    def of(cls, size: Size = None, title: bool = True) -> "Look":
        if size is None:
            return cls(title=title)
        text = "x".join(map(str, size)) if isinstance(size, tuple | list) else str(size)
        parts = re.fullmatch(rf"{_LENGTH}(?:\s*[x×]\s*{_LENGTH})?", text.strip().lower())
        if not parts:
            raise InputError(
                f"--size takes a width, or a width and a height: 8cm, 8x6cm or 3.3x2.5in, "
                f"not '{text}'."
            )
        # One unit stands for both lengths.
        width = float(parts[1]) * _CENTIMETRES[parts[2] or parts[4] or "cm"]
        height = float(parts[3]) * _CENTIMETRES[parts[4] or parts[2] or "cm"] if parts[3] else None
        if not all(LEAST <= each <= MOST for each in (width, height) if each is not None):
            raise InputError(f"--size takes lengths from {LEAST} to {MOST} cm, not '{text}'.")
        return cls(width, height, title)

    @property
    def font_size(self) -> float:
        """In points. Journals ask for 6 at least, and labels are one point smaller."""
        return 7 if self.width < 11 else 8
