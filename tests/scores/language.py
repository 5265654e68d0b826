"""A made-up language whose true pairs are told by their grammar, and not by their counts."""

import random

import polars as pl

NODES = [f"n{letter}{other}" for letter in "abcde" for other in "fghijkl"]
COLLOCATES = [f"c{letter}{other}" for letter in "abcdefgh" for other in "ijklmn"]
# Some collocates are nodes too, so that pairs occur both ways round.
PARTNERS = COLLOCATES + NODES[:12]


def language(seed=0):
    """Sentences of (form, lemma, tag, head, relation), and the true pairs.

    In a true pair the collocate comes first. False ones are as frequent, but the other way round.
    """
    rng, sentences, true = random.Random(seed), [], []
    for node in NODES:
        for number, word in enumerate(rng.sample([w for w in PARTNERS if w != node], 16)):
            for _ in range(rng.randint(1, 4)):
                form = rng.choice([node, node + "s"])
                if number < 5:
                    pair = [(word, word, "ADJ", 3, "amod"), (form, node, "NOUN", 0, "root")]
                else:
                    pair = [(form, node, "NOUN", 3, "nsubj"), (word, word, "VERB", 0, "root")]
                filler = rng.choice(COLLOCATES)
                sentences.append(
                    [("The", "the", "DET", 3, "det"), *pair, (filler, filler, "ADV", 3, "advmod")]
                )
            true += [(node, word)] * (number < 5)
    rng.shuffle(sentences)
    return sentences, pl.DataFrame(true, ["node", "collocate"], orient="row")
