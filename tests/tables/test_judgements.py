import random

import polars as pl
import pytest

from colloc_tui.errors import InputError
from colloc_tui.formats.golds.judgements import COLUMNS, NEEDED, read_judgements
from colloc_tui.formats.golds.reader import read_gold

HEADER = "→".join(NEEDED) + "\n"
LOG = HEADER + 'say→"→true→sample\n# 1→"x"→false→pool\nsay→"→NA→list\n'
ROWS = [("say", '"', True, "sample"), ("# 1", '"x"', False, "pool"), ("say", '"', None, "list")]


def test_lines_come_in_file_order(save):
    assert read_judgements(save(LOG))[NEEDED].rows() == ROWS


def test_words_are_read_back_as_they_were_written(save):
    log = save(HEADER + 'say→"yes,no"→true→list\nsay→""→false→list\n')
    assert read_judgements(log)["collocate"].to_list() == ['"yes,no"', '""']
    assert read_gold(log).pairs["collocate"].to_list() == ['""', '"yes,no"']


def test_a_file_without_judgements(save):
    for content in ("", HEADER):
        assert read_judgements(save(content)).schema == read_judgements(save(LOG)).schema
    gold = read_gold(save(HEADER))
    assert (len(gold.pairs), gold.size, gold.design) == (0, 0, "sample")


def test_a_last_line_may_be_torn_anywhere(save):
    whole, line = LOG.replace("→", "\t").encode(), "café\t漢\ttrue\tpool".encode()
    for length in range(len(line)):
        path = save(whole + line[:length])
        assert read_judgements(path)[NEEDED].rows() == ROWS
        assert read_gold(path).pairs.rows() == [("# 1", '"x"', False)]
    assert read_judgements(save(whole + line))[NEEDED].rows() == [
        *ROWS,
        ("café", "漢", True, "pool"),
    ]


def test_a_line_with_its_draw_may_be_torn_anywhere(save):
    start = "\t".join(COLUMNS).encode() + b"\ntea\thot\ttrue\tlist\tann\t\t\t\n"
    draw = "corpus=a&context=b&threshold=1&table=5f&turn=1&chance=3f8000003f800000"
    line = f"café\t漢\tunsure\tweighted\tann\t2027\tné\t{draw}".encode()
    for length in range(len(line)):
        lines = read_judgements(save(start + line[:length]))
        assert lines["turn"].to_list() in ([0], [0, 0]), length
    assert read_judgements(save(start + line))["turn", "unsure"].rows() == [(0, False), (1, True)]


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
def test_after_a_spreadsheet(save, separator):
    text = HEADER + 'say→""""→WAHR→sample\na→b→FALSCH→sample\nc→d→1→sample\nc→d→NA→sample\n→→→\n'
    gold = read_gold(save("\ufeff" + text.replace("→", separator).replace("\n", "\r\n")))
    assert gold.pairs.rows() == [("a", "b", False), ("say", '"', True)]
    assert gold.design == "sample"


@pytest.mark.parametrize(
    "content, message",
    [
        ("node→collocate\na→b\n", "not a judgement file"),
        (LOG.replace("→", ","), "not a judgement file"),
        (LOG + "a→b→true\nc→d→true→pool\n", "line 5: the queue is ''"),
        (LOG + "a→b→perhaps→pool\n", "line 5: the label is 'perhaps'"),
    ],
)
def test_faults(save, content, message):
    with pytest.raises(InputError, match=message):
        read_judgements(save(content))


@pytest.mark.parametrize("seed", range(20))
def test_the_reduction_equals_a_replay(seed):
    draw = random.Random(seed)
    queues = ["sample"] if seed % 4 == 0 else ["sample", "pool", "list"]
    log = [
        (draw.choice("aAb"), draw.choice("xyz"), draw.choice([True, False, None]), queue)
        for queue in draw.choices(queues, k=seed + 1)
    ]
    labels, sampled = {}, set()
    for node, collocate, label, queue in log:
        pair = (node.lower(), collocate)
        labels[pair] = label
        if label is None:
            del labels[pair]
            sampled.discard(pair)
        elif queue == "sample":
            sampled.add(pair)

    schema = dict.fromkeys(NEEDED, pl.String) | {"tp": pl.Boolean}
    gold = read_gold(pl.DataFrame(log, schema, orient="row").cast(pl.String).fill_null("NA"))
    assert gold.pairs.rows() == sorted((*pair, label) for pair, label in labels.items())
    assert gold.design == ("sample" if sampled == labels.keys() else "selected")
    if gold.design == "selected" and sampled:
        assert gold.parts["sample"].pairs.rows() == sorted(
            (*pair, labels[pair]) for pair in sampled
        )
    else:
        assert not gold.parts
