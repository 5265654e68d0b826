"""How far judges agree, and on which pairs they do not."""

from itertools import combinations

import polars as pl

from colloc_tui.formats.candidates import PAIR
from colloc_tui.formats.facts import counted
from colloc_tui.formats.gold import majority_of
from colloc_tui.formats.golds.judges import answers, once
from colloc_tui.views.content import Absent, Column, Table, ViewContent, standard
from colloc_tui.views.links import DISPLAY
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection

_WORDS = {True: "true", False: "false"}
BOTH = DISPLAY + "both"
_FEW = 30


def _answers(results: OpenResults) -> tuple[pl.DataFrame, list[str]]:
    lines = results.judged.lines
    judges = (
        []
        if lines is None
        else lines.filter(~pl.col("is_settled"))["judge"].unique(maintain_order=True).to_list()
    )
    if lines is None or len(judges) < 2:
        raise Absent("This needs two judges. Open each one's file with --judgements FILE.")
    return once(answers(lines)), judges


def agreement(results: OpenResults, _: Selection) -> ViewContent:
    given, judges = _answers(results)
    decided = given.filter(~pl.col("is_settled")).drop_nulls("tp")
    rows = []
    for a, b in combinations(judges, 2):
        both = decided.filter(judge=a).join(decided.filter(judge=b), PAIR)
        rows.append((a, b, len(both), *_agreement_and_kappa(both["tp"], both["tp_right"])))
    schema = {"a": pl.String, "b": pl.String, "pairs": pl.Int64}
    frame = pl.DataFrame(
        rows, schema | dict.fromkeys(["agreement", "kappa"], pl.Float64), orient="row"
    )
    columns = (
        Column("a", "A"),
        Column("b", "B"),
        *standard("pairs"),
        Column("agreement", "Agreement", "percent"),
        Column("kappa", "Cohen's κ", "rho"),
    )
    notes = ["Only pairs that both have called true or false count. Settling changes nothing here."]
    if (frame["pairs"] < _FEW).any():
        notes.append(f"With fewer than {_FEW} pairs, these figures say little.")
    status = f"{len(judges)} judges · {_state(_disputed(given, judges))}"
    return ViewContent(Table(frame, columns), None, status, notes)


def _agreement_and_kappa(first: pl.Series, second: pl.Series) -> tuple[float | None, float | None]:
    if first.is_empty():
        return None, None
    seen, a, b = (float(each.to_numpy().mean()) for each in (first == second, first, second))
    by_chance = a * b + (1 - a) * (1 - b)
    return 100 * seen, (seen - by_chance) / (1 - by_chance) if by_chance < 1 else None


def _disputed(given: pl.DataFrame, judges: list[str]) -> pl.DataFrame:
    tp, is_own = pl.col("tp"), ~pl.col("is_settled")
    word = tp.replace_strict(_WORDS, default="unsure", return_dtype=pl.String)
    note = pl.format("{}: {}", "judge", "note").filter(pl.col("note") != "")
    return (
        given.filter((tp.filter(is_own).drop_nulls().n_unique() > 1).over(PAIR))
        .group_by(PAIR, maintain_order=True)
        .agg(
            *(
                word.filter(is_own, pl.col("judge") == name).first().alias(_column_of(name))
                for name in judges
            ),
            majority_of(tp.filter(~is_own)).cast(pl.String).alias("settled"),
            note.str.join("; ").alias("notes"),
            pl.col("both").any().alias(BOTH),
        )
    )


def _column_of(judge: str) -> str:
    return f"{judge} (judge)" if judge in (*PAIR, "settled", "notes", "draw", "verdict") else judge


def _state(disputed: pl.DataFrame) -> str:
    return f"{counted(len(disputed), 'disagreement')}, {disputed['settled'].count():,} settled"


def disagreements(results: OpenResults, _: Selection) -> ViewContent:
    frame = _disputed(*_answers(results))
    judges = (Column(name, name) for name in frame.columns[len(PAIR) : -3])
    last = Column("settled", "Settled"), Column("notes", "Notes", is_extra=True)
    note = "The majority decides those that are not settled, and a tie is unjudged. J settles them."
    return ViewContent(
        Table(frame, (*standard(*PAIR), *judges, *last)), None, _state(frame), [note]
    )
