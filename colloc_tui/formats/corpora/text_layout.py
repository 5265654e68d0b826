"""How a corpus of plain text is laid out."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from colloc_tui.errors import InputError
from colloc_tui.formats.corpora import plain, prose
from colloc_tui.formats.corpora.languages import language_code, language_of
from colloc_tui.formats.corpora.text_signs import Answer, TextStart
from colloc_tui.formats.corpora.tokens import Tokens
from colloc_tui.questions import Choice, Question

_AS_PROSE = Choice("It is running prose: split punctuation from the words", {"tokenize": True})
_AS_TOKENS = Choice("It is tokenised, with a sentence on each line", {"tokenize": False})
_AS_TAGGED = Choice("Each word is followed by its tag", {"tagged": True})
_AS_UNTAGGED = Choice("There are no tags", {"tagged": False})


@dataclass(frozen=True)
class TextLayout:
    """`separator` stands between a word and its tag. `is_wrapped` is for prose only."""

    is_prose: bool = False
    language: str | None = None
    is_wrapped: bool = True
    is_numbered: bool = False
    separator: str | None = None

    @property
    def lines(self) -> prose.LineMeaning:
        if not self.is_prose or self.is_numbered:
            return "sentences"
        return "wrapped" if self.is_wrapped else "paragraphs"

    @property
    def cut(self) -> bytes:
        """A pattern at whose end a sentence always ends."""
        return prose.wrapped_cut() if self.lines == "wrapped" else b"\n"

    @property
    def joint(self) -> bytes:
        """What goes between two files, so that no sentence runs on."""
        return b"\n\n" if self.lines == "wrapped" else b"\n"

    def tokens(self, data: bytes) -> Tokens:
        if self.is_numbered:
            data = plain.without_numbers(data)
        if self.separator:
            return plain.read_tagged(data, self.separator)
        if self.is_prose:
            return prose.read_prose(data, language_of(self.language), self.lines)
        return plain.read_plain(data)

    def describe(self) -> str:
        """For `check`."""
        parts = []
        if self.separator:
            parts.append(f"word{self.separator}TAG")
        if self.is_prose:
            language = f" ({self.language})" if self.language else ""
            parts.append(f"running prose{language}, tokenised here")
        sentence = "a numbered sentence" if self.is_numbered else "a sentence"
        lines = {
            "wrapped": "a line break is a space",
            "paragraphs": "a line break ends a sentence",
            "sentences": f"{sentence} on each line",
        }
        return "; ".join([*parts, lines[self.lines]])


def find_layout(
    starts: Mapping[Path, str], tokenize: bool | None, tagged: bool | None, language: str | None
) -> TextLayout:
    """`starts` are the starts of some of the files. They decide each option that is None."""
    code = None if language is None else language_code(language)
    if tokenize and tagged:
        raise InputError("Tagged text is tokenised already. Leave out `tokenize` or `tagged`.")
    read = {path: TextStart(text) for path, text in starts.items()}
    filled = {path: start for path, start in read.items() if len(start.chunks)}
    is_numbered = _is_numbered(filled)
    if tagged is None:
        tagged = _is_tagged(filled, tokenize)
    if tagged and filled:
        return TextLayout(False, code, is_numbered=is_numbered, separator=_separator(filled))
    if tokenize is None:
        tokenize = _is_prose(filled, code)
    is_wrapped = not tokenize or sum(start.wrapping() for start in filled.values()) >= 0
    return TextLayout(tokenize, code, is_wrapped, is_numbered)


def _is_numbered(starts: Mapping[Path, TextStart]) -> bool:
    examples = {start.is_numbered: path for path, start in starts.items()}
    if len(examples) > 1:
        raise InputError(
            f"{examples[True]} has a number and a tab before each sentence, and {examples[False]} "
            "has not. Make them separate corpora, or take the numbers out."
        )
    return True in examples


def _is_tagged(starts: Mapping[Path, TextStart], tokenize: bool | None) -> bool:
    answers = {path: start.is_tagged() for path, start in starts.items()}
    if set(answers.values()) <= {"no"}:
        return False
    if tokenize:
        problem = "This text seems to have a tag on each word, but `tokenize` is for raw prose."
        kept = Choice(_AS_TAGGED.meaning, {"tokenize": False, "tagged": True})
        raise _question(problem, starts, answers, [kept, _AS_UNTAGGED])
    if set(answers.values()) == {"yes"}:
        return True
    problem = "Much of this text looks like word/TAG or word_TAG, but not all of it plainly is."
    raise _question(problem, starts, answers, [_AS_TAGGED, _AS_UNTAGGED])


def _separator(starts: Mapping[Path, TextStart]) -> str:
    shown = {
        separator: path
        for path, start in starts.items()
        if start.tagged_share(separator := start.separator()) > 0.5
    }
    if len(shown) > 1:
        listed = " and ".join(f"{path} has word{sign}TAG" for sign, path in shown.items())
        raise InputError(f"A corpus has one layout, but {listed}. Make them separate corpora.")
    if not shown:
        fault = "`tagged` is for words such as tea/NN or tea_NN, and few here are. Leave it out."
        raise InputError.at(next(iter(starts)), None, fault)
    ((separator, path),) = shown.items()
    if starts[path].has_more_than_tags(separator):
        raise InputError.at(
            path,
            None,
            f"each word has more than a tag, as in {starts[path].chunks[0]}. Write a token on each "
            "line, with tabs between its parts, and name those with `columns`.",
        )
    return separator


def _is_prose(starts: Mapping[Path, TextStart], language: str | None) -> bool:
    answers = {
        path: answer for path, start in starts.items() if (answer := start.is_prose(language))
    }
    given = set(answers.values())
    if "yes" in given and "no" not in given:
        return True
    if not given or ("no" in given and "yes" not in given):
        return False
    problem = "Punctuation sticks to the words in some of this text, and stands apart in the rest."
    raise _question(problem, starts, answers, [_AS_PROSE, _AS_TOKENS])


def _question(
    problem: str,
    starts: Mapping[Path, TextStart],
    answers: dict[Path, Answer],
    choices: list[Choice],
) -> Question:
    examples = {answer: path for path, answer in reversed(answers.items())}
    lines = [f"{path}: {starts[path].example()}" for path in sorted(examples.values())]
    return Question(problem, lines, choices)
