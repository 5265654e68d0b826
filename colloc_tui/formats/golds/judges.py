"""From the lines of judgement files to gold standards: each judge's, and their majority's."""

from dataclasses import replace

import numpy as np
import polars as pl

from colloc_tui.formats import draws
from colloc_tui.formats.candidates import PAIR
from colloc_tui.formats.draws import RANDOM_QUEUES, SETTLED, UNIFORM
from colloc_tui.formats.gold import Design, Gold, majority_of
from colloc_tui.words import fold

# A random queue counts for as far as it was answered, but for this share and this number of pairs.
_MOST_SKIPPED, _FREE_SKIPS = 0.1, 5
_BAND = 100  # pairs of like priority, which share the weight of the undecided among them
_ANSWER = ["judge", "is_settled", *PAIR]


def folded(lines: pl.DataFrame, keep_case: bool, language: str | None) -> pl.DataFrame:
    """With words as they are compared, and a second line where a pair stands for its reverse.

    Lines without a judge belong to the first one who is named: whoever went on with the file.
    """
    named = pl.col("judge").replace("", None)
    lines = lines.with_row_index("line").with_columns(
        *(fold(lines[side], keep_case, language) for side in PAIR),
        judge=named.fill_null(named.drop_nulls().first()).fill_null(""),
        is_settled=pl.col("queue") == SETTLED,
    )
    turned = lines.filter("both").with_columns(node="collocate", collocate="node")
    return pl.concat([lines, turned]).sort("line", maintain_order=True).drop("line")


def standing(lines: pl.DataFrame) -> pl.DataFrame:
    """The lines that no later undo of the same judge has cancelled."""
    line, is_undo = pl.int_range(pl.len()), pl.col("tp").is_null() & ~pl.col("unsure")
    return lines.filter((line > line.filter(is_undo).max().fill_null(-1)).over(_ANSWER))


def answers(lines: pl.DataFrame) -> pl.DataFrame:
    """Each judge's last word on each pair. `tp` is null for one that they are unsure of."""
    return standing(lines).unique(_ANSWER, keep="last", maintain_order=True)


def gold_of_judges(lines: pl.DataFrame) -> Gold:
    """That of them all, by majority. With several judges, each one's is among its parts."""
    gold, own = _decided(lines), lines.filter(~pl.col("is_settled")).partition_by("judge")
    parts = dict(gold.parts)
    for each in own if len(own) > 1 else ():
        judge, single = each["judge"][0], _decided(each)
        parts[judge] = replace(single, parts={})
        parts |= {f"{judge}, {name}": part for name, part in single.parts.items()}
    return replace(gold, parts=parts, lines=lines)


def majority(lines: pl.DataFrame) -> Gold:
    return replace(_decided(lines), lines=lines)


def _decided(lines: pl.DataFrame) -> Gold:
    """Its parts are the random samples among the pairs, unless it is one itself."""
    is_settled, tp = pl.col("is_settled") & pl.col("tp").is_not_null(), pl.col("tp")
    votes = answers(lines).filter((is_settled == is_settled.any()).over(PAIR))
    labels = votes.group_by(PAIR).agg(tp=majority_of(tp)).sort(PAIR)
    pairs, notes = labels.drop_nulls(), _on_undecided(votes)
    samples = _samples(standing(lines), labels)
    for sample in samples.values():
        if len(sample.pairs) == len(pairs):
            return replace(sample, notes=notes)
    notes += tuple(note for sample in samples.values() for note in sample.notes)
    design: Design = "selected" if len(pairs) else "sample"
    return Gold(pairs, design, notes=notes, parts=samples, logged=True)


def _on_undecided(votes: pl.DataFrame) -> tuple[str, ...]:
    tp = pl.col("tp")
    by_pair = once(votes).group_by(PAIR).agg(true=tp.sum(), false=(~tp).sum())
    ties = len(by_pair.filter(pl.col("true") == pl.col("false"), pl.col("true") > 0))
    if not ties:
        return ()
    return (f"the judges are split on {ties:,} pairs. The view disagreements settles them.",)


def once(lines: pl.DataFrame) -> pl.DataFrame:
    """A pair that stands for its reverse too has only its alphabetical order."""
    return lines.filter(~pl.col("both") | (pl.col("node") <= pl.col("collocate")))


def _samples(lines: pl.DataFrame, labels: pl.DataFrame) -> dict[str, Gold]:
    """One for each draw, by the name of its queue."""
    found: list[tuple[str, Gold]] = []
    drawn = lines.filter(pl.col("queue").is_in(RANDOM_QUEUES))
    for own in drawn.filter(pl.col("turn") > 0).partition_by("queue", "draw"):
        found.append((own["queue"][0], _sample(own, labels)))
    # Release 0.2.0 and earlier kept no record. Their sample may be a part of a recorded one by now.
    unrecorded = labels.join(drawn.filter(queue=UNIFORM, draw=""), PAIR, "semi").drop_nulls()
    uniform = (sample.pairs for queue, sample in found if queue == UNIFORM)
    if len(unrecorded) and all(len(unrecorded.join(each, PAIR, "anti")) for each in uniform):
        found.insert(0, (UNIFORM, Gold(unrecorded.sort(PAIR), "sample", logged=True)))
    samples: dict[str, Gold] = {}
    for number, (queue, sample) in enumerate(found):
        earlier = sum(other == queue for other, _ in found[:number])
        samples[f"{queue} {earlier + 1}" if earlier else queue] = sample
    return samples


def _sample(lines: pl.DataFrame, labels: pl.DataFrame) -> Gold:
    """The start of a queue is a random sample. Answers here and there further down are not."""
    turns = lines.unique("turn").sort("turn")
    numbers = turns["turn"].to_numpy()
    skipped = numbers - np.arange(1, len(numbers) + 1)
    size = int(
        np.flatnonzero(np.append(True, skipped <= _MOST_SKIPPED * numbers + _FREE_SKIPS))[-1]
    )
    reached = turns[:size].select("turn", "priority", "next_key")
    pairs = lines.select(*PAIR, "turn").unique(PAIR).join(reached, "turn").join(labels, PAIR)
    notes: tuple[str, ...] = ()
    if size < len(turns):
        notes = (
            f"only {size:,} of its {len(turns):,} answers form a random sample, as many pairs "
            "before the others have none. Answer those, if only as unsure.",
        )
    draw, judged = draws.draw_of(lines["draw"][0]), pairs.drop_nulls("tp").sort(PAIR)
    weights = judged[*PAIR, "turn"].join(_weights(reached, judged["turn"]), "turn").sort(PAIR)
    return Gold(
        judged[*PAIR, "tp"], "weighted", notes=notes, logged=True, draw=draw, weights=weights
    )


def _weights(reached: pl.DataFrame, decided: pl.Series) -> pl.DataFrame:
    """For how many candidates each decided pair stands: one over its chance of having come up.

    Pairs that were skipped or left undecided pass their weight on.
    """
    weight, is_decided = pl.col("weight"), pl.col("turn").is_in(decided.implode())
    chance = (pl.col("priority") * pl.col("next_key").max()).clip(upper_bound=1)
    band = pl.int_range(pl.len()) * (len(reached) // _BAND or 1) // pl.len()
    return (
        reached.sort("priority", "turn")
        .with_columns(weight=pl.col("turn").max() / pl.len() / chance, band=band)
        .with_columns(weight * (weight.sum() / weight.filter(is_decided).sum()).over("band"))
        .filter(is_decided)
        .select("turn", "priority", "weight")
    )
