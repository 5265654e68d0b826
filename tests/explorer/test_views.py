"""Each view, driven by keys, shows the numbers that are worked out here without it."""

import threading
from functools import cache

import polars as pl
import pytest
from scipy import stats

import colloc_tui
from colloc_tui.measures.registry import label_of
from colloc_tui.tui import explorer
from colloc_tui.tui.dialogs import measure_choices
from colloc_tui.tui.keys import ACTIONS
from colloc_tui.views.catalog import TABS, VIEWS
from colloc_tui.work import checkpoint
from tests import made_up, naive
from tests.explorer.user import exploring

NEWS = ("--corpus", "news", "--context", "L1/R1")
GOLD = made_up.gold(made_up.table())
SEEDS = {("news", "L1/R1"): 0, ("news", "L5/R5"): 1, ("web", "L1/R1"): 2, ("web", "L5/R5"): 3}


@cache
def scored(seed=0, threshold=1):
    frame, pairs = colloc_tui.score(made_up.table(seed)), set(GOLD.rows())
    true = pl.Series(row[:2] in pairs for row in frame.rows())
    return frame.with_columns(tp=true).filter(pl.col("f") >= threshold)


@cache
def ap50(measure, seed=0, threshold=1):
    frame = scored(seed, threshold)
    return naive.ap50(frame[measure], frame["tp"], GOLD.height)


def precision(measure, n):
    return naive.precision(scored()[measure], scored()["tp"], n)


def ranked(measure):
    return scored().sort(-pl.col(measure), "node", "collocate")


async def test_it_starts_on_the_best_corpus_and_context_with_the_usual_and_the_best_curves(study):
    async with exploring(study.path) as user:
        best = study.report(gold="dictionary", threshold=1).sort("ap50").row(-1, named=True)
        assert f"Corpus ‹{best['corpus']}" in user.screen
        assert f"Context ‹{best['context']}" in user.screen
        labels = {series.label for series in user.state.content.chart.series}
        assert labels == {
            "G²",
            "t",
            "X²",
            "MI",
            "MI²",
            "Dice",
            *map(label_of, user.table["measure"][:2]),
        }


async def test_selectors_change_the_figures_but_not_the_axes(study):
    async with exploring(study.path, *NEWS) as user:
        chart = user.state.content.chart
        assert user.row("G²")[1].rstrip("*") == f"{ap50('G2'):.1f}"
        assert user.row("G²")[3] == f"{precision('G2', 100):.1f}"
        await user.press("c", "x")
        assert user.row("MI")[1].rstrip("*") == f"{ap50('MI', 3):.1f}"
        assert (user.state.content.chart.x, user.state.content.chart.y) == (chart.x, chart.y)
        await user.press("X", "t")
        assert user.row("Dice")[1].rstrip("*") == f"{ap50('Dice', 2, 5):.1f}"
        await user.press("t")
        assert "No candidate is left in web, L1/R1 at f ≥ 1,000" in user.screen
        await user.press("t", "tab", "tab", "left")
        assert user.row("G²")[1].rstrip("*") == f"{ap50('G2'):.1f}"


@pytest.mark.parametrize("graph", ["pr", "precision", "recall", "local"])
def test_the_points_of_each_graph(study, graph):
    setting = {"corpus": "news", "context": "L1/R1", "measure": "G2"}
    setting |= {"window": 40} if graph == "local" else {}
    points = study.report("points", graph=graph, **setting)[:, -2:].rows()
    scores, labels = scored()["G2"].to_list(), scored()["tp"].to_list()

    def true_among(n):
        return float(naive.among_best(scores, labels, int(n), [True]))

    for x, y in points[::23]:
        if graph == "pr":
            found = x * GOLD.height / 100
            assert 100 * found / y >= 50
            assert true_among(round(100 * found / y)) == pytest.approx(found, abs=1)
        elif graph == "precision":
            assert x >= 50 and y == pytest.approx(100 * true_among(x) / x)
        elif graph == "recall":
            assert y == pytest.approx(100 * true_among(x) / GOLD.height)
        else:
            first, last = max(x - 20, 0), x + 20
            assert y == pytest.approx(100 * (true_among(last) - true_among(first)) / (last - first))
    assert len(points) > 50


async def test_the_cursor_reads_the_curves_and_opens_the_list_there(study):
    async with exploring(study.path, *NEWS) as user:
        await user.press("v", "z", "right", "right", "right")
        assert user.row("G²")[3:5] == ["14", f"{precision('G2', 14):.1f}"]
        await user.press("enter")
        row = user.state.cursor.current()
        assert (row["node"], row["collocate"]) == ranked("G2").row(13)[:2]


async def test_measures_sizes_sorting_and_pins(study):
    async with exploring(study.path, *NEWS) as user:
        await user.press("n")
        await user.type("20, 33")
        assert user.row("t")[3:5] == [f"{precision('t', n):.1f}" for n in (20, 33)]
        await user.press("p", "c")
        assert user.row("G²", "news")[2].rstrip("*") == f"{ap50('G2'):.1f}"
        assert [series.dashed for series in user.state.content.chart.series].count(True) == 1
        await user.press("P", "space", "m", *"dpmax", "space", "escape")
        assert {"G2", "t", "DPmax"} & set(user.state.drawn_measures()) == {"t", "DPmax"}
        await user.click("P@33")
        assert user.table["p@33"].is_sorted(descending=True)
        await user.press("S")
        assert user.table["p@33"].is_sorted()


async def test_intervals_bootstrap_and_differences(study):
    async with exploring(study.path, *NEWS) as user:
        await user.press("i", "n")
        await user.type("50")
        setting = user.state.selection.setting._asdict()
        low, high = study.report(n=50, intervals=True, **setting)["p@50_low", "p@50_high"].row(0)
        assert f"[{low:.1f}, {high:.1f}]" in " ".join(user.row("G²"))
        await user.press("i", "b")
        assert "†" in user.row(user.table["measure"][0])[1]
        assert user.screen.count("†") == user.table["as_good_as_best"].sum() + 1  # and its note
        before = user.state.selection.changed(bootstrap=False)
        await user.press("b", "d", *"mi", "enter")
        chart = user.state.content.chart
        assert [series.label for series in chart.series] == ["G²", "MI"]
        assert {style for _, style in chart.ticks} == {chart.series[0].style}
        await user.press("d")
        assert user.state.selection == before


async def test_the_list_scrolls_jumps_and_filters(study):
    expected = ranked("G2")
    async with exploring(study.path, *NEWS, size=(80, 24)) as user:
        await user.press("2")
        node, collocate = expected.row(0)[:2]
        assert user.row("1", node, collocate)[1] == ("✓" if expected["tp"][0] else node)
        await user.press("G")
        assert "↓" in "".join(user.row(*expected.row(-1)[:2]))
        await user.press("colon")
        await user.type("250")
        assert user.row(*expected.row(249)[:2])
        await user.press("slash")
        await user.type("node:tea|rain is:false score>=2")
        matching = expected.filter(
            pl.col("node").is_in(["tea", "rain"]), ~pl.col("tp"), pl.col("G2") >= 2
        )
        assert f"{matching.height} of {expected.height} candidates match" in user.screen
        assert user.table["node", "collocate"].equals(matching["node", "collocate"])
        await user.press("slash")
        await user.type("scor>1")
        assert "Did you mean 'score'" in user.screen
        await user.press("escape", "r")
        assert user.table["collocate"].equals(ranked("X2")["collocate"].head(200))


async def test_lists_side_by_side_and_a_rows_detail(study):
    frame = scored().with_columns(
        pl.col("MI", "t").rank("min", descending=True).name.prefix("rank_")
    )
    first = frame.sort(-pl.col("G2"), "node", "collocate").row(0, named=True)
    async with exploring(study.path, *NEWS) as user:
        await user.press("2", "v")
        assert user.table["collocate_MI"].equals(
            ranked("MI")["collocate"].head(200), check_names=False
        )
        await user.press("v")
        assert user.table["rank_MI", "rank_t"].row(0) == (first["rank_MI"], first["rank_t"])
        await user.press("enter")
        assert user.row("node")[1:] == [str(first["f"]), f"{first['f1'] - first['f']:,}"]
        assert f"{first['f1'] * first['f2'] / first['N']:.3f}" in user.screen
        assert user.row("MI")[1:3] == [f"{first['MI']:.3f}", str(first["rank_MI"])]


async def test_collocates_with_many_nodes(study):
    async with exploring(study.path, *NEWS) as user:
        await user.press("2", "V", "n")
        await user.type("60")
        await user.press("w")
        counts = ranked("G2").head(60)["collocate"].value_counts().filter(pl.col("count") >= 2)
        assert dict(user.table.rows()) == dict(counts.rows())


async def test_compare_names_the_best_measure_and_the_grid_opens_a_setting(study):
    async with exploring(study.path, *NEWS) as user:
        await user.press("3")
        best = max(study.values("measure"), key=lambda measure: ap50(measure, 1))
        row = user.table.filter(gold="dictionary", context="L5/R5").row(0, named=True)
        assert (row["measure"], row["ap50"]) == (best, pytest.approx(ap50(best, 1)))
        await user.press("w", "w", "w", "F", "n")
        await user.type("30")
        row = user.table.filter(measure="Dice", context="L1/R1")
        assert row["p@30"][0] == pytest.approx(precision("Dice", 30))
        await user.press("f", "W", "W", "v", "j", "l", "enter")
        assert (user.state.selection.view, user.state.selection.one("corpus")) == ("curves", "web")
        assert user.state.selection.one("context") == "L5/R5"
        assert user.state.cursor.current()["ap50"] == user.table["ap50"].max()


async def test_overview_and_ranking(study):
    figures = {
        (corpus, context, measure): ap50(measure, seed)
        for (corpus, context), seed in SEEDS.items()
        for measure in study.values("measure")
    }
    async with exploring(study.path) as user:
        await user.press("4", "v")
        web = max((setting for setting in figures if setting[0] == "web"), key=figures.get)
        row = user.table.filter(corpus="web", gold="dictionary")
        assert row["corpus", "context", "measure"].row(0) == web
        assert f"{figures[web]:.1f}" in user.screen
        await user.press("v", "slash")
        await user.type("threshold=1")
        assert user.table["ap50"].to_list() == pytest.approx(sorted(figures.values(), reverse=True))


async def test_correlation(study):
    def rho(seed, threshold):
        return stats.spearmanr(*scored(seed, threshold)["G2", "MI"]).statistic

    async with exploring(study.path, *NEWS) as user:
        await user.press("5")
        assert user.table.filter(measure="G2")["MI"][0] == pytest.approx(rho(0, 1))
        order = user.table["measure"].to_list()
        assert abs(order.index("Dice") - order.index("Jaccard")) == 1
        assert "Dice, Jaccard" in user.screen or "Jaccard, Dice" in user.screen
        await user.press("a")
        average = sum(rho(seed, threshold) for seed in range(4) for threshold in (1, 5)) / 8
        assert user.table.filter(measure="G2")["MI"][0] == pytest.approx(average)


async def test_diagnose(study):
    async with exploring(study.path, *NEWS) as user:
        await user.press("t", "6", "n")
        await user.type("50")
        reasons = {row[:2]: row[2] for row in user.table.rows()}
        assert reasons["tea", "iced"] == "collocate never seen"
        assert reasons["snow", "heavy"] == "node never seen"
        rare = scored().filter("tp", pl.col("f") < 5)["node", "collocate"].rows()
        assert {reasons[pair] for pair in rare} == {"below the threshold"}
        await user.press("T", "v")
        assert user.table["collocate"][0] == ranked("G2").filter(~pl.col("tp"))["collocate"][0]
        await user.press("v")
        by_node = {
            node: naive.ap50(own["G2"], own["tp"], size)
            for node, size in GOLD["node"].value_counts().rows()
            for own in [scored().filter(node=node)]
        }
        assert dict(user.table["node", "ap50"].rows()[1:]) == pytest.approx(by_node)
        assert f"{sum(by_node.values()) / len(by_node):.1f}" in user.row("(macro")
        await user.press("j", "enter")
        assert set(user.table["node"]) == {max(sorted(by_node), key=by_node.get)}
        await user.press("6", "v", "v")
        frequent = ranked("G2").head(50).filter(pl.col("f").is_between(10, 49))
        row = user.table.filter(measure="G2", band="10–49")
        assert row["pairs", "precision"].row(0) == pytest.approx(
            (len(frequent), 100 * frequent["tp"].mean())
        )


def test_reasons_add_up_to_the_gold_standard_throughout_the_sample(sample):
    sizes = {name: sample.opened.store.gold(name).size for name in sample.values("gold")}
    report = sample.report(n=500)
    assert report.height == 2 * 4 * 6 * 4 * 20
    # Every gold standard and table, with the thresholds and measures taking turns.
    for row in report.gather_every(79).iter_rows(named=True):
        setting = {
            axis: row[axis] for axis in ("gold", "corpus", "context", "threshold", "measure")
        }
        found, tied, lower, *absent = sample.report("reasons", n=500, **setting)["pairs"]
        assert found + tied + lower + sum(absent) == sizes[row["gold"]]
        assert 100 * (found + tied + lower) / sizes[row["gold"]] == pytest.approx(row["coverage"])
        assert found - 1e-9 <= 5 * row["p@500"] <= found + tied + 1e-9


async def test_without_a_gold_standard_there_are_lists_and_no_curves():
    async with exploring(colloc_tui.build(made_up.table()).path) as user:
        assert user.row(*ranked("G2").row(0)[:2])
        await user.press("1")
        assert "There is no gold standard" in user.screen


async def test_a_skipped_context_shows_its_reason(tmp_path):
    (tmp_path / "text.txt").write_text(made_up.text())
    async with exploring("text.txt", "--gold", made_up.write_tsv(GOLD, tmp_path / "g.tsv")) as user:
        while user.state.selection.one("context") != "syntactic":
            await user.press("x")
        assert "text cannot give the context syntactic. The corpus has no dependency" in user.screen


async def test_the_mouse(study):
    async with exploring(study.path, *NEWS) as user:
        await user.click("news")
        await user.click("web")
        assert user.state.selection.one("corpus") == "web"
        await user.click("‹f ≥")
        await user.click("‹f ≥")
        assert user.state.selection.threshold == 5
        drawn = len(user.state.content.chart.series)
        await user.click("○")
        assert len(user.state.content.chart.series) == drawn + 1
        await user.click("┊")
        assert user.state.selection["at"] == pytest.approx(50, abs=1)
        await user.click("4 Overview")
        await user.click("wordlist ", times=2)
        assert (user.state.selection.view, user.state.selection.gold) == ("curves", "wordlist")


async def test_help_starts_with_the_current_view_and_works_everywhere(study):
    async with exploring(study.path, size=(160, 200)) as user:
        await user.press("question_mark")
        text = " ".join(user.screen.split())
        assert text.startswith(f"Curves: {VIEWS['curves'].help} {VIEWS['curves'].reading}")
        wanted = [control.help for control in user.state.controls]
        wanted += [key.help for key in ACTIONS[1:] if key.is_offered(user.state)]
        wanted += [measure.description for measure in study.opened.definitions().values()]
        assert [each for each in wanted if each not in text] == []
        await user.press("question_mark", "2")
        for keys in ("enter question_mark", "m question_mark", "slash f1"):
            await user.press(*keys.split())
            assert user.lines[0].startswith(" List: "), keys
            await user.press("escape", "escape")
        await user.press("J", "enter", "enter", "question_mark")
        assert user.row("y") == ["y", "It", "is", "a", "collocation"]


async def test_a_selector_opens_as_a_list_that_can_be_searched(study):
    async with exploring(study.path, *NEWS) as user:
        await user.press("tab", "tab", "tab", "enter")
        assert user.row("L1/R1", "│")[1:3] == ["adjacent", "words"]
        await user.press("5", "enter")
        assert user.row("G²")[1].rstrip("*") == f"{ap50('G2', 1):.1f}"


async def test_the_last_choice_of_a_long_list_comes_into_sight(study):
    async with exploring(study.path, size=(80, 24)) as user:
        await user.press("m", *["pagedown"] * 4)
        assert measure_choices(study.opened)[-1].label in user.lines[-2]


async def test_the_palette_finds_views_options_and_measures_that_were_not_built(study):
    async def find(text):
        await user.press("ctrl+p")
        await user.type(text, then_wait=True)

    async with exploring(study.path, *NEWS) as user:
        await find("bands")
        assert user.state.view.name == "bands"
        await find("intervals")
        assert (user.state.view.name, user.state.selection["intervals"]) == ("curves", True)
        await find("logdice")
        frame = colloc_tui.score(made_up.table(), "logDice")
        expected = naive.ap50(frame["logDice"], scored()["tp"], GOLD.height)
        assert user.row("logDice")[1].rstrip("*") == f"{expected:.1f}"
        assert "logDice" in [series.label for series in user.state.content.chart.series]


async def test_a_wide_list_shows_the_detail_of_the_row_under_the_cursor(study):
    async with exploring(study.path, *NEWS) as user:
        await user.press("2", *"jjjjj")
        row = ranked("G2").row(5, named=True)
        assert f"{row['node']} {row['collocate']} · " in user.screen
        assert f"{row['f1'] * row['f2'] / row['N']:.3f}" in user.screen


async def test_at_80_columns_a_tab_names_its_views_and_the_footer_keeps_the_main_keys(study):
    async with exploring(study.path, size=(80, 24)) as user:
        for number, views in enumerate(TABS.values(), 1):
            await user.press(str(number))
            if "word" in views:
                await user.type("tea", then_wait=True)
            await user.press("j", "j")
            names = [view.replace("-", " ") for view in views if len(views) > 1]
            assert all(name in user.lines[1] for name in names)
            assert all(key in user.lines[-1] for key in ("Enter", "export", "help", "quit"))


async def test_slow_work_shows_progress_and_never_replaces_a_newer_selection(study, monkeypatch):
    release, real, started = threading.Event(), explorer.show, []

    def slow_for_the_web(source, selection):
        started.append(selection)
        if selection.one("corpus") == "web":
            checkpoint(0.4)
            release.wait(30)
        return real(source, selection)

    monkeypatch.setattr(explorer, "PATIENCE", 0.02)
    async with exploring(study.path, *NEWS) as user:
        monkeypatch.setattr(explorer, "show", slow_for_the_web)
        user.send("c")
        await user.until(lambda: "working… 40%" in user.screen)
        user.send("c", *"xxxxxx", "t")
        await user.until(lambda: user.state.selection.threshold == 5)
        release.set()
        await user.wait()
        assert len(started) == 2
        assert user.row("G²")[1].rstrip("*") == f"{ap50('G2', 0, 5):.1f}"


async def test_views_that_were_seen_or_prepared_come_at_once(study, monkeypatch, timers):
    monkeypatch.setattr(explorer, "QUICK", 3600)
    async with exploring(study.path, *NEWS) as user:
        screen, state = user.app.screen, user.state
        likely = state.likely_requests()
        await user.until(lambda: all(screen._seen.get(state.results, each) for each in likely))
        for key in "cCtT":
            screen.action_step(key)
            assert state.is_up_to_date and not screen.loader.busy


async def test_it_follows_a_rebuild(tmp_path):
    folder = colloc_tui.build(made_up.table(), tmp_path / "r", gold={"old": GOLD}).path
    async with exploring(folder) as user:
        colloc_tui.build(made_up.table(1), folder, gold={"new": GOLD}, measure="MI", threshold=2)
        await user.press("t")
        assert "rebuilt" in user.screen
        assert user.row("MI")[1].rstrip("*") == f"{ap50('MI', 1, 2):.1f}"
