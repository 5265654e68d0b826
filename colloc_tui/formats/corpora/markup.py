"""The bits of XML in a vertical file, which as a whole is seldom well-formed."""

import re
import sys
from html.entities import html5

import polars as pl

_REFERENCE = r"&(?:#([0-9]{1,7});|#[xX]([0-9a-fA-F]{1,6});|([A-Za-z][A-Za-z0-9]{1,30};))"
_NAME = re.compile(r"<([\w:.-]+)")
_ATTRIBUTE = re.compile(r"""\s([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))""")
_SURROGATES = range(0xD800, 0xE000)


def element_of(tag: str) -> tuple[str, dict[str, str]]:
    """The name and the attributes of an opening tag."""
    name = _NAME.match(tag)
    attributes = {key: decoded("".join(values)) for key, *values in _ATTRIBUTE.findall(tag)}
    return name[1].lower() if name else "", attributes


def decoded(text: str) -> str:
    """With the characters that `&amp;`, `&eacute;` and `&#233;` stand for."""
    return re.sub(_REFERENCE, _character, text) if "&" in text else text


def all_decoded(words: pl.Series) -> pl.Series:
    places = words.str.contains("&.+;").arg_true()
    if places.is_empty():
        return words
    # A word stays on one line, whatever `&#10;` says.
    spelled = [re.sub(r"[\t\n\r]", " ", decoded(word)) for word in words.gather(places)]
    return words.clone().scatter(places, spelled)


def _character(reference: re.Match[str]) -> str:
    decimal, hexadecimal, name = reference.groups()
    if name:
        return html5.get(name, reference[0])
    number = int(decimal) if decimal else int(hexadecimal, 16)
    is_character = 0 < number <= sys.maxunicode and number not in _SURROGATES
    return chr(number) if is_character else reference[0]
