import pytest

from colloc_tui.errors import InputError
from colloc_tui.formats.options import FileOptions
from colloc_tui.formats.tables.word_list import read_words

WORDS = ["tea", "ice cream", "Café", "007"]
CLEAN = "".join(f"{word}\n" for word in WORDS)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", " \r\n\r\n") + "tea",
        "# my nodes\n" + CLEAN + "# more to come\n",
        "Node\n" + CLEAN,
        "Word\n" + CLEAN,
        CLEAN.replace("\n", ",\n"),
        ", ".join(WORDS),
        "tea, ice cream, Café,\n007\n",
        "".join(f'"{word}"\n' for word in WORDS),
        '"x"\n' + "".join(f'"{i}" "{word}"\n' for i, word in enumerate(WORDS)),
        '"","x"\n' + "".join(f'"{i}","{word}"\n' for i, word in enumerate(WORDS)),
        CLEAN.replace("\n", "→12\n"),
        "word→freq\n" + CLEAN.replace("\n", "→12\n"),
        "pos,lemma\n" + "".join(f"NN,{word}\n" for word in WORDS),
        "".join(f"     12 {word}\n" for word in WORDS),
    ],
)
def test_the_way_of_writing_changes_nothing(save, content):
    assert read_words(save(content, "nodes.txt")).words == WORDS


@pytest.mark.parametrize(
    "words",
    [
        ["tea"],
        ["ice cream", "hot dog"],
        ["tea", "ice cream", "hot dog", "route 66"],
        ["New York", "tea", "rain", "wind"],
        ["tea", "1", "2", "yes", "no"],
        ['"', "#", "#metoo", ",", "NA", "null", "word", "node"],
    ],
    ids=str,
)
def test_every_line_is_a_word(save, words):
    assert read_words(save("\n".join(words))).words == words


def test_no_word_is_lost(save):
    assert read_words(save("tea, rain\nwind, storm")).words == ["tea", "rain", "wind", "storm"]
    assert read_words(save("New York\n\ntea\nrain\nwind")).words == [
        "New York",
        "tea",
        "rain",
        "wind",
    ]


def test_workbook(workbook):
    assert read_words(workbook([["lemma"], *([word] for word in WORDS)])).words == WORDS


def test_word_as_the_first_line(save):
    for header, words in ((1, ["tea", "act"]), (0, ["word", "tea", "act"])):
        assert read_words(save("word\ntea\nact\n"), FileOptions(header=header)).words == words
    with pytest.raises(InputError, match="a header or a word"):
        read_words(save("word\ntea\nact\n"))


@pytest.mark.parametrize("content", ["", "\n \n", "# nothing yet\n"])
def test_an_empty_list(save, content):
    with pytest.raises(InputError, match=r"no words|is empty"):
        read_words(save(content))
