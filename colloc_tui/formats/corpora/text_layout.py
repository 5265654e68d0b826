"""How a corpus of plain text is laid out."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from colloc_tui.formats.corpora import plain, prose
from colloc_tui.formats.corpora.tokens import Tokens


@dataclass(frozen=True)
class TextLayout:
    is_prose: bool = False
    language: str | None = None

    @property
    def cut(self) -> bytes:
        """A pattern at whose end a sentence always ends."""
        return prose.CUT if self.is_prose else b"\n"

    @property
    def joint(self) -> bytes:
        """What goes between two files, so that no sentence runs on."""
        return b"\n\n" if self.is_prose else b"\n"

    def tokens(self, data: bytes) -> Tokens:
        return prose.read_prose(data) if self.is_prose else plain.read_plain(data)

    def describe(self) -> str:
        """For `check`."""
        return "running prose, tokenised here" if self.is_prose else "a sentence on each line"


def find_layout(
    heads: Mapping[Path, str], tokenize: bool | None, tagged: bool | None, language: str | None
) -> TextLayout:
    """`heads` are the starts of some of the files. None leaves an option to what they show."""
    return TextLayout(bool(tokenize), language)
