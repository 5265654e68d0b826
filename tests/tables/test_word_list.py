import pytest

from colloc_tui.errors import InputError
from colloc_tui.formats.tables.word_list import read_words

WORDS = ["tea", "ice cream", "Café", "007"]
CLEAN = "".join(f"{word}\n" for word in WORDS)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", " \r\n\r\n") + "tea",
        "# my nodes\n" + CLEAN + "# more to come\n",
        "My nodes, as of today\n\n" + CLEAN,
        "Node\n" + CLEAN,
        "Word\n" + CLEAN,
        CLEAN.replace("\n", ",\n"),
        ", ".join(WORDS),
        "tea, ice cream, Café,\n007\n",
        "".join(f'"{word}"\n' for word in WORDS),
        '"x"\n' + "".join(f'"{i}" "{word}"\n' for i, word in enumerate(WORDS)),
        '"","x"\n' + "".join(f'"{i}","{word}"\n' for i, word in enumerate(WORDS)),
        CLEAN.replace("\n", "→12\n"),
        CLEAN.replace("\n", "→N\n"),
        "word→freq\n" + CLEAN.replace("\n", "→12\n"),
        "pos,lemma\n" + "".join(f"NN,{word}\n" for word in WORDS),
        "".join(f"     12 {word}\n" for word in WORDS),
    ],
)
def test_the_way_of_writing_changes_nothing(save, content):
    assert read_words(save(content, "nodes.txt")) == WORDS


@pytest.mark.parametrize(
    "words",
    [
        ["tea"],
        ["ice cream", "hot dog"],
        ["tea", "ice cream", "hot dog", "route 66"],
        ["tea", "1", "2", "yes", "no"],
        ['"', "#", "#metoo", ",", "NA", "null", "word", "node"],
    ],
    ids=str,
)
def test_every_line_is_a_word(save, words):
    assert read_words(save("\n".join(words))) == words


def test_workbook(workbook):
    assert read_words(workbook([["lemma"], *([word] for word in WORDS)])) == WORDS


def test_word_as_the_first_line(save):
    assert read_words(save("word\nact\nrain\ntea\n")) == ["act", "rain", "tea"]
    with pytest.raises(InputError, match="a header or a word"):
        read_words(save("word\ntea\nact\n"))


@pytest.mark.parametrize("content", ["", "\n \n", "# nothing yet\n"])
def test_an_empty_list(save, content):
    with pytest.raises(InputError, match="no words"):
        read_words(save(content))
