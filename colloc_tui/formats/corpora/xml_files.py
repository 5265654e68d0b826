"""What an XML file holds, judged from its start without parsing it."""

import re
from dataclasses import dataclass
from pathlib import Path

from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.left_out import Files, Reason
from colloc_tui.formats.text import open_text

_PREFIX = r"(?:[\w.-]+:)?"
_ROOT = re.compile(rf"<{_PREFIX}([A-Za-z_][\w.-]*)[\s/>]")
_TOKEN = re.compile(rf"<{_PREFIX}w[\s>]")
_TEXT = re.compile(rf"<{_PREFIX}[ws]?text(?:\s[^<>]*)?>")
_COMMENT = re.compile(r"<!--.*?(?:-->|$)", re.DOTALL)
_ENCODING = re.compile(r"""<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)""")
_TEI = ("bncDoc", "TEI", "TEI.2", "tei.2", "teiCorpus", "teiCorpus.2")
_FIRST_LOOK = 1 << 13  # characters
_LONGEST_FRONT = 1 << 18  # text before the first token
_LONGEST_UNKNOWN = 1 << 16  # the same, in XML of another kind
_LONGEST_HEADER = 1 << 25


@dataclass(frozen=True)
class Survey:
    root: str
    has_tokens: bool
    first_text: str  # the opening tag

    @property
    def has_prose(self) -> bool:
        return self.root in _TEI and bool(self.first_text)


def encoding_of(path: Path, given: str | None) -> str | None:
    """The user's, or else the file's own."""
    if given:
        return given
    with open_text(path, "latin-1") as text:
        declared = _ENCODING.match(text.read(200))
    return declared[1] if declared else None


def survey(path: Path, encoding: str | None) -> Survey:
    # Markup is ASCII, so Latin-1 shows it whatever the text is in.
    with open_text(path, encoding or "latin-1") as stream:
        start = ""
        while True:
            more = stream.read(max(len(start), _FIRST_LOOK))
            start += more
            seen = _COMMENT.sub("", start)
            root, text = _ROOT.search(seen), _TEXT.search(seen)
            has_tokens = bool(_TOKEN.search(seen, text.end() if text else 0))
            found = Survey(root[1] if root else "", has_tokens, text[0] if text else "")
            most = _LONGEST_HEADER if found.root in _TEI else _LONGEST_UNKNOWN
            if text:
                most = text.end() + _LONGEST_FRONT
            if not more or has_tokens or len(start) >= most:
                return found


def with_text(files: Files, encoding: str | None) -> tuple[Files, bool]:
    """The files with tokens or, if there is none, those with prose; and which of the two."""
    surveys = {path: survey(path, encoding) for path in files}
    with_tokens = [path for path in files if surveys[path].has_tokens]
    chosen = with_tokens or [path for path in files if surveys[path].has_prose]
    if not chosen:
        raise InputError.at(
            files[0],
            None,
            "this is neither TEI with a <text> nor XML with <w> tokens. If it has a token per "
            'line, set `format` (--corpus-format) to "vertical". Otherwise save it as plain text.',
        )
    _refuse_repeats({path: surveys[path] for path in chosen})
    others = dict.fromkeys(set(files) - set(chosen), Reason.NO_TOKENS)
    return Files.of(chosen, files.left_out | others), bool(with_tokens)


def _refuse_repeats(surveys: dict[Path, Survey]) -> None:
    """Some corpora come both as one teiCorpus and as a file for each text."""
    wholes = {
        found.first_text: path
        for path, found in surveys.items()
        if found.root.startswith("teiCorpus") and re.search(r"[\s:]id\s*=", found.first_text)
    }
    for path, found in surveys.items():
        if not found.root.startswith("teiCorpus") and found.first_text in wholes:
            raise InputError.at(
                wholes[found.first_text],
                None,
                f"this holds the text of {path.name} again. Name either this file or the others.",
            )
