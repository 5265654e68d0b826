import pickle
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest

from colloc_tui.errors import InputError
from colloc_tui.formats.corpora.opening import open_corpus
from colloc_tui.formats.corpora.text_layout import TextLayout, find_layout
from colloc_tui.questions import Question
from tests.corpora.helpers import corpus_of, count, counts_of, sentences_in, signatures


def layout_of(*texts, tokenize=None, tagged=None, language=None):
    heads = {Path(f"{number}.txt"): text for number, text in enumerate(texts, 1)}
    return find_layout(heads, tokenize, tagged, language)


def read(tmp_path, text, **options):
    """The sentences, with bars between them. They must be the same however the file is cut."""
    corpus = corpus_of(tmp_path, {"a.txt": text}, **options)
    whole = sentences_in(corpus)
    assert sentences_in(corpus, size=1) == whole
    return " | ".join(map(" ".join, whole))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("دن گرم تھا۔ رات آئی۔ سب سو گئے۔", "دن گرم تھا ۔ | رات آئی ۔ | سب سو گئے ۔"),
        ("ልጁ መጣ። እናት ሄደች። ዝናብ ዘነበ።", "ልጁ መጣ ። | እናት ሄደች ። | ዝናብ ዘነበ ።"),
        ("ልጁ፡መጣ።እናት፡ሄደች።", "ልጁ መጣ ። | እናት ሄደች ።"),
        ("पानी ठंडा है। हवा चली।", "पानी ठंडा है । | हवा चली ।"),
        ("पानी, दूध ठंडा है । हवा चली ।", "पानी , दूध ठंडा है । | हवा चली ।"),
        ("Ձյուն եկավ։ Ցուրտ է։", "Ձյուն եկավ ։ | Ցուրտ է ։"),
        ("თოვლი მოვიდა. ძალიან ცივა.", "თოვლი მოვიდა . | ძალიან ცივა ."),
        ("下雪了。「冷吗？」“冷！”好，走。", "下雪了 。 | 「 冷吗 ？ 」 | “ 冷 ！ ” | 好 ， 走 。"),
        ("ירד שלג.\u200f קר מאוד.\u200f", "ירד שלג . | קר מאוד ."),
        (
            '"Where?"\nasked Ann. "Here."\nShe ran.',
            '" Where ? " asked Ann . | " Here . " | She ran .',
        ),
        ("« Viens ! » dit-il. « Non. » Il sort.", "« Viens ! » dit-il . | « Non . » | Il sort ."),
        ("Tu viens\u202f? Oui,\xa0demain.", "Tu viens ? | Oui , demain ."),
        ("Dr. Oh took No. 9. No. He ran.", "Dr . Oh took No . 9 . | No . | He ran ."),
        ("We met Prof.\nOh and É.\nZola.", "We met Prof . Oh and É . Zola ."),
        ("At 9:30, _very_ late, 1,5 l.\n\nThen", "At 9:30 , _ very _ late , 1,5 l . | Then"),
        ("Well . . . Yes, we do. Go.", "Well . . . | Yes , we do . | Go ."),
        ("Nice 👍🏽👩\u200d🔧, yes.", "Nice 👍🏽 👩\u200d🔧 , yes ."),
    ],
)
def test_prose_is_tokenised_unasked(tmp_path, text, expected):
    assert read(tmp_path, text) == expected


@pytest.mark.parametrize(
    "word",
    [
        "Ver\xadant\xadwor\xadtung",
        "paral·lel",
        "long\u2011term",
        "תנ״ך",
        'תנ"ך',
        "ג׳ירפה",
        "בית־ספר",
        "کتاب\u200cها",
        "cafe\u0301s",
        "किताबें",
        "rock’n’roll",
        "snake_case",
        "Ինչո՞ւ",
    ],
)
def test_marks_inside_words_stay(tmp_path, word):
    assert read(tmp_path, f"See ({word}), or {word}.") == f"See ( {word} ) , or {word} ."


@pytest.mark.parametrize(
    ("broken", "word"),
    [
        ("agree-\nment", "agreement"),
        ("agree- \r\n  ment", "agreement"),
        ("agree\xad\nment", "agreement"),
        ("со\u2010\nглас-\nие", "согласие"),
        ("AGREE-\nMENT", "AGREEMENT"),
        ("Franco-\nGerman", "Franco-German"),
        ("10-\nyear", "10-year"),
        ("long-\n\nterm", "long - | term"),
        ("plan -\nor", "plan - or"),
    ],
)
def test_a_word_is_joined_over_a_line_end(tmp_path, broken, word):
    assert read(tmp_path, f"We signed the {broken} today.") == f"We signed the {word} today ."


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fr", "L’air frais, d'air, lʼair.", "L’ air frais , d' air , lʼ air ."),
        ("FR", "Jusqu'à aujourd'hui, quelqu'un.", "Jusqu' à aujourd'hui , quelqu'un ."),
        ("fr-CA", "M. Roy lit (cf. Hugo) l'«Ode».", "M . Roy lit ( cf . Hugo ) l' « Ode » ."),
        ("it", "Dell'olio c'è, al 'bar'.", "Dell' olio c' è , al ' bar ' ."),
        ("ca", "L'illa d'or, porta'l.", "L' illa d' or , porta'l ."),
        (None, "L'air d'or.", "L'air d'or ."),
        ("de", "Er geht am 12. Juni fort.", "Er geht am 12 . Juni fort ."),
        (
            "de",
            "Es war 1990. Vgl. Kant, z. B. Teil 1.",
            "Es war 1990 . | Vgl . Kant , z . B . Teil 1 .",
        ),
        ("tr", "Bu 2. Cadde idi.", "Bu 2 . Cadde idi ."),
        ("en", "She was 12. June came.", "She was 12 . | June came ."),
        ("fi", "Se on EU:n asia.", "Se on EU:n asia ."),
        ("el", "Πού είσαι; Εδώ είμαι.", "Πού είσαι ; | Εδώ είμαι ."),
        ("sw", "Dr. Juma alifika. Sawa.", "Dr . Juma alifika . | Sawa ."),
    ],
)
def test_language(tmp_path, language, text, expected):
    assert read(tmp_path, text, language=language) == expected


@pytest.mark.parametrize("language", ["", "french", "xx", "fr CA", "fr-", "und", "x-mine", "1"])
def test_a_bad_language_is_refused(language):
    with pytest.raises(InputError, match=f"'{language}' is not the code of a language"):
        layout_of("cold snow\n", language=language)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "cold snow falls\nwarm sun shines\n",
        "İyi akşamlar\nIlık su\n",
        "six o’clock\nsix o'clock\n",
        "Mr. Oh sells snow\nwe left the U.S.\nthe dept. closed\n",
        "Snow falls , says Acme Inc. Chairman Oh .\nIt melts .\nSo do we .\n",
        "am 12. Juni kam er .\nes schneit .\n",
        "बर्फ़ गिरी ।\nहवा चली ।\n",
        "下 雪 了 ， 很 冷 。\n走 吧 。\n",
        "New_York is big and/or cold\nit has 3.5 or 1,000 parks\n",
    ],
)
def test_tokenised_text_stays_as_it_is(tmp_path, text):
    assert read(tmp_path, text) == " | ".join(text.splitlines())


def test_tokenize_overrides_the_signs(tmp_path):
    assert (
        read(tmp_path, "Snow fell. It lay,\nwhite.", tokenize=False)
        == "Snow fell. It lay, | white."
    )
    assert read(tmp_path, "Snow fell . It lay .", tokenize=True) == "Snow fell . | It lay ."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Snow shuts pass\nThe road over the pass was shut on Monday. It is still shut.\n"
            "Thaw due\nForecasters expect warmer air, and rain, by the end of the week.\n",
            "Snow shuts pass | The road over the pass was shut on Monday . | It is still shut . | "
            "Thaw due | Forecasters expect warmer air , and rain , by the end of the week .",
        ),
        (
            "Snow shuts pass, again\nThaw is due, we hear\nMayor: roads are safe\n",
            "Snow shuts pass , again | Thaw is due , we hear | Mayor : roads are safe",
        ),
        ("so cold, ugh\nmore snow, yay\n", "so cold , ugh | more snow , yay"),
        (
            "The envoy of the United\nNations met the Prime\nMinister. They talked.\n",
            "The envoy of the United Nations met the Prime Minister . | They talked .",
        ),
        (
            "The snow\nfell on all the roofs of the town,\nand lay.",
            "The snow fell on all the roofs of the town , and lay .",
        ),
        ("آج صبح بہت تیز\nبرف باری ہوئی۔\n", "آج صبح بہت تیز برف باری ہوئی ۔"),
    ],
)
def test_a_line_break_ends_a_sentence_unless_the_text_is_wrapped(tmp_path, text, expected):
    assert read(tmp_path, text) == expected


@pytest.mark.parametrize(
    "texts",
    [
        ["Snow fell, and lay.\n", "Snow fell , and lay .\n"],
        ["Snow fell, and lay.\nSnow fell , and lay , and froze .\n"],
    ],
)
def test_text_that_is_tokenised_in_part_raises_a_question(texts):
    with pytest.raises(Question) as raised:
        layout_of(*texts)
    assert len(raised.value.lines) == len(texts)
    assert raised.value.lines[0].startswith("1.txt: Snow fell")
    assert [layout_of(*texts, **c.keys).is_prose for c in raised.value.choices] == [True, False]


def test_files_without_punctuation_go_with_the_rest():
    assert layout_of("Snow fell, and lay.\n", "Part Two\n", "").is_prose
    assert not layout_of("Snow fell , and lay .\n", "Part Two\n", "").is_prose


def test_no_sentence_runs_on_into_the_next_file(tmp_path):
    corpus = corpus_of(tmp_path, {"a.txt": "It snowed. We met-", "b.txt": "ing. So."})
    assert [s[-1] for s in sentences_in(corpus)] == [".", "-", ".", "."]


@pytest.mark.parametrize(
    ("text", "words", "tags"),
    [
        ("deep/jj snow/nn-tl ./.\n\n\t1/2/cd //sym\n", "deep snow . 1/2 /", "jj nn-tl . cd sym"),
        ("Deep_JJ snow_NN ._.\nNew_York_NNP a/b_X\n", "Deep snow . New_York a/b", "JJ NN . NNP X"),
        ("7\tdeep/A snow/N ./P\n8\tit/R lay/V\n", "deep snow . it lay", "A N P R V"),
    ],
)
def test_words_with_tags(text, words, tags):
    tokens = layout_of(text).tokens(text.encode())
    assert tokens.units.words.gather(tokens.units.codes).to_list() == words.split()
    assert tokens.tags.words.gather(tokens.tags.codes).to_list() == tags.split()
    assert tokens.bounds.tolist() == [0, 3, 5]


def test_a_word_without_its_tag_is_kept():
    tokens = layout_of("a/DT b/NN\n").tokens("é/NN snow /x y/\n".encode())
    assert tokens.units.words.gather(tokens.units.codes).to_list() == ["é", "snow", "/x", "y/"]
    assert tokens.tags.words.gather(tokens.tags.codes).to_list() == ["NN", "_", "_", "_"]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("deep_snow thin_ice\ncold_wind warm_sun\n", {}),
        ("[ deep/JJ snow/NN ] lay/VBD ./.\n", {}),
        ("deep/JJ snow/NN ./.\n", {"tokenize": True}),
    ],
)
def test_doubtful_tags_raise_a_question(text, options):
    with pytest.raises(Question) as raised:
        layout_of(text, **options)
    layouts = [layout_of(text, **options | choice.keys) for choice in raised.value.choices]
    assert [bool(layout.separator) for layout in layouts] == [True, False]


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        (["deep snow\n"], {"tagged": True}, "few here are"),
        (["deep/JJ\n"], {"tagged": True, "tokenize": True}, "tokenised already"),
        (["deep/JJ\n", "snow_NN\n"], {}, "1.txt has word/TAG and 2.txt has word_TAG"),
        (["drifts/NNS/drift lay/VBD/lie\n"], {"tagged": True}, "more than a tag"),
        (["1\tdeep snow\n", "deep snow\n"], {}, "1.txt has a number and a tab"),
    ],
)
def test_layouts_that_cannot_be_read_are_refused(texts, options, message):
    with pytest.raises(InputError, match=message):
        layout_of(*texts, **options)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1\tdeep snow lay\n2\t40 roads shut\n", "deep snow lay | 40 roads shut"),
        (
            "\ufeff90\tSnow, Sgt. Oh said. Yes.\r\n7\tThaw due\r\n",
            "Snow , Sgt . Oh said . Yes . | Thaw due",
        ),
        ("Winter\n1\tdeep snow\n2\tthin ice\n", "Winter | deep snow | thin ice"),
        ("1 deep snow\n2 thin ice\n", "1 deep snow | 2 thin ice"),
    ],
)
def test_numbered_sentences(tmp_path, text, expected):
    assert read(tmp_path, text) == expected


def test_a_layout_travels_and_describes_itself():
    layout = layout_of("1\tIl neige, là.\n", language="fr-CA")
    assert pickle.loads(pickle.dumps(layout)) == layout
    assert (
        layout.describe() == "running prose (fr), tokenised here; a numbered sentence on each line"
    )


def naive_sentences(text):
    """The rules for wrapped English prose, a chunk at a time."""
    sentences = []
    for paragraph in re.split(r"\n\s*\n", re.sub(r"(?<=\w\w)-\n(?=[a-zé])", "", text)):
        sentences.append([])
        for match in re.finditer(r"(\S+)(?=(\s*)(\S*))", paragraph):
            chunk, space, following = match.groups()
            sentences[-1] += re.findall(r"\w+(?:[-']\w+)*|\S", chunk)
            stops = chunk.rstrip('")').endswith((".", "!", "?"))
            is_short = re.search(r"\b(Mr|J)\.$", chunk)
            goes_on = following.lstrip('"(')[:1].islower()
            is_last = "\n" in space and chunk[-1] in ".!?"
            if stops and not is_short and (is_last or not goes_on):
                sentences.append([])
    return [sentence for sentence in sentences if sentence]


def sentences_at(path, layout, size):
    corpus = open_corpus([path.name], path.parent, tokenize=False, tagged=False, format="text")
    return sentences_in(replace(corpus, text_layout=layout), size)


@pytest.mark.parametrize("seed", range(3))
def test_prose_agrees_with_a_loop(tmp_path, seed):
    rng = random.Random(seed)
    words = "snow Snow avalanche été Mr J isn't ice-cold Снег 42 thaw-\ning".split(" ")
    text = "".join(
        rng.choice(["", "", "", '"', "("])
        + rng.choice(words)
        + rng.choice(["", "", "", ",", ".", ".", "!", '?"', ".)"])
        + rng.choice([" ", " ", " ", "\n", "\n", "\xa0", " \n ", "\n \n"])
        for _ in range(600)
    )
    (tmp_path / "a.txt").write_bytes(text.encode())
    for size in (150, 1 << 20):
        assert sentences_at(tmp_path / "a.txt", TextLayout(True), size) == naive_sentences(text)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "layout",
    [
        TextLayout(True),
        TextLayout(True, "fi"),
        TextLayout(True, "it", is_wrapped=False),
        TextLayout(True, "fr", is_numbered=True),
        TextLayout(separator="/"),
    ],
    ids=TextLayout.describe,
)
def test_any_text_is_read_the_same_at_any_shard_size(tmp_path, layout, seed):
    rng = random.Random(seed)
    # Finnish has abbreviations as long as the words after which shards are cut.
    parts = [*"erikoisl. Mr. Ж. 3. l' snow Snow снегопад 雪 . . ! 。 ። » \" - , / …".split(), "1\t"]
    parts += [
        " ",
        " ",
        "\n",
        "\n",
        "\n",
        "\n",
        "\r\n",
        "\xa0",
        "\xad",
        "\u200b",
        "\u200f",
        "\u1361",
    ]
    (tmp_path / "a.txt").write_bytes("".join(rng.choices(parts, k=700)).encode())
    whole = sentences_at(tmp_path / "a.txt", layout, 1 << 20)
    assert len(whole) > 30
    assert sentences_at(tmp_path / "a.txt", layout, 9) == whole


def pair_counts(tmp_path, text, **options):
    corpus = corpus_of(tmp_path, {"a.txt": text}, **options)
    counts = counts_of(corpus, ["L0/R1"], all_words=True)
    return {pair: signature[0] for pair, signature in signatures(counts, "L0/R1").items()}


def test_pairs_are_counted_whatever_punctuation_follows(tmp_path):
    text = 'Deep snow fell. In deep snow, we dug. "Deep snow!" We saw deep\nsnow.'
    assert pair_counts(tmp_path, text)["deep", "snow"] == 4


def test_elided_words_are_counted_apart(tmp_path):
    text = "Voici l’air frais. Un air frais entre. Peu d'air frais."
    assert pair_counts(tmp_path, text, language="fr")["air", "frais"] == 3


def test_tags_and_numbers_are_not_counted(tmp_path):
    text = "the/at deep/jj snow/nn ./.\nsome/dti deep/jj snow/nn ./.\n"
    assert pair_counts(tmp_path, text)["deep", "snow"] == 2
    assert count(tmp_path, {"a.txt": "1\tdeep snow\n2\tthin ice\n"}, ["L0/R1"]).tokens == 4
