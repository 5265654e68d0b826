"""Text for LaTeX that compiles in any document, and reads as it did."""

import re
import unicodedata

from colloc_tui.printing import printable

_GREEK = (
    "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi "
    "ρrho σsigma τtau υupsilon φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi "
    "ΣSigma ΦPhi ΨPsi ΩOmega"
)
_SYMBOLS = (
    "·cdot √surd ✓surd ≥geq ≤leq ≠neq ≈approx ∞infty ↓downarrow ↑uparrow →rightarrow ←leftarrow"
)


def _in_math(commands: str) -> dict[str, str]:
    # Not between $ signs, which would meet those of their neighbours.
    return {each[0]: rf"\ensuremath{{\{each[1:]}}}" for each in commands.split()}


_GREEK_SIGNS = _in_math(_GREEK)
_SIGNS = (
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    # After \\, these would be taken for its options.
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | _in_math(_SYMBOLS)
    | {sign: rf"\textsuperscript{{{digit}}}" for digit, sign in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
    | {sign: rf"\textsubscript{{{digit}}}" for digit, sign in enumerate("₀₁₂₃₄₅₆₇₈₉")}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "`": r"\textasciigrave{}",
        "\ufffd": "?",
        "–": r"\textendash{}",
        "−": r"\ensuremath{-}",
        "†": r"\textsuperscript{\dag}",
        "ʼ": "’",
        "\u2009": r"\,",
        "\u202f": r"\,",
        "\u200b": "",
    }
)
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0331",
        "`'^~=u.\"rHvdcb",
        strict=True,
    )
)
# What pdfLaTeX can set, and which of that is not in its default font encoding.
_LATIN = " -~\xa0-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-žȘ-țẞ‐‑—‘’‚“”„•…‰‹›€№™ﬀ-ﬄ"
_IN_T1_ONLY = (r"\textquotedbl", *"«»‚„‹›ÐÞðþĄąĐđĘęĮįŊŋŲų")
_BEYOND_LATIN = re.compile(f"[^{_LATIN}]")
_GREEK_LETTER = "[\u0370-\u03ff\u1f00-\u1fff]"
_TO_ESCAPE = re.compile(
    rf"(?P<greek>{_GREEK_LETTER}{{2,}})"
    # TeX would join these into dashes, quotation marks, ¡ and ¿.
    r"|(?P<joined>-(?=[-–—])|,(?=,)|['’ʼ](?=['’ʼ])|[!?‘](?=‘))"
    rf"|[{re.escape(''.join(_SIGNS))}]|[^{_LATIN}]"
)


def escaped(text: str) -> str:
    return _TO_ESCAPE.sub(_command, unicodedata.normalize("NFC", printable(text)))


def _command(match: re.Match[str]) -> str:
    sign = match[0]
    if match["greek"]:
        return sign  # A word, where a lone letter is a symbol.
    if match["joined"]:
        return _SIGNS.get(sign, sign) + r"\kern0pt{}"
    base, *marks = list(unicodedata.normalize("NFD", sign))
    if base.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    return _SIGNS.get(sign, _GREEK_SIGNS.get(sign, sign))


def needs_t1(results: str) -> bool:
    return any(sign in results for sign in _IN_T1_ONLY)


def beyond_pdflatex(results: str) -> list[str]:
    """The signs of escaped text that need a font of their own."""
    # Dropping the bytes of ASCII first is far quicker than a search through all of a long table.
    others = results.encode().translate(None, bytes(range(128))).decode()
    return list(dict.fromkeys(_BEYOND_LATIN.findall(others)))
