"""The rules that fix G and the scope of each gold standard, once for a whole study."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import polars as pl

from colloc_tui.evaluation.labels import numbered_repeats
from colloc_tui.evaluation.ranking import Mask
from colloc_tui.formats.candidates import PAIR
from colloc_tui.formats.facts import Fact, counted
from colloc_tui.formats.gold import Gold
from colloc_tui.formats.tables.grid import show
from colloc_tui.questions import Choice, Question
from colloc_tui.study.survey import Survey, union
from colloc_tui.words import fold

# Above these shares, we ask the user; or, for function words, evaluate over all words.
MOST_OTHER_NODES = 0.1
MOST_REVERSED = 0.05
MOST_FUNCTION_WORDS = 0.05


@dataclass(frozen=True)
class Standard:
    """A gold standard as every table is evaluated against it."""

    gold: Gold
    own_nodes_if_counted: bool
    own_nodes_if_ready_made: bool
    all_words: bool


def nodes_to_count(golds: Mapping[str, Gold]) -> list[str]:
    """The nodes of all gold standards. Empty, which means every word, if one needs all rows."""
    if any(
        g.options.scope == "table" or g.options.undirected for g in golds.values() if not g.logged
    ):
        return []
    return sorted({node for g in golds.values() if _has_own_nodes(g) for node in g.nodes})


def cut_to_nodes(
    gold: Gold, nodes: Sequence[str] | None, keep_case: bool, language: str | None
) -> Gold:
    """A study's list of nodes also cuts G: no measure could find the other pairs."""
    if nodes is None:
        return gold
    listed = fold(pl.Series(nodes, dtype=pl.String), keep_case, language).implode()
    kept = gold.pairs["node"].is_in(listed)
    if gold.options.undirected:
        kept |= gold.pairs["collocate"].is_in(listed)
    return _without(gold, ~kept.to_numpy(), "whose node is not in the list of nodes")


def ask_about_matches(name: str, gold: Gold, surveys: Mapping[str, Survey]) -> None:
    """`surveys` are those of the tables that have been read so far, by their sources."""
    if not gold.logged:
        _ask_if_reversed(name, gold, list(surveys.values()))
    if gold.options.scope is None and _has_own_nodes_in_tables(name, gold, surveys):
        _ask_for_scope(name, gold, surveys)


def settle(name: str, gold: Gold, surveys: Mapping[str, Survey]) -> Standard:
    matches = [survey.golds[name] for survey in surveys.values()]
    found = union((each.found for each in matches), len(gold.pairs))
    listed = union((each.listed for each in matches), len(gold.pairs))
    known = union((each.words_known for each in matches), len(gold.pairs))
    true = gold.pairs["tp"].to_numpy()
    is_two_words = (gold.pairs["node"] != gold.pairs["collocate"]).to_numpy()
    functional = int((true & found & ~listed & is_two_words).sum())
    all_words = not gold.logged and functional > MOST_FUNCTION_WORDS * (true & found).sum()
    notes = []
    if all_words:
        notes.append(
            f"it is evaluated over all words, as {functional:,} of its attested pairs have a "
            "function word as collocate."
        )
    elif functional:
        notes.append(
            f"{counted(functional, 'pair')} with a function word as collocate cannot be found "
            "without --all-words."
        )
    has_own_nodes = _has_own_nodes_in_tables(name, gold, surveys)
    scope = Fact("scope", "its own nodes" if has_own_nodes else "the whole table")
    gold = replace(gold, notes=(*gold.notes, *notes), facts=(*gold.facts, scope))

    # A word with a space in it can match only if some table has such a word.
    spaced = gold.pairs.select(pl.any_horizontal(pl.col(PAIR).str.contains(" ")))[:, 0].to_numpy()
    impossible = spaced & ~known & (not gold.logged)
    gold = _without(gold, impossible, "of more than two words, which no table can have")
    if gold.options.attested:
        absent = ~(found if all_words else listed)[~impossible]
        gold = replace(_without(gold, absent, "that no table has"), nodes=gold.nodes)
    attested = int((true & found).sum())
    size = Fact("size", f"{counted(gold.size, 'true pair')}, of which some table has {attested:,}")
    gold = replace(gold, facts=(*gold.facts, size))
    return Standard(gold, _has_own_nodes(gold), has_own_nodes, bool(all_words))


def shared_labels(surveys: Sequence[Survey]) -> dict[str, pl.DataFrame]:
    """The true pairs of each label column that several tables have: their union is its one G.

    Variants of a pair (by case or tag) can each be true. So a pair is listed as often as the
    table that has it most often.
    """
    frames: dict[str, list[pl.DataFrame]] = {}
    for survey in surveys:
        for name, pairs in survey.labels.items():
            frame = pl.DataFrame(pairs, dict.fromkeys(PAIR, pl.String), orient="row")
            frames.setdefault(name, []).append(numbered_repeats(frame))
    return {
        name: pl.concat(parts).unique().sort(pl.all()).select(*PAIR, tp=True)
        for name, parts in frames.items()
        if len(parts) > 1
    }


def _has_own_nodes(gold: Gold) -> bool:
    return gold.options.scope == "nodes" if gold.logged or gold.options.scope else True


def _has_own_nodes_in_tables(name: str, gold: Gold, surveys: Mapping[str, Survey]) -> bool:
    """Labels on a part of a ready-made table are about that table's lists, with all their nodes.

    Narrowing those to the labelled nodes would take unjudged pairs out of the n best.
    """
    ready_made = [survey for survey in surveys.values() if survey.is_ready_made]
    is_partial = not all(survey.golds[name].judges_own_rows for survey in ready_made)
    if gold.design != "complete" and is_partial and not gold.options.scope:
        return False
    return _has_own_nodes(gold)


def _ask_if_reversed(name: str, gold: Gold, surveys: Sequence[Survey]) -> None:
    true = gold.pairs["tp"].to_numpy()
    matches = [survey.golds[name] for survey in surveys]
    found = true & union((each.found for each in matches), len(true))
    turned = true & ~found & union((each.reversed for each in matches), len(true))
    if gold.options.undirected is not None or turned.sum() <= MOST_REVERSED * true.sum():
        return
    choices = [
        Choice("Order does not matter: a pair and its reverse are one", {"undirected": True}),
        Choice("The order is right, and these pairs are missed", {"undirected": False}),
    ]
    if turned.sum() > found.sum() and not gold.options.reversed:
        keys = {"reversed": True, "undirected": False}
        choices.insert(0, Choice("Its pairs have the collocate first: turn them all round", keys))
    raise Question(
        f"Gold standard {name}: {turned.sum():,} of its {gold.size:,} true pairs are candidates "
        f"only with their words the other way round, and {found.sum():,} as they are written.",
        [
            f"{a} + {b}, but the table has {b} + {a}"
            for a, b, _ in gold.pairs.filter(turned)[:3].rows()
        ],
        choices,
    )


def _ask_for_scope(name: str, gold: Gold, surveys: Mapping[str, Survey]) -> None:
    for source, survey in surveys.items():
        matches = survey.golds[name]
        if not survey.is_ready_made or matches.other_rows <= MOST_OTHER_NODES * survey.rows:
            continue
        examples = f"such as {', '.join(map(show, matches.other_nodes))}"
        if matches.other_nodes == [""]:
            examples = "the table names no node: give it with --node"
        raise Question(
            f"Gold standard {name} has no entry for the nodes of {matches.other_rows:,} of the "
            f"{survey.rows:,} candidates in {source}.",
            [examples],
            [
                Choice(
                    "Like a dictionary, it covers only its own nodes: leave the others out",
                    {"scope": "nodes"},
                ),
                Choice("It covers the whole table: the others are false", {"scope": "table"}),
            ],
        )


def _without(gold: Gold, dropped: Mask, which: str) -> Gold:
    """Says how many pairs are left out, and takes away any node that has no other."""
    if not dropped.any():
        return gold
    kept, lost = gold.pairs.filter(~dropped), gold.pairs.filter(dropped)
    gone = gold.nodes.is_in(lost["node"].implode()) & ~gold.nodes.is_in(kept["node"].implode())
    examples = ", ".join(f"{node} + {collocate}" for node, collocate, _ in lost.head(3).rows())
    fact = Fact("set aside", f"{counted(len(lost), 'pair')} {which}", examples)
    size = int(lost["tp"].sum())
    notes = [f"its figures leave out {counted(size, 'pair')} {which}."] if size else []
    return replace(
        gold,
        pairs=kept,
        nodes=gold.nodes.filter(~gone),
        notes=(*gold.notes, *notes),
        facts=(*gold.facts, fact),
    )
