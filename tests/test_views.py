"""What all views share: added measures, constant columns, narrow screens and empty results."""

import shlex

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import colloc_tui
from colloc_tui.measures.registry import ALL
from colloc_tui.render.cells import text_columns
from colloc_tui.render.terminal_style import TerminalStyle
from colloc_tui.render.text_table import TextTable
from colloc_tui.study import table_task
from colloc_tui.views import on_demand
from colloc_tui.views.catalog import VIEWS
from colloc_tui.views.glossary import measure_table
from colloc_tui.views.keywords import command_for, selection_of
from colloc_tui.views.options import COMPARED_WITH, MEASURES, RANKED_BY
from colloc_tui.views.selection import Selection
from colloc_tui.views.show import show
from colloc_tui.work import watching
from tests import made_up

STORED, ADDED = ["G2", "MI"], ["logDice", "LRC"]


def outcome(results, view, **options):
    try:
        return results.report(view, **options)
    except colloc_tui.InputError as error:
        return pl.DataFrame({"error": [str(error)]})


def assert_same_views(lacking, built, **setting):
    for name in made_up.PLAIN_VIEWS:
        view = VIEWS[name]
        measures = ["LRC", "logDice", *STORED]
        if view.has(RANKED_BY) and not view.has(MEASURES):
            measures = ["logDice", "LRC"] if view.has(COMPARED_WITH) else ["logDice"]
        options = {**setting, "measure": measures} if view.is_about_settings else {}
        if name in ("settings", "ranking") or view.is_list:
            options["n"] = 20
        ours, theirs = (outcome(each, name, **options) for each in (lacking, built))
        if name == "pair":
            theirs = theirs.filter(pl.col("measure") != "LRC")
        assert_frame_equal(ours, theirs, check_exact=True)
        assert "error" not in ours.columns or "gold" not in setting, name


@pytest.mark.parametrize("with_golds", [True, False])
def test_an_added_measure_gives_every_view_as_a_build_with_it_does(
    tmp_path, monkeypatch, little_memory, with_golds
):
    little_memory(6000)
    monkeypatch.setattr(table_task, "LEAST_ROWS_FOR_HEAD", 0)
    monkeypatch.setattr(table_task, "HEAD_SIZE", 20)
    corpus = tmp_path / "corpus.txt"
    corpus.write_text(made_up.text(sentences=200))
    pairs = made_up.gold(made_up.table())
    few = made_up.write_tsv(pairs.filter(pl.col("node") < "s"), tmp_path / "few.tsv")
    many = made_up.write_tsv(pairs, tmp_path / "many.tsv")
    golds = {"few": few, "either": {"file": str(many), "undirected": True}} if with_golds else {}
    study = {"context": "L2/R2", "threshold": [1, 3], "gold": golds}
    lacking = colloc_tui.build(corpus, tmp_path / "a", measure=STORED, **study)
    built = colloc_tui.build(corpus, tmp_path / "b", measure=STORED + ADDED, fresh=True, **study)
    (entry,) = lacking.opened.entries.values()
    assert entry.table.parts and entry.evaluation.head_size
    for setting in [{"gold": name} for name in golds] or [{}]:
        assert_same_views(lacking, built, threshold=3, **setting)
    assert_frame_equal(lacking.report(measure=["all", *ADDED]), built.report())
    live = (colloc_tui.open_results(each.path, many) for each in (lacking, built))
    assert_same_views(*live, gold="many")


def test_only_the_tables_in_sight_are_ranked_and_only_once(study, monkeypatch):
    ranked, fractions, rank = [], [], on_demand.rank
    monkeypatch.setattr(on_demand, "rank", lambda *given: ranked.append(given) or rank(*given))
    with watching(fractions.append):
        results = show(study.opened, selection_of("curves", measure="log dice"))[0]
    assert results.store is study.opened.store and results.measures[-1] == "logDice"
    assert show(results, selection_of("curves", measure="logDice", threshold=5))[0] is results
    assert len(ranked) == 1 and 1 in fractions


def test_added_measures_last_in_open_results_but_not_in_the_api(study, tmp_path):
    judgements = made_up.write_tsv(made_up.gold(made_up.table()), tmp_path / "mine.tsv")
    pin = ["wordlist", "web", "L1/R1", 1, "Fisher"]
    results = show(study.opened, selection_of("curves", pin=[pin]))[0].with_judgements([judgements])
    made_up.write_tsv(made_up.gold(made_up.table(), 1), judgements)
    assert results.refreshed() is not results and list(results.refreshed().added) == ["Fisher"]
    assert study.nbest(3, measure="Fisher").height == 3
    assert "Fisher" not in study.report()["measure"]


def test_a_table_without_the_counts_says_that_it_cannot_give_a_measure(tmp_path):
    results = colloc_tui.build(made_up.table().select("node", "collocate", "f"), tmp_path / "r")
    with pytest.raises(colloc_tui.InputError, match="cannot give"):
        results.nbest(measure="logDice")
    notes = results.view("side-by-side", measure=["f", "logDice"]).notes
    assert "logDice needs counts that the table lacks." in notes


@pytest.mark.parametrize("view", ["curves", "ranking", "correlation", "ranks"])
def test_the_command_for_an_export_adds_the_same_measures(study, view):
    request = Selection(view).changed(measure=("LRC", "G2", "Fisher"), all_measures=True)
    results = show(study.opened, request.changed("curves"))[0]
    words = shlex.split(command_for(request, ["results"], "out.csv", False, results.added))
    options = {"n": "all"} if VIEWS[view].is_list else {}
    ours = study.report(view, measure=words[words.index("--measure") + 1], **options)
    assert_frame_equal(ours, show(results, request.for_its_view())[2].table.public())


def titles(content):
    return [column.title for column in content.table.columns]


def test_people_read_a_constant_column_of_a_list_once_and_programs_keep_it(study):
    content = study.view("list", filter="node:tea")
    assert titles(content) == ["Rank", "TP", "Collocate", "G²", "f", "f2"]
    f1 = content.table.public()["f1"][0]
    assert f"In every row: Node tea · f1 = {f1:,} · N = 100,000" in content.notes
    # A page of one row has only one value in each column, but its list has more.
    assert titles(study.view("list", n=1))[2:] == ["Node", "Collocate", "G²", "f", "f1", "f2"]


def test_a_table_of_settings_leaves_out_the_axes_with_one_value(study):
    content = study.view("ranking", threshold=5, measure="G2")
    assert titles(content)[:4] == ["Rank", "Corpus", "Context", "Candidates"]
    assert "In every row: Gold dictionary · f ≥ 5 · Measure G²" in content.notes
    assert content.table.public()["measure"].unique().to_list() == ["G2"]


@pytest.mark.parametrize("view", ["list", "side-by-side"])
def test_words_are_cut_only_if_they_do_not_fit_on_their_own(tmp_path, view):
    nodes, collocates = ["Geschwindigkeitsbegrenzung", "Tee"], ["unverhältnismäßigerweise", "gut"]
    results = colloc_tui.build(made_up.table(1, nodes, collocates), tmp_path / "results")
    text = TextTable(results.view(view).table, TerminalStyle())
    whole = list(text.widths)
    text.fit(66)
    assert text.starts[-1] > 66 and text.widths == whole
    text.fit(45)
    assert text.starts[3] == 45


def test_side_by_side_has_f_for_each_pair(study):
    content = study.view("side-by-side", measure=["G2", "MI"], n=5)
    assert titles(content) == ["Rank", "", "G²", "f", "Rank", "", "MI", "f"]
    assert content.table.public()["f_MI"].equals(study.nbest(5, measure="MI")["f"])


def test_the_table_of_measures_gives_the_name_to_type():
    assert [texts[1] for texts in text_columns(measure_table(ALL))[:2]] == ["G²", "G2"]


@pytest.mark.parametrize(
    ("view", "options", "reason"),
    [
        ("list", {"filter": "xyz"}, "No row matches the filter xyz. Esc"),
        ("side-by-side", {"filter": "xyz"}, "No row matches the filter xyz. Esc"),
        ("nodes", {"filter": "xyz"}, "No row matches the filter xyz. Esc"),
        ("list", {"start": 5000}, "The list ends at row"),
        ("false-positives", {}, "No false positives"),
        ("missed", {"n": 1000, "filter": "tea"}, "Nothing is missed"),
        ("difference", {"measure": ["Dice", "Jaccard"], "n": 5}, "The two lists do not differ"),
        ("ranking", {"threshold": 1000}, "No such setting"),
    ],
)
def test_an_empty_table_says_why(all_true, view, options, reason):
    content = all_true.view(view, **options)
    assert content.table.frame.is_empty() and content.notes[0].startswith(reason)


@pytest.fixture(scope="module")
def all_true(tmp_path_factory):
    table, folder = made_up.table(), tmp_path_factory.mktemp("all-true") / "results"
    gold = {"all": table.select("node", "collocate")}
    return colloc_tui.build(table, folder, gold=gold, threshold=[1, 1000])
